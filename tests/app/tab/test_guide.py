import pytest
from lesson_answers import EXAMPLE, answers
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel

from practilab.app.system.language import tr
from practilab.app.widgets.prose_view import ProseView
from practilab.app.window.opening import open_lesson
from practilab.core.base.text import _, decimal_mark
from practilab.core.course.lessons import playing
from practilab.core.course.lessons.format import in_language, prose_of
from practilab.core.course.variants import choose_variant
from practilab.core.framework.scene import Math, Prose
from practilab.core.labs import LABS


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


def jump(student, number):
    menu = student.tab.guide.contents
    menu.aboutToShow.emit()
    menu.actions()[number].trigger()
    settle(student)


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


def verdict(guide):
    box = guide.question
    return box.verdict.text() * box.verdict.isVisible() + box.feedback.toPlainText() * box.feedback.isVisible()


def collected(student):
    return [item.exhibit for item in student.tab.session.document.report(student.tab.lab.id).items]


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
        assert not step.point or student.control(step.point).property("pointed"), step.id
        if step.question:
            right, wrong = answers(tab.lab, tab.state, step.question)
            assert answer(student, wrong[0], language).startswith(tr(_("✗ Not yet."))), step.id
            assert answer(student, right, language).startswith(tr(_("✓ Right."))), step.id
        assert guide.area.widget().width() <= guide.area.viewport().width(), step.id
        if step.report and not step.study:
            click(student, "collect")
            assert step.report[0] in collected(student), step.id


@pytest.mark.parametrize("lab", LABS)
@pytest.mark.parametrize(("language", "variant"), [("en", 0), ("ru", 5)])
def test_every_step_of_a_lesson(student, lab, language, variant):
    student.window.workspace.switch_language(language)
    student.window.workspace.change(lambda document: choose_variant(document, variant))
    student.window.show_lab(lab)
    play_through(student, language)
    click(student, "next")
    assert student.window.findChild(QDialog).isVisible()


def test_the_manuals_example_plays(student, tmp_path):
    (tmp_path / "windows.toml").write_text(EXAMPLE, encoding="utf-8")
    open_lesson(student.window.workspace, tmp_path / "windows.toml")
    assert student.tab.guide.title.text() == "Narrow and wide windows"
    play_through(student, "en")
    student.command("usual-lesson")
    assert student.tab.guide.title.text() == "Estimates of a density"


def test_a_lesson_with_bad_latex_is_refused_with_its_place(student, tmp_path):
    (tmp_path / "bad.toml").write_text(EXAMPLE.replace("$h=0.1$", r"$\frak{h$"), encoding="utf-8")
    before = student.window.session.document
    open_lesson(student.window.workspace, tmp_path / "bad.toml")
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
    assert not verdict(guide)
    student.tab.session.redo()
    student.set(n=500)
    click(student, "set-scene")
    assert student.values["n"] == 10
    click(student, "next")
    click(student, "check")
    assert guide.question.feedback.toPlainText() == "Choose an answer first."
    click(student, "back")
    student.window.workspace.switch_language("ru")
    settle(student)
    guide = student.tab.guide
    assert guide.question.field.text() == "0,094"
    assert "✓" in verdict(guide)
    assert student.control("n").property("pointed")
    click(student, "fold")
    assert not student.control("n").property("pointed")


def test_a_step_says_when_it_puts_the_students_data_aside(student):
    student.open("regression")
    student.click("estimate", (3, 1.2), double=True)
    edited = student.tab.state.data
    jump(student, 1)
    assert "list of sources" in student.window.banner.news.text()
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


@pytest.mark.parametrize("lengths", [(30, 2), (2, 30), (30, 31)])
def test_text_is_written_once_when_the_scroll_bar_comes_or_goes(qtbot, lengths):
    view = ProseView()
    qtbot.addWidget(view)
    view.resize(300, 200)
    view.show()
    for length in lengths:
        view.show_prose(Prose((("word ", Math(("x^2",))),) * length))
        assert view.toPlainText().count("word") == length
        QApplication.processEvents()
        assert view.toPlainText().count("word") == length


def test_work_on_a_step_survives_next_and_back_until_it_is_reset(student):
    student.open("doe")
    jump(student, 11)
    student.wait()
    student.press("step")
    searched = student.tab.state
    click(student, "next")
    assert collected(student) == ["search-map", "journal"]
    student.window.workspace.switch_language("ru")
    settle(student)
    click(student, "back")
    assert student.tab.state == searched
    click(student, "set-scene")
    assert not len(student.tab.state.journal.y)


def test_next_gathers_again_after_an_undo_and_the_last_step_gathers_too(student):
    student.open("doe")
    jump(student, 2)
    click(student, "next")
    student.tab.session.undo()
    assert not collected(student)
    click(student, "next")
    assert collected(student) == ["gram"]
    jump(student, 12)
    click(student, "next")
    assert collected(student) == ["gram", *student.tab.guide.step.report]


def test_next_gathers_a_study_only_once_it_has_finished(student):
    student.open("doe")
    jump(student, 9)
    student.qtbot.waitUntil(lambda: not student.tab.study_panel.running, timeout=120_000)
    finished = student.tab.state.study
    click(student, "next")
    click(student, "next")
    assert collected(student) == ["study"]
    assert "not in the report" in student.tab.guide.note.text()
    jump(student, 9)
    assert student.tab.state.study is finished
    assert not student.tab.study_panel.running


def test_the_page_follows_the_step_and_nothing_else(student):
    student.open("doe")
    jump(student, 1)
    click(student, "next")
    student.tab.session.undo()
    assert student.tab.page.id == "surface"
    student.open("doe", "effects")
    student.set(noise=0.5)
    student.tab.session.undo()
    student.window.workspace.switch_language("ru")
    assert student.tab.page.id == "effects"


def test_the_header_says_whose_sample_it_is(student):
    student.open("doe")
    guide = student.tab.guide
    assert not guide.sample.text()
    student.window.workspace.change(lambda document: choose_variant(document, 14))
    for name, told in (("next", "Shared example"), ("back", "Variant 14")):
        click(student, name)
        assert guide.sample.text() == told
    assert student.tab.state.data.variant == 14


def test_a_lesson_is_followed_from_the_keyboard(student):
    student.open("density")
    window, guide = student.window, student.tab.guide
    window.activateWindow()
    student.qtbot.waitUntil(window.isActiveWindow)

    def press(key, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.keyClick(window.focusWidget() or window, key, modifier)
        settle(student)

    press(Qt.Key.Key_Right, Qt.KeyboardModifier.AltModifier)
    QTest.keyClicks(window.focusWidget(), "0.094")
    press(Qt.Key.Key_Return)
    assert window.focusWidget() is guide.next
    press(Qt.Key.Key_Return)
    assert guide.number == 2
    press(Qt.Key.Key_Space)
    for _choice in range(answers(student.tab.lab, student.tab.state, guide.step.question)[0]):
        press(Qt.Key.Key_Down)
    press(Qt.Key.Key_Return)
    assert guide.question.answer.right
    assert window.focusWidget() is guide.next
    press(Qt.Key.Key_Left, Qt.KeyboardModifier.AltModifier)
    assert guide.number == 1
