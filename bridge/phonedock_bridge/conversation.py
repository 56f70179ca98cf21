"""One client's lines in, and exactly one reply out for each request that it did not cancel."""

import asyncio
from collections.abc import Hashable
from typing import NamedTuple, Protocol

from phonedock_bridge.client import Client
from phonedock_bridge.limits import DRAIN_SECONDS, MESSAGE_BYTES, MESSAGE_SIZE
from phonedock_bridge.link.exchange import ENDLESS_METHOD
from phonedock_bridge.problem import Problem
from phonedock_bridge.stdio import OVERSIZED_METHOD
from phonedock_bridge.tasks import Tasks, first_of, log
from phonedock_bridge.wire import jsontext
from phonedock_bridge.wire.jsontext import Bytes
from phonedock_bridge.wire.message import CANCELLED, INVALID_REQUEST, PARSE_ERROR, Message, id_key

_NOTIFICATION_SECONDS = 0.5  # nobody waits for one, so it does not hold up the end
_MOST_RUNNING = 128
_MOST_WAITING_LINES = 4096
_MOST_WAITING_BYTES = 2 * MESSAGE_BYTES


class Service(Protocol):
    """What answers a client. Cancelling `request` cancels the request."""

    async def request(self, request: Message) -> Message: ...

    async def notify(self, message: Message) -> None: ...

    def failure(self, request: Message, problem: Problem) -> Message:
        """The reply that tells this client of a problem."""

    async def close(self) -> None: ...


class _Open(NamedTuple):
    request: Message
    task: asyncio.Task[Message | None]


