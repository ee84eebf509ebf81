"""One lab's tab: it turns what the user does into edits of the document, and shows the result."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QMessageBox, QStackedWidget, QTabBar, QWidget

from practilab.app.system.language import tr
from practilab.app.system.session import Session
from practilab.app.tab.board import Board
from practilab.app.tab.guide import Guide
from practilab.app.tab.lecture_bar import LectureBar, LectureSetup
from practilab.app.tab.memory import TabMemory
from practilab.app.tab.source_chooser import SourceChooser
from practilab.app.widgets.basic import button, column, row, tool
from practilab.app.widgets.panel import Panel
from practilab.app.widgets.table_view import TableView
from practilab.core.base.text import InputError, _
from practilab.core.course import variants
from practilab.core.course.lessons.playing import current_lesson
from practilab.core.data.dataset import Dataset
from practilab.core.framework import edits, sources
from practilab.core.framework.document import Document
from practilab.core.framework.lab import STUDY_PAGE, Group, Lab, Page
from practilab.core.framework.model import Action
from practilab.core.framework.parameters import Number, SliderRange, Value
from practilab.core.framework.scene import Edit, Gesture, Scene
from practilab.core.framework.state import LabState

if TYPE_CHECKING:
    from practilab.app.tab.study_panel import StudyPanel

_LECTURE_READOUTS = 4


class LabTab(QWidget):
    table_wanted = Signal()
    sheet_wanted = Signal(object)
    report_wanted = Signal()
    guide_toggled = Signal()

    def __init__(self, lab: Lab[Any], session: Session, memory: TabMemory, lecture: LectureSetup | None = None) -> None:
        super().__init__()
        self.lab, self.session, self.memory = lab, session, memory
        self.page = lab.pages[0]
        self.slider_ranges: Mapping[str, SliderRange] = {}
        self.guide: Guide | None = None
        self.study_panel: StudyPanel | None = None
        self.lecture_bar = LectureBar(lecture, lambda: self.new_sample.click(), self.run_study) if lecture else None
        self._displayed: tuple[LabState, Page[Any]] | None = None
        self._active = False
        self._drag_origin: LabState | None = None

        self.board = Board(lab, lecture.scale if lecture else 1.0, message_lines=2 if lecture else 3)
        self.board.edited.connect(self._gesture)
        self.board.dragged.connect(self._drag)
        self.board.drawn.connect(self._drawn)
        self.board.refused.connect(self.complain)
        self.panel = Panel((Group("", lab.controls),), across=True) if lecture else Panel(lab.groups)
        self.panel.changed.connect(self.set_value)
        self.panel.drag_changed.connect(self.set_dragging)
        self.panel.acted.connect(self.act)
        self.board.drag_changed.connect(self.panel.stop_playing)
        self.board.drag_changed.connect(self.set_dragging)
        self.side, self.top = self._make_side(), self._make_top()
        if self.lecture_bar:
            self.columns = column(self.lecture_bar, (self.board, 1), self.panel, self.side, self.top, margin=8)
            self.side.hide()
            self.top.hide()
        else:
            self.columns = row(self.side, (column(self.top, (self.board, 1), spacing=4), 1), spacing=8, margin=6)
        self.setLayout(self.columns)
        session.changed.connect(self.refresh)

    def _make_side(self) -> QStackedWidget:
        lab = self.lab
        self.source = SourceChooser(lab, self.session)
        self.source.table_wanted.connect(self.table_wanted)
        self.source.sheet_wanted.connect(self.sheet_wanted)
        self.source.chosen.connect(self._start_afresh)
        self.sheet_button = button(
            _("Sheet…"), _("See the rows, choose other columns, exclude or restore rows"), self.open_sheet, "sheet"
        )
        self.new_sample = button(
            _("New sample"),
            _("Draw again with the next seed"),
            lambda: self.edit(lambda state: edits.new_sample(lab, state)),
            "new-sample",
        )
        self.reveal = button(
            _("Reveal the truth"),
            _("Show the variant's object. The report will say that you did"),
            self._reveal,
            "reveal",
        )
        reset = button(
            _("Reset"),
            _("Put every control of this lab back as it was at first"),
            lambda: self._start_afresh(
                self.session.document.with_lab(lab.id, variants.reset(self.session.document, lab))
            ),
            "reset",
        )
        self.controls = QWidget()
        layout = column(row((self.source, 1), self.sheet_button), row(self.new_sample, self.reveal, reset))
        if not self.lecture_bar:
            layout.addWidget(self.panel, 1)
        self.controls.setLayout(layout)
        side = QStackedWidget()
        side.addWidget(self.controls)
        side.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 35))
        return side

    def _make_top(self) -> QWidget:
        self.pages = QTabBar()
        self.pages.setAccessibleName(tr(_("Pages")))
        self.pages.setDrawBase(False)
        self.pages.setExpanding(False)
        self.pages.setElideMode(Qt.TextElideMode.ElideNone)
        for page in self.lab.pages:
            self.pages.addTab(tr(page.title))
        self.pages.currentChanged.connect(lambda index: self.show_page(self.lab.pages[index].id))
        self.pin_button = tool(_("Pin"), _("Keep this curve, to compare it with the next"), self.pin, "pin")
        self.unpin_button = tool("✕", _("Remove the pinned curves"), lambda: self.edit(edits.unpin), "unpin")
        self.report_button = tool("", _("Put the report together and save it"), self.report_wanted.emit, "report")
        self.guide_button = tool(
            _("Guide"), _("A lesson that leads through this lab"), self.guide_toggled.emit, "guide"
        )
        top = QWidget()
        top.setLayout(
            row((self.pages, 1), self.pin_button, self.unpin_button, self.report_button, self.guide_button, spacing=0)
        )
        return top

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

    def hold_still(self) -> None:
        self.stop_study()
        self.panel.stop_playing()

    def run_study(self, name: str) -> None:
        if self.study_panel:
            self.study_panel.run_ready_made(name)

    def shut_down(self) -> None:
        self.memory.page = self.page.id
        self.set_active(False)
        self.board.shut_down()

    def show_guide(self, shown: bool) -> None:
        has_lesson = bool(current_lesson(self.session.document, self.lab.id).steps)
        if shown and has_lesson and self.guide is None and not self.lecture_bar:
            self.guide = Guide(self.lab, self.session, self.memory, self._is_studying)
            self.guide.pointed.connect(self.panel.point_at)
            self.guide.about_to_move.connect(self.hold_still)
            self.guide.moved.connect(self.board.fit_all)
            self.guide.page_wanted.connect(self.show_page)
            self.guide.study_wanted.connect(self.run_study)
            self.guide.refused.connect(self.complain)
            self.guide.folded.connect(self.guide_toggled)
            self.guide.report_wanted.connect(self.report_wanted)
            self.columns.addWidget(self.guide)
        if self.guide:
            self.guide.setVisible(shown)
        self.guide_button.setVisible(has_lesson and not shown)

    def show_page(self, page_id: str) -> None:
        self.page = next((page for page in self.lab.pages if page.id == page_id), self.lab.pages[0])
        if self.page.id != STUDY_PAGE:
            self.stop_study()
        self.refresh()

    def refresh(self) -> None:
        if not self._active:
            return
        state, document = self.state, self.session.document
        if self.study_panel and self.study_panel.partial:
            state = replace(state, study=self.study_panel.partial)
        settings = state.settings
        if not self.page.when(settings):
            self.page = self.lab.pages[0]
        self.session.on_view = self.lab.id, self.page.id
        if self._displayed != (state, self.page):
            self._displayed = state, self.page
            brief = replace(self.page, companions=(), readouts=self.page.readouts[:_LECTURE_READOUTS])
            self.board.display(state, brief if self.lecture_bar else self.page)
            self._show_controls()
        with QSignalBlocker(self.pages):
            for index, page in enumerate(self.lab.pages):
                if self.pages.isTabVisible(index) != page.when(settings):
                    self.pages.setTabVisible(index, page.when(settings))
            self.pages.setCurrentIndex(self.lab.pages.index(self.page))
        self.side.setCurrentWidget(self._study_panel() if self.page.id == STUDY_PAGE else self.controls)
        self.source.refresh()
        self.sheet_button.setVisible(bool(state.data and state.data.table))
        is_hidden_variant = bool(state.data and state.data.variant)
        self.reveal.setVisible(is_hidden_variant)
        self.new_sample.setVisible(self.lab.has_seed and not is_hidden_variant)
        self.new_sample.setEnabled(self.lab.has_seed and settings.knows_truth)
        self.pin_button.setVisible(self.lab.main_figure in self.page.main)
        self.unpin_button.setVisible(bool(state.pins) and self.pin_button.isVisibleTo(self.top))
        items = len(document.report(self.lab.id).items)
        self.report_button.setText(tr(_("Report ({count})", count=items) if items else _("Report")))
        self.report_button.setAccessibleName(self.report_button.text())
        if self.guide:
            self.guide.refresh()
        if self.lecture_bar:
            self.lecture_bar.display(self.lab.id, self.page.id, self.state.study)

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
            self._displayed = None  # Drawing again clears a complaint about a value that was refused.
            self.refresh()
        self.session.change(document)

    def set_value(self, name: str, value: Value) -> None:
        # Choosing "h by hand" starts from the h on view, so that the picture does not jump.
        adopted = {
            other.name: other.nearest(span.value if math.isfinite(span.value) else span.high)
            for other in self.lab.parameters().values()
            if isinstance(other, Number)
            and other.implies.get(name) == value != self.state.values[name]
            and other.when(self.state.settings)
            and (span := self.slider_ranges.get(other.name))
            and span.value is not None
        }
        self.edit(lambda state: sources.set_values(self.session.document, self.lab, state, adopted | {name: value}))

    def set_dragging(self, dragging: bool) -> None:
        self._drag_origin = self.state if dragging and self.board.shows(self.state) else None
        self.session.set_dragging(dragging)
        self.board.hold_axes(dragging)

    def set_data(self, data: Dataset) -> None:
        self._start_afresh(sources.show_data(self.session.document, self.lab, data))

    def open_sheet(self) -> None:
        self.sheet_wanted.emit(self.state.data and self.state.data.table)

    def act(self, action: Action[Any]) -> None:
        self.edit(lambda state: action.apply(self.lab.model(state)))

    def pin(self) -> None:
        if self.lab.main_figure in self.page.main and self.board.shows(self.state):
            self.edit(lambda state: edits.pin(self.lab, state))

    def complain(self, error: InputError | None) -> None:
        beside_control = self.panel.blame(error)
        self.board.messages.show_problem("" if error is None or beside_control else error.message)

    def _is_studying(self) -> bool:
        return self.study_panel is not None and self.study_panel.running

    def _tables(self) -> list[TableView]:
        return [card.table for card in self.board.cards.values() if card.table and card.isVisible()]

    def _show_controls(self) -> None:
        only = [control.name for control in self.page.lecture_controls] if self.lecture_bar else None
        self.panel.display(self.state.settings, self.page.id, self.slider_ranges, only)

    def _study_panel(self) -> "StudyPanel":
        from practilab.app.tab.study_panel import StudyPanel

        if self.study_panel is None:
            panel = self.study_panel = StudyPanel(self.lab, self.memory)
            panel.progressed.connect(self.refresh)
            panel.finished.connect(lambda result: self.edit(lambda state: replace(state, study=result)))
            panel.settings_wanted.connect(lambda: panel.start_from(self.state))
            self.side.addWidget(panel)
        self.study_panel.follow(self.state.study)
        return self.study_panel

    def _start_afresh(self, document: Document) -> None:
        self._displayed = None  # Drawing again clears a complaint about a value that was refused.
        self.session.change(document)
        self.refresh()
        self.board.fit_all()

    def _reveal(self) -> None:
        question = tr(_("Show this variant's true object? The report will say that you did."))
        if QMessageBox.question(self, "Practilab", question) == QMessageBox.StandardButton.Yes:
            self.session.change(variants.reveal(self.session.document, self.lab.id))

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
            self._show_controls()
