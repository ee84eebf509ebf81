"""Where the lecturer names and orders the bookmarks."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from practilab.app.system.notifier import Notifier
from practilab.app.system.session import Session
from practilab.app.widgets.basic import Label, button, column, row
from practilab.app.widgets.document_dialog import DocumentDialog
from practilab.app.widgets.ordered_list import OrderedList
from practilab.core.base.text import Text, _, join
from practilab.core.framework.document import Bookmark
from practilab.core.labs import LABS


def _title(mark: Bookmark) -> Text:
    lab = LABS[mark.lab]
    return mark.title or join(lab.title, next(page.title for page in lab.pages if page.id == mark.page), separator=": ")


class BookmarksDialog(DocumentDialog):
    def __init__(self, parent: QWidget, session: Session, notifier: Notifier, go: Callable[[int], None]) -> None:
        super().__init__(parent, session, notifier, _("Bookmarks"))
        self.items = OrderedList(_("Bookmarks"))
        self.items.rearranged.connect(lambda order: self._change(self.marks[place] for place in order))
        self.items.renamed.connect(self._rename)
        show = button(_("Show"), "", lambda: go(self.items.list.currentRow()) if self.marks else None)
        advice = Label(_("Ctrl+B bookmarks the scene on view. F5 starts the lecture."), wrap=True, tone="muted")
        buttons = row((advice, 1), show, button(_("Close"), "", self.accept))
        self.setLayout(column((self.items, 1), buttons, margin=12))
        self.resize(560, 340)
        self.refresh()

    @property
    def marks(self) -> tuple[Bookmark, ...]:
        return self.session.document.bookmarks

    def refresh(self) -> None:
        self.items.show_entries([_title(mark) for mark in self.marks])

    def _rename(self, at: int, title: str) -> None:
        self._change(replace(mark, title=title) if place == at else mark for place, mark in enumerate(self.marks))
        self.refresh()  # A title that was erased comes back as the usual one.

    def _change(self, marks: Iterable[Bookmark]) -> None:
        self.session.change(replace(self.session.document, bookmarks=tuple(marks)))
