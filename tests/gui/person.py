"""Uses a window as a person does: by what is written on it."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QDialog, QLabel, QLineEdit, QPushButton

from phonedock_gui.widgets.layout import tab_stops
from tests.rig import wait_until


class Person:
    def __init__(self, window):
        self.window = window
        self.clicks = 0

    @property
    def front(self):
        """The open dialog, or else the window."""
        return next(iter(self.visible(QDialog, self.window)), self.window)

    def visible(self, kind, within=None):
        return [widget for widget in (within or self.front).findChildren(kind) if widget.isVisible()]

    def only(self, kind):
        self.settle()
        (widget,) = self.visible(kind)
        return widget

    def buttons(self, within=None):
        """In reading order."""
        self.settle()
        stops = tab_stops((within or self.front).layout())
        return [stop for stop in stops if isinstance(stop, QPushButton) and stop.isVisible()]

    def switches(self):
        return self.visible(QCheckBox)

    def texts(self):
        return [label.text().replace("\N{ZERO WIDTH SPACE}", "") for label in self.visible(QLabel)]

    def button(self, name):
        def usable():
            return [each for each in self.buttons() if each.accessibleName() == name and each.isEnabled()]

        return self.wait(usable, f"the button {name}")[-1]

    def click(self, name):
        self.clicks += 1
        QTest.mouseClick(self.button(name), Qt.MouseButton.LeftButton)

    def menu_items(self, button):
        return [action for action in button.menu().actions() if action.text()]

    def choose(self, button, item):
        next(action for action in self.menu_items(self.button(button)) if action.text() == item).trigger()

    def type(self, field, text):
        (entry,) = self.wait(
            lambda: [each for each in self.visible(QLineEdit) if each.accessibleName() == field]
        )
        QTest.keyClicks(entry, text)

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.settle()
        QTest.keyClick(self.front.focusWidget() or self.front, key, modifier)

    def paste(self):
        self.press(Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)

    def wait_for_text(self, text):
        self.wait(lambda: any(text in shown for shown in self.texts()), repr(text))

    def wait(self, condition, what=None):
        try:
            return wait_until(lambda: self.settle() or condition(), what)
        except AssertionError as error:
            raise AssertionError(f"{error}. The window says: {self.texts()}") from None

    def settle(self):
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
