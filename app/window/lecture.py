"""Lecture mode: the whole screen, large type, and bookmarked scenes under Page Up and Page Down."""

from dataclasses import replace

from PySide6.QtCore import Qt

from practilab.app.tab.board import Board
from practilab.app.tab.lab_view import LabView
from practilab.app.widgets.basic import column
from practilab.app.widgets.panel import Panel
from practilab.app.window.workspace import Workspace
from practilab.core.base.text import _
from practilab.core.framework import sources
from practilab.core.framework.document import Bookmark

_LINES_ON_SCREEN = 41
"""The type is this fraction of the screen's height, whatever its resolution."""


class Lecture:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.session = workspace, workspace.session
        self.place = -1
        self._usual_state = workspace.window.windowState()

    @property
    def is_on(self) -> bool:
        return self.workspace.stage is not None

    def toggle(self) -> None:
        window, tab, stage = self.workspace.window, self.workspace.tab, None
        if not self.is_on:
            self._usual_state = window.windowState()
            stage = LabView(tab.lab, self.session, Board(tab.lab, 1.6), Panel(tab.lab.groups))
            stage.page = tab.page
            stage.setLayout(column(stage.board))
            stage.refresh()
        self.workspace.show_stage(stage)
        window.setWindowState(Qt.WindowState.WindowFullScreen if self.is_on else self._usual_state)

    def leave(self) -> None:
        if self.is_on:
            self.toggle()

    def add_bookmark(self) -> None:
        self.workspace.finish_editing()
        tab, marks = self.workspace.tab, self.session.document.bookmarks
        self.session.change(
            replace(self.session.document, bookmarks=(*marks, Bookmark(tab.lab.id, tab.page.id, tab.state)))
        )
        if not self.is_on:
            self.workspace.notifier.post(_("Bookmark {number} is added.", number=len(marks) + 1), good=True)

    def step(self, by: int) -> None:
        if marks := self.session.document.bookmarks:
            self.go(min(max(self.place + by, 0), len(marks) - 1))

    def go(self, place: int) -> None:
        self.workspace.finish_editing()
        self.place, mark = place, self.session.document.bookmarks[place]
        tab = self.workspace.show_lab(mark.lab)
        tab.board.fit_all()
        self.workspace.change(lambda document: sources.show(document, mark.lab, mark.state))
        tab.show_page(mark.page)
