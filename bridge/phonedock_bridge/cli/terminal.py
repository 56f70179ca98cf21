"""All that the CLI prints and reads. Text from phones and files cannot steer the terminal from here."""

import io
import json
import sys
import unicodedata
from collections.abc import Iterable, Sequence

import msgspec

from phonedock_bridge.api.views import Advice
from phonedock_bridge.problem import Problem

PASTE_LIMIT_BYTES = 16 * 1024
_JOINERS = "\u200c\u200d"  # part of emoji and of several scripts
_INVISIBLE = ("Cc", "Cf", "Cs", "Zl", "Zp")


def prepare() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", line_buffering=True)


def plain(text: object) -> str:
    """One line, with control and direction characters spelled out."""
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in _INVISIBLE and char not in _JOINERS else char
        for char in str(text)
    )


def say(text: object = "") -> None:
    print(plain(text))


def complain(text: object) -> None:
    print(plain(text), file=sys.stderr)


def say_lines(text: str, margin: str = "") -> None:
    for line in text.replace("\r\n", "\n").removesuffix("\n").split("\n"):
        say(margin + line.expandtabs(4))


def say_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [[plain(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        say(
            "  ".join(
                cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
            ).rstrip()
        )


def say_json(value: object) -> None:
    print(json.dumps(_data(value), indent=2))


def is_interactive() -> bool:
    # Windows calls NUL a terminal, so both ends must be one.
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


def ask(prompt: object) -> str | None:
    """None once the input has ended."""
    if is_interactive():
        _discard_typed_ahead()
    _prompt(prompt)
    line = sys.stdin.readline()
    return line.strip() if line else None


def agrees(question: Advice) -> bool:
    return (ask(f"{question} [y/N]") or "").lower() in ("y", "yes")


def confirm(question: Advice, *, yes: bool) -> None:
    """A script has said what it wants by running the command; only a person is asked again."""
    if not yes and is_interactive() and not agrees(question):
        raise Problem("Nothing was changed.", "")


def read_secret(prompt: Advice) -> str:
    """From a hidden prompt, or else all of standard input."""
    if is_interactive():
        return _read_hidden(prompt)
    content = sys.stdin.buffer.read(PASTE_LIMIT_BYTES + 1) if sys.stdin else b""
    if len(content) > PASTE_LIMIT_BYTES:
        raise Problem("That text is too long.", "Paste only what the phone copied.")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Problem(
            "That input is not UTF-8 text.", "Save it as UTF-8, or paste it at the prompt."
        ) from None


def _prompt(text: object) -> None:
    print(plain(text), end=" ", file=sys.stderr, flush=True)


def _discard_typed_ahead() -> None:
    """A yes that was typed before the question appeared is no answer to it."""
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)


def _read_hidden(prompt: Advice) -> str:
    """Reads a paste of several lines whole: what is left over would go to the shell and its history."""
    if sys.platform == "win32":
        import getpass
        import msvcrt

        _prompt(prompt)
        text = getpass.getpass("")
        while _is_unfinished(text) or msvcrt.kbhit():
            text += "\n" + getpass.getpass("")
        return text

    import os
    import select
    import termios

    keyboard = sys.stdin.fileno()
    before = termios.tcgetattr(keyboard)
    termios.tcsetattr(keyboard, termios.TCSANOW, [*before[:3], before[3] & ~termios.ECHO, *before[4:]])
    text = ""
    try:
        _prompt(prompt)
        while line := os.read(keyboard, PASTE_LIMIT_BYTES):
            text += line.decode(errors="replace")
            if not _is_unfinished(text) and not select.select([keyboard], [], [], 0.1)[0]:
                break
    finally:
        termios.tcsetattr(keyboard, termios.TCSAFLUSH, before)
        print(file=sys.stderr)
    return text


def _is_unfinished(text: str) -> bool:
    return text.count("{") > text.count("}")


def _width(text: str) -> int:
    visible = (char for char in text if not unicodedata.combining(char))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in visible)


def _data(value: object) -> object:
    match value:
        case Advice():
            return {"code": value.code, "message": str(value)}
        case msgspec.Struct():
            return _data(msgspec.structs.asdict(value))
        case dict():
            return {key: _data(item) for key, item in value.items()}
        case list() | tuple():
            return [_data(item) for item in value]
    return value
