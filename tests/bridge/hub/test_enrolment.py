import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from phonedock_bridge.api.intents import AddPhone, Diagnose, Forget, Look, Rename, ReplaceToken, Stop
from phonedock_bridge.problem import Problem
from tests.rig import Bridge, free_port, wait_until
from tests.rig.hub import ask, save, view
from tests.rig.other_servers import DroidMcp, WebServer

pytestmark = pytest.mark.usefixtures("keyring")

WRONG = "w" * 43


def refusal(intent):
    with pytest.raises(Problem) as raised:
        ask(intent)
    assert WRONG not in str(raised.value)
    return raised.value


def names():
    return [phone.name for phone in ask(Look()).phones]


def stored_token_works():
    return not any(finding.advice for finding in ask(Diagnose()))


def test_kinds_are_detected_without_a_prompt_or_a_code(phones, serverkit, state):
    autojs6 = phones.autojs6(allow_all=False)
    with DroidMcp() as droid, DroidMcp(token=None) as unguarded:
        added = [
            ask(AddPhone(url=f"{autojs6.url}?token={autojs6.token}")),
            ask(AddPhone(url=f"127.0.0.1:{serverkit.port}", pasted=WRONG)),
            ask(AddPhone(pasted=droid.pairing_code)),
            ask(AddPhone(pasted=unguarded.url)),
        ]
    assert [(phone.name, phone.kind, phone.has_token, phone.state) for phone in added] == [
        ("AutoJs6", "autojs6", True, "ready"),
        ("ServerKit", "serverkit", False, "ready"),
        ("Galaxy S24", "generic", True, "ready"),
        ("Phone", "generic", False, "ready"),
    ]
    assert all(phone.tool_count for phone in added)
    assert (autojs6.screen.prompts, autojs6.sessions, serverkit.screen.code) == ((), {}, None)
    assert not any("authorization" in seen.headers for seen in serverkit.requests)
    kept = b"".join(
        file.read_bytes() for file in (*state.rglob("*.json"), state / "hub.log") if file.exists()
    )
    assert autojs6.token.encode() not in kept


def test_nothing_is_saved_or_sent_before_the_checks_pass(autojs6):
    with WebServer() as printer, DroidMcp() as droid:
        for intent, words in [
            (AddPhone(pasted=WRONG), "needs the phone's address"),
            (AddPhone(url=WRONG), "not a phone's address"),
            (AddPhone(url=autojs6.url), "needs a token"),
            (AddPhone(url=autojs6.url, pasted="Bearer ${input:autojs6-token}"), "needs a token"),
            (AddPhone(url=autojs6.url, pasted=WRONG), "does not accept the token. Copy the whole"),
            (AddPhone(url=f"127.0.0.1:{free_port()}", pasted=WRONG), "switched off"),
            (AddPhone(url=printer.url, pasted=WRONG), "A web page answers"),
            (AddPhone(url=droid.url, kind="autojs6", pasted=WRONG), "does not answer as AutoJs6"),
            (AddPhone(url=droid.url, fingerprint="ab" * 32, pasted=WRONG), "begins with https"),
            (AddPhone(url="10.77.0.2", pasted=f"http://10.77.0.3:9637/mcp {WRONG}"), "not the one at"),
        ]:
            assert words in str(refusal(intent))
    assert not any(printer.authorizations + droid.authorizations)
    assert names() == []


def test_a_phone_is_saved_once_unless_it_is_given_another_name(phones, autojs6):
    intent = AddPhone(url=autojs6.url, pasted=autojs6.token)
    with ThreadPoolExecutor() as pool:
        assert len({phone.id for phone in pool.map(ask, [intent] * 3)}) == 1
    assert ask(AddPhone(url=autojs6.url)).id == view().id
    twin = phones.autojs6(token=autojs6.token)
    ask(AddPhone(url=twin.url, pasted=twin.token))
    save(autojs6, "Work")
    assert names() == ["AutoJs6", "AutoJs6 2", "Work"]


def test_usb_and_network_are_two_routes_of_one_phone(adb, autojs6):
    device = adb.plug(ports={9700: autojs6.port})
    snippet = json.dumps({"url": "http://127.0.0.1:9700/mcp", "Authorization": f"Bearer {autojs6.token}"})
    assert ask(AddPhone(serial=device.serial, pasted=snippet)).url is None
    ask(AddPhone(url=autojs6.url, pasted=autojs6.token))
    assert (view().serial, view().url) == (device.serial, autojs6.url)


