"""From a lesson's file to the spreadsheet, in the window."""

import multiprocessing

import pytest
from hand_ins import HEIGHTS, answered, hand_in, heights_assignment, sheet_of
from layout_faults import layout_faults
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from student import choosing

from practilab.app.grading.assignment_dialog import AssignmentDialog
from practilab.app.grading.class_dialog import ClassDialog
from practilab.app.grading.enrol_dialog import EnrolDialog
from practilab.app.grading.key_dialog import KeyDialog
from practilab.app.grading.student_dialog import StudentDialog
from practilab.core.course.grading.assignment import enrol
from practilab.core.framework.document import Rules
from practilab.core.storage import class_folder
from practilab.core.storage.saving import open_document

LANGUAGES = pytest.mark.parametrize("language", ["en", "ru"])


def dialog_of(student, kind):
    student.wait()
    (dialog,) = (each for each in student.window.findChildren(kind) if each.isVisible())
    assert layout_faults(dialog) == []
    assert (dialog.width() <= 1366, dialog.height() <= 705) == (True, True)
    return dialog


def marks_of(student, folder):
    with choosing(folder):
        student.command("mark-class")
    dialog = dialog_of(student, ClassDialog)
    student.qtbot.waitUntil(lambda: dialog.job is None, timeout=60_000)
    return dialog


def begin(student, path, variant="7"):
    student.window.work_file.open(path)
    dialog = dialog_of(student, EnrolDialog)
    QTest.keyClicks(dialog.student, "Ann Lee")
    dialog.variant.selectAll()
    QTest.keyClicks(dialog.variant, variant)
    student.press("enrol")
    return dialog


def answer(student, typed):
    guide = student.tab.guide
    student.enter(guide.question.field, typed)
    student.qtbot.waitUntil(lambda: not guide.worker.busy)


@LANGUAGES
def test_setting_an_assignment(student, tmp_path, language):
    student.command(f"language-{language}")
    (tmp_path / "lesson.toml").write_text(HEIGHTS, "utf-8")
    student.open_lesson(tmp_path / "lesson.toml")
    student.command("set-assignment")
    dialog = dialog_of(student, AssignmentDialog)
    QTest.keyClicks(dialog.fields["city"], "Tomsk")
    dialog.attempts.setValue(2)
    for typed in ("-1", "2,5"):
        dialog.table.model().setData(dialog.table.model().index(2, 2), typed)
        assert bool(dialog.problem.text()) == (typed == "-1")
    with choosing(tmp_path / "set.practilab"):
        student.press("save-assignment")
    saved = open_document(tmp_path / "set.practilab")
    assert saved.rules == Rules(("density",), 2, False, False, {"density/question/yours": 2.5})
    assert (saved.title_page.city, saved.progress["density"].lesson) == ("Tomsk", HEIGHTS)


@LANGUAGES
def test_a_student_gives_a_name_and_a_variant_and_cannot_save_over_the_assignment(student, tmp_path, language):
    student.command(f"language-{language}")
    path = hand_in(tmp_path / "set.practilab", heights_assignment())
    dialog = begin(student, path, "0")
    assert dialog.problem.text()
    dialog.variant.setValue(7)
    student.press("enrol")
    document = student.window.session.document
    assert (document.title_page.student, document.title_page.group, document.variant) == ("Ann Lee", "K-21", 7)
    assert (student.tab.lab.id, student.window.work_file.path) == ("density", None)
    assert student.window.work_file.has_changes


@pytest.mark.parametrize("shown", [False, True])
def test_the_rules_hold_in_the_window_and_undo_gives_no_attempt_back(student, tmp_path, shown):
    begin(
        student,
        hand_in(tmp_path / "set.practilab", heights_assignment(attempts=2, shows_answers=shown, shows_truth=shown)),
    )
    guide = student.tab.guide
    guide.go(3)
    student.wait()
    assert (student.tab.reveal.isVisible(), student.tab.uncover_button.isVisible()) == (shown, shown)
    guide.go(1)
    answer(student, "1")
    assert guide.question.attempts.text() == "Attempts left: 1"
    answer(student, "2")
    student.command("undo")
    guide.go(1)
    assert (guide.question.check.isEnabled(), guide.question.verdict.text()) == (False, "✗ Wrong.")
    assert ("165" in guide.question.attempts.text()) == shown
    student.command("answer-key")
    assert bool(student.window.findChildren(KeyDialog)) == shown


@LANGUAGES
def test_marking_a_class(student, tmp_path, language):
    student.command(f"language-{language}")
    assignment, folder = heights_assignment(), tmp_path / "class"
    work = answered(answered(enrol(assignment, "<b>Ann", "K", 3), "density", 1, "165"), "density", 4, "Less $x^2$.")
    hand_in(folder / "ann.practilab", work)
    dialog = marks_of(student, folder)
    assert dialog.marks.table.rows[0][5] is None
    with choosing(hand_in(tmp_path / "set.practilab", assignment)):
        student.press("choose-assignment")
    student.qtbot.waitUntil(lambda: dialog.job is None, timeout=60_000)
    assert dialog.marks.table.rows[0][5:8] == (1, 7, 1)
    dialog.marks.selectRow(0)
    QTest.keyClick(dialog.marks, Qt.Key.Key_Return)
    one = dialog_of(student, StudentDialog)
    assert [row[2:4] for row in one.table.table.rows[:2]] == [(165, 165), ("", "Smoother")]
    QTest.keyClicks(one.points, "3")
    assert one.problem.text()
    one.points.clear()
    QTest.keyClicks(one.points, "1,5")
    QTest.keyClicks(one.comment, "=Fine")
    student.qtbot.waitUntil(lambda: bool(one.preview.pages), timeout=60_000)
    student.press("close-student")
    dialog.reject()
    marks_of(student, folder)
    with choosing(tmp_path / "marks.xlsx"):
        student.press("save-marks")
    row = sheet_of(tmp_path / "marks.xlsx")[1]
    assert (row[1], *row[5:]) == ("<b>Ann", 2.5, 7, 0, "", "=Fine")


