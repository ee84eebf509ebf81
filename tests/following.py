"""Follows a lesson in the window's guide, as a student would."""

from lesson_answers import answers
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from practilab.app.system.language import tr
from practilab.app.widgets.controls import field_text
from practilab.app.widgets.prose_view import ProseView
from practilab.core.base.text import _, decimal_mark
from practilab.core.course.lessons.format import in_language, prose_of


def click(student, name):
    """Unlike student.press, this does not wait for the plots."""
    (button,) = [each for each in student.tab.guide.findChildren(QAbstractButton, name) if each.isVisible()]
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)


def settle(student):
    guide = student.tab.guide
    QApplication.processEvents()  # Shows the new widgets.
    QApplication.processEvents()  # Runs what they put off until then.
    student.qtbot.waitUntil(
        lambda: not guide.worker.busy and not any(view.busy for view in guide.findChildren(ProseView)), timeout=60_000
    )


def verdict(guide):
    box = guide.question
    return box.verdict.text() * box.verdict.isVisible() + box.feedback.toPlainText() * box.feedback.isVisible()


def answer(student, given, language="en"):
    guide = student.tab.guide
    if not guide.question.field:
        guide.question.alternatives.button(given).click()
        click(student, "check")
    else:
        guide.question.field.setText(str(given).replace(".", decimal_mark(language)))
        QTest.keyClick(guide.question.field, Qt.Key.Key_Return)
    settle(student)
    return verdict(guide)


def fill_in(student):
    view = student.tab.worksheet
    for blank in view.sheet.blanks:
        view.fields[blank.name].insert(field_text(blank.value, 6))
        QTest.keyClick(view.fields[blank.name], Qt.Key.Key_Return)


def play_through(student, language, *, patient=False):
    """Only a patient student waits for the studies."""
    tab, guide = student.tab, student.tab.guide
    settle(student)
    for step in guide.lesson.steps:
        click(student, "next")
        assert tab.page.id == ("study" if step.study or step.own_study else step.page or tab.lab.pages[0].id)
        if step.study:
            assert tab.study_panel.running
            assert tab.study_panel.form.study.name == step.study
            if not patient:
                tab.stop_study()
        elif step.own_study and patient:
            for name, value in (("sweep", "noise"), ("readout", "h"), ("repeats", 4)):
                tab.study_panel.form.change(name, value)
            student.press("run-study")
        if tab.page.id == "study":
            student.qtbot.waitUntil(lambda: not tab.study_panel.running, timeout=300_000)
        settle(student)
        assert guide.title.text() == in_language(step.title, language)
        assert guide.area.widget().findChild(ProseView).prose == prose_of(step.text, language)
        if step.point in {each.name for group in tab.lab.groups for each in group.controls}:
            assert student.control(step.point).property("pointed"), step.id
        if step.worksheet:
            fill_in(student)
        if step.question and step.question.written:
            guide.question.essay.setPlainText("It grows.")
        elif step.question:
            right, wrong = answers(tab.lab, tab.state, step.question)
            assert answer(student, wrong[0], language).startswith(tr(_("✗ Not yet."))), step.id
            assert answer(student, right, language).startswith(tr(_("✓ Right."))), step.id
        assert guide.progress.steps[guide.number - 1][1] is (True if step.question or step.worksheet else None), step.id
        assert guide.area.widget().width() <= guide.area.viewport().width(), step.id
