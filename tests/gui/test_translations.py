import errno
import os
from string import Formatter

import pytest
from PySide6.QtCore import QLocale

from phonedock_bridge.api.views import Advice
from phonedock_gui import language
from scripts.catalogue import source_texts
from tests.gui.looks import look


def placeholders(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def test_every_text_is_translated_with_its_placeholders(qapp):
    texts = source_texts()
    assert {"{phone} does not accept the token.", "Find my phone", "Connect this phone"} <= set(texts)
    with look(chinese=True):
        chinese = {text: language.translated(text) for text in texts}
    assert not [text for text in texts if chinese[text] == text], "Run scripts/translations"
    assert not [text for text in texts if placeholders(chinese[text]) != placeholders(text)]


def test_the_systems_reason_is_translated_too(qapp):
    values = {"path": "a", "reason": os.strerror(errno.ENOSPC)}
    with look(chinese=True):
        assert "磁盘已满" in language.cause(Advice("{path} could not be read: {reason}.", "", values))


@pytest.mark.parametrize(
    ("locale", "expected"), [("zh_CN", "设置"), ("zh_TW", "设置"), ("de_DE", "Settings")]
)
def test_the_language_follows_the_system(qapp, locale, expected):
    translators = language.follow(QLocale(locale))
    try:
        assert language.tr("Settings") == expected
    finally:
        for translator in translators:
            qapp.removeTranslator(translator)