def test_cancel_ends_the_marking_and_writes_nothing(student, tmp_path):
    hand_in(tmp_path / "class" / "a.practilab", heights_assignment())
    dialog = ClassDialog(student.window, tmp_path / "class")
    dialog.cancel.click()
    assert (dialog.book, dialog.save.isEnabled(), multiprocessing.active_children()) == (None, False, [])
    assert not (tmp_path / "class" / class_folder.NOTES).exists()


@LANGUAGES
def test_the_key_in_the_window(student, language):
    student.command(f"language-{language}")
    student.command("answer-key")
    dialog = dialog_of(student, KeyDialog)
    dialog.variants.clear()
    QTest.keyClicks(dialog.variants, "4,9")
    student.qtbot.waitUntil(lambda: not dialog.worker.busy, timeout=60_000)
    assert {row[0] for row in dialog.table.table.rows} == {4, 9}


def test_a_lesson_follows_its_file_and_shows_a_mistake_until_it_is_mended(student, tmp_path):
    path = tmp_path / "lesson.toml"

    def save(text):
        """As most editors do it."""
        (tmp_path / "draft").write_text(text, "utf-8")
        (tmp_path / "draft").replace(path)

    student.open("density")
    student.set(h=0.4)
    student.command("copy-step")
    save(text := QGuiApplication.clipboard().text())
    student.open_lesson(path)
    guide = student.tab.guide
    guide.go(1)
    save(text.replace("h = 0.4", "h = -1"))
    student.qtbot.waitUntil(guide.mistake.isVisible)
    assert guide.mistake.text().startswith("lesson.toml: Step 1 (scene): set:")
    assert student.values["h"] == 0.4
    save(text.replace("h = 0.4", "h = 0.7"))
    student.qtbot.waitUntil(lambda: student.values["h"] == 0.7)
    assert (guide.number, guide.mistake.isVisible()) == (1, False)


def test_what_is_done_while_a_lesson_is_checked_is_kept(student, tmp_path):
    (path := tmp_path / "lesson.toml").write_text(HEIGHTS, "utf-8")
    student.window.lesson_file.open(path)
    student.tab.set_value("noise", 0.7)
    student.wait()
    document = student.window.session.document
    assert (document.labs["doe"].values["noise"], document.progress_in(student.tab.lab.id).lesson) == (0.7, HEIGHTS)


def watching(student, path, step):
    path.write_text(HEIGHTS, "utf-8")
    student.open_lesson(path)
    student.tab.guide.go(step)
    student.wait()


def test_a_mistake_outlasts_a_change_of_language_and_goes_when_the_file_is_back(student, tmp_path):
    watching(student, path := tmp_path / "lesson.toml", 1)
    path.rename(tmp_path / "away")
    student.qtbot.waitUntil(student.tab.guide.mistake.isVisible)
    student.command("language-ru")
    student.qtbot.waitUntil(student.tab.guide.mistake.isVisible)
    (tmp_path / "away").rename(path)
    student.qtbot.waitUntil(student.tab.guide.mistake.isHidden)


def test_a_renamed_lesson_stays_on_its_step_and_comes_back_when_saved_after_undo(student, tmp_path):
    watching(student, path := tmp_path / "lesson.toml", 2)
    guide = student.tab.guide
    for _round in range(2):
        path.write_text(HEIGHTS.replace('"Heights"', '"Pupils"'), "utf-8")
        student.qtbot.waitUntil(lambda: guide.lesson.title == "Pupils")
        assert guide.number == 2
        student.command("undo")
        assert guide.lesson.title == "Heights"


def test_a_written_question_that_comes_to_take_a_number_has_no_answer(student, tmp_path):
    watching(student, path := tmp_path / "lesson.toml", 4)
    guide = student.tab.guide
    guide.question.essay.setPlainText("Words")
    path.write_text(HEIGHTS.replace("written = true", 'value = "n"'), "utf-8")
    student.qtbot.waitUntil(lambda: guide.question.field is not None)
    assert guide.question.answer is None


def test_a_long_answer_is_one_line_in_the_table_and_is_read_from_its_start(student, tmp_path):
    work = answered(enrol(heights_assignment(), "Ann", "K", 3), "density", 4, "A line.\n" * 40)
    hand_in(tmp_path / "ann.practilab", work)
    class_folder.remember_assignment(tmp_path, hand_in(tmp_path / "set.practilab", heights_assignment()))
    marks_of(student, tmp_path)
    student.press("open-student")
    one = dialog_of(student, StudentDialog)
    student.qtbot.waitUntil(lambda: bool(one.preview.pages), timeout=60_000)
    assert "\n" not in one.table.table.rows[3][2]
    assert one.detail.verticalScrollBar().value() == 0 < one.detail.verticalScrollBar().maximum()
