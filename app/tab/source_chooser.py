"""Where a lab's numbers come from: a simulation, the student's variant, an example or a table."""

from typing import Any

from PySide6.QtCore import Signal

from practilab.app.widgets.basic import Combo, set_tip
from practilab.core.base.text import Text, _
from practilab.core.course import variants
from practilab.core.data.examples import EXAMPLES, data_title, load_example
from practilab.core.framework import edits
from practilab.core.framework.document import Document, LabState
from practilab.core.framework.lab import Lab


class SourceChooser(Combo):
    table_wanted = Signal()
    chosen = Signal(object)
    """Carries the edit, from state to state, that brings in the new source."""

    def __init__(self, lab: Lab[Any]) -> None:
        super().__init__(_("Source of the data"))
        self.lab = lab
        self._document: Document | None = None
        set_tip(self, _("A simulated object, an example, or a table of your own"))
        self.activated.connect(self._choose)

    def display(self, document: Document) -> None:
        self._document = document
        data, current = document.labs[self.lab.id].data, "simulation"
        items: list[tuple[Text, object]] = [(_("Simulation"), current)]
        if document.variant:
            items.append((_("Variant {number}", number=document.variant), "variant"))
        items += [(example.title, name) for name, example in EXAMPLES.items() if self.lab.id in example.labs]
        if data and data.variant and data.variant == document.variant and not data.edited:
            current = "variant"
        elif data:
            current = data.example if data.example in EXAMPLES and not data.edited else "own"
            items += [(data_title(data), current)] * (current == "own")
        self.offer([*items, (_("Open a table…"), "open")], current)

    def _choose(self) -> None:
        choice, document, lab = self.currentData(), self._document, self.lab
        assert document is not None
        self.display(document)

        def change(state: LabState) -> LabState:
            if choice == "variant":
                return variants.variant_state(lab, state, document.variant, revealed=document.is_revealed(lab.id))
            return edits.with_data(lab, state, None if choice == "simulation" else load_example(choice, lab.needs))

        if choice == "open":
            self.table_wanted.emit()
        elif choice != self.currentData() or choice == "variant":
            self.chosen.emit(change)
