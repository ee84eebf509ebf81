"""Drives the real window through its widgets, as a person would."""

from unittest.mock import patch

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QMessageBox

from practilab.app.widgets import file_dialogs
from practilab.app.window.main_window import Window

LEFT = Qt.MouseButton.LeftButton


def choosing(path):
    """Within it, every file dialog gives this answer."""
    return patch.object(file_dialogs, "_ask", return_value=path)


class Student:
    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.window = Window()
        self.window.resize(1366, 705)
        self.window.show()
        qtbot.waitExposed(self.window)

    def leave(self):
        with patch.object(QMessageBox, "question", return_value=QMessageBox.StandardButton.Discard):
            self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    @property
    def tab(self):
        """During a lecture, the stage."""
        return self.window.lecture.view

    @property
    def values(self):
        return self.tab.state.values

    def wait(self):
        QApplication.processEvents()
        self.qtbot.waitUntil(lambda: not (self.window.lesson_file.busy or self.tab.board.busy), timeout=60_000)
        QApplication.processEvents()

    def open(self, lab, page=None):
        self.window.show_lab(lab)
        if page:
            self.tab.page_bar.tabs.setCurrentIndex([each.id for each in self.tab.lab.pages].index(page))
        self.wait()

    def open_lesson(self, path):
        self.window.lesson_file.open(path)
        self.wait()

    def control(self, name):
        control = self.tab.panel.reveal(name)
        assert control is not None, f"{name} is not on view"
        return control

    def enter(self, field, text):
        field.selectAll()
        field.insert(str(text))
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.wait()

    def pick(self, combo, key):
        index = combo.findData(key)
        assert index >= 0, f"{key} is not offered"
        combo.setCurrentIndex(index)
        combo.activated.emit(index)
        self.wait()

    def set(self, **values):
        """Type, choose or tick each value in its own control."""
        for name, value in values.items():
            cards = [card for card in self.tab.board.cards.values() if card.isVisible()]
            if card := next((card for card in cards if any(each.name == name for each in card.switches())), None):
                card.layers_menu.aboutToShow.emit()
                if (action := card.layers_menu.findChild(QAction, name)).isChecked() != value:
                    action.trigger()
                    self.wait()
                continue
            control = self.control(name)
            if hasattr(control, "shapes"):
                control.shapes.buttons[value].click()
                self.wait()
            elif hasattr(control, "combo"):
                self.pick(control.combo, value)
            elif hasattr(control, "field"):
                self.enter(control.field, value)
            elif control.box.isChecked() != value:
                control.box.click()
                self.wait()

    def slide(self, name, *shares, release=True):
        """Take a slider by its handle and move it through these positions, from 0 to 1."""
        slider = self.control(name).slider
        slider.setSliderDown(True)
        for share in shares:
            slider.setValue(round(share * slider.maximum()))
            self.wait()
        if release:
            slider.setSliderDown(False)
            self.wait()

    def press(self, name):
        self.tab.panel.reveal(name)
        (button,) = [each for each in self.window.findChildren(QAbstractButton, name) if each.isVisible()]
        QTest.mouseClick(button, LEFT)
        self.wait()

    def command(self, name):
        """Choose a menu item."""
        self.window.findChild(QAction, name).trigger()
        self.wait()

    def card(self, name):
        card = self.tab.board.cards[name]
        assert card.isVisible()
        return card

    def layer(self, figure, name):
        return self.card(figure).canvas.drawn_layers()[name]

    def readout(self, name):
        return self.tab.board.readouts.texts()[name]

    @property
    def messages(self):
        return self.tab.board.messages.toPlainText()

    def _at(self, figure, point):
        canvas = self.card(figure).canvas
        return canvas.viewport(), canvas.pixel_of(*point).toPoint()

    def hover(self, figure, point):
        viewport, place = self._at(figure, point)
        QTest.mouseMove(viewport, place + QPoint(0, 1))
        QTest.mouseMove(viewport, place)
        self.wait()

    def click(self, figure, point, *, double=False):
        viewport, place = self._at(figure, point)
        (QTest.mouseDClick if double else QTest.mouseClick)(viewport, LEFT, pos=place)
        self.wait()

    def drag(self, figure, start, end):
        (viewport, first), (_viewport, last) = self._at(figure, start), self._at(figure, end)
        QTest.mousePress(viewport, LEFT, pos=first)
        for place in ((first + last) / 2, last):
            QTest.mouseMove(viewport, place)
            self.wait()
        QTest.mouseRelease(viewport, LEFT, pos=last)
        self.wait()
