"""A scene's plots, placed by its arrangement in place of a page's rows."""

from typing import Any

from PySide6.QtCore import QPointF, QRect, QRectF, Signal
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QWidget

from practilab.app.lecture.arrangement import FIGURE_SCALE, TEXT_TYPE
from practilab.app.lecture.painting import table_type
from practilab.app.tab.board import Board
from practilab.core.course.lessons.covering import cover
from practilab.core.framework.lab import Lab
from practilab.core.framework.model import Model
from practilab.core.framework.scene import Scene, Table
from practilab.core.framework.state import LabState


def set_pixels(widget: QWidget, size: float) -> None:
    """The size of its type and of its parts' type. Under a style sheet, a new widget inherits no font."""
    for part in (widget, *widget.findChildren(QWidget)):
        font = QFont(part.font())
        font.setPixelSize(round(size))
        part.setFont(font)


class StageBoard(Board):
    """It lies under the whole stage, so its cards take the stage's coordinates."""

    measured = Signal(object)
    """The readings."""

    def __init__(self, lab: Lab[Any], unit: float) -> None:
        super().__init__(lab, FIGURE_SCALE * unit)
        self._unit = unit
        self.rows.hide()

    def place(self, boxes: dict[str, QRect]) -> None:
        for name, box in boxes.items():
            card = self._card(self.lab.exhibits()[name])
            if card.parent() is not self:
                card.setParent(self)
                card.show()
            card.setGeometry(box)

    def _lay_out(self, state: LabState) -> None:
        for card in self.cards.values():
            card.setVisible(card.exhibit.when(state.settings))

    def _show(self, model: Model, scene: Scene) -> None:
        super()._show(model, scene)
        for card in (self.cards[name] for name in scene.exhibits if not self._holding):
            for text in filter(None, (card.prose, card.reason)):
                set_pixels(text, self._unit * 0.85 * TEXT_TYPE)
            if card.table and isinstance(card.content, Table):
                room = QRectF(QPointF(), card.size().toSizeF() * (0.94 / self._unit))
                size = int(self._unit * table_type(card.content, room))
                if size != card.table.font().pixelSize():
                    set_pixels(card.table, size)
                    card.table.show_table(Table((), ()))  # It forgets the widths of its columns.
                    card.table.show_table(card.content)

    def _show_extras(self, model: Model, scene: Scene) -> None:
        super()._show_extras(model, scene)
        self.measured.emit(cover(scene, self.covered).readings)