def test_a_stored_token_is_replaced_only_by_one_that_the_phone_accepts(autojs6):
    save(autojs6)
    assert refusal(AddPhone(url=autojs6.url, pasted=WRONG)).code == "token_rejected"
    assert refusal(ReplaceToken("Pixel", WRONG)).code == "token_rejected"
    assert "no token in that text" in str(refusal(ReplaceToken("Pixel", "<token>")))
    ask(AddPhone(url=autojs6.url, pasted=WRONG, even_if_off=True))
    autojs6.stop()
    ask(AddPhone(url=autojs6.url, pasted=WRONG, even_if_off=True))
    assert refusal(ReplaceToken("Pixel", WRONG)).code == "refused"
    autojs6.start()
    ask(Stop())
    assert stored_token_works()

    autojs6.rotate_token()
    assert not stored_token_works()
    assert ask(ReplaceToken("Pixel", f"Bearer {autojs6.token}\n")).advice is None
    assert stored_token_works()
    assert names() == ["Pixel"]


def test_a_phone_saved_while_off_gets_its_kind_when_added_again(autojs6):
    autojs6.stop()
    assert ask(AddPhone(url=autojs6.url, pasted=autojs6.token, even_if_off=True)).kind == "generic"
    autojs6.start()
    ask(AddPhone(url=autojs6.url, pasted=autojs6.token))
    assert view().kind == "autojs6"


def test_a_phone_forgotten_during_a_check_stays_forgotten(autojs6):
    async def until_forgotten(app, *call):
        held.append(True)
        await asyncio.to_thread(wait_until, lambda: not names())
        await app(*call)

    save(autojs6)
    held = []
    autojs6.wrappers.append(until_forgotten)
    with ThreadPoolExecutor() as pool:
        replacing = pool.submit(refusal, ReplaceToken("Pixel", autojs6.token))
        wait_until(lambda: held)
        ask(Forget("Pixel"))
    assert "was removed" in str(replacing.result())
    ask(Stop())
    assert names() == []


def test_names_are_plain_short_and_unique(phones, autojs6):
    other = phones.autojs6()
    assert save(autojs6, "  Bo’s\n\u202e手机 ").name == "Bo’s 手机"
    for name, words in [("BO’S 手机", "already called"), (view().id, "already called"), (" ", "1 to 80")]:
        assert words in str(refusal(AddPhone(name=name, url=other.url, pasted=other.token)))
    assert "1 to 80" in str(refusal(Rename(view().id, "x" * 81)))
    assert ask(Rename(view().id, "BO’S 手机")).name == "BO’S 手机"


def test_a_401_on_the_notification_stream_is_no_rejected_token():
    class WantsTokenInQuery(DroidMcp):
        streams = 0

        def answer(self, request, body):
            if request.command != "GET":
                return super().answer(request, body)
            self.streams += 1
            return 401, {}, b""

    with WantsTokenInQuery() as droid:
        ask(AddPhone(name="Galaxy", pasted=droid.pairing_code))
        droid.streams = 0
        bridge = Bridge("--phone", "Galaxy").initialize()
        assert bridge.call("battery").text == "87%"
        wait_until(lambda: droid.streams, "the notification stream")
        assert bridge.call("battery").text == "87%"
        assert [notice.kind for notice in ask(Look()).notices] == []
        assert view().advice is None


def test_a_self_signed_phone_is_pinned_at_first_use_and_another_certificate_gets_no_token():
    with DroidMcp(tls=True) as droid:
        first_use = refusal(AddPhone(url=droid.url, pasted=droid.token))
        assert (first_use.code, first_use.values["fingerprint"]) == (
            "untrusted_certificate",
            droid.fingerprint,
        )
        assert droid.authorizations == []
        typed = droid.fingerprint.replace(":", "").lower()
        ask(AddPhone(name="Galaxy", url=droid.url, pasted=droid.token, fingerprint=typed))
        ask(Stop())
        bridge = Bridge("--phone", "Galaxy").initialize()
        assert bridge.call("battery").text == "87%"

        outdated = droid.pairing_code
        droid.renew_certificate()
        droid.authorizations.clear()
        assert droid.fingerprint in bridge.call("battery").text
        assert refusal(AddPhone(pasted=outdated)).code == "untrusted_certificate"
        assert not any(droid.authorizations)

        ask(ReplaceToken("Galaxy", droid.pairing_code))
        assert bridge.call("battery").text == "87%"
