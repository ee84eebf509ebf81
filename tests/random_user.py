"""Someone who does anything at all to the real widgets, by a seed."""

import contextlib
import gc
import random
from unittest.mock import patch

import numpy as np
import shiboken6
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QGuiApplication, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QInputDialog,
    QLineEdit,
    QListWidget,
    QMenu,
    QMessageBox,
    QSlider,
    QTabBar,
    QToolButton,
    QWidget,
)
from student import LEFT

from practilab.app.plot.canvas import Canvas
from practilab.app.system.language import tr
from practilab.app.widgets import file_dialogs
from practilab.app.widgets.table_view import TableView
from practilab.core.base.text import InputError
from practilab.core.course.lessons.covering import cover
from practilab.core.framework.scene import Curve, Figure, Points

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
MENU_ITEMS = {
    **dict.fromkeys(("undo", "redo"), 8),
    **dict.fromkeys(("new-sample", "pin", "fit", "lab-doe", "lab-density", "lab-regression", "lab-median"), 4),
    **dict.fromkeys(("bookmark", "next-bookmark", "previous-bookmark", "collect", "leave-lecture"), 2),
    **dict.fromkeys(("language-en", "language-ru", "lecture", "guide", "variant", "new", "save", "save-as", "open"), 1),
    **dict.fromkeys(("export-figure", "report", "help", "bookmarks", "save-sample", "usual-lesson"), 1),
    **dict.fromkeys(("present-page", "update-scene", "copy-step", "set-assignment", "answer-key", "mark-class"), 1),
}


def has_menu(button):
    return isinstance(button, QToolButton) and button.menu() is not None


