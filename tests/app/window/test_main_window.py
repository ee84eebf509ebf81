import os
import subprocess
import sys
import threading

import numpy as np
import pytest
import shiboken6
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QApplication, QComboBox, QLabel, QLineEdit, QWidget

from practilab.app.system.error_log import ErrorLog
from practilab.app.system.worker import Worker
from practilab.core.base.cancelling import Cancelled, cancelled_when, checkpoint
from practilab.core.framework.scene import Absent
from practilab.core.labs import LABS
from practilab.core.regression import KernelRegression
from practilab.core.storage.writing import write_file


@pytest.mark.parametrize("lab", LABS)
def test_every_page_opens_on_a_picture_and_fits_a_laptop(student, lab):
    for page in LABS[lab].pages[:-1]:
        student.open(lab, page.id)
        contents = [card.content for card in student.tab.board.cards.values() if card.isVisible()]
        assert contents
        assert not isinstance(contents[0], Absent | None)
        assert student.tab.board.messages.problem == ""
        assert student.window.minimumSizeHint().width() <= 1366
        assert student.window.minimumSizeHint().height() <= 705


@pytest.mark.parametrize("lab", LABS)
def test_every_control_has_a_name_and_takes_the_keyboard(student, lab):
    for page in LABS[lab].pages:
        student.open(lab, page.id)
        for widget in student.tab.findChildren(QWidget):
            is_control = (
                isinstance(widget, QAbstractButton | QComboBox | QLineEdit) or type(widget).__name__ == "_Slider"
            )
            if is_control and widget.isVisible() and "Scroll" not in widget.objectName():
                assert widget.accessibleName() or widget.text(), widget
                assert widget.focusPolicy() & Qt.FocusPolicy.TabFocus, widget


def test_arrow_keys_move_a_slider_even_where_a_step_rounds_to_nothing(student):
    student.open("density")
    student.set(n=2)
    slider = student.control("n").findChild(QAbstractSlider)
    for _press in range(6):
        QTest.keyClick(slider, Qt.Key.Key_Right)
        student.wait()
    assert student.values["n"] > 2


def test_a_bad_value_is_explained_beside_its_field_and_the_picture_stays(student):
    student.open("density")
    before = student.layer("estimates", "estimate").y
    student.set(h="1,5x")
    assert "'1,5x' is not a number" in student.control("h").problem.text()
    assert student.layer("estimates", "estimate").y is before
    student.set(h="1,5")
    assert student.values["h"] == 1.5
    assert not student.control("h").problem.isVisible()


def test_new_sample_reset_and_undo(student):
    student.open("regression")
    first = student.layer("estimate", "sample").y
    student.press("new-sample")
    assert student.control("seed").field.text() == "3"
    assert not np.array_equal(student.layer("estimate", "sample").y, first)
    student.press("reset")
    assert np.array_equal(student.layer("estimate", "sample").y, first)
    student.open("density")
    student.command("undo")
    assert (student.tab.lab.id, student.values["seed"]) == ("regression", 3)


def test_users_text_is_never_markup(student):
    student.open("doe")
    student.set(name_1="<b>t</b>")
    student.window.workspace.notifier.post("<img src=x>")
    assert student.card("fitted-map").content.x.label == "<b>t</b>"
    labels = [label for label in student.window.findChildren(QLabel) if label.text()]
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in labels)


def test_plots_follow_the_theme(student):
    student.open("density")
    usual = QApplication.palette()
    try:
        QApplication.setPalette(QPalette(QColor("#303030")))
        student.wait()
        assert student.card("estimates").canvas.grab().toImage().pixelColor(2, 2).lightness() < 60
    finally:
        QApplication.setPalette(usual)
    student.wait()
    assert student.card("estimates").canvas.grab().toImage().pixelColor(2, 2).lightness() == 255


def test_an_unexpected_error_is_shown_and_logged(student, qtbot):
    error_log = ErrorLog(student.window.workspace.notifier.post)
    error_log.report(ZeroDivisionError, ZeroDivisionError("by zero"), None)
    qtbot.waitUntil(student.window.banner.isVisible)
    assert "ZeroDivisionError: by zero" in student.window.banner.problem.text()
    assert "by zero" in error_log.path.read_text()


