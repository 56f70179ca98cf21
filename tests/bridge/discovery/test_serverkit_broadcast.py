import asyncio
import contextlib
import json
import socket
import threading

from hypothesis import given
from hypothesis import strategies as st

from phonedock_bridge.discovery.serverkit import PORT, Announcement, find_serverkits, read_announcement


def announcement(url, **more):
    return json.dumps({"type": "serverkit-announce", "v": 1, "url": url, **more}).encode()


@contextlib.contextmanager
def answering(host, answers, *, misses=0):
    """Sends these packets for each question but the first `misses`."""

    def serve():
        for _ in range(misses):
            responder.recv(100)
        while sender := responder.recvfrom(100)[1]:
            for answer in answers:
                responder.sendto(answer, sender)

    with host.entered():
        responder = socket.socket(type=socket.SOCK_DGRAM)
    responder.bind(("", PORT))
    thread = threading.Thread(target=serve, daemon=True)
    thread.start()
    with responder:
        yield
        with contextlib.suppress(OSError):
            responder.shutdown(socket.SHUT_RD)
        thread.join()


def test_phones_are_found_on_every_interface_with_no_default_route_among_junk(lans, phones):
    wifi, office = lans.network(), lans.network()
    wifi.plug(lans.here, "10.77.0.1/24")
    office.plug(lans.here, "192.168.5.1/25")
    quick, far, dozing, noisy = (lans.host() for _ in range(4))
    wifi.plug(quick, "10.77.0.2/24")
    wifi.plug(noisy, "10.77.0.3/24")
    wifi.plug(dozing, "10.77.0.4/24")
    office.plug(far, "192.168.5.9/25")
    assert "default" not in lans.here.ip("route")
    started = []
    for host, name in ((quick, "Quick"), (far, "Far")):
        with host.entered():
            started.append(phones.serverkit(name=name, host="0.0.0.0", port=8080, discoverable=True))
    junk = [
        *(b"", b"\xff\xfe\0", b"[]", b"[" * 60000, b'{"type":"serverkit-announce","url":7}'),
        *map(announcement, ("http://10.77.0.2:22/mcp", "http://127.0.0.1/mcp", "ftp://10.77.0.3/", "")),
        announcement("http://10.77.0.3@10.77.0.2/mcp"),
    ]

    with answering(noisy, junk), answering(dozing, [announcement("http://10.77.0.4:8081/mcp")], misses=4):
        found = asyncio.run(find_serverkits())

    assert sorted(found) == [
        ("Far", "http://192.168.5.9:8080/mcp"),
        ("Quick", "http://10.77.0.2:8080/mcp"),
        ("ServerKit", "http://10.77.0.4:8081/mcp"),
    ]
    assert [phone.requests for phone in started] == [[], []]


def test_a_name_becomes_one_short_plain_line():
    answer = announcement("http://10.0.0.2:8080/mcp", name="Bo\n\x1b[2J\u202e" + "x" * 200)
    assert read_announcement(answer, "10.0.0.2") == Announcement(
        "Bo [2J " + "x" * 73, "http://10.0.0.2:8080/mcp"
    )


@given(st.text(max_size=12), st.text(max_size=12), st.none() | st.integers() | st.text())
def test_no_announcement_points_away_from_its_sender(before, after, name):
    if found := read_announcement(announcement(f"http://{before}10.0.0.2{after}", name=name), "10.0.0.2"):
        assert found.url.startswith(("http://10.0.0.2/", "http://10.0.0.2:"))
        assert found.name
