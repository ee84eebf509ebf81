"""A list whose entries the user can rename, reorder and remove: a report's items, or the scenes."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from practilab.app.system.language import tr
from practilab.app.widgets.basic import button, column, row
from practilab.core.base.text import Text, _


class OrderedList(QWidget):
    rearranged = Signal(object)
    """The places, in the old list, of the entries of the new one."""
    renamed = Signal(int, str)

    def __init__(self, name: Text) -> None:
        super().__init__()
        self.list = QListWidget()
        self.list.setAccessibleName(tr(name))
        self.list.setWordWrap(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemChanged.connect(lambda item: self.renamed.emit(self.list.row(item), item.text().strip()))
        buttons = (
            button(_("Move up"), "", lambda: self._move(-1), "up"),
            button(_("Move down"), "", lambda: self._move(1), "down"),
            button(_("Rename"), _("Or double-click it"), self._rename, "rename"),
            button(_("Remove"), "", self._remove, "remove"),
        )
        self.buttons = {each.objectName(): each for each in buttons}
        self.setLayout(column((self.list, 1), row(*buttons)))

    def show_entries(self, titles: Sequence[Text]) -> None:
        with QSignalBlocker(self.list):
            while self.list.count() > len(titles):
                self.list.takeItem(self.list.count() - 1)
            for place, title in enumerate(titles):
                if place == self.list.count():
                    item = QListWidgetItem(self.list)
                    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                self.list.item(place).setText(tr(title))
        if self.list.currentRow() < 0:
            self.list.setCurrentRow(0)

    def _move(self, by: int) -> None:
        order, here = list(range(self.list.count())), self.list.currentRow()
        if here in order and here + by in order:
            order[here], order[here + by] = order[here + by], order[here]
            self.rearranged.emit(order)
            self.list.setCurrentRow(here + by)

    def _rename(self) -> None:
        if self.list.currentIndex().isValid():
            self.list.edit(self.list.currentIndex())

    def _remove(self) -> None:
        self.rearranged.emit([place for place in range(self.list.count()) if place != self.list.currentRow()])
