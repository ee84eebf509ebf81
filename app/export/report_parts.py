"""The list of a report's figures and tables, with the student's comment on the chosen one."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from practilab.app.system.language import language, tr
from practilab.app.system.session import Session
from practilab.app.system.theme import colours
from practilab.app.widgets.basic import Label, button, column, heading, show_writing
from practilab.app.widgets.ordered_list import OrderedList
from practilab.core.base.text import Text, _
from practilab.core.course.report.captions import captions_of
from practilab.core.course.report.composing import editable_parts
from practilab.core.course.report.parts import Part, add_all, amend, can_swap, parts_of, swap
from practilab.core.framework.lab import Lab

_NOTHING_YET = _(
    "Nothing is collected yet, so the report has all that the lab shows now. "
    "Choose “Add to report” under the ⋯ button of any figure or table."
)


def writing_box(name: Text) -> QPlainTextEdit:
    box = QPlainTextEdit()
    box.setAccessibleName(tr(name))
    box.setPlaceholderText(tr(_("A formula goes between dollar signs: $h^2$")))
    box.setTabChangesFocus(True)
    return box


class PartsEditor(QWidget):
    chosen = Signal(object)
    """The key of the part that the student is working on."""

    def __init__(self, session: Session, lab: Lab[Any]) -> None:
        super().__init__()
        self._session, self._lab = session, lab
        self.parts: tuple[Part, ...] = ()
        self.items = OrderedList(_("Figures and tables"))
        self.items.rearranged.connect(self._rearrange)
        self.items.renamed.connect(self._rename)
        self.items.list.currentRowChanged.connect(self._choose)
        self.comment = writing_box(_("Comment on the chosen one"))
        self.comment.textChanged.connect(self._write_comment)
        self._hint = Label(_NOTHING_YET, wrap=True, tone="muted")
        tip = _("Add every figure and table of the lab, as they are now")
        add = button(_("Add all"), tip, lambda: session.change(add_all(session.document, lab)), "add-all")
        below = heading(_("Comment on the chosen one")), (self.comment, 1)
        self.setLayout(column(heading(_("Figures and tables")), self._hint, (self.items, 4), add, *below))

    @property
    def part(self) -> Part | None:
        place = self.items.list.currentRow()
        return self.parts[place] if 0 <= place < len(self.parts) else None

    def refresh(self) -> None:
        self.parts = editable_parts(self._session.document, self._lab)
        with QSignalBlocker(self.items.list):
            self.items.show_entries(captions_of(self._lab, self.parts, language()))
            for place, part in enumerate(self.parts):
                item, font = self.items.list.item(place), self.items.list.font()
                font.setStrikeOut(part.removed)
                item.setFont(font)
                item.setForeground(QColor(colours().muted if part.removed else colours().text))
        self._hint.setVisible(not parts_of(self._session.document, self._lab))
        self._show_part()

    def _show_part(self) -> None:
        part, place, buttons = self.part, self.items.list.currentRow(), self.items.buttons
        for name, other in (("up", place - 1), ("down", place + 1)):
            is_there = 0 <= other < len(self.parts)
            buttons[name].setEnabled(part is not None and is_there and can_swap(part, self.parts[other]))
        for widget in (buttons["rename"], self.comment):
            widget.setEnabled(part is not None and not part.removed)
        buttons["remove"].setEnabled(part is not None)
        buttons["remove"].setText(tr(_("Put back") if part and part.removed else _("Remove")))
        show_writing(self.comment, part.item.comment if part else "")

    def _choose(self) -> None:
        self._show_part()
        if self.part:
            self.chosen.emit(self.part.key)

    def _amend(self, part: Part, source: object = None, **changes: Any) -> None:
        self._session.change(amend(self._session.document, self._lab.id, part, **changes), source)
        self.chosen.emit(part.key)

    def _write_comment(self) -> None:
        if part := self.part:  # Typing in one part's comment is one step of undo.
            self._amend(part, self.items.list.currentItem(), comment=self.comment.toPlainText())

    def _rename(self, place: int, caption: str) -> None:
        self._amend(self.parts[place], caption=caption)
        self.refresh()  # A caption that was erased comes back as the usual one.

    def _rearrange(self, order: list[int]) -> None:
        """The list either lacks the chosen part, or has two neighbours swapped."""
        if len(order) == len(self.parts):
            first, second = (self.parts[old] for new, old in enumerate(order) if new != old)
            self._session.change(swap(self._session.document, self._lab.id, first, second))
        elif part := self.part:
            self._amend(part, removed=not part.removed)
