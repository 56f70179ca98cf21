import base64
import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonedock_bridge.pasted import LONGEST_TEXT, Pasted, read_fingerprint, read_pasted
from phonedock_bridge.problem import Problem

TOKEN = "-q3Zx_9LmN0pQrStUvWxYz1234567890abcdefGHIJk"
URL = "http://192.168.1.23:9637/mcp"
FINGERPRINT = ":".join(["AB", "0F"] * 16)


def entry(token, **more):
    return {"autojs6": {**more, "url": URL, "headers": {"Authorization": f"Bearer {token}"}}}


def shapes_with_both(token):
    return [
        f"claude mcp add --transport http autojs6 '{URL}' --header 'Authorization: Bearer {token}'",
        f'claude mcp add --transport http autojs6 {URL} --header "Authorization: Bearer {token}"',
        json.dumps({"mcpServers": entry(token)}, indent=4),
        json.dumps({"mcpServers": entry(token, type="http")}).replace("/", "\\/"),
        json.dumps(entry(token), indent=4)[1:-1],
        f"{URL}\n{token}",
        f"{token} 192.168.1.23",
        f"{URL}?token={token}",
        f"Address: 192.168.1.23:9637, token: {token}",
    ]


PROMPT = {"type": "promptString", "id": "autojs6-token", "description": "AutoJs6 MCP Server token"}
SHAPES = [
    *((text, Pasted(URL, TOKEN)) for text in shapes_with_both(TOKEN)),
    (TOKEN, Pasted(token=TOKEN)),
    (f"**{TOKEN}**", Pasted(token=TOKEN)),
    (f"<b>Bearer {TOKEN}</b>", Pasted(token=TOKEN)),
    (f"Bearer {TOKEN}", Pasted(token=TOKEN)),
    (f'authorization: bearer "{TOKEN}"', Pasted(token=TOKEN)),
    (f"$env:AUTOJS6_MCP_TOKEN = '{TOKEN}'", Pasted(token=TOKEN)),
    (f"export AUTOJS6_MCP_TOKEN={TOKEN}", Pasted(token=TOKEN)),
    (f"{TOKEN[:30]}\n{TOKEN[30:]}", Pasted(token=TOKEN)),
    (f"Here it is {TOKEN}. Sent from my phone", Pasted(token=TOKEN)),
    (f"访问令牌：{TOKEN}", Pasted(token=TOKEN)),
    *(
        (f"{label}{TOKEN}{stop}", Pasted(token=TOKEN))
        for label in ("", "Bearer ", "令牌：")
        for stop in ".。"
    ),
    *((text, Pasted(URL)) for text in (f"地址是 {URL}。", "192.168.1.23:9637.", f"[{URL}]({URL})")),
    ("Bearer ends.with.a.stop.", Pasted(token="ends.with.a.stop.")),
    ("c2hvcnQ+/w==", Pasted(token="c2hvcnQ+/w==")),
    (json.dumps({"inputs": [PROMPT], "servers": entry("${input:autojs6-token}")}, indent=4), Pasted(URL)),
    (f'[mcp_servers.autojs6]\nurl = "{URL}"\nbearer_token_env_var = "AUTOJS6_MCP_TOKEN"', Pasted(URL)),
    ("adb forward tcp:1234 tcp:9700", Pasted("http://127.0.0.1:9700/mcp")),
    (f"autojs6 {URL}", Pasted(URL)),
    ("192.168.1.23:9637", Pasted(URL)),
    ("１９２.１６８.１.２３：９６３７", Pasted(URL)),
    ("http://192.168.1.23:9637", Pasted(URL)),
    ("pixel.local:8088/api/mcp", Pasted("http://pixel.local:8088/api/mcp")),
    ("[fd00::2]:8080", Pasted("http://[fd00::2]:8080/mcp")),
    ("", Pasted()),
    ("see you at lunch", Pasted()),
    (
        json.dumps({"v": 1, "url": URL, "name": "Bo’s 手机", "token": TOKEN, "tls_fingerprint": FINGERPRINT}),
        Pasted(URL, TOKEN, "Bo’s 手机", FINGERPRINT),
    ),
    (json.dumps({"v": 1, "url": URL, "name": "Open", "token": None}), Pasted(URL, None, "Open")),
]
ON_THE_WAY = [
    lambda text: text,
    lambda text: f"\ufeff \t{text}\u200b\u00a0\r\n\r\n",
    lambda text: text.replace("\n", "\r\n"),
    lambda text: f'"{text}"',
    lambda text: f"“{text}”",
    lambda text: f"```\n{text}\n```",
]


@pytest.mark.parametrize(("text", "expected"), SHAPES)
def test_each_shape_reads_the_same_however_it_arrived(text, expected):
    assert [read_pasted(change(text)) for change in ON_THE_WAY] == [expected] * len(ON_THE_WAY)


@pytest.mark.parametrize(
    "placeholder",
    [
        *("TOKEN", "<token>", "<your token here>", "YOUR_TOKEN_HERE", "${AUTOJS6_MCP_TOKEN}", "$TOKEN"),
        *("%TOKEN%", "AUTOJS6_MCP_TOKEN", "{{token}}", "••••HIJk", "****HIJk", "xxxxxxxx", "abc…"),
    ],
)
def test_a_placeholder_is_not_a_token(placeholder):
    assert read_pasted(placeholder) == Pasted()
    assert read_pasted(json.dumps(entry(placeholder), ensure_ascii=False)) == Pasted(URL)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"Bearer {TOKEN}\nBearer {TOKEN[::-1]}", "more than one"),
        (f"{URL} http://192.168.1.24:9637/mcp {TOKEN}", "more than one"),
        (json.dumps({"v": 2, "url": URL, "token": TOKEN}), "newer kind"),
        (json.dumps({"v": 1, "url": URL, "tls_fingerprint": "AB:CD"}), "fingerprint"),
        (f"http://me:{TOKEN}@192.168.1.23/mcp", "not a phone's address"),
        (TOKEN * 40, "too long for a token"),
        (" " * LONGEST_TEXT + TOKEN, "too long"),
    ],
)
def test_doubtful_text_is_refused_without_quoting_it(text, cause):
    with pytest.raises(Problem, match=cause) as refusal:
        read_pasted(text)
    assert TOKEN not in str(refusal.value)


def test_a_fingerprint_may_be_written_in_any_usual_way():
    ways = FINGERPRINT.lower(), FINGERPRINT.replace(":", ""), f"sha256 Fingerprint={FINGERPRINT}\n"
    assert set(map(read_fingerprint, ways)) == {FINGERPRINT}


@given(st.binary(min_size=32, max_size=32))
def test_every_token_survives_every_shape(secret):
    token = base64.urlsafe_b64encode(secret).decode().rstrip("=")
    for text in shapes_with_both(token):
        assert read_pasted(text) == Pasted(URL, token)
    assert token not in repr(read_pasted(token))


@given(st.lists(st.text(max_size=8) | st.sampled_from(["Bearer ", "http://", "token=", "{", '"v":1', "}"])))
def test_any_text_gives_a_token_fit_for_a_header_or_a_refusal(pieces):
    with contextlib.suppress(Problem):
        token = read_pasted("".join(pieces)).token or ""
        assert all("!" <= character <= "~" for character in token)