class Conversation:
    def __init__(self, service: Service, client: Client) -> None:
        self._service = service
        self._client = client
        self._tasks = Tasks()
        self._open: dict[Hashable, _Open] = {}
        self._running = asyncio.Semaphore(_MOST_RUNNING)
        self._telling = asyncio.Lock()  # notifications keep their order
        self._waiting_lines = self._waiting_bytes = 0
        self._line_settled = asyncio.Event()

    def receive(self, line: Bytes, number: int = 0) -> None:
        """Takes one line. `number` comes back in the write that settles it."""
        self._waiting_lines += 1
        self._waiting_bytes += len(line)
        try:
            if line.lstrip().startswith(b"["):
                self._tasks.start(self._answer_batch([*map(self._accept, _batch(line))], len(line), number))
            else:
                self._accept(Message(line), (len(line), number))
        except ValueError:
            self._tasks.start(self._refuse_line(len(line), number))

    def continues(self, line: Bytes) -> bool:
        """Whether a line belongs to a request that is open: its cancellation, or an answer to the phone."""
        try:
            message = Message(line)
        except ValueError:
            return False
        return message.is_reply or self._cancelled_by(message) is not None

    def _cancelled_by(self, message: Message) -> _Open | None:
        if message.method == CANCELLED and (target := jsontext.find(message.raw, "params", "requestId")):
            return self._open.get(id_key(target))
        return None

    async def room(self) -> None:
        """Returns once there is room for more lines."""
        while self._waiting_lines > _MOST_WAITING_LINES or self._waiting_bytes > _MOST_WAITING_BYTES:
            self._line_settled.clear()
            await self._line_settled.wait()

    async def finish(self, gone: asyncio.Event) -> None:
        """Waits a while for open requests, unless the client is `gone`, fails the rest, and closes."""
        await asyncio.sleep(0)  # each task has taken its first step, so cancelling it gives a reply
        for request, task in self._open.values():
            if request.method == ENDLESS_METHOD:
                task.cancel()
        await first_of(self._drain(), gone.wait())
        for _, task in self._open.values():
            task.cancel()
        if self._open:
            await asyncio.wait([task for _, task in self._open.values()])
            await self._tasks.wait(0.01)  # batches, which are complete now
        self._tasks.cancel()
        await self._service.close()

    async def _drain(self) -> None:
        if self._open:
            await asyncio.wait([task for _, task in self._open.values()], timeout=DRAIN_SECONDS)
        if not self._open:
            await self._tasks.wait(_NOTIFICATION_SECONDS)

    def _accept(self, message: Message, line: tuple[int, int] | None = None) -> asyncio.Task[Message | None]:
        """With `line`, its size and number, the task also writes the reply: that saves a turn of the loop."""
        if (cancelled := self._cancelled_by(message)) and cancelled.request.method != "initialize":
            del self._open[cancelled.request.key]
            cancelled.request.cancellation = message
            # Soon, not now: a task that is cancelled before its first step would settle nothing.
            asyncio.get_running_loop().call_soon(cancelled.task.cancel)
        is_request = bool(message.method) and message.id is not None
        is_repeat = is_request and message.key in self._open
        task = self._tasks.start(self._handle(message, is_repeat, line))
        if is_request and not is_repeat:
            self._open[message.key] = _Open(message, task)
        return task

    async def _handle(
        self, message: Message, is_repeat: bool, line: tuple[int, int] | None
    ) -> Message | None:
        reply = None
        if is_repeat:
            reply = await self._refuse(message.id, INVALID_REQUEST, "A request with this id is still open.")
        elif message.method and message.id is not None:
            reply = await self._answer(message)
        elif message.is_reply or message.method:
            await self._pass_on(message)
        else:
            reply = await self._refuse(message.id, INVALID_REQUEST, "That is not a JSON-RPC message.")
        if line:
            self._settle(reply.raw if reply else b"", *line)
        return reply

    async def _refuse(self, identifier: bytes | None, code: int, text: str) -> Message:
        await self._client.drained()  # or a client that only writes would fill the memory with refusals
        return Message.failure(identifier, code, text)

    async def _refuse_line(self, size: int, number: int) -> None:
        refusal = await self._refuse(None, PARSE_ERROR, "That line is not a JSON-RPC message.")
        self._settle(refusal.raw, size, number)

    async def _answer(self, request: Message) -> Message | None:
        try:
            reply = await self._ask_service(request)
        except Problem as problem:
            reply = self._service.failure(request, problem)
        except asyncio.CancelledError:
            reply = self._service.failure(request, _closing())
        except Exception:
            log.exception("A request failed unexpectedly")
            reply = self._service.failure(request, _unexpected())
        if request.cancellation:
            return None
        del self._open[request.key]
        return reply

    async def _ask_service(self, request: Message) -> Message:
        if request.method == OVERSIZED_METHOD:
            raise Problem(
                "The request is larger than the limit of {limit}.", "Send less at a time.", limit=MESSAGE_SIZE
            )
        async with self._running:
            await self._client.drained()
            if request.cancellation:
                raise asyncio.CancelledError
            return await self._service.request(request)

    async def _pass_on(self, message: Message) -> None:
        try:
            if message.is_reply:
                await self._service.notify(message)
            elif message.method not in (CANCELLED, OVERSIZED_METHOD):
                async with self._telling:
                    await self._service.notify(message)
        except Problem as problem:
            log.info("A notification was not delivered: %s", problem)
        except Exception:
            log.exception("A notification failed unexpectedly")

    async def _answer_batch(self, parts: list[asyncio.Task[Message | None]], size: int, number: int) -> None:
        replies = [reply.raw for reply in await asyncio.gather(*parts) if reply]
        self._settle(jsontext.as_array(replies) if replies else b"", size, number)

    def _settle(self, text: Bytes, size: int, number: int) -> None:
        self._client.write(text, number)
        self._waiting_lines -= 1
        self._waiting_bytes -= size
        self._line_settled.set()


def _batch(line: Bytes) -> list[Message]:
    """An element that is no object stands as an empty one, which earns its own error."""
    parts = [bytes(part) for part in jsontext.elements(line)]
    if not parts:
        raise ValueError("empty batch")
    return [Message(part if part.startswith(b"{") else b"{}") for part in parts]


def _closing() -> Problem:
    return Problem(
        "Phonedock closed the connection before the phone replied.",
        "The request may have run, so check the phone before repeating it.",
    )


def _unexpected() -> Problem:
    return Problem(
        "Something went wrong inside Phonedock.",
        "The request may have run, so check the phone before repeating it.",
    )
