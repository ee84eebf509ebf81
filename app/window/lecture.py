"""Lecture mode: the whole screen, large type, and bookmarked scenes under Page Up and Page Down."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontInfo
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from practilab.app.system.language import tr
from practilab.app.widgets.basic import Caption, Combo, Label, button, column, muted_colour, row, show_dialog, tool
from practilab.app.widgets.ordered_list import OrderedList
from practilab.core.base.text import Text, _, join
from practilab.core.framework.document import Bookmark
from practilab.core.framework.lab import STUDY_PAGE
from practilab.core.labs import LABS

if TYPE_CHECKING:
    from practilab.app.window.main_window import Window

_LINES_ON_SCREEN = 41
"""The type is this fraction of the screen's height, whatever its resolution."""


def bookmark_title(mark: Bookmark) -> Text:
    lab = LABS[mark.lab]
    return mark.title or join(lab.title, next(page.title for page in lab.pages if page.id == mark.page), separator=": ")


class Lecture:
    def __init__(self, window: "Window") -> None:
        self.window, self.session = window, window.session
        self.is_on = False
        self.scale = 1.0
        self.place = -1
        self._usual_font = QApplication.font()
        self._usual_state = window.windowState()

    def toggle(self) -> None:
        window, font = self.window, QFont(self._usual_font)
        self.is_on, self.place = not self.is_on, -1
        if self.is_on:
            screen = window.screen().size()
            em = min(screen.height(), 0.75 * screen.width()) / _LINES_ON_SCREEN
            self.scale, self._usual_state = max(em / 12, 1.0), window.windowState()
            font.setPixelSize(max(round(0.92 * em), QFontInfo(font).pixelSize()))
        QApplication.setFont(font)
        window.rebuild()
        window.setWindowState(Qt.WindowState.WindowFullScreen if self.is_on else self._usual_state)

    def leave(self) -> None:
        if self.is_on:
            self.toggle()

    def add_bookmark(self) -> None:
        self.window.finish_editing()
        tab, marks = self.window.tab, self.session.document.bookmarks
        self._set_bookmarks((*marks, Bookmark(tab.lab.id, tab.page.id, tab.state)))
        if not self.is_on:
            self.window.tell(_("Bookmark {number} is added.", number=len(marks) + 1), good=True)

    def step(self, by: int) -> None:
        if marks := self.session.document.bookmarks:
            self.go(min(max(self.place + by, 0), len(marks) - 1))

    def go(self, place: int) -> None:
        self.window.finish_editing()
        self.place, mark = place, self.session.document.bookmarks[place]
        tab = self.window.show_lab(mark.lab)
        tab.board.fit_all()
        # Measurements typed since the bookmark was made are not thrown away by showing it.
        measured = tab.state.measured if np.isfinite(tab.state.measured.y).any() else mark.state.measured
        state = replace(mark.state, measured=measured, study=mark.state.study or tab.state.study)
        self.window.change(lambda document: document.with_lab(mark.lab, state))
        tab.show_page(mark.page)

    def caption(self, lab_id: str, page_id: str) -> Text:
        marks = self.session.document.bookmarks
        if 0 <= self.place < len(marks) and (marks[self.place].lab, marks[self.place].page) == (lab_id, page_id):
            return join(self.place + 1, "/", len(marks), "  ", marks[self.place].title)
        return _("Page Down: bookmarks") if marks else ""

    def edit_bookmarks(self) -> None:
        dialog, entries = QDialog(self.window), OrderedList(_("Bookmarks"))
        dialog.setWindowTitle(tr(_("Bookmarks")))
        dialog.setWindowModality(Qt.WindowModality.WindowModal)

        def change(marks: list[Bookmark]) -> None:
            self._set_bookmarks(tuple(marks))
            entries.show_entries([bookmark_title(mark) for mark in marks])

        def marks() -> list[Bookmark]:
            return list(self.session.document.bookmarks)

        entries.rearranged.connect(lambda order: change([marks()[place] for place in order]))
        entries.renamed.connect(
            lambda at, title: change([replace(m, title=title) if i == at else m for i, m in enumerate(marks())])
        )
        show = button(_("Show"), "", lambda: self.go(entries.list.currentRow()) if marks() else None)
        advice = Label(_("Ctrl+B bookmarks the scene on view. F5 starts the lecture."), wrap=True, colour=muted_colour)
        dialog.setLayout(column(entries, row((advice, 1), show, button(_("Close"), "", dialog.accept)), margin=12))
        dialog.resize(560, 340)
        change(marks())
        show_dialog(dialog)

    def _set_bookmarks(self, marks: tuple[Bookmark, ...]) -> None:
        self.session.change(replace(self.session.document, bookmarks=marks))


class LectureBar(QWidget):
    """Stands in for the tabs and the menu: any page of any lab, the bookmark on view, and the way out."""

    def __init__(self, lecture: Lecture) -> None:
        super().__init__()
        self.lecture = lecture
        self.scenes = Combo(_("Pages"))
        self.scenes.setMinimumContentsLength(33)
        self.scenes.activated.connect(self._choose)
        self.caption = Caption()
        self.new_sample = tool(_("New sample"), "F9", lambda: lecture.window.tab.new_sample.click())
        leave = tool("✕", _("Leave lecture mode (Esc)"), lecture.leave, "leave")
        self.studies = Combo(_("Ready-made studies"))
        self.studies.activated.connect(self._run_study)
        self.setLayout(row(self.scenes, (self.caption, 1), (self.studies, 4), self.new_sample, leave, spacing=12))

    def display(self, lab_id: str, page_id: str) -> None:
        pages = [(lab, page) for lab in LABS.values() for page in lab.pages]
        items: list[tuple[Text, object]] = [
            (join(lab.title, ": ", page.title), f"{lab.id} {page.id}") for lab, page in pages
        ]
        self.scenes.offer(items, f"{lab_id} {page_id}")
        self.caption.setText(tr(self.lecture.caption(lab_id, page_id)))
        result = self.lecture.session.document.labs[lab_id].study
        studies = [
            (_("Ready-made studies"), ""),
            *((title, name) for name, (title, _study) in LABS[lab_id].studies.items()),
        ]
        if not self.studies.hasFocus():
            self.studies.offer([*studies], result.study.name if result else "")
        self.studies.setVisible(page_id == STUDY_PAGE)
        self.new_sample.setVisible(page_id != STUDY_PAGE)

    def _run_study(self) -> None:
        if panel := self.lecture.window.tab.study_panel:
            panel.run_ready_made(self.studies.currentData())

    def _choose(self) -> None:
        lab_id, page_id = self.scenes.currentData().split()
        self.lecture.window.show_lab(lab_id).show_page(page_id)
