"""Undo and Redo name what they change, and show it."""

from dataclasses import fields, replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from practilab.app.system.language import tr
from practilab.app.widgets import file_dialogs
from practilab.core.course import variants
from practilab.core.course.changes import changes_between
from practilab.core.data.examples import EXAMPLES
from practilab.core.data.selection import Exclusions
from practilab.core.framework import edits
from practilab.core.framework.document import Answer, Bookmark, Document, Progress, Report, Rules, TitlePage
from practilab.core.framework.scene import Gesture
from practilab.core.framework.state import StudyResult
from practilab.core.labs import LABS, new_document
from practilab.core.labs.doe.journal import Runs
from practilab.core.labs.doe.state import DoeState
from practilab.core.labs.doe.tables import type_in_plan
from practilab.core.storage.saving import open_document

DENSITY, START = LABS["density"], new_document()
STATE = START.labs["density"]
IN_DOCUMENT = {
    "labs": (START.labs | {"density": edits.set_values(DENSITY, STATE, {"h": 1})}, "Bandwidth h"),
    "reports": ({"doe": Report(conclusions="So.")}, "conclusions of the report"),
    "title_page": (TitlePage(group="K-21"), "title page of the report"),
    "progress": ({"doe": Progress(answers={"a": Answer(1, True)})}, "answer in the lesson"),
    "rules": (Rules(attempts=2), "last change"),
    "variant": (3, "choice of the variant"),
    "revealed": ({"doe": (3,)}, "revealing the truth"),
    "bookmarks": ((Bookmark("density", "study", STATE),), "scenes"),
    "set_aside": ({"density": (STATE,)}, "source of the data"),
    "tables": ({EXAMPLES["engel"].load().table: Exclusions()}, "source of the data"),
}
IN_STATE = {
    "values": (STATE.values | {"n": 5, "k": 2, "seed": 9}, "settings of the lab"),
    "data": (variants.sample_of(DENSITY, 1), "source of the data"),
    "variant": (DENSITY.variant(1), "source of the data"),
    "pins": (edits.pin(DENSITY, STATE).pins, "pinned curves"),
    "journal": (Runs(), "runs of the experiment"),
    "continued": ({("a",): Runs()}, "runs of the experiment"),
    "stated": (frozenset({"low_1"}), "runs of the experiment"),
    "study": (StudyResult(DENSITY.studies["kernels"][1], np.empty(0), np.empty(0)), "result of the study"),
}


def names(document):
    return [tr(change.name) for change in changes_between(START, document)]


@pytest.mark.parametrize("field", [field.name for field in fields(Document)])
def test_every_field_of_the_document_has_a_name(field):
    value, name = IN_DOCUMENT[field]
    assert names(replace(START, **{field: value})) == [name]


@pytest.mark.parametrize("field", [field.name for field in fields(DoeState) if field.name != "serial"])
def test_every_field_of_a_lab_has_a_name(field):
    value, name = IN_STATE[field]
    lab_id = "density" if hasattr(STATE, field) else "doe"
    assert names(START.with_lab(lab_id, replace(START.labs[lab_id], **{field: value}))) == [name]


def menu(student):
    actions = (student.window.findChild(QAction, name) for name in ("undo", "redo"))
    return tuple(action.text() if action.isEnabled() else None for action in actions)


def control_key(student, key, modifier=Qt.KeyboardModifier.NoModifier):
    front = student.window.dialogs.current or student.window
    front.activateWindow()
    student.qtbot.waitUntil(front.isActiveWindow)
    QTest.keyClick(QApplication.focusWidget() or front, key, Qt.KeyboardModifier.ControlModifier | modifier)
    student.wait()


def write_report(student):
    student.command("report")
    dialog = student.window.dialogs.current
    QTest.keyClicks(dialog.fields["student"], "Ann")
    QTest.keyClicks(dialog.conclusions, "It fits.")
    return dialog


def test_the_menu_names_the_steps_in_either_language(student):
    student.open("density")
    assert menu(student) == (None, None)
    student.set(h=0.3, n=50)
    student.command("undo")
    assert menu(student) == ("Undo: Bandwidth h", "Redo: Sample size n")
    student.command("language-ru")
    assert menu(student)[0] == "Отменить: " + tr(DENSITY.parameter("h").label)


