import weakref
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog, QMessageBox, QWidget

from practilab.app.widgets import file_dialogs
from practilab.core.base.text import show
from practilab.core.course.lecture import headline
from practilab.core.framework.document import Bookmark
from practilab.core.framework.edits import set_values
from practilab.core.framework.scene import Gesture
from practilab.core.labs import LABS
from practilab.core.labs.doe.tables import type_in_plan

ZOOM = (1.0, 3.0), (0.0, 1.5)


def scene(lab="regression", page=None, **parts):
    return Bookmark(lab, page or LABS[lab].pages[0].id, LABS[lab].initial_state(), **parts)


def prepare(student, *scenes):
    student.window.workspace.change(lambda document: replace(document, bookmarks=scenes))


def scenes(student):
    return student.window.session.document.bookmarks


def on_view(widgets):
    return [name for name, widget in widgets.items() if widget.isVisible()]


def open_scenes(student):
    student.command("bookmarks")
    return settled(student)


def settled(student):
    dialog = student.window.dialogs.current
    student.qtbot.waitUntil(lambda: not dialog.previews.worker.busy, timeout=30_000)
    return dialog


def tick(student, kind, name):
    editor = settled(student).editor
    editor.kinds.setCurrentIndex(kind)
    editor.list.setCurrentRow([each.name for each in editor.ticks].index(name))
    QTest.keyClick(editor.list, Qt.Key.Key_Space)


def key(student, code):
    student.window.activateWindow()
    student.qtbot.waitUntil(student.window.isActiveWindow)
    QTest.keyClick(QApplication.focusWidget() or student.window, code)
    student.wait()


def test_one_key_gives_the_main_figure_large_with_few_controls(student):
    student.open("density")
    student.set(h=0.3)
    fonts = {widget: widget.font() for widget in student.tab.findChildren(QWidget)}
    usual = QApplication.font()
    key(student, Qt.Key.Key_F5)
    assert student.window.isFullScreen()
    assert [name for name, card in student.tab.board.cards.items() if card.isVisible()] == ["estimates"]
    assert [name for name, control in student.tab.panel.controls.items() if control.isVisible()] == ["h", "k", "n"]
    assert student.card("estimates").canvas.look.scale > 1.1
    key(student, Qt.Key.Key_Escape)
    assert not student.window.isFullScreen()
    assert (QApplication.font(), student.values["h"]) == (usual, 0.3)
    assert all(widget.font() == font for widget, font in fonts.items())


@pytest.mark.parametrize("lab", LABS.values(), ids=list(LABS))
def test_lecture_controls_exist(lab):
    names = {control.name for group in lab.groups for control in group.controls}
    assert all(names.issuperset(each.name for each in page.lecture_controls) for page in lab.pages)
    assert lab.pages[0].lecture_controls


def test_a_clicker_steps_through_scenes_of_any_tab(student):
    student.open("regression", "search")
    student.set(n=30)
    student.command("bookmark")
    student.open("density")
    student.set(h=2)
    student.command("bookmark")
    student.set(h=1)
    key(student, Qt.Key.Key_F5)
    assert (student.tab.lab.id, student.tab.page.id, student.values["n"]) == ("regression", "search", 30)
    student.control("iteration").slider.setFocus()
    key(student, Qt.Key.Key_PageDown)
    assert (student.tab.lab.id, student.values["h"]) == ("density", 2)
    key(student, Qt.Key.Key_PageUp)
    assert (student.tab.lab.id, student.values["iteration"]) == ("regression", 1)


def test_a_lecture_of_every_page_runs_from_any_clicker(student):
    pages = [(lab.id, page.id) for lab in LABS.values() for page in lab.pages]
    prepare(student, *(scene(*each) for each in pages))
    key(student, Qt.Key.Key_F5)
    keys = Qt.Key.Key_PageDown, Qt.Key.Key_Right, Qt.Key.Key_Space, Qt.Key.Key_Down
    for place, page in enumerate(pages):
        stage = student.tab
        assert ((stage.lab.id, stage.page.id), stage.counter) == (page, f"{place + 1} / {len(pages)}")
        card = stage.board.first_card()
        assert card.content is not None
        (card.canvas or card.table or stage).setFocus()
        key(student, keys[place % 4])
    assert student.tab is stage
    key(student, Qt.Key.Key_B)
    assert stage.curtain.isVisible()
    for code in (Qt.Key.Key_Left, Qt.Key.Key_Left, Qt.Key.Key_Up):
        key(student, code)
    assert student.window.lecture.place == len(pages) - 3


def test_arrows_give_way_to_typing_and_to_a_slider_reached_with_tab(student):
    prepare(student, scene(), scene())
    key(student, Qt.Key.Key_F5)
    control = student.control("n")
    control.slider.setFocus()
    key(student, Qt.Key.Key_Right)
    assert student.values["n"] > 100
    control.field.setFocus()
    key(student, Qt.Key.Key_Down)
    student.enter(control.field, "many")
    assert (student.window.lecture.place, student.tab.problem.isVisible()) == (0, True)
    QTest.mouseClick(control.slider, Qt.MouseButton.LeftButton)
    key(student, Qt.Key.Key_Right)
    assert student.window.lecture.place == 1


