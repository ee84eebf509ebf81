"""The controls that stand for several things at once, the legend, the keyboard, and the theme."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from student import LEFT

from practilab.app.system.theme import DARK, LIGHT
from practilab.core.data.examples import EXAMPLES

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def on_view(student):
    return {name for name, control in student.tab.panel.controls.items() if control.isVisible()}


def press(student, *keys, held=Qt.KeyboardModifier.NoModifier):
    for key in keys:
        QTest.keyClick(student.tab.board.main_card.canvas, key, held)
        student.wait()


def test_the_bandwidth_is_one_control_with_three_scales(student):
    student.open("regression")
    assert on_view(student) & {"beta", "h", "c"} == {"beta"}
    student.control("beta").scales.buttons["c"].click()
    assert on_view(student) & {"beta", "h", "c"} == {"c"}
    assert (student.control("c").field.text(), student.values["rule"]) == (student.readout("c"), "auto")
    student.set(rule="h")
    assert on_view(student) & {"beta", "h", "c"} == {"h"}


def test_the_legend_hides_a_layer_with_its_control_and_undo_brings_them_back(student):
    student.open("density")
    card = student.card("estimates")
    card.heading.chips["rival"].click()
    student.wait()
    assert "rival" not in card.canvas.drawn_layers()
    assert (card.heading.chips["rival"].isChecked(), "k" in on_view(student)) == (False, False)
    student.command("undo")
    assert ("rival" in card.canvas.drawn_layers(), "k" in on_view(student)) == (True, True)


def test_real_data_offer_no_new_sample(student):
    student.window.show_lab("regression").set_data(EXAMPLES["engel"].load())
    assert not student.tab.new_sample.isVisible()


def test_points_are_moved_added_and_removed_from_the_keyboard(student):
    student.open("regression")
    before = student.layer("estimate", "sample")
    press(student, Key.Key_Right, Key.Key_Right, held=CTRL)
    (index,) = np.flatnonzero(before.x == student.layer("estimate", "chosen").x)
    press(student, Key.Key_Up, Key.Key_Up)
    after = student.layer("estimate", "sample")
    assert (np.flatnonzero(after.y > before.y).tolist(), after.x.tolist()) == ([index], before.x.tolist())
    press(student, Key.Key_Insert)
    assert student.layer("estimate", "chosen").x == student.layer("estimate", "sample").x[100]
    press(student, Key.Key_Delete, Key.Key_Delete, Key.Key_Escape)
    assert len(student.layer("estimate", "sample").x) == 99
    assert "chosen" not in student.card("estimate").canvas.drawn_layers()


def test_a_dragged_outlier_stays_in_view_and_so_do_the_sliders(student):
    student.open("median")
    canvas, sample, controls = student.card("estimates").canvas, student.layer("estimates", "sample"), on_view(student)
    start, top = canvas.pixel_of(sample.x[70], sample.y[70]).toPoint(), canvas.figure.y.range[1]
    QTest.mousePress(canvas.viewport(), LEFT, pos=start)
    for y in (20, -30, -90):
        QTest.mouseMove(canvas.viewport(), QPoint(start.x(), y))
        student.wait()
        moved = student.layer("estimates", "sample")
        assert canvas.geometry_now.plot.contains(canvas.pixel_of(moved.x[70], moved.y[70]))
    QTest.mouseRelease(canvas.viewport(), LEFT, pos=QPoint(start.x(), -90))
    student.wait()
    assert (moved.y[70] > 2 * top, on_view(student)) == (True, controls)
    student.set(share=0.2)
    assert student.tab.state.data is None


@pytest.mark.parametrize(("presses", "theme"), [(1, DARK), (2, LIGHT)])
def test_the_theme_switch_reaches_the_window_and_its_plots(student, presses, theme):
    student.open("density")
    for _press in range(presses):
        student.press("theme")
    picture, canvas = student.window.grab().toImage(), student.card("estimates").canvas
    assert picture.pixelColor(canvas.mapTo(student.window, QPoint(1, canvas.height() - 1))).name() == theme.card
    assert picture.pixelColor(student.tab.side.mapTo(student.window, QPoint(1, 1))).name() == theme.ground