def test_a_worker_skips_to_the_newest_job_and_cancels_one_that_is_overtaken(qtbot, qapp):
    worker, results, started = Worker(qapp, 0), [], threading.Event()

    def endless():
        started.set()
        while True:
            checkpoint()

    worker.submit(endless, results.append, results.append)
    started.wait()
    for number in range(50):
        worker.submit(lambda number=number: number, results.append, results.append)
    qtbot.waitUntil(lambda: not worker.busy)
    assert results[-1] == 49
    assert results == sorted(results)


def test_a_worker_stops_when_its_widget_is_destroyed(qapp):
    owner, started = QLabel(), threading.Event()
    worker = Worker(owner, float("inf"))

    def endless():
        started.set()
        while True:
            checkpoint()

    worker.submit(endless, print, print)
    started.wait()
    shiboken6.delete(owner)
    assert not worker.busy
    worker.wait()


CLOSE_WHILE_BUSY = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox
from practilab.app import cli
from practilab.app.window import main_window

QMessageBox.question = lambda *_: QMessageBox.StandardButton.Discard
show = main_window.Window.show

def show_then_close(self):
    show(self)
    self.tab.set_value("n", 1_000_000)
    QTimer.singleShot(400, lambda: (print("busy", self.tab.board.busy), self.close()))

main_window.Window.show = show_then_close
sys.exit(cli.main(["--lab", "median"]))
"""


def test_closing_in_mid_computation_exits_with_zero(private_folder):
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    ended = subprocess.run(
        [sys.executable, "-c", CLOSE_WHILE_BUSY], capture_output=True, text=True, env=environment, timeout=120
    )
    assert (ended.returncode, ended.stdout) == (0, "busy True\n")
    assert "Traceback" not in ended.stderr


def zoom_in(student, figure):
    for _press in range(6):
        QTest.keyClick(student.card(figure).canvas, Qt.Key.Key_Plus)
    student.wait()


def test_a_zoom_refines_its_own_figure_and_cuts_no_other_and_no_pin(student):
    student.open("median")
    zoom_in(student, "estimates")
    assert np.ptp(student.layer("estimates", "estimate").x) < 2
    student.press("pin")
    assert np.ptp(student.tab.state.pins[0].x) == pytest.approx(2 * np.pi)
    student.open("median", "characteristics")
    assert np.ptp(student.layer("spreads", "deviation").x) == pytest.approx(2 * np.pi)
    student.open("median", "model")
    assert np.ptp(student.layer("fits", "model").x) == pytest.approx(2 * np.pi)


def test_a_slider_at_rest_shows_the_tuned_estimate_even_while_it_is_held(student):
    student.open("regression")
    student.slide("noise", 0.8, 0.9, 1.0, release=False)
    sample, curve = student.layer("estimate", "sample"), student.layer("estimate", "estimate")
    regression = KernelRegression(sample.x, sample.y)
    assert curve.y == pytest.approx(regression.predict(curve.x, h=regression.tune().h))


def test_the_report_gets_the_picture_on_view_not_a_refused_edit(student):
    student.open("regression")
    student.set(object="formula", formula="x^2")
    student.set(formula="x^")
    student.command("collect")
    assert student.window.session.document.report("regression").items[0].state.values["formula"] == "x^2"


def test_an_edited_example_says_so_and_can_be_loaded_again(student):
    student.open("regression")
    student.pick(student.tab.source, "mcycle")
    student.click("estimate", (45, -100), double=True)
    assert (student.tab.source.currentText(), student.tab.state.data.x.size) == ("mcycle.csv, edited", 134)
    student.pick(student.tab.source, "mcycle")
    assert student.tab.state.data.x.size == 133


def test_holding_beta_starts_from_the_present_one(student):
    student.open("regression")
    student.set(h=0.03, rule="beta")
    assert (student.values["rule"], student.values["beta"]) == ("beta", pytest.approx(2 * np.pi / 99 / 0.03))


def test_a_cancelled_write_leaves_the_earlier_file(tmp_path):
    path = tmp_path / "figure.png"
    path.write_bytes(b"old")
    with pytest.raises(Cancelled), cancelled_when(lambda: True):
        write_file(path, b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
