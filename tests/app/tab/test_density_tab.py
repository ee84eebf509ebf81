import sys

import numpy as np
import pytest
from direct_formulas import example, parzen
from lab_states import table_of
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from practilab.app.plot import canvas as canvas_module


def assert_parzen(student, x, h, kernel="parabolic"):
    curve = student.layer("estimates", "estimate")
    assert curve.y[::8] == pytest.approx(parzen(x, curve.x[::8], h, kernel), abs=1e-9)


def test_the_curves_follow_the_controls(student):
    student.open("density")
    student.set(law="mixture", n=50, kernel="cubic", h="0,7", k=5)
    x, rival = student.layer("estimates", "sample").x, student.layer("estimates", "rival")
    assert len(x) == 50
    assert student.control("rule").combo.currentText() == "By hand"
    assert_parzen(student, x, 0.7, "cubic")
    assert rival.y == pytest.approx(4 / (2 * 50 * np.sort(np.abs(rival.x[:, None] - x))[:, 4]))


def test_one_drag_of_a_slider_redraws_and_is_one_step_of_undo(student):
    student.open("density")
    x, first = student.layer("estimates", "sample").x, student.readout("h")
    student.slide("h", 0.2, 0.3, release=False)
    assert_parzen(student, x, student.values["h"])
    student.slide("h", 1)
    last = student.values["h"]
    assert len(student.control("h").field.text()) <= 5
    student.command("undo")
    assert (student.readout("h"), student.control("rule").combo.currentText()) == (first, "Normal reference")
    student.command("redo")
    assert_parzen(student, x, last)


def test_the_probe_the_companions_and_a_pin(student):
    student.open("density")
    student.hover("estimates", (0.5, 0.2))
    x, dot = student.layer("estimates", "sample").x, student.layer("estimates", "probe-parzen")
    assert dot.y == pytest.approx(parzen(x, dot.x, float(student.readout("h")), "parabolic"), rel=1e-3)
    assert len(student.layer("estimates", "probe-neighbours").x) == 40
    before = student.layer("estimates", "estimate")
    student.press("pin")
    student.click("error-by-h", (0.2, 0.01))
    student.click("error-by-k", (10, 0.05))
    assert (student.values["h"], student.values["k"]) == pytest.approx((0.2, 10), rel=0.1)
    assert np.array_equal(student.layer("estimates", "pin-0").y, before.y)


def test_zoom_pan_and_fit(student):
    student.open("density")
    canvas = student.card("estimates").canvas
    fitted, place = canvas.x_view(), canvas.pixel_of(0, 0.2)
    buttons, keys, phase = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    on_screen = QPointF(canvas.viewport().mapToGlobal(place.toPoint()))
    QApplication.sendEvent(
        canvas.viewport(), QWheelEvent(place, on_screen, QPoint(), QPoint(0, 240), buttons, keys, phase, False)
    )
    student.wait()
    zoomed = canvas.x_view()
    assert np.ptp(zoomed) < 0.7 * np.ptp(fitted)
    assert tuple(student.layer("estimates", "estimate").x[[0, -1]]) == pytest.approx(zoomed)
    student.drag("estimates", (0, 0.2), (1, 0.2))
    assert canvas.x_view()[0] < zoomed[0] - 0.3
    student.press("fit")
    assert canvas.x_view() == fitted


def test_an_example_has_no_truth_and_its_ties_do_not_ruin_cross_validation(student):
    student.open("density")
    student.pick(student.tab.source, "eruptions")
    student.set(estimator="practicum")
    assert (student.values["rule"], student.values["k_rule"]) == ("reference", "auto")
    student.set(rule="cv")
    assert "truth" not in student.card("estimates").canvas.drawn_layers()
    assert 0.2 < student.layer("cv-by-h", "now").at < 0.5
    assert_parzen(student, example("faithful.csv")["eruptions"], student.layer("cv-by-h", "now").at)


def test_a_refused_sample_leaves_the_last_picture(student):
    student.open("density")
    student.tab.set_data(table_of([3, 3, 3]))
    student.wait()
    assert "are equal" in student.control("estimator").problem.text()
    student.set(estimator="practicum")
    assert len(student.layer("estimates", "sample").x) == 200
    student.set(h=0.5)
    assert_parzen(student, np.full(3, 3.0), 0.5)


def test_a_long_number_is_not_cut_off(student):
    student.open("density")
    student.set(location=1_000_000_010)
    field = student.control("location").field
    assert field.fontMetrics().horizontalAdvance(field.text()) + 6 < field.width()
    assert student.layer("estimates", "sample").x.mean() == pytest.approx(1_000_000_010, abs=0.3)


def test_an_error_while_painting_is_reported_and_the_window_lives(student, monkeypatch):
    errors = []
    student.open("density")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "excepthook", lambda kind, *_rest: errors.append(kind))
        patch.setattr(canvas_module, "paint_layer", lambda *_arguments: 1 / 0)
        student.set(h=0.3)
        student.card("estimates").grab()
    assert set(errors) == {ZeroDivisionError}