def test_the_report_is_undone_a_field_at_a_time_in_full_view(student):
    student.open("density")
    student.set(n=50)
    write_report(student).accept()
    student.open("median")
    assert menu(student)[0] == "Undo: conclusions of the report"
    student.command("undo")
    dialog = student.window.dialogs.current
    assert (dialog.lab.id, dialog.fields["student"].text(), dialog.conclusions.toPlainText()) == ("density", "Ann", "")
    assert dialog.banner.news.text() == "Undone: conclusions of the report."
    control_key(student, Qt.Key.Key_Z)
    assert (dialog.fields["student"].text(), dialog.focusWidget()) == ("", dialog.fields["student"])
    control_key(student, Qt.Key.Key_Z)
    assert (student.window.dialogs.current, student.values["n"]) == (None, 200)
    student.command("redo")
    student.command("redo")
    control_key(student, Qt.Key.Key_Y)
    assert student.window.dialogs.current.conclusions.toPlainText() == "It fits."


def test_a_field_keeps_the_undo_of_its_own_typing(student):
    dialog = write_report(student)
    dialog.conclusions.setFocus()
    for _press in range(3):
        control_key(student, Qt.Key.Key_Z)
    assert menu(student) == ("Undo: title page of the report", None)
    control_key(student, Qt.Key.Key_Y)
    assert student.window.session.document.report("doe").conclusions == "It fits."


def test_undo_goes_to_the_page_and_unfolds_the_group(student):
    student.open("doe", "plan")
    student.set(object="real")
    student.card("matrix").edited.emit(type_in_plan, Gesture(index=0, column=0, cells=(("1",),)))
    student.set(name_1="Time")
    student.command("language-en")  # New widgets have their groups folded.
    student.open("doe", "study")
    student.open("median")
    student.command("undo")
    control = student.tab.panel.controls["name_1"]
    student.qtbot.waitUntil(lambda: not control.visibleRegion().isEmpty())
    student.open("doe", "solid")
    student.command("undo")
    assert (student.tab.page.id, student.window.banner.news.text()) == ("plan", "Undone: typed measurements.")


def test_undo_opens_the_guide_and_the_bookmarks(student):
    student.tab.guide.go(2)
    student.command("bookmark")
    student.command("guide")
    student.open("density")
    student.command("undo")
    assert student.window.dialogs.current.windowTitle() == "Scenes"
    assert menu(student) == ("Undo: step of the lesson", "Redo: scenes")
    student.command("undo")
    assert (student.tab.lab.id, student.tab.guide.isVisible(), student.window.dialogs.current) == ("doe", True, None)


def test_what_has_no_place_on_view_is_put_in_words(student):
    student.window.workspace.change(lambda document: variants.choose_variant(document, 3))
    student.command("undo")
    assert student.window.banner.news.text() == "Undone: choice of the variant."
    student.open("density")
    student.set(seed=7)
    student.command("lecture")
    student.command("undo")
    assert student.window.banner.news.text() == "Undone: Seed."


def test_saving_works_in_the_report_and_answers_there(student, tmp_path, monkeypatch):
    paths = [tmp_path / "work.practilab", tmp_path / "absent" / "work.practilab"]
    monkeypatch.setattr(file_dialogs, "file_to_save", lambda *_: paths.pop(0))
    dialog = write_report(student)
    control_key(student, Qt.Key.Key_S)
    assert open_document(tmp_path / "work.practilab").report("doe").conclusions == "It fits."
    assert dialog.banner.news.isVisible()
    control_key(student, Qt.Key.Key_S, Qt.KeyboardModifier.ShiftModifier)
    assert dialog.banner.problem.isVisible()
    assert "does not exist" in dialog.banner.problem.text()


def test_saving_takes_a_bookmark_s_half_typed_name(student, tmp_path, monkeypatch):
    monkeypatch.setattr(file_dialogs, "file_to_save", lambda *_: tmp_path / "work.practilab")
    student.command("bookmark")
    student.command("bookmarks")
    dialog = student.window.dialogs.current
    student.qtbot.waitUntil(dialog.isActiveWindow)
    dialog.editor.title.setFocus()
    QTest.keyClicks(QApplication.focusWidget(), "Opening")
    control_key(student, Qt.Key.Key_S)
    assert open_document(tmp_path / "work.practilab").bookmarks[0].title == "Opening"
