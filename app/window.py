"""The main window: a tab for each lab."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QFrame, QMainWindow, QTabWidget, QWidget

from practilab.app import asking
from practilab.app.card_menu import open_card_menu
from practilab.app.lab_tab import LabTab
from practilab.app.language import tr
from practilab.app.menus import fill_menus
from practilab.app.session import Session
from practilab.app.widgets import Label, column, problem_colour, row, tool
from practilab.core.document import Document
from practilab.core.labs import LABS, new_document
from practilab.core.text import InputError, Text, _
from practilab.resources import FOLDER


class Banner(QFrame):
    """A problem that belongs to no control, such as a file that could not be written."""

    def __init__(self) -> None:
        super().__init__()
        self.label = Label(wrap=True, colour=problem_colour)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setLayout(row((self.label, 1), tool("✕", _("Dismiss"), self.hide), margin=6))
        self.hide()


class Window(QMainWindow):
    def __init__(self, document: Document | None = None, lab_id: str = "doe") -> None:
        super().__init__()
        self.session = Session(document or new_document())
        self.session.changed.connect(self._follow_change)
        self._seen = self.session.document
        self._tabs: dict[str, LabTab] = {}
        self.setWindowTitle("Practilab")
        self.setWindowIcon(QIcon(str(FOLDER / "icon.png")))
        self.setAcceptDrops(True)
        self._build(lab_id)

    @property
    def tab(self) -> LabTab:
        """The tab on view. Each is built when first shown, so the window opens sooner."""
        lab_id = list(LABS)[self.tab_widget.currentIndex()]
        if lab_id not in self._tabs:
            tab = self._tabs[lab_id] = LabTab(LABS[lab_id], self.session)
            tab.table_wanted.connect(self.open_table)
            tab.board.menu_wanted.connect(lambda card, point: open_card_menu(self, card, point))
            self.tab_widget.currentWidget().setLayout(column(tab))
        return self._tabs[lab_id]

    def show_lab(self, lab_id: str) -> LabTab:
        self.tab_widget.setCurrentIndex(list(LABS).index(lab_id))
        return self.tab

    def tell(self, problem: Text) -> None:
        self.banner.label.setText(tr(problem))
        self.banner.show()

    @contextmanager
    def telling(self) -> Iterator[None]:
        """Show the sentence of any InputError raised inside."""
        self.banner.hide()
        try:
            yield
        except InputError as error:
            self.tell(error.message)

    def open_table(self) -> None:
        kinds = (_("Tables"), "*.csv *.tsv *.txt *.dat *.xlsx *.xls *.ods"), (_("All files"), "*")
        if path := asking.file_to_open(self, _("Open a table"), *kinds):
            self.import_table(path)

    def paste_table(self) -> None:
        self._take(QGuiApplication.clipboard().mimeData())

    def import_table(self, source: Path | str) -> None:
        from practilab.app.import_dialog import ImportDialog

        tab = self.tab
        dialog = ImportDialog(self, source, tab.lab.needs)
        dialog.accepted.connect(lambda: tab.set_data(dialog.data))
        dialog.finished.connect(dialog.deleteLater)
        dialog.show()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self._take(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        self._drop_tabs()

    def _take(self, content: QMimeData | None) -> None:
        files = [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()] if content else []
        if files:
            self.import_table(files[0])
        elif content and content.text().strip():
            self.import_table(content.text())
        else:
            self.tell(_("There is no table to take. Copy some cells first."))

    def _build(self, lab_id: str) -> None:
        self.banner = Banner()
        self.tab_widget = QTabWidget()
        self.tab_widget.setDocumentMode(True)
        self.tab_widget.tabBar().setAccessibleName(tr(_("Labs")))
        self.tab_widget.tabBar().setExpanding(False)
        for number, lab in enumerate(LABS.values(), 1):
            self.tab_widget.addTab(QWidget(), f"{number}. {tr(lab.title)}")
        self.tab_widget.setCurrentIndex(list(LABS).index(lab_id))
        self.tab_widget.currentChanged.connect(self._activate)
        centre = QWidget()
        centre.setLayout(column(self.banner, (self.tab_widget, 1), spacing=0))
        self.setCentralWidget(centre)
        fill_menus(self)
        self._activate()

    def _drop_tabs(self) -> None:
        for tab in self._tabs.values():
            tab.shut_down()

    def _activate(self) -> None:
        current = self.tab
        for tab in self._tabs.values():
            tab.set_active(tab is current)

    def _follow_change(self) -> None:
        """An undo that changes only another lab brings that lab into view."""
        before, self._seen = self._seen, self.session.document
        changed = [name for name in LABS if before.labs[name] is not self._seen.labs[name]]
        if len(changed) == 1:
            self.show_lab(changed[0])
