import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog, QMessageBox

from practilab.core.framework.scene import Gesture
from practilab.core.labs import LABS
from practilab.core.labs.doe.tables import type_in_plan


def key(student, code):
    student.window.activateWindow()
    student.qtbot.waitUntil(student.window.isActiveWindow)
    QTest.keyClick(QApplication.focusWidget() or student.window, code)
    student.wait()


def test_one_key_gives_the_main_figure_large_with_few_controls(student):
    student.open("density")
    student.set(h=0.3)
    usual = QApplication.font()
    key(student, Qt.Key.Key_F5)
    assert student.window.isFullScreen()
    assert [name for name, card in student.tab.board.cards.items() if card.isVisible()] == ["estimates"]
    assert [name for name, control in student.tab.panel.controls.items() if control.isVisible()] == ["h", "k", "n"]
    assert student.card("estimates").canvas.look.scale > 1.1
    key(student, Qt.Key.Key_Escape)
    assert not student.window.isFullScreen()
    assert (QApplication.font(), student.values["h"]) == (usual, 0.3)


@pytest.mark.parametrize("lab", LABS.values(), ids=list(LABS))
def test_lecture_controls_exist(lab):
    names = {control.name for group in lab.groups for control in group.controls}
    assert all(names.issuperset(each.name for each in page.lecture_controls) for page in lab.pages)
    assert lab.pages[0].lecture_controls


def test_a_clicker_steps_through_bookmarks_of_any_tab(student):
    student.open("regression", "search")
    student.set(n=30)
    student.command("bookmark")
    student.open("density")
    student.set(h=2)
    student.command("bookmark")
    student.set(h=1)
    student.command("lecture")
    key(student, Qt.Key.Key_PageDown)
    assert (student.tab.lab.id, student.tab.page.id, student.values["n"]) == ("regression", "search", 30)
    student.control("iteration").slider.setFocus()
    key(student, Qt.Key.Key_PageDown)
    assert (student.tab.lab.id, student.values["h"]) == ("density", 2)
    key(student, Qt.Key.Key_PageUp)
    assert (student.tab.lab.id, student.values["iteration"]) == ("regression", 1)


def test_a_slider_plays_by_itself_as_one_step_of_undo(student, qtbot):
    student.open("density")
    play = student.control("n").play_button
    play.click()
    qtbot.waitUntil(lambda: student.values["n"] > 260)
    play.click()
    student.command("undo")
    assert student.values["n"] == 200


def test_a_variant_hides_its_truth_until_it_is_revealed(student, monkeypatch):
    monkeypatch.setattr(QInputDialog, "getInt", lambda *_: (17, True))
    student.open("density")
    student.command("variant")
    hidden = student.layer("estimates", "sample").x
    assert "truth" not in student.card("estimates").canvas.drawn_layers()
    assert "parzen_error" not in student.tab.board.readouts.texts()
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.Yes)
    student.press("reveal")
    assert "truth" in student.card("estimates").canvas.drawn_layers()
    assert np.array_equal(student.layer("estimates", "sample").x, hidden)
    assert student.window.session.document.is_revealed("density")
    assert not student.window.session.document.is_revealed("doe")


def test_reset_keeps_the_variant_and_a_bookmark_keeps_later_measurements(student, monkeypatch):
    student.open("doe")
    student.set(object="real")
    student.card("summary").edited.emit(type_in_plan, Gesture(index=0, column=0, cells=(("1",),)))
    student.command("bookmark")
    student.card("summary").edited.emit(type_in_plan, Gesture(index=0, column=0, cells=(("2",),)))
    student.window.lecture.go(0)
    assert student.tab.state.journal.y[0] == 2
    monkeypatch.setattr(QInputDialog, "getInt", lambda *_: (17, True))
    student.command("variant")
    assert "list of sources" in student.window.banner.news.text()
    student.press("reset")
    assert student.tab.state.data.variant == 17
