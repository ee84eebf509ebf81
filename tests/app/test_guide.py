import pytest
from lesson_answers import EXAMPLE, answers
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel

from practilab.app.language import tr
from practilab.app.prose_view import ProseView
from practilab.core.labs import LABS
from practilab.core.lessons import playing
from practilab.core.lessons.format import in_language, prose_of
from practilab.core.text import _, decimal_mark
from practilab.core.variants import choose_variant


def click(student, name):
    """Unlike student.press, this does not wait for the plots."""
    (button,) = [each for each in student.tab.guide.findChildren(QAbstractButton, name) if each.isVisible()]
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)


def settle(student):
    guide = student.tab.guide
    QApplication.processEvents()  # Shows the new widgets.
    QApplication.processEvents()  # Runs what they put off until then.
    student.qtbot.waitUntil(
        lambda: not guide.lane.busy and not any(view.busy for view in guide.findChildren(ProseView)), timeout=60_000
    )


def jump(student, number):
    menu = student.tab.guide.contents
    menu.aboutToShow.emit()
    menu.actions()[number].trigger()
    settle(student)


def answer(student, given, language="en"):
    guide = student.tab.guide
    if guide.alternatives:
        guide.alternatives.button(given).click()
        click(student, "check")
    else:
        guide.answer_field.setText(str(given).replace(".", decimal_mark(language)))
        QTest.keyClick(guide.answer_field, Qt.Key.Key_Return)
    settle(student)
    assert guide.feedback.isVisible()
    return guide.feedback.toPlainText()


def play_through(student, language):
    tab, guide = student.tab, student.tab.guide
    settle(student)
    for step in guide.lesson.steps:
        click(student, "next")
        assert tab.page.id == ("study" if step.study else step.page or tab.lab.pages[0].id)
        if step.study:
            assert tab.study_panel.running
            assert tab.study_panel.form.study.name == step.study
            tab.stop_study()
        settle(student)
        assert guide.title.text() == in_language(step.title, language)
        assert guide.area.widget().findChild(ProseView).prose == prose_of(step.text, language)
        assert not step.point or student.control(step.point).autoFillBackground(), step.id
        if step.question:
            right, wrong = answers(tab.lab, tab.state, step.question)
            assert answer(student, wrong[0], language).startswith(tr(_("✗ Not yet."))), step.id
            assert answer(student, right, language).startswith(tr(_("✓ Right."))), step.id
        assert guide.area.widget().width() <= guide.area.viewport().width(), step.id
        if step.report and not step.study:
            before = len(tab.session.document.report(tab.lab.id).items)
            click(student, "collect")
            assert len(tab.session.document.report(tab.lab.id).items) > before, step.id


@pytest.mark.parametrize("lab", LABS)
@pytest.mark.parametrize(("language", "variant"), [("en", 0), ("ru", 5)])
def test_every_step_of_a_lesson(student, lab, language, variant):
    student.window.switch_language(language)
    student.window.change(lambda document: choose_variant(document, variant))
    student.window.show_lab(lab)
    play_through(student, language)
    click(student, "next")
    assert student.window.findChild(QDialog).isVisible()


def test_the_manuals_example_plays(student, tmp_path):
    (tmp_path / "windows.toml").write_text(EXAMPLE, encoding="utf-8")
    student.window.open_lesson(tmp_path / "windows.toml")
    assert student.tab.guide.title.text() == "Narrow and wide windows"
    play_through(student, "en")
    student.command("usual-lesson")
    assert student.tab.guide.title.text() == "Estimates of a density"


def test_a_lesson_with_bad_latex_is_refused_with_its_place(student, tmp_path):
    (tmp_path / "bad.toml").write_text(EXAMPLE.replace("$h=0.1$", r"$\frak{h$"), encoding="utf-8")
    before = student.window.session.document
    student.window.open_lesson(tmp_path / "bad.toml")
    assert student.window.session.document is before
    shown = [label.text() for label in student.window.findChildren(QLabel) if label.isVisible()]
    assert any("Step 1 (narrow): text" in text for text in shown)


def test_leaving_the_path_and_coming_back(student):
    student.open("density")
    jump(student, 1)
    guide = student.tab.guide
    assert "✓" not in answer(student, "many")
    assert playing.answer_to(student.tab.session.document, "density", guide.step) is None
    assert "✓" in answer(student, 0.094)
    student.tab.session.undo()
    assert not guide.feedback.isVisible()
    student.tab.session.redo()
    student.set(n=500)
    click(student, "set-scene")
    assert student.values["n"] == 10
    click(student, "next")
    click(student, "check")
    assert guide.feedback.toPlainText() == "Choose an answer first."
    click(student, "back")
    student.window.switch_language("ru")
    settle(student)
    guide = student.tab.guide
    assert guide.answer_field.text() == "0,094"
    assert "✓" in guide.feedback.toPlainText()
    assert student.control("n").autoFillBackground()
    click(student, "fold")
    assert not student.control("n").autoFillBackground()


def test_a_step_says_when_it_puts_the_students_data_aside(student):
    student.open("regression")
    student.click("estimate", (3, 1.2), double=True)
    edited = student.tab.state.data
    jump(student, 1)
    assert "Undo" in student.tab.guide.note.text()
    student.tab.session.undo()
    assert student.tab.state.data is edited is not None


def test_a_running_study_is_not_put_in_the_report_and_a_stopped_one_runs_again(student):
    student.open("density")
    jump(student, 4)
    panel = student.tab.study_panel
    student.qtbot.waitUntil(lambda: panel.partial is not None, timeout=60_000)
    click(student, "collect")
    assert not student.tab.session.document.report("density").items
    panel.stop()
    click(student, "collect")
    assert len(student.tab.session.document.report("density").items) == 2
    click(student, "set-scene")
    assert panel.running
