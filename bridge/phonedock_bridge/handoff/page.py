"""The page's HTML. It loads nothing, and works without its script."""

from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from html import escape

from phonedock_bridge.handoff.wording import Text

_STYLE = """
:root { color-scheme: light dark; --page: #f3f5f9; --card: #fff; --ink: #171b24; --soft: #596273;
  --line: #838c9e; --accent: #2457d6; --on-accent: #fff; --tint: #e6edfd; --bad: #b3261e; --good: #17793d }
@media (prefers-color-scheme: dark) { :root { --page: #101319; --card: #1b202a; --ink: #eef1f6;
  --soft: #a5aebf; --line: #6b7589; --accent: #8fb0ff; --on-accent: #0c1b3f; --tint: #252f47;
  --bad: #ffb4ab; --good: #6fd695 } }
* { box-sizing: border-box }
body { margin: 0 auto; padding: 20px 16px; max-width: 28rem; background: var(--page); color: var(--ink);
  font: 1rem/1.45 system-ui, sans-serif; overflow-wrap: anywhere }
header { display: flex; gap: 8px; align-items: center; margin: 0 4px 16px; font-weight: 600 }
svg { fill: none; stroke: var(--accent); stroke-width: 2; stroke-linecap: round; stroke-linejoin: round }
header svg { width: 26px; height: 26px }
main { padding: 24px 20px; border-radius: 20px; background: var(--card); box-shadow: 0 1px 4px #0002 }
h1 { margin: 0 0 16px; font-size: 1.5rem; line-height: 1.2 }
ol { margin: 0 0 20px; padding: 0; list-style: none; counter-reset: step }
li { position: relative; margin-top: 12px; padding: 2px 0 0 40px }
li::before { counter-increment: step; content: counter(step); position: absolute; left: 0; top: 0;
  width: 28px; border-radius: 50%; background: var(--tint); color: var(--accent);
  font-weight: 600; line-height: 28px; text-align: center }
small { display: block; color: var(--soft); font-size: .875rem }
form small { margin-top: 14px; text-align: center }
label { font-weight: 600 }
textarea { display: block; width: 100%; margin: 6px 0 14px; padding: 12px; resize: none; font: inherit;
  border: 1px solid var(--line); border-radius: 12px; background: none; color: inherit }
textarea::placeholder { color: var(--soft) }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px }
.buttons { display: flex; gap: 10px }
button { flex: 1; min-height: 50px; border: 0; border-radius: 25px; font: inherit; font-weight: 600;
  background: var(--accent); color: var(--on-accent) }
button:disabled { opacity: .6 }
#paste { background: var(--tint); color: var(--accent) }
#trouble { margin: 0 0 14px; color: var(--bad) }
#trouble:empty { display: none }
.end { padding: 16px 0; text-align: center }
.end svg { width: 72px; height: 72px; margin-bottom: 12px; stroke-width: 1.4; stroke: var(--soft) }
.end.sent svg { stroke: var(--good) }
.end p { margin: 0 0 12px; color: var(--soft) }
code { padding: 2px 8px; border-radius: 6px; background: var(--tint); color: var(--ink); font-size: 1.1rem }
"""
# Browsers offer the clipboard only to a loopback page, so the Paste button shows over USB alone.
_SCRIPT = """
const main = document.querySelector("main");
function prepare() {
  const form = main.querySelector("form");
  if (!form) return;
  const { text, paste, send } = form.elements;
  paste.hidden = !navigator.clipboard?.readText;
  paste.onclick = () => navigator.clipboard.readText().then(got => { text.value = got }, () => text.focus());
  form.onsubmit = async event => {
    event.preventDefault();
    send.disabled = true;
    try {
      const body = new URLSearchParams({ text: text.value });
      const signal = AbortSignal.timeout?.(15000);
      const reply = await fetch(location.href, { method: "POST", body, signal });
      const page = new DOMParser().parseFromString(await reply.text(), "text/html");
      main.replaceChildren(...page.querySelector("main").childNodes);
      prepare();
    } catch {
      main.querySelector("#trouble").textContent = form.dataset.unreached;
      send.disabled = false;
    }
  };
}
prepare();
"""
_PHONE = (
    '<rect x="7" y="2" width="10" height="16" rx="2"/><path d="M3 15v4a3 3 0 0 0 3 3h12a3 3 0 0 0 3-3v-4"/>'
)
_TICK = '<circle cx="12" cy="12" r="10"/><path d="m7.5 12.5 3 3 6-7"/>'
_CLOCK = '<circle cx="12" cy="12" r="10"/><path d="M12 7v5l3 2"/>'


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


HEADERS = (
    ("Content-Type", "text/html; charset=utf-8"),
    ("Cache-Control", "no-store"),
    ("Referrer-Policy", "no-referrer"),
    ("X-Content-Type-Options", "nosniff"),
    (
        "Content-Security-Policy",
        f"default-src 'none'; style-src {_digest(_STYLE)}; script-src {_digest(_SCRIPT)}; img-src data:; "
        "connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    ),
)


def _icon(shapes: str) -> str:
    return f'<svg viewBox="0 0 24 24" aria-hidden="true">{shapes}</svg>'


class Page:
    def __init__(self, wording: Mapping[str, str], language: str) -> None:
        self._says = {text: escape(wording.get(text) or text) for text in Text}
        self._language = escape(language.replace("_", "-"))

    def form(self, trouble: Text | None = None) -> str:
        says = self._says
        return self._document(
            f"""<h1>{says[Text.TITLE]}</h1>
<ol><li>{says[Text.COPY]}<small>{says[Text.WHERE]}</small></li><li>{says[Text.PASTE_HERE]}</li></ol>
<form method="post" autocomplete="off" data-unreached="{says[Text.UNREACHED]}">
<label for="text">{says[Text.LABEL]}</label>
<textarea id="text" name="text" rows="3" required placeholder="{says[Text.HINT]}" autocapitalize="off"
 autocorrect="off" spellcheck="false" aria-describedby="trouble"></textarea>
<p id="trouble" role="alert">{says[trouble] if trouble else ""}</p>
<div class="buttons"><button id="paste" type="button" hidden>{says[Text.PASTE]}</button>
<button id="send">{says[Text.SEND]}</button></div>
<small>{says[Text.PRIVACY]}</small></form>"""
        )

    def sent(self, token_ending: str | None) -> str:
        says = self._says
        ending = f"<p>{says[Text.ENDING]} <code>{escape(token_ending)}</code></p>" if token_ending else ""
        return self._document(
            f'<div class="end sent" role="status">{_icon(_TICK)}<h1>{says[Text.SENT]}</h1>'
            f"<p>{says[Text.FINISH]}</p>{ending}</div>"
        )

    def gone(self) -> str:
        return self._document(
            f'<div class="end" role="alert">{_icon(_CLOCK)}<h1>{self._says[Text.GONE]}</h1>'
            f"<p>{self._says[Text.START_AGAIN]}</p></div>"
        )

    def _document(self, content: str) -> str:
        return f"""<!doctype html>
<html lang="{self._language}"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Phonedock</title><link rel="icon" href="data:,"><style>{_STYLE}</style></head>
<body><header>{_icon(_PHONE)}Phonedock</header><main>{content}</main><script>{_SCRIPT}</script></body></html>
"""