def test_the_usual_keys_act_on_the_stage(student):
    prepare(student, scene(zooms={"estimate": ZOOM}, readouts=("h",)))
    student.command("lecture")
    assert student.tab.board.zooms() == {"estimate": ZOOM}
    student.hover("estimate", (2, 1))
    assert student.card("estimate").footer.isVisible()
    assert "η" in student.card("estimate").footer.text()
    for command in (
        "new-sample",
        "pin",
        "fit",
        "collect",
        "lab-doe",
        "update-scene",
        "bookmark",
        "undo",
        "language-ru",
    ):
        student.command(command)
    (changed,) = scenes(student)
    assert (changed.state.values["seed"], len(changed.state.pins), changed.zooms) == (3, 1, {})
    assert (student.window.dialogs.current, student.window.session.document.reports) == (None, {})
    assert [reading.name for reading in student.tab.readings] == ["h"]


def test_the_sliders_stay_when_a_point_is_dragged(student):
    prepare(student, scene("median"))
    student.command("lecture")
    points, before = student.layer("estimates", "sample"), on_view(student.tab.panel.controls)
    student.drag("estimates", (points.x[40], points.y[40]), (points.x[40], 2.5))
    assert student.tab.state.data.edited
    assert on_view(student.tab.panel.controls) == before


def test_a_scene_is_composed_with_a_preview_and_presented_so(student):
    student.open("regression")
    student.command("bookmark")
    editor = open_scenes(student).editor
    first = editor.picture.image
    QTest.keyClicks(editor.title, "Too <b>narrow")
    editor.remark.setPlainText(r"$\nonsense{h}$")
    assert "cannot be typeset" in settled(student).editor.problem.text()
    editor.remark.setPlainText("The bias grows as $h^2$.")
    for kind, name in ((0, "criteria"), (1, "estimate:sample"), (2, "n"), (2, "kernel"), (3, "error")):
        tick(student, kind, name)
    assert settled(student).editor.picture.image != first
    assert not editor.problem.text()
    student.press("present")
    stage = student.tab
    assert (stage.accessibleName(), on_view(stage.board.cards)) == ("Too <b>narrow", ["estimate", "criteria"])
    assert on_view(stage.panel.controls) == ["beta", "noise", "kernel"]
    assert "sample" not in student.card("estimate").canvas.drawn_layers()
    assert student.card("estimate").geometry().right() < student.card("criteria").geometry().left()


def test_a_scene_is_updated_in_place_and_keeps_its_words_and_zoom(student):
    prepare(student, scene("doe"), scene(title="Bias", controls=("n",)), scene("median"))
    open_scenes(student).items.list.setCurrentRow(1)
    student.press("show")
    student.set(n=40)
    student.card("estimate").canvas.zoom_to(*ZOOM)
    student.command("update-scene")
    changed = scenes(student)[1]
    assert (changed.title, changed.controls, changed.state.values["n"]) == ("Bias", ("n",), 40)
    student.command("fit")
    open_scenes(student)
    student.press("up")
    student.press("show")
    assert student.tab.board.zooms()["estimate"] == ZOOM
    open_scenes(student)
    for _scene in range(3):
        student.press("remove")
    assert scenes(student) == ()


def test_slides_are_saved_from_the_list(student, tmp_path, monkeypatch):
    monkeypatch.setattr(file_dialogs, "choose_folder", lambda *_: tmp_path)
    prepare(student, scene(), scene("doe"))
    dialog = open_scenes(student)
    student.press("png")
    student.qtbot.waitUntil(dialog.banner.news.isVisible, timeout=30_000)
    assert QImage(str(tmp_path / "slide-02.png")).size().toTuple() == (1920, 1080)


def test_a_slider_plays_by_itself_as_one_step_of_undo(student, qtbot):
    student.open("density")
    play = student.control("n").play_button
    play.click()
    qtbot.waitUntil(lambda: student.values["n"] > 260)
    play.click()
    student.command("undo")
    assert student.values["n"] == 200


@pytest.mark.parametrize("command", ["undo", "save"])
def test_undo_and_save_stop_a_slider_that_plays_on_the_stage(student, qtbot, tmp_path, command):
    student.window.work_file.path = tmp_path / "work.practilab"
    prepare(student, scene("density", controls=("n",)))
    student.command("lecture")
    student.control("n").play_button.click()
    qtbot.waitUntil(lambda: student.values["n"] > 210)
    student.command(command)
    assert not student.window.session.is_dragging
    assert student.values["n"] == 200 if command == "undo" else not student.window.work_file.has_changes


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
    assert student.tab.state.variant.number == 17


def test_only_the_view_on_show_keeps_a_model(student):
    student.open("median")
    for command in ("present-page", "leave-lecture"):
        model = weakref.ref(student.tab.board.model)
        student.command(command)
        student.qtbot.waitUntil(lambda model=model: model() is None)


def test_the_stage_keeps_covered_what_a_lesson_covers(student):
    student.open("regression")
    guide = student.tab.guide
    guide.go(next(number for number, step in enumerate(guide.lesson.steps, 1) if "loo" in step.covers))
    prepare(student, Bookmark("regression", "estimate", student.tab.state, readouts=("loo",)))
    student.command("lecture")
    assert {each.name: each.value for each in student.tab.readings}["loo"] is None


def test_a_scene_of_a_quantile_is_not_headed_as_the_median():
    lab = LABS["median"]
    state = set_values(lab, lab.initial_state(), {"quantile": 0.9})
    assert "quantile" in show(headline(Bookmark("median", "robustness", state, exhibits=(lab.main_figure.id,))), "en")
