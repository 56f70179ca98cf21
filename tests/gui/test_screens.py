"""What must hold on every screen."""

import re
from itertools import combinations
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel, QPushButton, QScrollArea

from phonedock_bridge.demo.phone import Screen
from phonedock_gui import theme
from phonedock_gui.demo import PhoneScreens
from phonedock_gui.tray import tray_icon
from phonedock_gui.widgets.layout import tab_stops
from phonedock_gui.window import SMALLEST
from scripts.catalogue import source_texts
from tests.gui.looks import look
from tests.gui.person import Person
from tests.gui.scenes import SCENES, question

# Three English words in a row that are no name of a phone or an app.
ENGLISH = re.compile(r"(?:\b[a-z]{2,} ){2}[a-z]{2,}")


@pytest.fixture
def scene(qapp, request):
    name, options = request.param
    with look(**options):
        shown = SCENES[name]()
        yield shown
        shown.close()


def every_scene(**options):
    return pytest.mark.parametrize("scene", [(name, options) for name in SCENES], ids=SCENES, indirect=True)


@every_scene(font="DejaVu Sans")
def test_it_fits_the_smallest_window_and_shows_only_plain_text(scene):
    scene.window.resize(SMALLEST)
    for _ in range(8):
        scene.settle()
    for area in scene.visible(QScrollArea):
        assert area.widget().width() <= area.viewport().width()
    for button in scene.visible(QPushButton):
        assert button.width() >= button.sizeHint().width(), button.text()
    assert {label.textFormat() for label in scene.visible(QLabel)} == {Qt.TextFormat.PlainText}


@every_scene(chinese=True)
def test_it_is_in_chinese_and_the_keyboard_reaches_every_named_control_in_order(scene, english):
    shown = scene.texts() + [button.accessibleName() for button in scene.buttons()]
    assert not [text for text in shown if text in english or (ENGLISH.search(text) and "Grandm" not in text)]

    stops = [stop for stop in tab_stops(scene.front.layout()) if stop.isVisible() and stop.isEnabled()]
    assert {button for button in scene.visible(QPushButton) if button.isEnabled()} <= set(stops)
    stops[0].setFocus()
    for stop in stops:
        assert stop.accessibleName()
        assert scene.front.focusWidget() is stop
        scene.press(Qt.Key.Key_Tab)


@pytest.fixture(scope="module")
def english():
    return set(source_texts())


def contrast(one, other):
    def luminance(color):
        red, green, blue = (((part + 0.055) / 1.055) ** 2.4 for part in color.getRgbF()[:3])
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    darker, lighter = sorted((luminance(one), luminance(other)))
    return lighter / darker


@pytest.mark.parametrize("dark", [False, True])
def test_text_stands_out_from_every_surface(qapp, dark):
    with look(dark=dark):
        assert (theme.color("page").lightness() < 128) == dark
        assert contrast(QColor("white"), theme.color("fill")) >= 4.5
        for tone in ("text", "muted", "accent", "good", "warn", "bad"):
            for surface in ("page", "card", "sidebar"):
                assert contrast(theme.color(tone), theme.color(surface)) >= 4.5, (tone, surface)


def test_high_contrast_keeps_the_colours_that_the_person_chose(qapp, monkeypatch):
    monkeypatch.setattr(theme, "wants_high_contrast", lambda: True)
    with look(dark=True):
        palette = qapp.palette()
        assert {theme.color(name).name() for name in ("page", "card")} == {palette.window().color().name()}
        assert {theme.color(name).name() for name in ("muted", "edge")} == {
            palette.windowText().color().name()
        }


def test_the_demo_phones_window_does_not_grow_with_each_new_code(qapp):
    phone = SimpleNamespace(name="Demo", kind="serverkit", url="", screen=Screen(code="111111"))
    person = Person(PhoneScreens(SimpleNamespace(phones=[phone], serverkit=phone, autojs6=None), None))
    person.wait_for_text("111111")
    height, phone.screen = person.window.height(), Screen(code="222222")
    phone.on_change()
    person.wait_for_text("222222")
    assert person.window.height() == height
    person.window.deleteLater()


def test_the_tray_icons_differ_in_shape(qapp):
    def shape(mood):
        picture = tray_icon(mood).pixmap(16, 16).toImage()
        pixels = ((x, y) for x in range(16) for y in range(16))
        return {pixel for pixel in pixels if picture.pixelColor(*pixel).lightness() > 215}

    shapes = [shape(mood) for mood in ("idle", "in-use", "attention", "paused")]
    assert all(len(one ^ other) >= 10 for one, other in combinations(shapes, 2))


@pytest.mark.parametrize("hides_its_end", [False, True])
def test_a_question_warns_when_its_end_is_out_of_sight(qapp, hides_its_end):
    with look():
        scene = question(detail="ls" + "\n" * (30 if hides_its_end else 2) + "rm -rf /srv")
        assert any("Scroll" in text for text in scene.texts()) == hides_its_end
        scene.close()
