import os
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonedock_bridge.routes import adb_program
from phonedock_bridge.routes.adb import Device, parse_devices

NO_PERMISSIONS = "no permissions (missing udev rules? user is in the plugdev group); see [http://a.example/b]"
SERIALS = st.from_regex(r"[A-Za-z0-9:._-]{1,40}", fullmatch=True) | st.just("(no serial number)")
STATES = st.sampled_from(["device", "unauthorized", "offline", "recovery", NO_PERMISSIONS])


@given(st.lists(st.tuples(SERIALS, STATES), max_size=4))
def test_a_long_listing_gives_each_devices_serial_state_and_model(devices):
    details = "usb:1-2 product:p model:Pixel_8 device:d transport_id:3"
    listing = "".join(f"{serial:22} {state} {details}\n" for serial, state in devices)
    expected = [Device(serial, state.partition(" (")[0], "Pixel 8") for serial, state in devices]
    assert parse_devices(listing) == expected


def test_missing_permissions_get_their_own_guidance():
    (device,) = parse_devices(f"R5CT1234\t{NO_PERMISSIONS}\n")
    assert "plugdev" in str(device.trouble)


@pytest.mark.posix("the program is a script")
@pytest.mark.parametrize(("system", "usual"), [("linux", "Android/Sdk"), ("darwin", "Library/Android/sdk")])
def test_adb_is_looked_for_on_the_path_in_the_sdk_and_last_in_adbutils(home, monkeypatch, system, usual):
    folders = [home / "bin", home / "sdk/platform-tools", home / usual / "platform-tools"]
    for folder in [*folders, home]:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "adb").touch(0o700)
    monkeypatch.chdir(home)
    monkeypatch.setenv("PATH", os.pathsep.join([".", str(folders[0])]))  # never the client's folder
    monkeypatch.setenv("ANDROID_HOME", str(home / "sdk"))
    monkeypatch.setattr(sys, "platform", system)
    for folder in folders:
        assert adb_program.find_adb() == str(folder / "adb")
        (folder / "adb").unlink()
    monkeypatch.setattr(adb_program, "_USUAL_FOLDERS", {})
    bundled = adb_program.find_adb()
    assert bundled is None or "adbutils" in bundled  # its wheels for some machines have no adb
    assert adb_program.find_adb("~/adb") == str(home / "adb")
