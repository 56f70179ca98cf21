"""The ways that the window must look right in."""

from contextlib import contextmanager

from PySide6.QtCore import QLocale
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from phonedock_gui import language, theme


@contextmanager
def look(*, dark=False, chinese=False, font="Noto Sans CJK SC"):
    application = QApplication.instance()
    before = application.palette(), application.font()
    application.setFont(QFont(font, 10))
    if dark:
        application.setPalette(QPalette(QColor("#323232")))
    theme.apply(application)
    translators = language.follow(QLocale("zh_CN" if chinese else "en_US"))
    try:
        yield
    finally:
        for translator in translators:
            application.removeTranslator(translator)
        application.setPalette(before[0])
        application.setFont(before[1])
