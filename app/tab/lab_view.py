"""A lab's cards and controls, in a tab or a lecture: it turns what the user does into edits of the document."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QWidget

from practilab.app.system.session import Session
from practilab.app.tab.board import Board
from practilab.app.widgets.panel import Panel
from practilab.app.widgets.table_view import TableView
from practilab.core.base.text import InputError
from practilab.core.course.lessons.covering import covered_names
from practilab.core.framework import edits, sources
from practilab.core.framework.lab import Lab, Page
from practilab.core.framework.model import Action
from practilab.core.framework.parameters import Number, SliderRange, Value, Values
from practilab.core.framework.scene import Edit, Gesture, Scene
from practilab.core.framework.state import LabState


class LabView(QWidget):
    """A subclass lays out `board` and `panel`, and says in `refresh` what they are to show."""

    def __init__(self, lab: Lab[Any], session: Session, board: Board, panel: Panel, parent: QWidget) -> None:
        super().__init__(parent)
        self.lab, self.session, self.board, self.panel = lab, session, board, panel
        self.page = lab.pages[0]
        self.slider_ranges: Mapping[str, SliderRange] = {}
        self._displayed: tuple[LabState, Page[Any]] | None = None
        self._drag_origin: LabState | None = None
        board.edited.connect(self._gesture)
        board.dragged.connect(self._drag)
        board.drawn.connect(self._drawn)
        board.refused.connect(self.complain)
        board.values_wanted.connect(self.set_values)
        board.drag_changed.connect(panel.stop_playing)
        board.drag_changed.connect(self.set_dragging)
        panel.changed.connect(self.set_value)
        panel.drag_changed.connect(self.set_dragging)
        panel.acted.connect(self.act)
        session.changed.connect(self.refresh)

    @property
    def state(self) -> LabState:
        return self.session.document.labs[self.lab.id]

    def refresh(self) -> None:
        self.display(self.state)

    def display(self, state: LabState) -> None:
        covered, page = covered_names(self.session.document, self.lab), self.shown_page()
        if self._displayed != (state, page) or covered != self.board.covered:
            self._displayed, self.board.covered = (state, page), covered
            self.show_controls()  # First, as making widgets is much slower beside a busy worker.
            self.board.display(state, page)

    def shown_page(self) -> Page[Any]:
        return self.page

    def show_controls(self) -> None:
        self.panel.display(self.state.controlled, self.page.id, self.slider_ranges)

    def draw_again(self) -> None:
        """That also clears a complaint about a value that was refused."""
        self._displayed = None
        self.refresh()

    def edit(self, change: Callable[[LabState], LabState]) -> None:
        """Apply an edit, or say why not and change nothing."""
        try:
            document = self.session.document.with_edit(self.lab.id, state := change(self.state))
        except InputError as error:
            for table in self._tables():
                table.refuse(error)
            self.complain(error)
            return
        if state == self.state:
            self.draw_again()
        self.session.change(document)

    def set_value(self, name: str, value: Value) -> None:
        # Choosing "h by hand" starts from the h on view, so that the picture does not jump.
        adopted: Values = {
            other.name: other.nearest(span.value if math.isfinite(span.value) else span.high)
            for other in self.lab.parameters().values()
            if isinstance(other, Number)
            and other.implies.get(name) == value != self.state.values[name]
            and other.when(self.state.settings)
            and (span := self.slider_ranges.get(other.name))
            and span.value is not None
        }
        self.set_values(adopted | {name: value})

    def set_values(self, values: Values) -> None:
        def changed(state: LabState) -> LabState:
            if (
                state.data
                and state.data.keeps_truth
                and not all(self.lab.parameter(name).when(state.settings) for name in values)
            ):
                state = replace(state, data=None)  # A control of the simulation goes back to it.
            return sources.set_values(self.session.document, self.lab, state, values)

        self.edit(changed)

    def set_dragging(self, dragging: bool) -> None:
        self._drag_origin = self.state if dragging and self.board.shows(self.state) else None
        self.session.set_dragging(dragging)
        self.board.hold_axes(dragging)

    @property
    def can_draw_sample(self) -> bool:
        return self.lab.has_seed and self.state.controlled.simulated

    def draw_sample(self) -> None:
        if self.can_draw_sample:
            self.edit(lambda state: edits.new_sample(self.lab, state))

    def act(self, action: Action[Any]) -> None:
        self.edit(lambda state: action.apply(self.lab.model(state)))

    def pin(self) -> None:
        if self.lab.main_figure in self.page.main and self.board.shows(self.state):
            self.edit(lambda state: edits.pin(self.lab, state))

    def complain(self, error: InputError | None) -> None:
        beside_control = self.panel.blame(error)
        self.board.messages.show_problem("" if error is None or beside_control else error.message)

    def _tables(self) -> list[TableView]:
        return [card.table for card in self.board.cards.values() if card.table and card.isVisible()]

    def _gesture(self, edit: Edit, gesture: Gesture) -> None:
        # A click on a picture that is out of date would pick the wrong point. Typing must never be dropped.
        if self.board.shows(self.state) or gesture.cells:
            self.edit(lambda state: edits.apply_gesture(self.lab, state, edit, gesture))

    def _drag(self, edit: Edit, gesture: Gesture) -> None:
        # A drag is measured from where it began, so it applies to the state as it was then.
        if origin := self._drag_origin:
            self.edit(lambda _state: edits.apply_gesture(self.lab, origin, edit, gesture))

    def _drawn(self, scene: Scene) -> None:
        self.complain(next((table.problem for table in self._tables() if table.problem), None))
        if scene.slider_ranges != self.slider_ranges:
            self.slider_ranges = scene.slider_ranges
            self.show_controls()
