"""Lecture mode: the whole screen, large type, and bookmarked scenes under Page Up and Page Down."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontInfo
from PySide6.QtWidgets import QApplication

from practilab.app.tab.lecture_bar import LectureSetup
from practilab.app.window.workspace import Workspace
from practilab.core.base.text import Text, _, join
from practilab.core.framework import sources
from practilab.core.framework.document import Bookmark

_LINES_ON_SCREEN = 41
"""The type is this fraction of the screen's height, whatever its resolution."""


class Lecture:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.session = workspace, workspace.session
        self.place = -1
        self._usual_font = QApplication.font()
        self._usual_state = workspace.window.windowState()

    @property
    def is_on(self) -> bool:
        return self.workspace.lecture is not None

    def toggle(self) -> None:
        window, font, setup = self.workspace.window, QFont(self._usual_font), None
        if not self.is_on:
            screen = window.screen().size()
            em = min(screen.height(), 0.75 * screen.width()) / _LINES_ON_SCREEN
            setup = LectureSetup(max(em / 12, 1.0), self._caption, self._show_page, self.leave)
            self._usual_state = window.windowState()
            font.setPixelSize(max(round(0.92 * em), QFontInfo(font).pixelSize()))
        self.workspace.lecture, self.place = setup, -1
        QApplication.setFont(font)
        self.workspace.rebuild()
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

    def _caption(self, lab_id: str, page_id: str) -> Text:
        marks = self.session.document.bookmarks
        if 0 <= self.place < len(marks) and (marks[self.place].lab, marks[self.place].page) == (lab_id, page_id):
            return join(self.place + 1, "/", len(marks), "  ", marks[self.place].title)
        return _("Page Down: bookmarks") if marks else ""

    def _show_page(self, lab_id: str, page_id: str) -> None:
        self.workspace.show_lab(lab_id).show_page(page_id)
