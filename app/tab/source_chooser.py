"""Where a lab's numbers come from: a simulation, the student's variant, an example, or the user's own work."""

from collections import Counter
from functools import partial
from typing import Any

from PySide6.QtCore import Signal

from practilab.app.system.language import tr
from practilab.app.widgets.basic import Combo, set_tip
from practilab.core.base.text import Text, _
from practilab.core.course import variants
from practilab.core.data.examples import EXAMPLES
from practilab.core.framework import edits, sources
from practilab.core.framework.document import Document
from practilab.core.framework.lab import Lab
from practilab.core.framework.state import LabState


class SourceChooser(Combo):
    table_wanted = Signal()
    chosen = Signal(object)
    """Carries the change, from document to document, that brings in the new source."""

    def __init__(self, lab: Lab[Any]) -> None:
        super().__init__(_("Source of the data"))
        self.lab = lab
        self._own: dict[str, LabState] = {}
        self._current = ""
        set_tip(self, _("A simulated object, an example, or a table of your own"))
        self.activated.connect(self._choose)

    def display(self, document: Document) -> None:
        lab, state = self.lab, document.labs[self.lab.id]
        items: list[tuple[Text, object]] = [(_("Simulation"), "simulation")]
        if variant := variants.variant_in(document, lab):
            items.append((_("Variant {number}", number=variant), "variant"))
        items += [(example.title, example.id) for example in lab.examples]
        own = list(document.set_aside.get(lab.id, ()))
        if not (state.data or state.is_real):
            self._current = "simulation"
        elif state.data and not state.data.edited and (state.data.example or state.data.variant == variant != 0):
            self._current = state.data.example or "variant"
        else:
            own.append(state)
        # An order that does not depend on which of them is on view.
        own.sort(key=lambda each: (each.serial, hash(each.own_work())))
        self._own, seen = {f"own-{place}": each for place, each in enumerate(own)}, Counter[str]()
        for key, each in self._own.items():
            seen[title := tr(each.title())] += 1
            items.append((title if seen[title] == 1 else f"{title} ({seen[title]})", key))
            self._current = key if each is state else self._current
        items += [(_("Open a table…"), "open")] * bool(lab.needs)
        items += [(_("New experiment"), "new")] * any(each.is_real for each in own)
        items += [(_("Remove this one from the list"), "remove")] * (state.own_work() is not None)
        self.offer(items, self._current)

    def _choose(self) -> None:
        choice = self.currentData()
        self.setCurrentIndex(self.findData(self._current))
        if choice == "open":
            self.table_wanted.emit()
        elif choice != self._current or choice == "variant":
            self.chosen.emit(partial(self._change, choice))

    def _change(self, choice: str, document: Document) -> Document:
        lab, state = self.lab, document.labs[self.lab.id]
        if choice in self._own:
            return sources.show(document, lab.id, self._own[choice])
        if choice == "variant":
            state = variants.variant_state(lab, state, document.variant, revealed=document.is_revealed(lab.id))
        elif choice == "new":
            state = edits.set_values(lab, edits.reset(lab, state), state.REAL)
        else:
            state = edits.with_data(
                lab, state, EXAMPLES[choice].load(lab.table_needs()) if choice in EXAMPLES else None
            )
        return document.with_lab(lab.id, state, discard=choice == "remove")
