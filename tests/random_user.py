"""Someone who does anything at all to the real widgets, by a seed."""

import contextlib
import random
import shutil
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch

import numpy as np
import shiboken6
from hand_ins import hand_in, heights_assignment, played
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QInputDialog,
    QLineEdit,
    QListView,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QProgressBar,
    QSlider,
    QTabBar,
    QTableView,
    QToolButton,
    QWidget,
)
from saved_work import any_work, plain, reopened, work_with_tables
from student import LEFT

from practilab.app.plot.canvas import Canvas
from practilab.app.system.language import tr
from practilab.app.tab.question_box import QuestionBox
from practilab.app.tab.worksheet_view import WorksheetView
from practilab.app.widgets import file_dialogs
from practilab.core.base.text import InputError
from practilab.core.course.grading.assignment import assignment_from
from practilab.core.course.lessons import playing
from practilab.core.course.lessons.covering import cover
from practilab.core.course.lessons.marking import expected_number
from practilab.core.framework import edits
from practilab.core.framework.document import Rules, TitlePage
from practilab.core.framework.scene import Curve, Figure, Points
from practilab.core.labs import LABS, new_document

DATA = Path(__file__).parent / "data"
NUMBERS = [
    "0",
    "1",
    "2",
    "3",
    "-1",
    "0,5",
    "0.001",
    "7",
    "40",
    "999",
    "1e-12",
    "1e9",
    "-1e12",
    "1e100",
    "1e-100",
    "1e400",
]
WORDS = ["", "nan", "<b>&", "=1+1", "{x}", "12, 22", "x4 = x1*x2", "a2 = 3", "ы" * 600, "__import__('os')"]
WORDS += ["0..10", "1; 2,5; 1e9", "2024-05-01", "1-3", "$x^2$ **b**\n\n- $\\frac{", "a\tb\u2028\U0001f600"]
FORMULAS = [
    "1/x",
    "ln(x)",
    "x^x^x^x",
    "0",
    "tan(x)",
    "sqrt(-1)",
    "a*x + b",
    "a0*exp(a1*x)",
    "u1*u2",
    "1/u1",
    "ln(u2)",
    "9^9^9",
]
TABLES = [
    "x;y\n1;2,5\n2;3,5\n3;1,0\n5;8,25",
    "a\tb\tc\n" + "\n".join(f"{i % 3}\t{i % 5}\t{i * i % 7}" for i in range(40)),
    "x,y\n1,1\n1,1\n1,1",
    "x y\n1e90 -1e90\n-1e-90 4",
    "t\n1\n2\noops\n4",
    "1,5\n2,5",
    "\x00\x01",
]
_NAMES = "Left Right Right Up Down Space Delete Insert Return Escape Tab Home Plus Minus 5 B"
KEYS = [Qt.Key[f"Key_{name}"] for name in _NAMES.split()]
_HELD = Qt.KeyboardModifier
MODIFIERS = [*[_HELD.NoModifier] * 4, _HELD.ControlModifier, _HELD.ControlModifier, _HELD.ShiftModifier]
WEIGHTS = {
    **dict.fromkeys(("undo", "redo", "leave-lecture"), 8),
    **dict.fromkeys(("open", "open-table", "sheet", *(f"lab-{name}" for name in LABS)), 4),
    **dict.fromkeys(("new-sample", "pin", "bookmark", "bookmarks", "report", "paste-table"), 2),
    **dict.fromkeys(
        (
            "theme",
            "theme-light",
            "theme-dark",
            "theme-system",
        ),
        0.1,
    ),
    "new": 0.3,
    "quit": 0,
}
"""By the name of a menu's item or a widget. Any other has the weight 1. A change of theme is slow."""


def children_of(parent, kind):
    """Unlike findChildren, it does not make the parent hold each wrapper for ever, which would pass for a leak."""
    return [each for each in QApplication.allWidgets() if isinstance(each, kind) and parent.isAncestorOf(each)]


def has_menu(widget):
    return isinstance(widget, QToolButton) and widget.menu() is not None


def name_of(widget):
    text = widget.text() if isinstance(widget, QAbstractButton) else ""
    return f"{type(widget).__name__} {widget.objectName() or widget.accessibleName() or text!r}"


