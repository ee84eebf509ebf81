"""The main window: it makes its parts and joins them."""

from functools import partial

from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QDialog, QMainWindow

from practilab.app.system.session import Session
from practilab.app.tab.lab_tab import LabTab
from practilab.app.widgets.banner import Banner
from practilab.app.widgets.look import apply_theme
from practilab.app.window import opening
from practilab.app.window.dialogs import Dialogs
from practilab.app.window.exhibit_menu import open_exhibit_menu
from practilab.app.window.history import History
from practilab.app.window.lecture import Lecture
from practilab.app.window.lesson_file import LessonFile
from practilab.app.window.menus import fill_menus
from practilab.app.window.work_file import WorkFile
from practilab.app.window.workspace import Workspace
from practilab.core.labs import LABS, new_document
from practilab.resources import FOLDER


class Window(QMainWindow):
    def __init__(self, lab_id: str | None = None) -> None:
        apply_theme()
        super().__init__()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        self.session = Session(new_document())
        self.workspace = Workspace(self, self.session)
        self.work_file, self.lecture = WorkFile(self.workspace), Lecture(self.workspace)
        self.lesson_file = LessonFile(self.workspace)
        self.dialogs = Dialogs(self.workspace, self.work_file, self.lecture)
        self.history = History(self.workspace, self.dialogs)
        self.setWindowIcon(QIcon(str(FOLDER / "icon.png")))
        self.setAcceptDrops(True)
        self.workspace.tab_made.connect(self._connect_tab)
        self.workspace.built.connect(self._fill_menus)
        self.workspace.build(lab_id or next(iter(LABS)))

    @property
    def tab(self) -> LabTab:
        return self.workspace.tab

    @property
    def banner(self) -> Banner:
        return self.workspace.banner

    def show_lab(self, lab_id: str) -> LabTab:
        return self.workspace.show_lab(lab_id)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        opening.open_content(self.workspace, self.work_file, self.lesson_file, event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.work_file.may_discard():
            event.ignore()
            return
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.lecture.leave()
        self.workspace.shut_down()
        self.work_file.close()

    def _follow_system(self) -> None:
        apply_theme()

    def _connect_tab(self, tab: LabTab) -> None:
        tab.table_wanted.connect(partial(opening.ask_for_table, self.workspace))
        tab.sheet_wanted.connect(partial(opening.show_sheet, self.workspace))
        tab.report_wanted.connect(self.dialogs.open_report)
        tab.board.menu_wanted.connect(partial(open_exhibit_menu, self.workspace))

    def _fill_menus(self) -> None:
        fill_menus(self.workspace, self.work_file, self.lesson_file, self.lecture, self.dialogs, self.history)
