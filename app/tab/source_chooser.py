"""Where a lab's numbers come from: a simulation, the student's variant, an example, or the user's own work."""

from collections import Counter
from typing import Any

from PySide6.QtCore import Signal

from practilab.app.system.language import tr
from practilab.app.system.session import Session
from practilab.app.widgets.basic import Combo, set_tip
from practilab.core.base.text import InputError, Text, _
from practilab.core.course import variants
from practilab.core.data.examples import EXAMPLES
from practilab.core.data.roles import dataset_from
from practilab.core.data.table import DataTable
from practilab.core.framework import edits, sources
from practilab.core.framework.document import Document
from practilab.core.framework.lab import Lab
from practilab.core.framework.state import LabState
from practilab.core.labs import LABS


class SourceChooser(Combo):
    table_wanted = Signal()
    sheet_wanted = Signal(object)
    """For a table from which the lab cannot take its data unasked."""
    chosen = Signal(object)

    def __init__(self, lab: Lab[Any], session: Session) -> None:
        super().__init__(_("Source of the data"))
        self.lab, self._session = lab, session
        self._own: dict[str, LabState | DataTable] = {}
        self._current = ""
        set_tip(self, _("A simulated object, an example, or a table of your own"))
        self.activated.connect(self._choose)

    def refresh(self) -> None:
        lab, document = self.lab, self._session.document
        state = document.labs[lab.id]
        items: list[tuple[Text, object]] = [(_("Simulation"), "simulation")]
        if variant := variants.variant_in(document, lab):
            items.append((_("Variant {number}", number=variant), "variant"))
        if state.variant and state.variant.number != variant:  # A scene or an undo can show another one.
            items[0] = state.title(), "simulation"
        items += [(example.title, example.id) for example in lab.examples]
        states, work = list(document.set_aside.get(lab.id, ())), state.own_work()
        if not (state.data or state.is_real):
            self._current = "variant" if variants.is_on_view(document, lab) else "simulation"
        elif state.data and work is None and state.data.example:
            self._current = state.data.example
            if self._current not in EXAMPLES:
                items.append((state.title(), self._current))
        else:
            states.append(state)
        # An order that does not depend on which of them is on view.
        states.sort(key=lambda each: (each.serial, hash(each.own_work())))
        own = [
            *(document.tables if lab.needs else ()),
            *(each for each in states if each.own_work() not in document.tables),
        ]
        self._own, seen = {f"own-{place}": each for place, each in enumerate(own)}, Counter[str]()
        for key, each in self._own.items():
            title = tr(each.title() if isinstance(each, LabState) else each.name)
            seen[title] += 1
            items.append((title if seen[title] == 1 else f"{title} ({seen[title]})", key))
            if each is state or each is work:
                self._current = key
        if lab.needs:
            items.append((_("Open a table…"), "open"))
        if any(each.is_real for each in states):
            items.append((_("New experiment"), "new"))
        if work is not None:
            items.append((_("Remove this one from the list"), "remove"))
        self.offer(items, self._current)

    def _choose(self) -> None:
        choice = self.currentData()
        self.setCurrentIndex(self.findData(self._current))
        if choice == "open":
            self.table_wanted.emit()
        elif choice != self._current or choice == "variant":
            try:
                self.chosen.emit(self._changed(choice, self._session.document))
            except InputError:
                self.sheet_wanted.emit(self._own[choice])

    def _changed(self, choice: str, document: Document) -> Document:
        lab, state, own = self.lab, document.labs[self.lab.id], self._own.get(choice)
        if isinstance(own, DataTable):
            data, _passed_over = dataset_from(own, lab.table_needs(), sources.selection_in(document, lab.id, own))
            return sources.show_data(document, lab, data)
        if own:
            return sources.show(document, lab.id, own)
        if choice == "remove":
            return sources.remove(document, LABS.values() if state.data else [lab], state.own_work())
        if choice == "variant":
            state = variants.reset(document, lab)
        elif choice == "simulation" and variants.is_on_view(document, lab):
            state = edits.reset(lab, state)
        elif choice == "new":
            state = edits.set_values(lab, edits.reset(lab, state), state.REAL)
        else:
            state = edits.with_table(lab, state, EXAMPLES[choice].load() if choice in EXAMPLES else None)
        return document.with_lab(lab.id, state)
