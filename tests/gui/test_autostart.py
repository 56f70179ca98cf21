import plistlib
import sys

import pytest

from phonedock_bridge.problem import Problem
from phonedock_gui import autostart
from phonedock_gui.autostart import linux, macos
from tests.rig import run


def test_it_is_switched_on_and_off_without_qt():
    script = (
        "import sys; from phonedock_gui import autostart as a; seen = [a.is_enabled()]\n"
        "for on in (True, True, False, False): a.set_enabled(on); seen.append(a.is_enabled())\n"
        "print(seen, 'PySide6' in sys.modules)"
    )
    assert run(sys.executable, "-c", script, check=True).stdout == "[False, True, True, False, False] False\n"


@pytest.mark.linux("XDG")
def test_the_desktop_file_is_quoted_and_the_desktops_own_switch_counts(home):
    linux.enable(['/opt/我的 100% "$apps"/tray', "--hidden"])
    file = home / ".config/autostart/phonedock.desktop"
    assert r'Exec="/opt/我的 100%% \\"\\$apps\\"/tray" "--hidden"' in file.read_text("utf-8").splitlines()
    assert autostart.is_enabled()
    file.write_bytes(file.read_bytes() + b"Hidden=true\n")
    assert not autostart.is_enabled()


@pytest.mark.linux("XDG")
def test_a_refusal_reaches_the_person(home):
    (home / ".config").write_bytes(b"")
    with pytest.raises(Problem, match="did not let Phonedock"):
        autostart.set_enabled(True)


def test_the_launch_agent(home):
    command = ["/Applications/Phonedock.app/Contents/MacOS/phonedock-tray", "--hidden"]
    macos.enable(command)
    (file,) = (home / "Library/LaunchAgents").iterdir()
    agent = plistlib.loads(file.read_bytes())
    assert (agent["ProgramArguments"], agent["RunAtLoad"], agent["Label"]) == (command, True, file.stem)
    macos.disable()
    assert not macos.is_enabled()
