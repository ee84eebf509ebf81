"""What is typed is neither misread nor dropped."""

import json

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from student import LEFT

from practilab.app.cli import main


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("typed", ["10,000", "10.000", "10 000", "1,000e4"])
def test_a_whole_number_with_a_mark_before_three_digits_is_thousands(capsys, typed, language):
    assert main(["run", "density", "--set", f"n={typed}", "--json", "--lang", language]) == 0
    assert json.loads(capsys.readouterr().out)["n"] == 10_000


def test_a_comma_that_reads_both_ways_is_refused_in_english_and_decimal_in_russian(student):
    student.open("density")
    student.set(h="0,125")
    student.set(h="1,234")
    assert student.values["h"] == 0.125
    assert "Write 1.234 or 1234" in student.control("h").problem.text()
    student.command("language-ru")
    student.set(h="1,234")
    assert (student.values["h"], student.control("h").field.text()) == (1.234, "1,234")


def test_a_study_reads_its_ends_and_values_as_the_varied_parameter_would(student):
    student.open("density", "study")
    panel = student.tab.study_panel
    student.pick(panel.panel.reveal("sweep").combo, "n")
    student.enter(panel.panel.reveal("high").field, "10.000")
    assert panel.form.study.high == 10_000
    student.pick(panel.panel.reveal("sweep").combo, "h")
    student.pick(panel.panel.reveal("compare").combo, "n")
    values = panel.panel.reveal("options")
    for typed, read in (("1,000; 2 500", (1000, 2500)), ("100 200 10 000", (100, 200, 10_000)), ("5, 6", (5, 6))):
        student.enter(values.field, typed)
        assert panel.form.study.options == read
    student.enter(values.field, "100,200")
    assert panel.form.study.options == (5, 6)
    assert "one number or several" in values.problem.text() + panel.problem.text()


def start_typing(student, text):
    student.open("doe", "runs")
    student.set(object="real")
    student.window.activateWindow()
    student.qtbot.waitUntil(student.window.isActiveWindow)
    view = student.card("run-sheet").table
    cell = view.model().index(0, view.table.editable[1].start)
    view.setCurrentIndex(cell)
    view.edit(cell)
    QTest.keyClicks(view.indexWidget(cell), text)
    return view, cell


@pytest.mark.parametrize("leave_by", [Qt.Key.Key_Return, Qt.Key.Key_Tab, Qt.Key.Key_Down, "click"])
def test_a_mistyped_cell_stays_open_until_it_is_mended(student, leave_by):
    view, cell = start_typing(student, "22..5")
    editor = view.indexWidget(cell)
    if leave_by == "click":
        QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(cell.siblingAtRow(3)).center())
    else:
        QTest.keyClick(editor, leave_by)
    student.wait()
    student.tab.set_active(True)  # A picture that arrives late must not wipe the message.
    student.wait()
    assert (view.currentIndex(), QApplication.focusWidget(), editor.text()) == (cell, editor, "22..5")
    assert "'22..5' is not a number" in student.messages
    student.enter(editor, "22.5")
    assert (view.currentIndex().row(), np.nansum(student.tab.state.journal.y)) == (1, 22.5)
    assert "not a number" not in student.messages


def test_escape_gives_a_mistyped_cell_up(student):
    view, cell = start_typing(student, "22..5")
    for key in (Qt.Key.Key_Return, Qt.Key.Key_Escape):
        QTest.keyClick(view.indexWidget(cell), key)
        student.wait()
    assert (view.indexWidget(cell), view.currentIndex()) == (None, cell)


REBUILDS = [("language-ru",), ("lecture", "leave-lecture")]


@pytest.mark.parametrize("commands", REBUILDS)
@pytest.mark.parametrize("is_choice", [False, True])
def test_an_unchecked_answer_outlives_the_widgets(student, commands, is_choice):
    student.open("density")
    guide = student.tab.guide
    questions = enumerate((step.question for step in guide.lesson.steps), 1)
    guide.go(next(number for number, each in questions if each and bool(each.choices) == is_choice))
    if is_choice:
        guide.question.alternatives.button(1).click()
    else:
        QTest.keyClicks(guide.question.field, "0.0")
    student.open("doe")
    for command in commands:
        student.command(command)
    student.open("density")
    box = student.tab.guide.question
    assert box.alternatives.checkedId() == 1 if is_choice else box.field.text() == "0.0"


@pytest.mark.parametrize("commands", REBUILDS)
def test_the_study_form_outlives_the_widgets(student, commands):
    student.open("density", "study")
    student.enter(student.tab.study_panel.panel.reveal("repeats").field, 7)
    for command in commands:
        student.command(command)
    assert student.tab.study_panel.panel.reveal("repeats").field.text() == "7"