class RandomUser:
    """`say` is told of each move before it is made."""

    def __init__(self, student, seed, folder, say, most_points=3000):
        self.student, self.window, self.folder, self.most_points = student, student.window, folder, most_points
        self.random, self.say = random.Random(seed), say
        self.habits = defaultdict(lambda: self.random.choice([0.2, 1, 1, 5]))
        """For a while some moves are favoured, which leads deeper than an even mix does."""
        self.moves = [
            (16, self.drag_slider, QSlider),
            (14, self.type_text, QLineEdit | QPlainTextEdit),
            (12, self.choose, QComboBox),
            (22, self.press, QAbstractButton),
            (6, self.turn_page, QTabBar),
            (10, self.use_plot, Canvas),
            (5, self.press_keys, Canvas),
            (4, self.press_keys, QWidget),
            (14, self.use_rows, QTableView | QListView),
            (8, self.answer_rightly, QuestionBox | WorksheetView),
            (16, self.use_menu, type(self.window)),
            (2, self.drop_file, type(self.window)),
            (4, self.leave_dialog, QDialog),
            (3, self.wait_for, QProgressBar),
            (2, self.resize, QDialog | type(self.window)),
        ]
        shutil.copytree(DATA, folder / "given", ignore=shutil.ignore_patterns("*.json", "*.md", "1-random-*"))
        hand_in(folder / "tables.practilab", work_with_tables())
        hand_in(folder / "any.practilab", any_work(seed))
        real = edits.set_values(LABS["doe"], LABS["doe"].initial_state(), {"object": "real"})
        hand_in(folder / "real.practilab", new_document().with_lab("doe", real))
        assignment = heights_assignment(attempts=2)
        hand_in(folder / "heights.practilab", assignment)
        hand_in(folder / "all.practilab", assignment_from(new_document(), TitlePage(), Rules(tuple(LABS), 1, False)))
        hand_in(folder / "class" / "ann.practilab", played(assignment, "Ann", 1, "density"))
        hand_in(folder / "class" / "boris.practilab", played(new_document(), "Boris", 2, "density", bool))

    @contextlib.contextmanager
    def answering_dialogs(self):
        answers, pick = QMessageBox.StandardButton, self.pick

        def file_to_save(_parent, _title, name, *suffixes):
            return (self.folder / name).with_suffix(pick([Path(name).suffix, *suffixes]))

        with (
            patch.object(file_dialogs, "file_to_save", file_to_save),
            patch.object(file_dialogs, "file_to_open", lambda _parent, _title, kind, *_: self.any_file(kind[1])),
            patch.object(file_dialogs, "choose_folder", lambda *_: self.folder / "class"),
            patch.object(QMessageBox, "question", lambda *_: pick([answers.Save, answers.Discard, answers.Yes])),
            patch.object(QInputDialog, "getInt", lambda *_: (pick([0, 1, 999]), True)),
        ):
            yield

    def pick(self, options):
        self.say(f"  {(chosen := self.random.choice(options))!r:.100}")
        return chosen

    def act(self):
        """One move on a widget that a user could reach: in the dialog on top, if there is one."""
        if self.random.random() < 0.01:
            self.habits.clear()
        reachable = self.reachable()
        moves = [move for move in self.moves if any(isinstance(each, move[2]) for each in reachable)]
        ((_weight, move, kind),) = self.random.choices(moves, [move[0] * self.habits[move[1]] for move in moves])
        fitting = [each for each in reachable if isinstance(each, kind)]
        (widget,) = self.random.choices(fitting, [WEIGHTS.get(each.objectName(), 1) for each in fitting])
        self.say(f"{move.__name__} {name_of(widget)} in {type(widget.window()).__name__}")
        move(widget)
        # A huge sample may start computing, but waiting for each would make the run take days.
        for name, state in self.window.session.document.labs.items():
            if state.values.get("n", 0) > self.most_points:
                self.window.show_lab(name).set_value("n", self.random.randint(2, 300))
            if state.values.get("pilot_n", 0) > self.most_points:
                self.window.show_lab(name).set_value("pilot_n", 50)
        self.breathe()

    def breathe(self):
        QApplication.processEvents()
        if menu := QApplication.activePopupWidget():
            self.use_popup(menu)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def reachable(self):
        shown = (each for each in QApplication.topLevelWidgets() if isinstance(each, QDialog) and each.isVisible())
        front = QApplication.activeModalWidget() or next(shown, self.window)
        found = [each for each in children_of(front, QWidget) if each.isVisible() and each.isEnabled()]
        return sorted(found, key=lambda each: (*each.mapTo(front, QPoint()).toTuple(), type(each).__name__))

    def wait_for(self, bar):
        with contextlib.suppress(self.student.qtbot.TimeoutError):
            self.student.qtbot.waitUntil(lambda: not (shiboken6.isValid(bar) and bar.isVisible()), timeout=1500)

    def any_file(self, patterns):
        found = sorted(path.relative_to(self.folder) for each in patterns.split() for path in self.folder.rglob(each))
        return self.folder / self.pick(
            self.random.choice([[path for path in found if len(path.parts) == 1] or found, found])
        )

    def any_text(self):
        return self.pick(self.random.choice([NUMBERS, NUMBERS, NUMBERS, WORDS, FORMULAS]))

    def drag_slider(self, slider):
        places = [QPoint(self.random.randint(-20, slider.width() + 20), slider.height() // 2) for _ in range(5)]
        QTest.mousePress(slider, LEFT, pos=QPoint(self.random.randrange(slider.width()), slider.height() // 2))
        for place in places:
            QTest.mouseMove(slider, place)
            QApplication.processEvents()
        QTest.mouseRelease(slider, LEFT, pos=places[-1])

    def type_text(self, field, text=None, end=Qt.Key.Key_Return):
        """Now and then it is left half typed."""
        field.setFocus()
        field.selectAll()
        (field.insert if isinstance(field, QLineEdit) else field.insertPlainText)(text or self.any_text())
        if text or self.random.random() < 0.85:
            QTest.keyClick(field, end)

    def answer_rightly(self, box):
        """Chance alone would never get past a question or a worksheet."""
        if isinstance(box, WorksheetView):
            for blank in box.sheet.blanks[: self.pick([1, 3, None])]:
                self.type_text(box.fields[blank.name], repr(float(blank.value)))
        elif box.field and box.field.isEnabled():
            document, lab = self.window.session.document, self.window.tab.lab
            scene = playing.scene_for(document, lab, playing.current_step(document, lab.id))
            self.type_text(box.field, repr(expected_number(lab, scene, box.question)))
        elif box.essay:
            self.type_text(box.essay)
        elif not box.field:
            self.random.choice(box.alternatives.buttons()).click()
            box.check.click()

    def choose(self, combo):
        if combo.count():
            combo.setCurrentIndex(self.pick(range(combo.count())))
            combo.activated.emit(combo.currentIndex())

    def press(self, button):
        if has_menu(button):  # Older Qt waits in click() until a button's own menu is closed.
            button.menu().popup(QPoint())
        else:
            button.click()

    def use_popup(self, menu):
        items = [each for each in menu.actions() if each.isEnabled() and each.text()] if isinstance(menu, QMenu) else []
        menu.close()
        if items:
            items[self.pick(range(len(items)))].trigger()

    def turn_page(self, bar):
        bar.setCurrentIndex(self.pick([index for index in range(bar.count()) if bar.isTabVisible(index)]))

    def press_keys(self, widget):
        if widget.focusPolicy() != Qt.FocusPolicy.NoFocus:
            widget.window().activateWindow()
            widget.setFocus()
            QApplication.processEvents()
        for _key in range(self.random.randint(1, 8)):
            if (focused := QApplication.focusWidget()) and not has_menu(focused):
                QTest.keyClick(focused, *self.pick([(key, held) for key in KEYS for held in MODIFIERS]))
                self.breathe()

    def use_plot(self, canvas):
        view = canvas.viewport()
        start, end = (QPoint(self.random.randrange(view.width()), self.random.randrange(view.height())) for _ in "ab")
        for layer in canvas.drawn_layers().values():
            if isinstance(layer, Points) and len(layer.x) and self.random.random() < 0.6:
                index = self.random.randrange(len(layer.x))
                start = canvas.pixel_of(layer.x[index], layer.y[index]).toPoint()
        match self.pick(range(5)):
            case 0:
                QTest.mouseMove(view, start)
            case 1:
                QTest.mouseClick(view, LEFT, pos=start)
            case 2:
                QTest.mouseDClick(view, LEFT, pos=start)
            case 3:
                QTest.mousePress(view, LEFT, pos=start)
                QTest.mouseMove(view, end)
                QApplication.processEvents()
                QTest.mouseRelease(view, LEFT, pos=end)
            case 4:
                turn, place = QPoint(0, self.random.choice([-6000, -120, 120, 6000])), QPointF(start)
                nothing = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
                QApplication.sendEvent(
                    view, QWheelEvent(place, view.mapToGlobal(place), QPoint(), turn, *nothing, False)
                )

    def use_rows(self, view):
        """Click a cell of a table or a list, then double-click it, type in it, or press a key."""
        cells = (view.model().index(row, column) for row in range(60) for column in range(12))
        cells = [cell for cell in cells if cell.isValid() and cell.flags()]
        shaded = [cell for cell in cells if cell.flags() & Qt.ItemFlag.ItemIsEditable]
        if not cells:
            return
        cell = self.random.choice(self.random.choice([shaded or [each for each in cells if not each.column()], cells]))
        view.setFocus()
        view.scrollTo(cell)
        place = view.visualRect(cell).center()
        QTest.mouseClick(view.viewport(), LEFT, pos=place)
        QGuiApplication.clipboard().setText("\n".join(self.random.choices(NUMBERS, k=self.random.randint(1, 9))))
        match self.pick([(cell.row(), cell.column(), way) for way in ("V", "V", "C", "Space", "Delete", "", "")])[2]:
            case "":
                QTest.mouseDClick(view.viewport(), LEFT, pos=place)
                if isinstance(editor := view.indexWidget(view.currentIndex()), QLineEdit):
                    self.type_text(editor)
            case key:
                QTest.keyClick(view, Qt.Key[f"Key_{key}"], _HELD.NoModifier if key[1:] else _HELD.ControlModifier)

    def drop_file(self, window):
        content = QMimeData()
        content.setUrls([QUrl.fromLocalFile(self.any_file(self.random.choice(["*.practilab", "*.practilab", "*"])))])
        window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, LEFT, _HELD.NoModifier))

    def use_menu(self, window):
        items = {each.objectName(): each for each in window.actions() if each.objectName()}
        (name,) = self.random.choices(list(items), [WEIGHTS.get(name, 1) * self.habits[name] for name in items])
        if self.pick([name]) == "paste-table":
            QGuiApplication.clipboard().setText(self.pick(TABLES))
        items[name].trigger()

    def leave_dialog(self, dialog):
        """By its main button, perhaps with every field filled in, or by Esc. It may have Save and Undo too."""
        if self.pick([True, False]):
            for field in (each for each in self.reachable() if isinstance(each, QLineEdit)):
                self.type_text(field, "2", Qt.Key.Key_Tab)
        main = [each.click for each in children_of(dialog, QAbstractButton) if each.property("primary")]
        ways = [dialog.reject, dialog.reject, *main[:1] * 3, *(each.trigger for each in dialog.actions())]
        ways[self.pick(range(len(ways)))]()

    def resize(self, window):
        window.resize(*self.pick([(1366, 705), (1366, 705), (1024, 600), (1920, 1000), (1, 1)]))

    def check_the_picture(self):
        """Once at rest, the screen shows what the document says, or a sentence on why it cannot."""
        self.say("check_the_picture")
        self.window.workspace.finish_editing()
        self.student.wait()
        tab = self.window.lecture.view
        board, model = tab.board, tab.lab.model(tab.state)
        try:
            tab.lab.first_scene(model, board.page, {})
            second = cover(tab.lab.second_scene(model, board.page, {}), board.covered)
        except InputError:
            assert board.messages.problem or any(c.problem.isVisible() for c in tab.panel.controls.values())
            return
        assert board.shows(tab.state)
        shown, wanted = board.readouts.texts(), {reading.name: tr(reading.shown) for reading in second.readings}
        assert shown == wanted, (shown, wanted)
        for name, card in board.cards.items():
            if (
                card.isVisible()
                and name not in board.covered
                and isinstance(
                    expected := tab.lab.make_or_explain(board.model, card.exhibit, board.views.get(name)), Figure
                )
            ):
                assert not card.veil.isVisible()
                drawn = card.canvas.drawn_layers()
                for layer in expected.layers:
                    if isinstance(layer, Curve | Points):
                        np.testing.assert_array_equal(drawn[layer.id].y, layer.y)

    def check_the_saved_work(self):
        document = self.window.session.document
        assert plain(reopened(document)) == plain(document)
