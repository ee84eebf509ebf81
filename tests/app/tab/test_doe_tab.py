"""The design-of-experiments tab, through its widgets."""

import json
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from practilab.app.window.opening import import_table
from practilab.resources import FOLDER

NINE, CHEMICAL = json.loads((Path(__file__).parents[2] / "data/reference.json").read_text("utf-8"))["surface"]
CONTROL = Qt.KeyboardModifier.ControlModifier


def number(text):
    return float(text.replace("−", "-"))


def shown_column(student, card, column):
    model = student.card(card).table.model()
    return [model.index(row, column).data() for row in range(model.rowCount())]


def click_cell(student, card, row, column):
    view = student.card(card).table
    place = view.visualRect(view.model().index(row, column)).center()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=place)
    student.wait()
    return view


def press_key(student, key, modifier=Qt.KeyboardModifier.NoModifier):
    """By way of the window, so that its shortcuts have their chance first."""
    student.window.activateWindow()
    student.qtbot.waitUntil(student.window.isActiveWindow)
    QTest.keyClick(student.window.windowHandle(), key, modifier)
    student.wait()


def test_the_maps_show_the_object_and_its_model_on_one_scale(student):
    student.open("doe")
    student.set(object="peak", noise=0)
    u1, u2 = np.meshgrid(*[np.linspace(-5, 5, 64)] * 2)
    peak = 90 - 1.4 * (u1 - 2) ** 2 - 1.1 * (u2 - 1.5) ** 2 + 1.2 * (u1 - 2) * (u2 - 1.5)
    for name in ("true-map", "fitted-map"):
        assert student.layer(name, "heat").values == pytest.approx(peak)
    assert student.card("true-map").content.colours == student.card("fitted-map").content.colours
    assert student.readout("verdict") == "Cannot be tested"


@pytest.mark.parametrize("reference", [NINE, CHEMICAL], ids=lambda reference: reference["data"])
def test_an_opened_experiment_matches_r(student, reference):
    student.open("doe")
    import_table(student.window.workspace, FOLDER / "data" / reference["data"])
    (dialog,) = [each for each in student.window.findChildren(QDialog) if each.isVisible()]
    student.qtbot.waitUntil(dialog.open_button.isEnabled)
    dialog.open_button.click()
    student.qtbot.waitUntil(lambda: student.tab.state.data is not None)
    student.wait()
    star = student.layer("fitted-map", "stationary")
    assert [*star.x, *star.y] == pytest.approx(reference["stationary_point"])
    assert number(student.readout("lack_of_fit_f")) == pytest.approx(reference["lack_of_fit"]["f"], rel=1e-3)
    if reference["fitted"]:
        assert [*map(number, shown_column(student, "brief", 1)[:6])] == pytest.approx(reference["beta"], rel=1e-3)
        student.open("doe", "effects")
        assert student.layer("residuals", "residuals").x == pytest.approx(reference["fitted"])


def test_the_mouse_alone_climbs_the_tilted_peak(student):
    student.open("doe", "search")
    student.set(object="peak", plan="factorial")
    for name in ("step_1", "step_2"):
        student.slide(name, 0.65)
    student.slide("noise", 0.2)
    student.drag("search-map", (1, 1), (-3.5, -3.5))
    assert student.layer("search-map", "plan").x.mean() == pytest.approx(-3.5, abs=0.1)
    for _climb in range(3):
        for _step in range(20):
            student.press("step")
            if "recentre" in student.card("profile").footer.text():
                break
        student.press("recentre")
    assert student.readout("verdict") == "Not adequate"
    student.press("add-stars")
    student.press("go-to-optimum")
    assert student.readout("stationary_kind") == "Maximum"
    assert (student.values["centre_1"], student.values["centre_2"]) == pytest.approx((2, 1.5), abs=0.3)


def test_measurements_are_pasted_typed_erased_and_undone(student):
    student.open("doe", "plan")
    student.set(object="real", units="natural", centre_1=50, step_1=10, centre_2=2, step_2="0,5")
    y = np.loadtxt(FOLDER / "data/nine-runs.csv", delimiter=",", skiprows=1)[:, 2].reshape(9, 3)
    lines = ["y₁\ty₂\ty₃", *("\t".join(map(str, row)).replace(".", ",") for row in y)]
    QGuiApplication.clipboard().setText("\r\n".join(lines) + "\r\n")
    view = click_cell(student, "matrix", 0, 3)
    press_key(student, Qt.Key.Key_V, CONTROL)
    assert student.readout("n") == "27"
    press_key(student, Qt.Key.Key_Delete)
    assert student.readout("n") == "26"
    press_key(student, Qt.Key.Key_7)
    student.enter(QApplication.focusWidget(), "7,5")
    assert (shown_column(student, "matrix", 3)[0], view.currentIndex().row()) == ("7.5", 1)
    student.command("undo")
    student.command("undo")
    student.set(plan="factorial")
    assert "outside the present plan: 12" in student.messages
    student.set(plan="orthogonal")
    student.open("doe", "surface")
    star = student.layer("fitted-map", "stationary")
    assert [*star.x, *star.y] == pytest.approx(NINE["stationary_point"])
    QGuiApplication.clipboard().clear()


def test_a_click_switches_a_term_off_and_on(student):
    student.open("doe", "model")
    before = shown_column(student, "coefficients", 1)
    click_cell(student, "coefficients", 4, 0)
    after = shown_column(student, "coefficients", 1)
    assert after[4] == ""
    assert number(after[0]) == pytest.approx(number(before[0]) + 2 / 3 * number(before[4]), rel=1e-3)
    assert student.readout("verdict") == "Not adequate"
    click_cell(student, "coefficients", 4, 0)
    assert shown_column(student, "coefficients", 1) == before


def test_a_refused_model_is_explained_in_plain_view(student):
    student.open("doe")
    student.set(plan="factorial", model="quadratic")
    assert "cannot estimate β₁₁, β₂₂" in student.messages


def test_a_pin_keeps_the_contours_and_a_drag_turns_the_surface(student):
    student.open("doe")
    contours = student.layer("fitted-map", "estimate")
    student.press("pin")
    student.set(model="linear")
    assert np.array_equal(student.layer("fitted-map", "pin-0").x, contours.x, equal_nan=True)
    student.open("doe", "solid")
    before = student.layer("solid", "surface").corners
    student.drag("solid", (0, 0), (0.5, -0.3))
    assert not np.allclose(student.layer("solid", "surface").corners, before)
    student.command("undo")
    assert np.allclose(student.layer("solid", "surface").corners, before)


def test_no_level_of_a_long_plan_is_cut_short(student):
    student.open("doe")
    student.set(factors=7)
    view = student.card("summary").table
    for column in range(1, 8):
        widths = map(view.fontMetrics().horizontalAdvance, shown_column(student, "summary", column))
        assert max(widths) < view.columnWidth(column)
