"""Ten thousand calls from four clients, through cuts, restarts and 429s."""

import itertools
import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.rig.faulty import ALWAYS, notification, rpc_error

SEED, CLIENTS, CALLS_EACH, AT_ONCE = 2027, 4, 2500, 25


class Chaos:
    """What befalls each attempt at each call follows from the seed, however the threads are scheduled."""

    def __init__(self, server):
        self.server, self.befell = server, Counter()
        self._attempts, self._replies = Counter(), {}
        self._event_ids = itertools.count()
        self._restarting = threading.Lock()
        self._chances = {
            self.limit: 0.03,
            self.cut_before_running: 0.005,
            self.cut_after_running: 0.005,
            self.cut_resumably: 0.01,
            self.fail_after_running: 0.002,
            self.cut_everything: 0.001,
            self.restart: 0.001,
        }
        self._chances[self.answer] = 1 - sum(self._chances.values())
        server.on("tools/call", self._strike, ALWAYS)
        server.on("GET", self._resume, ALWAYS)

    def _strike(self, request):
        if request.session not in self.server.sessions:
            return self.server.answer(request)
        text = request.params["arguments"]["text"]
        self._attempts[text] += 1
        dice = random.Random(f"{SEED} {text} {self._attempts[text]}")
        (fault,) = dice.choices([*self._chances], [*self._chances.values()])
        self.befell[fault.__name__] += 1
        return fault(request)

    def _resume(self, request):
        reply = self._replies.get((request.session, request.headers.get("last-event-id")))
        request.open_stream().event(reply).end() if reply else self.server.answer(request)

    def answer(self, request):
        whose = notification("notifications/message", data=request.params["arguments"]["text"])
        request.open_stream().event(whose).event(self.server.run(request)).end()

    def limit(self, request):
        request.respond(429, rpc_error(-32004, "RATE_LIMITED", request.id, retryAfterMs=1))

    def cut_before_running(self, request):
        request.reset()

    def cut_after_running(self, request):
        self.server.run(request)
        request.open_stream().reset()

    def cut_resumably(self, request):
        event_id = str(next(self._event_ids))
        self._replies[request.session, event_id] = self.server.run(request)
        request.open_stream().event(id=event_id).hang_up()

    def fail_after_running(self, request):
        self.server.run(request)
        request.respond(500)

    def cut_everything(self, request):
        self.server.cut()

    def restart(self, request):
        with self._restarting:
            self.server.stop()
            self.server.sessions.clear()
            self._replies.clear()
            self.server.start()


def test_no_call_is_unanswered_answered_twice_misdelivered_or_run_twice(mode, server):
    bridges = [mode.connect(server, name=f"client {number}") for number in range(CLIENTS)]
    chaos = Chaos(server)

    def work(client):
        """Every client uses the same ids."""
        bridge = bridges[client]
        for call in range(CALLS_EACH):
            bridge.start_call("echo", {"text": f"{client}/{call}"}, request_id=f"call {call}")
            if call >= AT_ONCE:
                bridge.reply(f"call {call - AT_ONCE}")
        assert bridge.close() == 0

    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(work, range(CLIENTS)))

    runs, outcomes = Counter(server.ran), Counter()
    for client, bridge in enumerate(bridges):
        assert len(bridge.replies) == CALLS_EACH + 1  # and `initialize`
        assert all(
            note["params"]["data"].startswith(f"{client}/")
            for note in bridge.received("notifications/message")
        )
        for call in range(CALLS_EACH):
            (reply,), text = bridge.replies[f"call {call}"], f"{client}/{call}"
            if not reply.failed:
                assert (reply.text, runs[text]) == (text, 1)
                outcomes["done"] += 1
            elif "may have run" in reply.text:
                outcomes["may have run"] += 1
            else:
                assert runs[text] == 0, reply.text
                outcomes["not sent"] += 1
    print(f"{mode.name}: {dict(outcomes)} after {dict(chaos.befell)}")
    assert max(runs.values()) == 1
    assert len(chaos.befell) == 8, "each fault has struck"
    assert outcomes["done"] > 0.5 * CLIENTS * CALLS_EACH
