import json

import httpx
import pytest
import zxingcpp
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtWidgets import QApplication

from phonedock_bridge.api.intents import AddPhone
from phonedock_bridge.problem import Problem
from phonedock_gui.adding.qr import QrCode, reader_for
from phonedock_gui.model import Place
from tests.rig import Bridge
from tests.rig import adb as fake_adb
from tests.rig.finding import Wifi
from tests.rig.hub import ask, save, view
from tests.rig.other_servers import DroidMcp


def snippet(phone, token=None):
    entry = {"url": phone.url, "headers": {"Authorization": f"Bearer {token or phone.token}"}}
    return json.dumps({"mcpServers": {"autojs6": entry}}, indent=4)


def paste(person, text):
    QApplication.clipboard().setText(text)
    person.paste()


def files(path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    return data


def scan(person):
    picture = person.wait(lambda: person.visible(QrCode))[0].grab().toImage()
    return zxingcpp.read_barcode(picture.convertToFormat(QImage.Format.Format_Grayscale8)).text


def test_a_paste_is_sent_only_on_connect_and_a_wrong_token_can_be_corrected(keyring, autojs6, open_window):
    person = open_window()
    paste(person, snippet(autojs6, "wrong-token-of-some-length"))
    person.wait_for_text("Token ending in ngth")
    assert not autojs6.requests
    person.click("Connect")
    person.wait_for_text("does not accept the token")
    assert not keyring.secrets()

    paste(person, f" “{autojs6.token}”\r\n")
    person.wait_for_text(f"Token ending in {autojs6.token[-4:]}")
    person.press(Qt.Key.Key_Return)
    person.wait_for_text("is connected")
    assert keyring.secrets() == [autojs6.token]
    assert not any(autojs6.token in text for text in person.texts())


def test_a_dropped_qr_picture_adds_the_phone(keyring, autojs6, open_window, home):
    person = open_window()
    QrCode(snippet(autojs6)).grab().scaledToWidth(640).save(str(home / "照片.png"))
    data, buttons, keys = files(home / "照片.png"), Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    person.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, buttons, keys))
    person.click("Connect")
    person.wait_for_text("is connected")
    assert view().url == autojs6.url


def test_a_self_signed_phone_is_saved_only_once_it_is_trusted(keyring, open_window):
    with DroidMcp(tls=True) as phone:
        person = open_window()
        paste(person, f"{phone.url} Bearer {phone.token}")
        person.click("Connect")
        person.wait_for_text("fingerprint")
        assert not keyring.secrets()
        person.click("Trust this phone")
        person.wait_for_text("is connected")
        assert keyring.secrets() == [phone.token]


def test_a_rejected_token_is_replaced_from_the_phone(keyring, autojs6, open_window):
    save(autojs6)
    person = open_window()
    token = autojs6.rotate_token()
    Bridge("--phone", "Pixel").initialize().call("device_ping")
    person.click("Replace token")
    person.click("Show the code")
    httpx.post(scan(person), data={"text": token}, trust_env=False, verify=False).raise_for_status()
    person.wait_for_text(token[-4:])
    assert keyring.secrets() != [token]
    person.click("Connect")
    person.wait_for_text("AI apps")
    assert keyring.secrets() == [token]


def test_closing_the_window_takes_the_page_down(keyring, autojs6, open_window):
    person, phone = open_window(), save(autojs6)
    person.wait_for_text("Pixel")
    person.model.go(Place("token", phone.id))
    person.click("Show the code")
    link = scan(person)

    def is_down():
        try:
            httpx.get(link, trust_env=False, verify=False)
        except httpx.TransportError:
            return True

    assert not is_down()
    person.window.close()
    person.wait(is_down)


def test_an_old_entry_is_taken_over_and_its_missing_token_asked_for(keyring, autojs6, claude, open_window):
    old = {"command": "npx", "args": ["-y", "autojs6-mcp-bridge", "--url", autojs6.url]}
    claude.write_text(json.dumps({"mcpServers": {"mine": old}}), encoding="utf-8")
    person = open_window()
    person.click("Take over")
    person.wait_for_text("Copy the token on the phone")
    person.front.focusWidget().setText(autojs6.token)
    person.press(Qt.Key.Key_Return)
    person.wait_for_text("Quit Claude Desktop fully")
    assert json.loads(claude.read_bytes())["mcpServers"]["mine"]["args"][:2] == ["--phone", view().id]
    assert keyring.secrets() == [autojs6.token]
    person.click("Close")
    person.wait(lambda: [switch.isChecked() for switch in person.switches()] == [True], "start at login")


def test_over_usb_the_page_opens_on_the_phone(keyring, adb, autojs6, open_window, monkeypatch):
    device = adb.plug(
        ports={9637: autojs6.port}, shell={"am start": "Starting: Intent { }", "forward": "OKAY"}
    )
    person = open_window()
    person.click("Find my phone")
    person.click("Add")
    person.wait_for_text("could not open its page")
    usual = fake_adb._Link._connect  # which knows no reverse forward, but can answer one as a command
    monkeypatch.setattr(
        fake_adb._Link, "_connect", lambda link, kind, to: usual(link, kind.replace("reverse", "shell"), to)
    )
    person.click("Try again")
    person.wait_for_text("Waiting for the phone")
    link = next(line for line in device.opened if "am start" in line).split()[-1]
    httpx.post(link, data={"text": autojs6.token}, trust_env=False, verify=False).raise_for_status()
    person.wait_for_text("It came from Pixel 8.")
    person.click("Connect")
    person.wait_for_text("Pixel 8 is connected")
    assert (view().serial, keyring.secrets()) == (device.serial, [autojs6.token])


def test_a_phone_that_moved_and_has_a_new_token_is_confirmed(keyring, lans, phones, open_window):
    wifi = Wifi(lans)
    before = wifi.start("10.77.0.2", phones.autojs6)
    ask(AddPhone(name="Pixel", url="10.77.0.2:9637", pasted=before.token))
    before.cable.cut()
    wifi.join("10.77.0.2")  # an heir that refuses is noticed sooner than silence
    wifi.own.host.ip("neigh flush all")
    after = wifi.start("10.77.0.77", phones.autojs6)
    person = open_window()
    Bridge("--phone", "Pixel").initialize().start_call("device_ping")
    person.click("It is my phone")
    person.click("Replace token")
    paste(person, after.token)
    person.click("Connect")
    person.wait_for_text("AI apps")
    assert (view().url, keyring.secrets()) == ("http://10.77.0.77:9637/mcp", [after.token])


def test_a_code_on_a_transparent_background_is_read(qapp):
    picture = QrCode("令牌 abc").grab().toImage().convertToFormat(QImage.Format.Format_ARGB32)
    mask = picture.convertToFormat(QImage.Format.Format_Grayscale8)
    mask.invertPixels()
    picture.fill(Qt.GlobalColor.black)
    picture.setAlphaChannel(mask)
    data = QMimeData()
    data.setImageData(picture)
    assert reader_for(data)() == "令牌 abc"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("token".encode("utf-16"), "neither a picture nor UTF-8"),
        ("token".encode("utf-16-le"), "neither a picture nor UTF-8"),
        (b"\x89PNG\r\n\x1a\n cut short", "damaged or too large"),
        (b"P1 2 2 0 0 0 0\n", "no QR code"),
    ],
)
def test_a_dropped_file_that_is_of_no_use_says_why(qapp, home, content, cause):
    (home / "dropped").write_bytes(content)
    with pytest.raises(Problem, match=cause):
        reader_for(files(home / "dropped"))()
