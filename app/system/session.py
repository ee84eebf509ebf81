"""The open document, with its undo history."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from practilab.core.framework.document import Document
from practilab.core.framework.sources import newly_set_aside

_UNDO_STEPS = 200


@dataclass(frozen=True)
class Step:
    """One step of undo, with the lab and page that were on view when it was made."""

    before: Document
    after: Document
    lab: str
    page: str


class Session(QObject):
    changed = Signal()
    stepped = Signal(object)
    """This step has been undone or redone."""
    started_over = Signal()
    set_aside = Signal(object)
    """A change has taken these states, with the user's own work, off view. With none, it has brought some back."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.on_view = "", ""
        """The lab and its page."""
        self.past: deque[Step] = deque(maxlen=_UNDO_STEPS)
        self.future: list[Step] = []
        self._drag: object = None
        self._last_source: object = None

    def change(self, document: Document, source: object = None) -> None:
        """Successive changes from one `source`, such as a field being typed in, are one step of undo."""
        if document == self.document:
            return
        source, step = self._drag or source, Step(self.document, document, *self.on_view)
        if source is not None and source is self._last_source:
            step = replace(self.past.pop(), after=document)
        self.future.clear()
        if step.before == document:
            source = None
        else:
            self.past.append(step)
        self._become(document, source)
        if step.before.set_aside != document.set_aside:
            self.set_aside.emit(tuple(newly_set_aside(step.before, document)))

    def change_for_good(self, edit: Callable[[Document], Document]) -> None:
        """A change that Undo cannot take back, such as one of a limited number of attempts."""
        for steps in (self.past, self.future):
            for place in range(len(steps)):
                steps[place] = replace(steps[place], before=edit(steps[place].before), after=edit(steps[place].after))
        self._become(edit(self.document))

    @property
    def is_dragging(self) -> bool:
        return self._drag is not None

    def set_dragging(self, dragging: bool) -> None:
        """All the changes of one drag are one step of undo."""
        self._drag = object() if dragging else None

    def undo(self) -> None:
        if self.past and not self._drag:
            self.future.append(step := self.past.pop())
            self._become(step.before)
            self.stepped.emit(step)

    def redo(self) -> None:
        if self.future and not self._drag:
            self.past.append(step := self.future.pop())
            self._become(step.after)
            self.stepped.emit(step)

    def start_over(self, document: Document) -> None:
        self.past.clear()
        self.future.clear()
        self._become(document)
        self.started_over.emit()

    def _become(self, document: Document, source: object = None) -> None:
        self.document, self._last_source = document, source
        self.changed.emit()
