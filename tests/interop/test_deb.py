"""The .deb, in a Debian 12 that has only the base system."""

import os
import shutil
from functools import partial

import pytest

from tests.interop.packages import DEB, TOOLS, use_what_is_imported_late
from tests.rig import run, spawn, wait_until

# The mounts are this command's own, and end with it.
ENTER = """root=$1 user=$2; shift 2
mount -t proc proc "$root/proc" && mount --rbind /dev "$root/dev" &&
exec chroot --userspec="$user:$user" "$root" env -i PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 "$@"
"""


class Debian:
    def __init__(self, root):
        self.root = root

    def command(self, user, *words):
        variables = (f"HOME=/home/{user}", "DEBIAN_FRONTEND=noninteractive")
        return ("unshare", "--mount", "sh", "-c", ENTER, "sh", self.root, user, *variables, *words)

    def run(self, user, *words):
        return run(*self.command(user, *words), check=True, timeout=400).stdout


@pytest.fixture
def debian(tmp_path):
    system = Debian(tmp_path / "debian")
    run("cp", "-a", "--reflink=auto", TOOLS / "debian", system.root, check=True, timeout=300)
    shutil.copy(DEB, system.root / "tmp")
    system.run("root", "useradd", "--create-home", "ada")
    system.run("root", "apt-get", "install", "--yes", "--no-install-recommends", f"/tmp/{DEB.name}")
    yield system
    shutil.rmtree(system.root)


def test_it_installs_without_python_runs_for_a_user_and_goes_again(debian, desktop):
    root = debian.root
    assert not list(root.glob("usr/bin/python*"))
    assert debian.run("ada", "id", "-u").strip() != "0"
    run("desktop-file-validate", root / "usr/share/applications/phonedock.desktop", check=True)
    assert (root / "usr/share/icons/hicolor/48x48/apps/phonedock.png").is_file()
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in (root / "usr/share/doc/phonedock/copyright").read_text()

    narration = debian.run("ada", "phonedock", "demo", "--headless")
    assert "/usr/lib/phonedock/phonedock-bridge" in narration
    assert "That was the demo" in narration

    use_what_is_imported_late(partial(debian.run, "ada", "phonedock"), root / "home/ada")
    debian.run("ada", "phonedock", "stop")

    demo = spawn(*debian.command("ada", f"DISPLAY={os.environ['DISPLAY']}", "phonedock", "demo"))
    wait_until(lambda: desktop.windows("Phonedock"), "the window", 120)
    demo.terminate()
    assert demo.wait(60) == 0

    debian.run("root", "dpkg", "--purge", "phonedock")
    assert not list(root.glob("usr/**/phonedock*"))
