import pytest
from following import answer, click, fill_in, play_through, settle, verdict
from lesson_answers import EXAMPLE, SMALL_FILE
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLabel

from practilab.app.system.theme import colours
from practilab.app.widgets.prose_view import ProseView
from practilab.core.course.lessons import playing
from practilab.core.course.report.parts import parts_of
from practilab.core.course.variants import choose_variant
from practilab.core.framework.scene import Absent, Math, Prose
from practilab.core.labs import LABS


def jump(student, number):
    menu = student.tab.guide.contents
    menu.aboutToShow.emit()
    menu.actions()[number].trigger()
    settle(student)


def collected(student):
    return [part.item.exhibit for part in parts_of(student.tab.session.document, student.tab.lab)]


def small_lesson(student, number, variant=7):
    student.window.workspace.change(lambda document: choose_variant(document, variant))
    student.open_lesson(SMALL_FILE)
    jump(student, number)
    return student.tab.guide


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
    student.open_lesson(tmp_path / "windows.toml")
    assert student.tab.guide.title.text() == "Narrow and wide windows"
    play_through(student, "en")
    student.command("usual-lesson")
    assert student.tab.guide.title.text() == "Estimates of a density"


def test_a_lesson_with_bad_latex_is_refused_with_its_place(student, tmp_path):
    (tmp_path / "bad.toml").write_text(EXAMPLE.replace("$h=0.1$", r"$\frak{h$"), encoding="utf-8")
    before = student.window.session.document
    student.open_lesson(tmp_path / "bad.toml")
    assert student.window.session.document is before
    shown = [label.text() for label in student.window.findChildren(QLabel) if label.isVisible()]
    assert any("Step 1 (narrow): text" in text for text in shown)


def test_leaving_the_path_and_coming_back(student):
    guide = small_lesson(student, 1)
    assert "✓" not in answer(student, "many")
    assert playing.answer_to(student.tab.session.document, "doe", guide.step) is None
    assert "✓" in answer(student, "1/9")
    student.tab.session.undo()
    assert not verdict(guide)
    student.tab.session.redo()
    student.set(noise=0.5)
    click(student, "set-scene")
    assert student.values["noise"] == 0.1
    student.window.workspace.switch_language("ru")
    settle(student)
    guide = student.tab.guide
    assert (guide.question.field.text()[:6], "✓" in verdict(guide)) == ("0,1111", True)
    assert student.control("noise").property("pointed")
    click(student, "fold")
    assert not student.control("noise").property("pointed")


