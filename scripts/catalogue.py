"""Collects every text that the window can show, and keeps the Chinese catalogue in step.

Qt's lupdate cannot do the collecting: the hub's messages are written without Qt.
"""

import ast
import re
import subprocess
import sys
import sysconfig
from pathlib import Path
from xml.etree import ElementTree

from phonedock_bridge.handoff.wording import TEXTS
from phonedock_gui.language import CONTEXT
from phonedock_resources import TRANSLATIONS

ROOT = Path(__file__).parents[1]
CATALOGUE = TRANSLATIONS / "zh_CN.ts"
# What these say goes to a terminal, and never to the window.
ENGLISH_ONLY = ("bridge/phonedock_bridge/cli/",)


def source_texts():
    """Each template, with the first file that has it."""
    files = sorted(file for part in ("gui", "bridge", "installers") for file in (ROOT / part).rglob("*.py"))
    names = {file: file.relative_to(ROOT).as_posix() for file in files}
    nodes = [
        (name, node)
        for file, name in names.items()
        if not name.startswith(ENGLISH_ONLY)
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call | ast.ClassDef)
    ]
    makers = _message_makers([node for _, node in nodes if isinstance(node, ast.ClassDef)])
    texts = dict.fromkeys(TEXTS, "bridge/phonedock_bridge/handoff/wording.py")
    calls = [
        (name, node) for name, node in nodes if isinstance(node, ast.Call) and _name(node.func) in makers
    ]
    for name, call in sorted(calls, key=lambda pair: (pair[0], pair[1].lineno)):
        for text in (text for argument in call.args[:2] for text in _literals(argument, name)):
            texts.setdefault(text, name)
    return texts


def _message_makers(classes):
    makers = {"tr", "Problem", "Advice", "ConfigError"}
    while heirs := {each.name for each in classes if makers & set(map(_name, each.bases))} - makers:
        makers |= heirs
    return makers


def _name(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


def _literals(node, file):
    if isinstance(node, ast.JoinedStr):
        sys.exit(f"{file}:{node.lineno}: an f-string cannot be translated; use a template and values.")
    if isinstance(node, ast.IfExp):
        return _literals(node.body, file) + _literals(node.orelse, file)
    is_text = isinstance(node, ast.Constant) and not re.fullmatch(r"(\{\w+\})?", node.value)
    return [node.value] if is_text else []


def translations():
    messages = ElementTree.parse(CATALOGUE).iter("message")
    return {message.findtext("source"): message.findtext("translation") for message in messages}


def write(texts, known):
    document = ElementTree.Element("TS", version="2.1", language="zh_CN", sourcelanguage="en")
    context = ElementTree.SubElement(document, "context")
    ElementTree.SubElement(context, "name").text = CONTEXT
    for text in texts:
        message = ElementTree.SubElement(context, "message")
        ElementTree.SubElement(message, "source").text = text
        state = {} if known.get(text) else {"type": "unfinished"}
        ElementTree.SubElement(message, "translation", state).text = known.get(text)
    ElementTree.indent(document)
    body = ElementTree.tostring(document, "unicode", short_empty_elements=False)
    CATALOGUE.write_bytes(f'<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE TS>\n{body}\n'.encode())


def main():
    texts, known = source_texts(), translations()
    write(texts, known)
    subprocess.run(
        [Path(sysconfig.get_path("scripts"), "pyside6-lrelease"), "-silent", CATALOGUE], check=True
    )
    if missing := [f"{file}: {text}" for text, file in texts.items() if not known.get(text)]:
        print(*missing, sep="\n")
        sys.exit(f'\nFill in each "unfinished" of {CATALOGUE.relative_to(ROOT)}, and run this again.')
    print(f"All {len(texts)} texts are translated.")


if __name__ == "__main__":
    main()
