"""The open document, with its undo history."""

from collections import deque

from PySide6.QtCore import QObject, Signal

from practilab.core.framework.document import Document, LabState

_UNDO_STEPS = 200


class Session(QObject):
    changed = Signal()
    stepped = Signal(object)
    """Undo or redo has left this document."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._drag_origin: Document | None = None
        self._past: deque[Document] = deque(maxlen=_UNDO_STEPS)
        self._future: list[Document] = []

    def change(self, document: Document) -> None:
        if document == self.document:
            return
        if self._drag_origin is None or self._drag_origin is self.document:
            self._past.append(self.document)
        self._future.clear()
        self._become(document)

    def change_lab(self, lab_id: str, state: LabState) -> None:
        self.change(self.document.with_lab(lab_id, state))

    def set_dragging(self, dragging: bool) -> None:
        """All the changes of one drag are one step of undo."""
        self._drag_origin = self.document if dragging else None

    def undo(self) -> None:
        if self._past and not self._drag_origin:
            self._future.append(self.document)
            self._become(self._past.pop())
            self.stepped.emit(self._future[-1])

    def redo(self) -> None:
        if self._future and not self._drag_origin:
            self._past.append(self.document)
            self._become(self._future.pop())
            self.stepped.emit(self._past[-1])

    def start_over(self, document: Document) -> None:
        self._past.clear()
        self._future.clear()
        self._become(document)

    def _become(self, document: Document) -> None:
        self.document = document
        self.changed.emit()
