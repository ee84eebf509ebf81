"""The main window: a tab for each lab."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QApplication, QDialog, QFrame, QMainWindow, QTabWidget, QWidget

from practilab.app.system.language import set_language, tr, translate_qt
from practilab.app.system.session import Session
from practilab.app.system.user_folder import preferences
from practilab.app.tab.lab_tab import LabTab
from practilab.app.widgets import file_dialogs
from practilab.app.widgets.basic import Label, column, problem_colour, row, show_dialog, tool
from practilab.app.window.exhibit_menu import open_exhibit_menu
from practilab.app.window.lecture import Lecture
from practilab.app.window.menus import fill_menus
from practilab.app.window.work_file import SUFFIX, WorkFile
from practilab.core.base.text import InputError, Text, _
from practilab.core.framework import edits
from practilab.core.framework.document import Document
from practilab.core.labs import LABS, new_document
from practilab.resources import FOLDER


class Banner(QFrame):
    """News that belongs to no control, such as a file that could not be written."""

    def __init__(self) -> None:
        super().__init__()
        self.problem, self.news = Label(wrap=True, colour=problem_colour), Label(wrap=True, bold=True)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setLayout(row((self.problem, 1), (self.news, 1), tool("✕", _("Dismiss"), self.hide), margin=6))
        self.hide()

    def say(self, text: Text, *, good: bool) -> None:
        for label, wanted in ((self.news, good), (self.problem, not good)):
            label.setText(tr(text) if wanted else "")
            label.setVisible(wanted)
        self.show()


class Window(QMainWindow):
    def __init__(self, lab_id: str = "doe") -> None:
        super().__init__()
        self.session = Session(new_document())
        self.session.stepped.connect(self._show_change)
        self.work_file, self.lecture = WorkFile(self), Lecture(self)
        is_narrow = self.screen().size().width() < 1200 and QGuiApplication.platformName() != "offscreen"
        self.guide_shown = preferences().value("guide", "no" if is_narrow else "yes") == "yes"
        self._tabs: dict[str, LabTab] = {}
        self._pages: dict[str, str] = {}
        self.setWindowIcon(QIcon(str(FOLDER / "icon.png")))
        self.setAcceptDrops(True)
        self._build(lab_id)

    @property
    def tab(self) -> LabTab:
        """The tab on view. Each is built when first shown, so the window opens sooner."""
        lab_id = list(LABS)[self.tab_widget.currentIndex()]
        if lab_id not in self._tabs:
            tab = self._tabs[lab_id] = LabTab(LABS[lab_id], self.session, self.lecture if self.lecture.is_on else None)
            tab.table_wanted.connect(self.open_table)
            tab.report_wanted.connect(self.open_report)
            tab.guide_toggled.connect(self.toggle_guide)
            tab.board.menu_wanted.connect(lambda card, point: open_exhibit_menu(self, card, point))
            tab.show_page(self._pages.get(lab_id) or self._page_of_step(lab_id))
            tab.show_guide(self.guide_shown)
            self.tab_widget.currentWidget().setLayout(column(tab))
        return self._tabs[lab_id]

    def show_lab(self, lab_id: str) -> LabTab:
        self.tab_widget.setCurrentIndex(list(LABS).index(lab_id))
        return self.tab

    def tell(self, text: Text, *, good: bool = False) -> None:
        self.banner.say(text, good=good)

    @contextmanager
    def telling(self) -> Iterator[None]:
        """Show the sentence of any InputError raised inside."""
        self.banner.hide()
        try:
            yield
        except InputError as error:
            self.tell(error.message)

    def change(self, edit: Callable[[Document], Document]) -> None:
        before = self.session.document
        with self.telling():
            self.session.change(edit(before))
        marked = [mark.state.data for mark in before.bookmarks if mark.state.data]
        for name, state in before.labs.items():
            if state.data not in marked and edits.sets_aside_own_data(
                LABS[name], state, self.session.document.labs[name]
            ):
                self.tell(_("Your own data have been put aside. Undo brings them back."), good=True)

    def finish_editing(self) -> None:
        """Bring a half-typed value, a playing slider and a running study into the document."""
        if focused := QApplication.focusWidget():
            focused.clearFocus()
            focused.setFocus()
        self.tab.panel.stop_playing()
        self.tab.stop_study()

    def toggle_guide(self) -> None:
        self.guide_shown = not self.guide_shown
        preferences().setValue("guide", "yes" if self.guide_shown else "no")
        for tab in self._tabs.values():
            tab.show_guide(self.guide_shown)

    def switch_language(self, code: str) -> None:
        preferences().setValue("language", code)
        set_language(code)
        translate_qt()
        self.rebuild()

    def rebuild(self) -> None:
        """Make every widget anew, for another language or size. The work is in the document, so none is lost."""
        self.finish_editing()
        lab_id = self.tab.lab.id
        self._pages |= {name: tab.page.id for name, tab in self._tabs.items()}
        self._shut_tabs()
        self._tabs = {}
        self._build(lab_id)
        self.work_file.show_title()

    def take_up_work(self) -> None:
        """Other work has been opened: forget the last one's lesson, and show the pages of its own steps."""
        from practilab.app.tab.guide import trail_of

        trail_of(self.session).clear()
        self._pages.clear()
        for lab_id, tab in self._tabs.items():
            tab.show_page(self._page_of_step(lab_id) or tab.page.id)

    def open_report(self) -> None:
        from practilab.app.export.report_dialog import ReportDialog

        self.finish_editing()
        if self.tab.guide and self.tab.guide.isVisible():
            self.tab.guide.gather()
        show_dialog(ReportDialog(self, self.session, self.tab.lab))

    def open_table(self) -> None:
        kinds = (_("Tables"), "*.csv *.tsv *.txt *.dat *.xlsx *.xls *.ods"), (_("All files"), "*")
        if path := file_dialogs.file_to_open(self, _("Open a table"), *kinds):
            self.import_table(path)

    def paste_table(self) -> None:
        self._take(QGuiApplication.clipboard().mimeData())

    def import_table(self, source: Path | str) -> None:
        from practilab.app.window.import_dialog import ImportDialog

        tab = self.tab
        dialog = ImportDialog(self, source, tab.lab.needs)
        dialog.accepted.connect(lambda: tab.set_data(dialog.data))
        show_dialog(dialog)

    def open_lesson(self, path: Path) -> None:
        from practilab.core.course.lessons.format import read_lesson_text
        from practilab.core.course.lessons.playing import open_lesson

        with self.telling():
            document, lab_id = open_lesson(self.session.document, read_lesson_text(path))
            self.session.change(document)
            self.show_lab(lab_id)
            if not self.guide_shown:
                self.toggle_guide()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self._take(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.work_file.may_discard():
            event.ignore()
            return
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self._shut_tabs()
        self.work_file.close()

    def _take(self, content: QMimeData | None) -> None:
        files = [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()] if content else []
        if files:
            {SUFFIX: self.work_file.open, ".toml": self.open_lesson}.get(files[0].suffix.lower(), self.import_table)(
                files[0]
            )
        elif content and content.text().strip():
            self.import_table(content.text())
        else:
            self.tell(_("There is no table to take. Copy some cells first."))

    def _build(self, lab_id: str) -> None:
        self.banner = Banner()
        self.tab_widget = QTabWidget()
        self.tab_widget.setDocumentMode(True)
        for number, lab in enumerate(LABS.values(), 1):
            self.tab_widget.addTab(QWidget(), f"{number}. {tr(lab.title)}")
        self.tab_widget.setCurrentIndex(list(LABS).index(lab_id))
        self.tab_widget.currentChanged.connect(self._activate)
        labs = self.tab_widget.tabBar()
        labs.setAccessibleName(tr(_("Labs")))
        labs.setExpanding(False)
        labs.setVisible(not self.lecture.is_on)
        centre = QWidget()
        centre.setLayout(column(self.banner, (self.tab_widget, 1), spacing=0))
        self.setCentralWidget(centre)
        fill_menus(self)
        self.menuBar().setVisible(not self.lecture.is_on)
        self._activate()

    def _page_of_step(self, lab_id: str) -> str:
        from practilab.core.course.lessons.playing import current_page

        return current_page(LABS[lab_id], self.session.document)

    def _shut_tabs(self) -> None:
        for tab in self._tabs.values():
            tab.shut_down()

    def _activate(self) -> None:
        current = self.tab
        for tab in self._tabs.values():
            tab.set_active(tab is current)

    def _show_change(self, before: Document) -> None:
        """An undo that changes only another lab brings that lab into view."""
        changed = [name for name in LABS if before.labs[name] != self.session.document.labs[name]]
        if len(changed) == 1:
            self.show_lab(changed[0])
