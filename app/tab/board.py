"""One page of a lab, kept up to date: the main exhibits at once, and the rest, the "extras", as they come."""

import threading
import time
from collections.abc import Mapping
from functools import cache, partial
from typing import Any

from PySide6.QtCore import QPoint, QTimer, Signal
from PySide6.QtWidgets import QWidget

from practilab.app.system.worker import Worker
from practilab.app.tab.card import Card
from practilab.app.tab.card_rows import CardRows
from practilab.app.widgets import typeset
from practilab.app.widgets.basic import column
from practilab.app.widgets.readouts import Messages, ReadoutStrip
from practilab.core.base.text import InputError, Text
from practilab.core.course.lessons.covering import PROBE, cover
from practilab.core.framework.document import Zoom
from practilab.core.framework.lab import Lab, Page, Views, shown
from practilab.core.framework.model import Exhibit, Model
from practilab.core.framework.scene import Figure, Prose, Scene
from practilab.core.framework.state import LabState

_DIM_AFTER_MS = 400
_PAUSE_MS = 60
_COSTLY_SECONDS = 0.5
_LEAST_REST_SECONDS = 0.1
_EXTRAS_REST = 4
"""While a slider moves, the companions and readouts rest this many times as long as they took."""


class Board(QWidget):
    edited = Signal(object, object)
    dragged = Signal(object, object)
    drag_changed = Signal(bool)
    drawn = Signal(object)
    refused = Signal(object)
    menu_wanted = Signal(Card, QPoint)
    values_wanted = Signal(object)

    def __init__(self, lab: Lab[Any], scale: float = 1.0) -> None:
        """It lays out only the cards. Its owner finds a place for `readouts` and `messages`."""
        super().__init__()
        self.lab, self.page = lab, lab.pages[0]
        self.cards: dict[str, Card] = {}
        self.model: Model | None = None
        """The model behind the picture on the screen."""
        self.views: Views = {}
        self.readouts, self.messages = ReadoutStrip(), Messages()
        self._state: LabState | None = None
        self._holding = False
        """A slider or a point is being dragged, so the axes hold still."""
        self._paced = self.page
        """The page, with its exhibits in the order in which they are now computed."""
        self._exact: Model | None = None
        """The latest model that is no draft. While a slider moves, drafts are made from it."""
        self._extras_ended = self._extras_cost = 0.0
        self._scale = scale
        self._probe_x: float | None = None
        self._workers = Worker(self, 0.3), Worker(self, 0.1), Worker(self, 0.1)
        self._main_worker, self._extras_worker, self._probe_worker = self._workers
        self._main_worker.crashed.connect(lambda: self._dim(everything=True))
        self._extras_timer = QTimer(self, singleShot=True)
        self._extras_timer.timeout.connect(self._compute_extras)
        self._dim_timer = QTimer(self, singleShot=True, interval=_DIM_AFTER_MS)
        self._dim_timer.timeout.connect(self._dim)
        self._enlarged = ""
        self.covered: Mapping[str, Text] = {}
        """What a lesson keeps from the student for now, with the reasons."""
        self._zooms_due: dict[str, Zoom] = {}
        self.rows = CardRows()
        self.setLayout(column(self.rows))

    @property
    def busy(self) -> bool:
        return any(worker.busy for worker in self._workers) or self._extras_timer.isActive()

    @property
    def main_card(self) -> Card | None:
        return self.cards.get(self.lab.main_figure.id)

    def display(self, state: LabState, page: Page[Any]) -> None:
        if page != self.page or self.model is None:
            if page != self.page:
                self.page, self._enlarged = page, ""
            self._lay_out(state)
        self._state = state
        draft = self._exact.draft(state) if self._holding and self._exact else None
        model = draft or self.lab.model(state)
        canvases = {name: card.canvas for name, card in self.cards.items() if card.canvas}
        views = {name: each.x_view() for name, each in canvases.items() if each.is_zoomed or self._holding}
        if not self._holding or self._extras_cost > _COSTLY_SECONDS:
            self._extras_timer.stop()
            self._extras_worker.abandon()
        paced = self._paced = page.in_motion(state) if self._holding else page
        turn = _turn_of(self.lab.id)

        def compute() -> Scene:
            with turn:
                return _prepared(self.lab.first_scene(model, paced, views))

        self._main_worker.submit(
            compute,
            partial(self._show_main, model, page, views, is_draft=draft is not None),
            partial(self._refuse, state),
        )
        if not self._dim_timer.isActive():
            self._dim_timer.start()

    def hold_axes(self, holding: bool) -> None:
        self._holding = holding
        self._extras_ended = time.monotonic()
        if self._main_worker.busy:
            self._exact = None  # It belongs to another state.
        if not holding:
            self._redraw()

    def first_card(self) -> Card:
        """The page's main exhibit."""
        main = shown(self.page.main, self._state or self.lab.initial_state())
        return self._card(self.lab.main_figure if self.lab.main_figure in main else main[0])

    def shows(self, state: LabState) -> bool:
        return self.model is not None and self.model.state == state

    def zooms(self) -> dict[str, Zoom | None]:
        """Of each figure on view. A fitted one has None."""
        return {
            name: None if figure is card.content else (figure.x.range, figure.y.range)
            for name, card in self.cards.items()
            if card.isVisible() and isinstance(figure := card.visible_content(), Figure)
        } | self._zooms_due

    def zoom(self, zooms: Mapping[str, Zoom]) -> None:
        """Each figure takes its zoom when it is next drawn, and the others are fitted."""
        self.fit_all()
        self._zooms_due = dict(zooms)
        self._redraw()

    def fit_all(self) -> None:
        self._zooms_due = {}
        for card in self.cards.values():
            if card.canvas and card.canvas.is_zoomed:
                card.canvas.fit()

    def rest(self) -> None:
        """Stop working on a picture that nobody is looking at, and let go of its model, which may be huge."""
        self.model = self._exact = None
        self._extras_timer.stop()
        self._dim_timer.stop()
        for worker in self._workers:
            worker.abandon()

    def shut_down(self) -> None:
        self.rest()
        for worker in self._workers:
            worker.close()

    def _redraw(self) -> None:
        if self._state:
            self.display(self._state, self.page)

    def _lay_out(self, state: LabState) -> None:
        page = self.page
        rows = [[self._card(each) for each in shown(row, state)] for row in (page.main, page.companions, page.spare)]
        alone = [card for row in rows for card in row if card.exhibit.id == self._enlarged]
        for card in self.cards.values():
            card.show_enlarged(card in alone)
        self.rows.place([alone, [], []] if alone else rows, (5, page.companions_height))

    def _enlarge(self, card: Card) -> None:
        self._enlarged = "" if self._enlarged == card.exhibit.id else card.exhibit.id
        if self._state:
            self._lay_out(self._state)

    def _card(self, exhibit: Exhibit[Any]) -> Card:
        if exhibit.id not in self.cards:
            # A lecture needs no hints on using the mouse, only what the probe says.
            is_probed = exhibit is self.lab.main_figure and self.lab.probe is not None
            footer_lines = exhibit.footer_lines if self._scale == 1 or is_probed else 0
            card = self.cards[exhibit.id] = Card(self.lab, exhibit, footer_lines, self._scale)
            card.edited.connect(self.edited)
            card.dragged.connect(self.dragged)
            card.drag_changed.connect(self.drag_changed)
            card.menu_wanted.connect(lambda point: self.menu_wanted.emit(card, point))
            card.zoomed.connect(self._redraw)
            card.values_wanted.connect(self.values_wanted)
            card.enlarged.connect(lambda: self._enlarge(card))
            if card is self.main_card:
                card.hovered.connect(self._probe)
        return self.cards[exhibit.id]

    def _show(self, model: Model, scene: Scene) -> None:
        for name, content in cover(scene, self.covered).exhibits.items():
            card = self._card(self.lab.exhibits()[name])
            card.state = model.state
            card.show_content(content, hold_axes=self._holding)
            if name in self._zooms_due and model.state == self._state and card.canvas:
                card.canvas.zoom_to(*self._zooms_due.pop(name))
        if not self._holding:
            self.rows.fit()

    def _show_main(self, model: Model, page: Page[Any], views: Views, scene: Scene, *, is_draft: bool) -> None:
        if page != self.page:
            return
        self.views = views
        if not is_draft:
            self._exact = model
        self._draw(model, scene)
        # A moving slider's main figure comes first. The rest follows at a pause, or now and then if it is cheap.
        self._extras_timer.start(0 if self._extras_are_due() or not self._holding else _PAUSE_MS)

    def _extras_are_due(self) -> bool:
        rested = time.monotonic() - self._extras_ended > max(_EXTRAS_REST * self._extras_cost, _LEAST_REST_SECONDS)
        return rested and self._extras_cost < _COSTLY_SECONDS and not self._extras_worker.busy

    def _draw(self, model: Model, scene: Scene) -> None:
        self.model = model
        self._lay_out(model.state)
        self._show(model, scene)
        self.drawn.emit(scene)
        self._probe(self._probe_x)

    def _refuse(self, state: LabState, error: InputError) -> None:
        """The last good picture stays, dimmed."""
        if state != self._state:
            return
        self._extras_timer.stop()
        self._extras_worker.abandon()
        self._dim_timer.stop()
        self._dim(everything=True)
        self.messages.show_notices(())
        self.refused.emit(error)

    def _compute_extras(self) -> None:
        drawn, page, paced, views, began = self.model, self.page, self._paced, self.views, time.monotonic()
        if drawn is None or (self._holding and self._main_worker.busy and not self._extras_are_due()):
            return
        model = drawn if drawn is self._exact else self.lab.model(drawn.state)

        def compute() -> tuple[Scene | None, Scene]:
            exact = None if model is drawn else _prepared(self.lab.first_scene(model, paced, views))
            return exact, _prepared(self.lab.second_scene(model, paced, views))

        def finish(scenes: tuple[Scene | None, Scene]) -> None:
            exact, extras = scenes
            self._extras_ended, self._exact = time.monotonic(), model
            self._extras_cost = self._extras_ended - began
            if page == self.page:
                if exact and self.model is drawn:
                    self._draw(model, exact)
                self._show_extras(model, extras)

        self._extras_worker.submit(compute, finish, partial(self._refuse, model.state))

    def _show_extras(self, model: Model, scene: Scene) -> None:
        self._dim_timer.stop()
        self._show(model, scene)
        scene = cover(scene, self.covered)
        self.readouts.show_readings(scene.readings)
        self.messages.show_notices(scene.notices)
        if self.busy:
            self._dim_timer.start()

    def _dim(self, everything: bool = False) -> None:
        main_is_late = everything or (self._main_worker.busy and not self._holding)
        main = {each.id for each in self._paced.main}
        for card in self.cards.values():
            if card.isVisibleTo(self) and (main_is_late or card.exhibit.id not in main):
                card.set_stale(True)
        self.readouts.setEnabled(False)

    def _probe(self, x: float | None) -> None:
        card, model, probe = self.main_card, self.model, self.lab.probe
        was, self._probe_x = self._probe_x, x
        if card is None or model is None or probe is None or not isinstance(card.content, Figure):
            return
        if x is not None and PROBE not in self.covered:
            self._probe_worker.submit(lambda: self.lab.overlay(model, x), card.show_overlay, lambda _error: None)
        elif was is not None:
            self._probe_worker.abandon()
            card.show_overlay(None)


@cache
def _turn_of(lab_id: str) -> threading.Lock:
    """A lab's tab and its scenes take turns. Otherwise each would build a large sample's tables for itself."""
    return threading.Lock()


def _prepared(scene: Scene) -> Scene:
    for content in scene.exhibits.values():
        if isinstance(content, Prose):
            typeset.prepare(content)
    return scene
