"""Every page, lesson step and dialog fits a laptop's screen in both languages, and nothing on it jumps."""

import pytest
from layout_faults import layout_faults
from PySide6.QtCore import QPoint
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication, QDialog, QToolButton

from practilab.app.widgets.prose_view import ProseView
from practilab.core.data.examples import EXAMPLES
from practilab.core.framework.lab import STUDY_PAGE
from practilab.core.labs import LABS

LANGUAGES = pytest.mark.parametrize("language", ["en", "ru"])


def at_rest(student):
    student.wait()
    student.qtbot.waitUntil(lambda: not any(view.busy for view in student.window.findChildren(ProseView)))
    for _round in range(4):  # A change of size takes a turn of the event loop for each level of widgets.
        QApplication.processEvents()


def faults(student, place):
    at_rest(student)
    dialogs = [dialog for dialog in student.window.findChildren(QDialog) if dialog.isVisible()]
    return [f"{place}: {fault}" for top in (student.window, *dialogs) for fault in layout_faults(top)]


@LANGUAGES
@pytest.mark.parametrize("lab", LABS.values(), ids=list(LABS))
def test_every_page_fits_and_its_essential_controls_need_no_scrolling(student, lab, language):
    student.command(f"language-{language}")
    found = []
    for data in (None, lab.examples[-1].load()):
        if data:
            student.tab.set_data(data)
        for page in (page for page in lab.pages if page.when(student.window.show_lab(lab.id).state.settings)):
            student.open(lab.id, page.id)
            found += faults(student, page.id)
            if student.tab.side.width() != 20 * QApplication.font().pixelSize():
                found.append(f"{page.id}: the controls take room from the plots")
            if page.id != STUDY_PAGE and student.tab.panel.verticalScrollBar().maximum():
                found.append(f"{page.id}: the controls scroll")
    assert not found, "\n".join(found)


@LANGUAGES
@pytest.mark.parametrize("lab", LABS)
def test_every_step_fits_forwards_and_backwards(student, lab, language):
    student.command(f"language-{language}")
    student.open(lab)
    guide, found, width = student.tab.guide, [], student.tab.side.width()
    last = len(guide.lesson.steps)
    for number in (*range(last + 1), last - 1, last - 2, last - 1):
        guide.go(number)
        student.tab.stop_study()
        found += faults(student, number)
        assert student.tab.side.width() == width
        assert guide.next.y() - guide.area.geometry().bottom() < 20
    assert not found, "\n".join(found)


@LANGUAGES
@pytest.mark.parametrize("command", ["report", "export-figure", "bookmarks", "help", "sheet"])
def test_every_dialog_fits(student, command, language):
    student.command(f"language-{language}")
    student.window.show_lab("regression").set_data(EXAMPLES["engel"].load())
    student.wait()
    student.command("bookmark")
    student.command(command)
    student.qtbot.wait(300)
    (dialog,) = (each for each in student.window.findChildren(QDialog) if each.isVisible())
    assert faults(student, command) == []
    assert (dialog.width() <= 1366, dialog.height() <= 705) == (True, True)


def test_a_small_screen_shows_a_studys_whole_caption(student):
    student.window.workspace.show_guide(False)
    student.command("language-ru")
    student.window.resize(1024, 705)
    student.open("density", STUDY_PAGE)
    student.press("run-study")
    student.qtbot.waitUntil(
        lambda: student.tab.state.study is not None or student.tab.study_panel.partial is not None, timeout=60_000
    )
    student.tab.stop_study()
    assert faults(student, "study") == []
    assert student.messages
    assert student.tab.board.messages.verticalScrollBar().maximum() == 0


@LANGUAGES
@pytest.mark.parametrize("lab", ["density", "regression", "median"])
def test_the_main_plot_takes_more_than_a_quarter_of_the_window(student, lab, language):
    student.command(f"language-{language}")
    student.window.resize(1366, 768)
    student.open(lab)
    at_rest(student)
    plot = student.tab.board.main_card.canvas.geometry_now.plot
    assert student.tab.guide.isVisible()
    assert plot.width() * plot.height() >= 0.27 * 1366 * 768


@LANGUAGES
def test_maps_side_by_side_are_of_one_size(student, language):
    student.command(f"language-{language}")
    student.open("doe")
    at_rest(student)
    left, right = (student.card(each.id) for each in student.tab.page.main if each.when(student.tab.state.settings))
    assert left.canvas.height() == right.canvas.height()
    left.enlarge_button.click()
    at_rest(student)
    assert left.heading.height() < 2 * left.heading.title.height()


@pytest.mark.parametrize(("family", "spacing"), [("DejaVu Serif", 0), ("Liberation Serif", 0), ("Inter", 3)])
def test_no_control_is_cut_in_another_font(student, family, spacing):
    usual, font = QApplication.font(), QApplication.font()
    font.setFamily(family)
    font.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, spacing)
    QApplication.setFont(font)
    try:
        student.command("language-ru")
        found = []
        for lab in LABS.values():
            for page in (lab.pages[0].id, STUDY_PAGE):
                student.open(lab.id, page)
                for fold in student.tab.side.findChildren(QToolButton):
                    if fold.isVisible() and fold.text() and not fold.isCheckable():
                        fold.click()
                at_rest(student)
                found += [f"{lab.id}, {page}: {fault}" for fault in layout_faults(student.tab.side)]
    finally:
        QApplication.setFont(usual)
    assert not found, "\n".join(found)


def test_no_message_moves_the_page(student):
    student.open("regression")
    card = student.card("estimate")
    at_rest(student)
    before = card.mapTo(student.window, QPoint()), card.size()
    student.command("bookmark")
    student.set(n="many", h=0.001)
    at_rest(student)
    assert student.messages
    assert (card.mapTo(student.window, QPoint()), card.size()) == before


def test_a_card_fills_the_page_and_goes_back(student):
    student.open("regression")
    small, board = student.card("criteria").size(), student.tab.board
    student.card("criteria").enlarge_button.click()
    at_rest(student)
    assert student.card("criteria").size() == board.size()
    student.card("criteria").enlarge_button.click()
    at_rest(student)
    assert student.card("criteria").size() == small


def test_text_cards_take_what_they_need_and_figures_fill_a_large_screen(student):
    student.window.resize(1920, 1050)
    student.open("doe", "model")
    at_rest(student)
    table = student.card("coefficients").table
    assert 0 <= table.viewport().height() - table.verticalHeader().length() < table.rowHeight(0)
    assert student.card("fitted-map").height() > 300