def test_a_worksheet_advises_on_a_slip_and_uncovers_the_results_when_it_is_right(student):
    small_lesson(student, 2)
    student.wait()
    view = student.tab.worksheet
    assert isinstance(student.card("matrix").content, Absent)
    student.enter(view.fields["beta_1"], view.sheet.blanks[1].value)
    assert "Divide it by (x, x)" in view.advice.text()
    student.command("undo")
    assert not view.fields["beta_1"].text()
    fill_in(student)
    student.wait()
    assert (view.tally.text(), student.tab.uncover_button.isVisible()) == ("Right: 13 of 13", False)
    assert student.card("matrix").table.table.rows


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_empty_wrong_and_right_cells_have_different_fills(student, theme):
    small_lesson(student, 2)
    student.command(f"theme-{theme}")
    view = student.tab.worksheet
    empty, wrong, right = list(view.fields.values())[:3]
    student.enter(wrong, 12345)
    student.enter(right, view.sheet.blanks[2].value)
    fills = [field.grab().toImage().pixelColor(6, field.height() // 2).name() for field in (empty, wrong, right)]
    assert fills == [colours().attention, colours().mistake, colours().card]


def test_a_covered_readout_shows_on_request(student):
    small_lesson(student, 0)
    student.wait()
    assert student.readout("lack_of_fit_f") == "—"
    student.press("uncover")
    assert float(student.readout("lack_of_fit_f")) > 0


def test_a_step_says_when_it_puts_the_students_data_aside(student):
    student.open("regression")
    student.click("estimate", (3, 1.2), double=True)
    edited = student.tab.state.data
    jump(student, 1)
    assert "list of sources" in student.window.banner.news.text()
    student.tab.session.undo()
    assert student.tab.state.data is edited is not None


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


def test_a_study_joins_the_report_only_once_it_has_finished_and_ones_own_joins_it_there(student):
    guide = small_lesson(student, 5)
    panel = student.tab.study_panel
    click(student, "next")
    assert (collected(student), "not in the report" in guide.note.text()) == ([], True)
    assert (panel.running, panel.form.study.variant) == (False, 7)
    student.press("run-study")
    assert not panel.running
    for name, value in (("sweep", "noise"), ("readout", "range_error"), ("repeats", 4)):
        panel.form.change(name, value)
    student.press("run-study")
    student.qtbot.waitUntil(lambda: not panel.running, timeout=120_000)
    guide.question.essay.setPlainText("It falls.")
    click(student, "back")
    student.qtbot.waitUntil(lambda: not panel.running, timeout=120_000)
    click(student, "next")
    assert (collected(student), panel.running) == (["study", "study"], False)
    assert (student.tab.state.study.study.variant, guide.question.essay.toPlainText()) == (7, "It falls.")


def test_the_page_follows_the_step_and_nothing_else(student):
    small_lesson(student, 1)
    click(student, "next")
    student.tab.session.undo()
    assert student.tab.page.id == "surface"
    student.open("doe", "effects")
    student.set(noise=0.5)
    student.tab.session.undo()
    student.window.workspace.switch_language("ru")
    assert student.tab.page.id == "effects"


def test_the_header_says_whose_sample_it_is(student):
    guide = small_lesson(student, 0, variant=0)
    assert not guide.sample.text()
    student.window.workspace.change(lambda document: choose_variant(document, 14))
    for name, told in (("next", "Shared example"), ("back", "Variant 14")):
        click(student, name)
        assert guide.sample.text() == told
    assert student.tab.state.variant.number == 14


def test_a_lesson_is_followed_from_the_keyboard(student):
    window, guide = student.window, small_lesson(student, 0)
    window.activateWindow()
    student.qtbot.waitUntil(window.isActiveWindow)

    def press(key, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.keyClick(window.focusWidget() or window, key, modifier)
        settle(student)

    press(Qt.Key.Key_Right, Qt.KeyboardModifier.AltModifier)
    QTest.keyClicks(window.focusWidget(), "1/9")
    press(Qt.Key.Key_Return)
    assert window.focusWidget() is guide.next
    press(Qt.Key.Key_Return)
    assert guide.number == 2
    assert window.focusWidget() is student.tab.worksheet.fields["sum_0"]
    press(Qt.Key.Key_Left, Qt.KeyboardModifier.AltModifier)
    assert guide.number == 1


def test_the_form_is_empty_however_the_step_of_ones_own_study_is_reached(student):
    small_lesson(student, 6)
    click(student, "back")
    student.tab.stop_study()
    while student.tab.guide.number != 6:
        student.tab.session.undo()
    assert student.tab.study_panel.form.study.sweep == ""


def test_the_buttons_leave_room_for_the_last_tab(student):
    student.window.workspace.switch_language("ru")
    small_lesson(student, 0)
    student.wait()
    tabs = student.tab.page_bar.tabs
    assert student.tab.uncover_button.isVisible()
    assert tabs.tabRect(tabs.count() - 1).right() <= tabs.width()


def test_a_worksheets_result_is_beside_its_label(student):
    small_lesson(student, 2)
    student.wait()
    view = student.tab.worksheet
    (label,) = (each for each in view.findChildren(QLabel) if each.text().startswith("β₀ ="))
    assert 0 < view.fields["intercept"].x() - (label.x() + label.sizeHint().width()) < 20


def test_the_shifts_slider_reaches_a_negative_shift(student):
    student.open("median")
    student.slide("shift", 0.25)
    assert student.values["shift"] == -15
