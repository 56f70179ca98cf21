import contextlib
import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonedock_bridge import updates
from phonedock_bridge.updates import UNKNOWN, Update
from tests.rig import free_port, require, run

TAGS = ("v0.9.0", "v90.10.0", "v90.9.0", "v91.0.0-rc1", "nightly")
needs_git = pytest.mark.posix("git, which Wine lacks")


@pytest.fixture
def installed_from(monkeypatch):
    def pretend(record):
        distribution = SimpleNamespace(read_text=lambda _: record and json.dumps(record))
        monkeypatch.setattr(updates.metadata, "distribution", lambda _: distribution)

    return pretend


@pytest.fixture
def repository(tmp_path):
    require("git")
    git = ("git", "-C", tmp_path, "-c", "user.name=Test", "-c", "user.email=test@example.com")
    run(*git, "init", check=True)
    run(*git, "commit", "--allow-empty", "-m", "First", check=True)
    for tag in TAGS:
        run(*git, "tag", "-a", "-m", tag, tag, check=True)
    return tmp_path


@pytest.fixture
def web_origin(repository):
    """Serves git's own listing of the repository, as a forge does."""
    listed = run("git", "upload-pack", "--stateless-rpc", "--advertise-refs", repository, check=True).stdout

    class Forge(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path == "/p.git/info/refs?service=git-upload-pack" else 404)
            self.end_headers()
            self.wfile.write(listed.encode())

    with HTTPServer(("127.0.0.1", 0), Forge) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/p.git"
        server.shutdown()


@pytest.mark.parametrize(
    ("receipt", "installer"),
    [("uv-receipt.toml", "uv tool install"), ("pipx_metadata.json", "pipx install"), ("", "-m pip install")],
)
@needs_git
def test_a_web_origin_needs_no_git(web_origin, installed_from, monkeypatch, home, receipt, installer):
    installed_from({"url": web_origin.replace("//", "//me:secret@"), "vcs_info": {"vcs": "git"}})
    (home / receipt).touch()
    monkeypatch.setattr(sys, "prefix", str(home))
    monkeypatch.setenv("PATH", "")
    update = updates.check()
    assert (update.newest, update.available) == ("v90.10.0", True)
    assert installer in update.command
    assert update.command.endswith(f" git+{web_origin}@v90.10.0")


@needs_git
def test_a_frozen_build_names_its_releases_page(web_origin, monkeypatch, home):
    (home / "origin.txt").write_text(f"{web_origin}\r\n", encoding="utf-8-sig")
    monkeypatch.setattr(updates, "ORIGIN_FILE", home / "origin.txt")
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert updates.check() == Update(newest="v90.10.0", page=web_origin.replace(".git", "/releases"))


@needs_git
def test_a_checkout_is_updated_with_git(repository, installed_from, home):
    run("git", "clone", repository, checkout := home / "checkout", check=True)
    installed_from({"url": checkout.as_uri(), "dir_info": {"editable": True}})
    assert updates.check() == Update(newest="v90.10.0", command=f"git -C {checkout} pull")


@needs_git
def test_with_no_origin_or_no_answer_the_newest_is_unknown(installed_from, web_origin, home):
    for record in (
        None,
        {"url": home.as_uri(), "dir_info": {}},
        {"url": "file:///a.whl", "archive_info": {}},
    ):
        installed_from(record)
        assert updates.check() == Update()
    for url in (f"http://127.0.0.1:{free_port()}/p.git", f"{web_origin}/other", (home / "gone").as_uri()):
        installed_from({"url": url, "vcs_info": {}})
        assert (updates.check().newest, updates.check().available) == (UNKNOWN, False)


def test_a_silent_origin_is_given_up(installed_from, monkeypatch):
    with contextlib.closing(HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler).socket) as listener:
        monkeypatch.setattr(updates, "_SECONDS", 0.1)
        installed_from({"url": f"http://127.0.0.1:{listener.getsockname()[1]}/p", "vcs_info": {}})
        assert updates.check().newest == UNKNOWN


@given(st.lists(st.tuples(*[st.integers(0, 300)] * 3), min_size=1), st.text("ab/. \n\0"))
def test_the_newest_release_is_the_highest_number(releases, junk):
    tags = {release: "v{}.{}.{}".format(*release) for release in releases}
    listed = "".join(f"{'0' * 40}\trefs/tags/{tag}\n{junk}\n" for tag in tags.values())
    assert updates.newest_release(listed) == tags[max(releases)]
    assert Update(tags[releases[0]][1:], tags[max(releases)]).available is (releases[0] < max(releases))