class RandomUser:
    def __init__(self, student, seed, folder, most_points):
        self.student, self.window, self.folder, self.most_points = student, student.window, folder, most_points
        self.random = random.Random(seed)
        self.moves = {
            self.drag_slider: 22,
            self.type_text: 14,
            self.choose: 14,
            self.press: 12,
            self.turn_page: 7,
            self.use_plot: 12,
            self.use_table: 3,
            self.use_list: 3,
            self.use_menu: 14,
            self.use_exhibit_menu: 1,
            self.paste_table: 1,
        }

    @contextlib.contextmanager
    def answering_dialogs(self):
        answers = QMessageBox.StandardButton
        with (
            patch.object(file_dialogs, "file_to_save", lambda _parent, _title, name, *_: self.folder / name),
            patch.object(file_dialogs, "file_to_open", lambda *_: self.folder / "work.practilab"),
            patch.object(file_dialogs, "choose_folder", lambda *_: self.folder),
            patch.object(
                QMessageBox, "question", lambda *_: self.random.choice([answers.Save, answers.Discard, answers.Yes])
            ),
            patch.object(QInputDialog, "getInt", lambda *_: (self.random.choice([0, 1, 999]), True)),
        ):
            yield

    def act(self):
        move = self.random.choices(list(self.moves), list(self.moves.values()))[0]
        move()
        # A huge sample may start computing, but waiting for each would make the run take days.
        for name, state in self.window.session.document.labs.items():
            if state.values.get("n", 0) > self.most_points:
                self.window.show_lab(name).set_value("n", self.random.randint(2, 300))
            if state.values.get("pilot_n", 0) > self.most_points:
                self.window.show_lab(name).set_value("pilot_n", 50)
        self.breathe()
        return move.__name__

    def breathe(self):
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def any(self, kind, wanted=lambda _widget: True):
        """One of the widgets that a user could reach: in the dialog on top, if there is one."""
        dialogs = [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]
        if dialogs and self.random.random() < 0.15:
            dialogs.pop().reject()
        found = (dialogs[-1] if dialogs else self.window).findChildren(kind)
        reachable = [widget for widget in found if widget.isVisible() and widget.isEnabled() and wanted(widget)]
        return self.random.choice(reachable) if reachable else None

    def has_dialog(self):
        return self.any(QWidget, lambda widget: widget.window() is self.window) is None

    def drag_slider(self):
        if slider := self.any(QSlider):
            places = [QPoint(self.random.randint(-20, slider.width() + 20), slider.height() // 2) for _ in range(5)]
            QTest.mousePress(slider, LEFT, pos=QPoint(self.random.randrange(slider.width()), slider.height() // 2))
            for place in places:
                QTest.mouseMove(slider, place)
                QApplication.processEvents()
            QTest.mouseRelease(slider, LEFT, pos=places[-1])

    def type_text(self):
        if field := self.any(QLineEdit):
            field.selectAll()
            field.insert(self.random.choice(self.random.choice([NUMBERS, NUMBERS, NUMBERS, WORDS, FORMULAS])))
            QTest.keyClick(field, Qt.Key.Key_Return)

    def choose(self):
        if (combo := self.any(QComboBox)) and combo.count():
            combo.setCurrentIndex(self.random.randrange(combo.count()))
            combo.activated.emit(combo.currentIndex())

    def press(self):
        # Older Qt waits in click() until a button's own menu is closed.
        if button := self.any(QAbstractButton, lambda button: button.objectName() != "menu" and not has_menu(button)):
            button.click()

    def turn_page(self):
        if bar := self.any(QTabBar):
            bar.setCurrentIndex(self.random.choice([index for index in range(bar.count()) if bar.isTabVisible(index)]))

    def use_plot(self):
        canvas = self.any(Canvas)
        if canvas is None:
            return
        view = canvas.viewport()
        start, end = (QPoint(self.random.randrange(view.width()), self.random.randrange(view.height())) for _ in "ab")
        for layer in canvas.drawn_layers().values():
            if isinstance(layer, Points) and layer.drag and len(layer.x) and self.random.random() < 0.6:
                index = self.random.randrange(len(layer.x))
                start = canvas.pixel_of(layer.x[index], layer.y[index]).toPoint()
        match self.random.randrange(5):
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

    def use_table(self):
        if (view := self.any(TableView)) and view.table.rows:
            row, column = self.random.randrange(len(view.table.rows)), self.random.randrange(len(view.table.columns))
            view.setCurrentIndex(view.model().index(row, column))
            QGuiApplication.clipboard().setText("\n".join(self.random.choices(NUMBERS, k=self.random.randint(1, 9))))
            key, modifier = self.random.choice(
                [(key, Qt.KeyboardModifier.ControlModifier) for key in (Qt.Key.Key_V, Qt.Key.Key_V, Qt.Key.Key_C)]
                + [(key, Qt.KeyboardModifier.NoModifier) for key in (Qt.Key.Key_Space, Qt.Key.Key_Delete)]
            )
            QTest.keyClick(view, key, modifier)

    def use_list(self):
        """Choose a scene or a report's item, or tick a part of a scene."""
        if (entries := self.any(QListWidget)) and entries.count():
            entries.setCurrentRow(self.random.randrange(entries.count()))
            QTest.keyClick(entries, Qt.Key.Key_Space)

    def use_menu(self):
        if not self.has_dialog():
            name = self.random.choices(list(MENU_ITEMS), list(MENU_ITEMS.values()))[0]
            next(action for action in self.window.actions() if action.objectName() == name).trigger()

    def use_exhibit_menu(self):
        if button := self.any(QAbstractButton, lambda button: button.objectName() == "menu"):
            button.click()
            menu = next(menu for menu in self.window.findChildren(QMenu) if menu.isVisible())
            self.random.choice(menu.actions()).trigger()
            menu.close()

    def paste_table(self):
        if self.has_dialog() or self.window.lecture.is_on:
            return
        QGuiApplication.clipboard().setText(self.random.choice(TABLES))
        self.window.findChild(QAction, "paste-table").trigger()
        dialog = self.window.findChildren(QDialog)[-1]
        self.student.qtbot.waitUntil(lambda: not dialog.progress.isVisible(), timeout=30_000)
        dialog.open_button.click()
        self.student.qtbot.wait(20)

    def check_the_picture(self):
        """Once at rest, the screen shows what the document says, or a sentence on why it cannot."""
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

    def footprint(self):
        """Counts that would climb steadily if something leaked."""
        self.breathe()
        gc.collect()
        # PySide keeps a dead wrapper for each widget that this class has looked up.
        return len(QApplication.allWidgets()), sum(map(shiboken6.isValid, gc.get_objects()))
