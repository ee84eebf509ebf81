"""One lab's tab: it turns what the user does into edits of the document, and shows the result."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from practilab.app.board import Board
from practilab.app.language import tr
from practilab.app.panel import Panel
from practilab.app.session import Session
from practilab.app.widgets import Combo, button, column, row, set_tip, tool
from practilab.core import edits
from practilab.core.dataset import Dataset
from practilab.core.document import LabState
from practilab.core.examples import EXAMPLES, load_example
from practilab.core.lab import Action, Gesture, Lab, Page
from practilab.core.parameters import Dial, Value
from practilab.core.scene import Figure, Scene
from practilab.core.studies.exhibits import STUDY_PAGE
from practilab.core.text import InputError, Text, _

if TYPE_CHECKING:
    from practilab.app.study_panel import StudyPanel


class LabTab(QWidget):
    table_wanted = Signal()

    def __init__(self, lab: Lab[Any], session: Session) -> None:
        super().__init__()
        self.lab, self.session = lab, session
        self.page = lab.pages[0]
        self.dials: Mapping[str, Dial] = {}
        self._displayed: tuple[LabState, Page] | None = None
        self._active = False

        self.source = Combo(_("Source of the data"))
        set_tip(self.source, _("A simulated object, an example, or a table of your own"))
        self.source.activated.connect(self._choose_source)
        self.new_sample = button(
            _("New sample"),
            _("Draw again with the next seed"),
            lambda: self.edit(lambda state: edits.new_sample(lab, state)),
            "new-sample",
        )
        reset = button(_("Reset"), _("Put every control of this lab back as it was at first"), self._reset, "reset")
        self.panel = Panel(lab.groups)
        self.panel.changed.connect(self.set_value)
        self.panel.grasped.connect(self.set_dragging)
        self.panel.acted.connect(self.act)
        self.controls = QWidget()
        self.controls.setLayout(column(self.source, row(self.new_sample, reset), (self.panel, 1)))
        self.study_panel: StudyPanel | None = None
        self.side = QStackedWidget()
        self.side.addWidget(self.controls)
        self.side.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 35))

        self.pages = QTabBar()
        self.pages.setAccessibleName(tr(_("Pages")))
        self.pages.setDrawBase(False)
        self.pages.setExpanding(False)
        self.pages.setElideMode(Qt.TextElideMode.ElideNone)
        for page in lab.pages:
            self.pages.addTab(tr(page.title))
        self.pages.currentChanged.connect(lambda index: self.show_page(lab.pages[index].id))
        self.pin_button = tool(_("Pin"), _("Keep this curve, to compare it with the next"), self.pin, "pin")
        self.unpin_button = tool(_("Unpin"), _("Remove the pinned curves"), self._unpin, "unpin")
        self.board = Board(lab)
        self.board.edited.connect(self._gesture)
        self.board.dragged.connect(self._gesture)
        self.board.grasped.connect(self.set_dragging)
        self.board.drawn.connect(self._drawn)
        self.board.refused.connect(self.complain)
        self.top_row = row((self.pages, 1), self.unpin_button, self.pin_button, spacing=2)
        self.centre = column(self.top_row, (self.board, 1), spacing=4)
        self.columns = row(self.side, (self.centre, 1), spacing=8, margin=6)
        self.setLayout(self.columns)
        session.changed.connect(self.refresh)

    @property
    def state(self) -> LabState:
        return self.session.document.labs[self.lab.id]

    def set_active(self, active: bool) -> None:
        """Only the tab on view computes."""
        self._active, self._displayed = active, None
        if active:
            self.refresh()
        else:
            self.stop_study()
            self.board.rest()

    def stop_study(self) -> None:
        if self.study_panel:
            self.study_panel.stop()

    def shut_down(self) -> None:
        self.set_active(False)
        self.board.shut_down()

    def show_page(self, page_id: str) -> None:
        self.page = next((page for page in self.lab.pages if page.id == page_id), self.lab.pages[0])
        if self.page.id != STUDY_PAGE:
            self.stop_study()
        self.refresh()

    def refresh(self) -> None:
        state = self.state
        if self.study_panel and self.study_panel.partial:
            state = replace(state, study=self.study_panel.partial)
        if not self._active or self._displayed == (state, self.page):
            return
        settings = self.lab.settings(state)
        if not self.page.when(settings):
            self.page = self.lab.pages[0]
        self._displayed = state, self.page
        self.board.display(state, self.page)
        with QSignalBlocker(self.pages):
            for index, page in enumerate(self.lab.pages):
                if self.pages.isTabVisible(index) != page.when(settings):
                    self.pages.setTabVisible(index, page.when(settings))
            self.pages.setCurrentIndex(self.lab.pages.index(self.page))
        self.side.setCurrentWidget(self._study_panel() if self.page.id == STUDY_PAGE else self.controls)
        self.panel.display(settings, self.page.id, self.dials)
        self._show_source(state.data)
        self.new_sample.setEnabled(settings.knows_truth)
        self.pin_button.setVisible(self.lab.exhibits[0].id in self.page.main and self.lab.exhibits[0].when(settings))
        self.unpin_button.setVisible(bool(state.pins))

    def edit(self, change: Callable[[LabState], LabState]) -> bool:
        """Apply an edit, or say why not and change nothing."""
        try:
            state = change(self.state)
        except InputError as error:
            self.complain(error)
            return False
        if state == self.state:
            self._displayed = None  # Drawing again clears a complaint about a value that was refused.
            self.refresh()
        self.session.change_lab(self.lab.id, state)
        return True

    def set_value(self, name: str, value: Value) -> None:
        # Choosing "h by hand" starts from the h on view, so that the picture does not jump.
        adopted = {
            other.name: dial.value if math.isfinite(dial.value) else dial.high
            for other in self.lab.parameters().values()
            if other.implies.get(name) == value and (dial := self.dials.get(other.name)) and dial.value is not None
        }
        self.edit(lambda state: edits.set_values(self.lab, state, adopted | {name: value}))

    def set_dragging(self, dragging: bool) -> None:
        self.session.set_dragging(dragging)
        self.board.hold_axes(dragging)

    def set_data(self, data: Dataset | None) -> None:
        self.board.fit_all()
        self.edit(lambda state: edits.with_data(self.lab, state, data))

    def act(self, action: Action[Any]) -> None:
        self.edit(lambda state: edits.apply_action(self.lab, state, action))

    def pin(self) -> None:
        card, model = self.board.main_card, self.board.model
        if card and model and isinstance(figure := card.content, Figure):
            self.edit(lambda state: edits.pin(state, figure, model.pinned_settings()))

    def complain(self, error: InputError | None) -> None:
        beside_control = self.panel.blame(error)
        self.board.messages.show_problem("" if error is None or beside_control else error.message)

    def _study_panel(self) -> "StudyPanel":
        from practilab.app.study_panel import StudyPanel

        if self.study_panel is None:
            panel = self.study_panel = StudyPanel(self.lab)
            panel.progressed.connect(self.refresh)
            panel.finished.connect(lambda result: self.edit(lambda state: replace(state, study=result)))
            panel.complained.connect(self.complain)
            panel.settings_wanted.connect(lambda: panel.start_from(self.state.values))
            self.side.addWidget(panel)
        self.study_panel.follow(self.state.study)
        return self.study_panel

    def _unpin(self) -> None:
        self.edit(edits.unpin)

    def _reset(self) -> None:
        self.board.fit_all()
        self.edit(lambda state: edits.reset(self.lab, state))

    def _gesture(self, name: str, gesture: Gesture) -> None:
        # A drag is measured from where it began, so it applies to the state as it was then.
        origin = (self.session.drag_origin or self.session.document).labs[self.lab.id]
        self.edit(lambda _state: edits.apply_gesture(self.lab, origin, name, gesture))

    def _drawn(self, scene: Scene) -> None:
        self.complain(None)
        if scene.dials != self.dials:
            self.dials = scene.dials
            self.panel.display(self.lab.settings(self.state), self.page.id, self.dials)

    def _show_source(self, data: Dataset | None) -> None:
        items: list[tuple[Text, object]] = [(_("Simulation"), "simulation")]
        items += [(example.title, name) for name, example in EXAMPLES.items() if self.lab.id in example.labs]
        own = data is not None and data.example not in EXAMPLES
        if data and own:
            items.append((_("Edited sample") if data.keeps_truth else data.name, "own"))
        items.append((_("Open a table…"), "open"))
        self.source.offer(items, "simulation" if data is None else "own" if own else data.example)

    def _choose_source(self) -> None:
        choice = self.source.currentData()
        self._show_source(self.state.data)
        if choice == "open":
            self.table_wanted.emit()
        elif choice != "own":
            self.set_data(None if choice == "simulation" else load_example(choice, self.lab.needs))
