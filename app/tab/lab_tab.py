"""One lab's tab: the controls at the left, the pages in the middle, and the guide at the right."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMessageBox, QSplitter, QWidget

from practilab.app.system.language import tr
from practilab.app.system.session import Session
from practilab.app.tab.board import Board
from practilab.app.tab.guide import Guide
from practilab.app.tab.lab_view import LabView
from practilab.app.tab.memory import TabMemory
from practilab.app.tab.page_bar import PageBar
from practilab.app.tab.side import Side
from practilab.app.tab.source_chooser import SourceChooser
from practilab.app.tab.worksheet_view import WorksheetView
from practilab.app.widgets.basic import button, column, mark, row, tool
from practilab.app.widgets.panel import Panel
from practilab.core.base.text import _
from practilab.core.course import variants
from practilab.core.course.lessons import playing
from practilab.core.course.lessons.covering import PROBE, uncover
from practilab.core.course.lessons.format import Step
from practilab.core.course.lessons.marking import Verdict
from practilab.core.data.dataset import Dataset
from practilab.core.framework import edits, sources
from practilab.core.framework.document import Document
from practilab.core.framework.lab import STUDY_PAGE, Lab, Page
from practilab.core.framework.state import StudyResult
from practilab.core.framework.worksheet import Blank

if TYPE_CHECKING:
    from practilab.app.tab.study_panel import StudyPanel


class LabTab(LabView):
    table_wanted = Signal()
    sheet_wanted = Signal(object)
    report_wanted = Signal()
    guide_toggled = Signal()

    def __init__(self, lab: Lab[Any], session: Session, memory: TabMemory, parent: QWidget) -> None:
        super().__init__(lab, session, Board(lab), Panel(lab.groups), parent)
        self.memory = memory
        self.guide: Guide | None = None
        self.study_panel: StudyPanel | None = None
        self._active = False
        # It is built from the outside in: whenever a widget changes its parent, Qt styles all within it anew.
        self.panes = QSplitter(self, handleWidth=2, childrenCollapsible=False)
        self.setLayout(column(self.panes))
        self.side = Side(self.board.messages, self.panes)
        self.controls = self._make_controls()
        self.side.add(self.controls)
        self.pin_button = tool(_("Pin"), _("Keep this curve, to compare it with the next"), self.pin, "pin")
        self.unpin_button = tool(
            "", _("Remove the pinned curves"), lambda: self.edit(edits.unpin), "unpin", picture="close"
        )
        self.uncover_button = tool(
            _("Uncover"),
            _("See what the lesson covers on this page. The report will say that you did"),
            self._uncover,
            "uncover",
        )
        self.worksheet: WorksheetView | None = None
        self._worksheet_of: object = None
        self.page_bar = PageBar(
            lab.pages, self.board.readouts, (self.uncover_button, self.pin_button, self.unpin_button)
        )
        self.page_bar.page_wanted.connect(self.show_page)
        middle, self._middle = QWidget(self.panes), column(self.page_bar, (self.board, 1), spacing=2)
        self._middle.setContentsMargins(0, 2, 6, 8)
        middle.setLayout(self._middle)
        self.panes.addWidget(self.side)
        self.panes.addWidget(middle)
        self.panes.setStretchFactor(1, 1)
        self.panes.setSizes([1, 1])  # The side is as narrow as it can be, until the user drags it.

    def _make_controls(self) -> QWidget:
        lab = self.lab
        self.source = SourceChooser(lab, self.session)
        self.source.table_wanted.connect(self.table_wanted)
        self.source.sheet_wanted.connect(self.sheet_wanted)
        self.source.chosen.connect(self._start_afresh)
        self.sheet_button = button(
            _("Sheet…"), _("See the rows, choose other columns, exclude or restore rows"), self.open_sheet, "sheet"
        )
        self.sheet_button.hide()  # It takes the place of New sample, and the side must not make room for both.
        self.new_sample = button(
            _("New sample"), _("Draw again with the next seed"), self.draw_sample, "new-sample", primary=True
        )
        self.reveal = button(
            _("Reveal…"),
            _("Show the variant's object. The report will say that you did"),
            self._reveal,
            "reveal",
            flat=True,
        )
        reset = button(
            _("Reset"), _("Put every control of this lab back as it was at first"), self._reset, "reset", flat=True
        )
        buttons = row((self.new_sample, 1), (self.sheet_button, 1), reset, spacing=4)
        top, controls = column(row((self.source, 1), self.reveal, spacing=4), buttons), QWidget(self.side.pages)
        top.setContentsMargins(2, 0, 10, 0)  # In line with the controls, which leave room for a scroll bar.
        controls.setLayout(column(top, (self.panel, 1), spacing=4))
        return controls

    def set_active(self, active: bool) -> None:
        """Only the tab on view computes."""
        self._active = active
        if active:
            self.draw_again()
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
        """A ready-made one. With no name, the form is only emptied for a study of the object on view."""
        if self.study_panel and name:
            self.study_panel.run_ready_made(name)
        elif self.study_panel:
            self.study_panel.start_afresh(self.state)

    def shut_down(self) -> None:
        self.memory.page = self.page.id
        self.set_active(False)
        self.board.shut_down()

    @property
    def has_lesson(self) -> bool:
        return bool(playing.current_lesson(self.session.document, self.lab.id).steps)

    def show_guide(self, shown: bool) -> None:
        if shown and self.has_lesson and self.guide is None:
            self.guide = Guide(self.lab, self.session, self.memory, self.panes)
            self.guide.pointed.connect(self._point_at)
            self.guide.about_to_move.connect(self.hold_still)
            self.guide.moved.connect(self.board.fit_all)
            self.guide.moved.connect(self.panel.fold)
            self.guide.arrived.connect(lambda: self.worksheet.focus_first_unsolved() if self.worksheet else None)
            self.guide.page_wanted.connect(self.show_page)
            self.guide.study_wanted.connect(self.run_study)
            self.guide.refused.connect(self.complain)
            self.guide.folded.connect(self.guide_toggled)
            self.guide.report_wanted.connect(self.report_wanted)
            self.panes.addWidget(self.guide)
        if self.guide:
            self.guide.setVisible(shown)
            self.refresh()

    def show_page(self, page_id: str) -> None:
        self.page = next((page for page in self.lab.pages if page.id == page_id), self.lab.pages[0])
        if self.page.id != STUDY_PAGE:
            self.stop_study()
        self.refresh()

    def refresh(self) -> None:
        if not self._active:
            return
        state = self.state
        if self.study_panel and self.study_panel.partial:
            state = replace(state, study=self.study_panel.partial)
        settings = state.settings
        if not self.page.when(settings):
            self.page = self.lab.pages[0]
        self.session.on_view = self.lab.id, self.page.id
        self._show_worksheet()
        self.display(state)
        rules = self.session.document.rules
        self.uncover_button.setVisible(rules.shows_answers and bool(self.board.covered.keys() & self._names_on_page()))
        self.page_bar.display(self.page, settings)
        self.side.pages.setCurrentWidget(self._study_panel() if self.page.id == STUDY_PAGE else self.controls)
        self.source.refresh()
        self.sheet_button.setVisible(bool(state.data and state.data.table))
        self.reveal.setVisible(rules.shows_truth and state.variant is not None)
        self.new_sample.setVisible(self.can_draw_sample)
        can_pin = self.lab.main_figure in self.page.main
        self.pin_button.setVisible(can_pin)
        self.unpin_button.setVisible(can_pin and bool(state.pins))
        if self.guide:
            self.guide.refresh()

    def set_data(self, data: Dataset) -> None:
        self._start_afresh(sources.show_data(self.session.document, self.lab, data))

    def open_sheet(self) -> None:
        self.sheet_wanted.emit(self.state.data and self.state.data.table)

    def shown_page(self) -> Page[Any]:
        """A worksheet takes the room of the companions."""
        return replace(self.page, companions=(), spare=()) if self.worksheet else self.page

    def _show_worksheet(self) -> None:
        document, step = self.session.document, playing.current_step(self.session.document, self.lab.id)
        is_wanted = step and step.worksheet and self.guide and not self.guide.isHidden()
        wanted = step if is_wanted and self.page.id == playing.current_page(self.lab, document) else None
        if (whose := wanted and (wanted, document.variant)) != self._worksheet_of:
            self._worksheet_of = whose
            if self.worksheet:
                self.worksheet.hide()
                self.worksheet.deleteLater()
            self.worksheet = WorksheetView(playing.worksheet_of(document, self.lab, wanted)) if wanted else None
            if self.worksheet and wanted:
                self.worksheet.entered.connect(partial(self._keep_cell, wanted))
                self._middle.insertWidget(1, self.worksheet)
                self.worksheet.show()
        if self.worksheet and wanted:
            self.worksheet.display(playing.work_on(document, self.lab.id, wanted).cells)

    def _keep_cell(self, step: Step, blank: Blank, verdict: Verdict | None) -> None:
        self.session.change(playing.record_cell(self.session.document, self.lab.id, step, blank, verdict))

    def _keep_study(self, result: StudyResult) -> None:
        document = self.session.document.with_edit(self.lab.id, replace(self.state, study=result))
        self.session.change(playing.record_study(document, self.lab.id, result))

    def _names_on_page(self) -> set[str]:
        exhibits = (*self.page.main, *self.page.companions)
        probed = [PROBE] if self.lab.main_figure in self.page.main else []
        return {*(each.id for each in exhibits), *(each.name for each in self.page.readouts), *probed}

    def _uncover(self) -> None:
        self.session.change(uncover(self.session.document, self.lab, self._names_on_page()))

    def _point_at(self, name: str) -> None:
        self.panel.point_at(name)
        for card in self.board.cards.values():
            mark(card.layers_button, "pointed", any(switch.name == name for switch in card.exhibit.switches))

    def _study_panel(self) -> "StudyPanel":
        from practilab.app.tab.study_panel import StudyPanel

        if self.study_panel is None:
            panel = self.study_panel = StudyPanel(self.lab, self.memory, self.side.pages)
            panel.progressed.connect(self.refresh)
            panel.finished.connect(self._keep_study)
            panel.settings_wanted.connect(lambda: panel.start_from(self.state))
            self.side.add(panel)
        self.study_panel.follow(self.state.study)
        document, step = self.session.document, playing.current_step(self.session.document, self.lab.id)
        # Undo, another variant and opening saved work also lead to a step, and the guide announces none of them.
        if (key := playing.key_of(document, self.lab.id, step) if step else "") != self.memory.study_step:
            self.memory.study_step = key
            if step and step.own_study and self.state.study is None:
                self.study_panel.start_afresh(self.state)
        return self.study_panel

    def _start_afresh(self, document: Document) -> None:
        self.session.change(document)
        self.draw_again()
        self.board.fit_all()

    def _reset(self) -> None:
        self._start_afresh(self.session.document.with_lab(self.lab.id, variants.reset(self.session.document, self.lab)))

    def _reveal(self) -> None:
        question = tr(_("Show this variant's true object? The report will say that you did."))
        if QMessageBox.question(self, "Practilab", question) == QMessageBox.StandardButton.Yes:
            self.session.change(variants.reveal(self.session.document, self.lab.id))
