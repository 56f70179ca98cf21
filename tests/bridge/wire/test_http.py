import asyncio

import pytest

from phonedock_bridge.problem import Problem
from phonedock_bridge.wire.address import Address
from phonedock_bridge.wire.endpoint import Endpoint

OK = b"HTTP/1.1 200 OK\r\n"


def fetch(response, headers=()):
    """The status and body from a server that answers with these bytes and then closes."""

    async def answer(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(response)
        writer.close()

    async def ask():
        async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
            endpoint = Endpoint(Address("http", *server.sockets[0].getsockname(), "/mcp"))
            with await endpoint.send(b"GET", headers) as received:
                body = await received.read()
            endpoint.close()
            return received.status, body

    return asyncio.run(ask())


@pytest.mark.parametrize(
    "response",
    [
        OK + b"Content-Length: 2\r\n\r\nhi",
        OK + b"Transfer-Encoding: chunked\r\n\r\n1\r\nh\r\n1;x=y\r\ni\r\n0\r\nTrailer: z\r\n\r\n",
        OK + b"Content-Length: 9\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n",
        b"HTTP/1.0 200 OK\r\n\r\nhi",
        b"HTTP/1.1 200\ncontent-length:2 \n\nhi",
        b"HTTP/1.1 100 Continue\r\n\r\n" + OK + b"Content-Length: 2\r\n\r\nhi",
        OK + b"Content-Length: 2\r\n\r\nhi" + b"HTTP/1.1 500 No\r\nContent-Length: 2\r\n\r\nno",
        OK + b"Content-Length: 2\r\n\r\nhi and junk",
    ],
)
def test_each_way_to_frame_a_body_gives_that_body(response):
    assert fetch(response) == (200, b"hi")


@pytest.mark.parametrize(
    ("response", "code"),
    [
        (b"", "reset"),
        (OK + b"Content-Length: 3\r\n\r\nhi", "reset"),
        (OK + b"Transfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n", "reset"),
        (b"SSH-2.0-OpenSSH\r\n", "not_mcp"),
        (OK + b"Endless: " + b"x" * 200_000, "not_mcp"),
    ],
    ids=["nothing", "short", "unfinished", "other protocol", "endless head"],
)
def test_a_cut_or_garbled_response_is_no_body(response, code):
    with pytest.raises(Problem) as raised:
        fetch(response)
    assert raised.value.code == code


def test_a_line_break_cannot_start_a_header_of_its_own():
    with pytest.raises(Problem, match="cannot go into an HTTP header"):
        fetch(OK + b"\r\n", [(b"Last-Event-ID", b"1\r\nHost: elsewhere")])
