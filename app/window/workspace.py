"""The middle of the window: a tab for each lab, under a banner."""

from collections import defaultdict
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QMainWindow, QTabWidget, QWidget

from practilab.app.system.language import set_language, tr, translate_qt
from practilab.app.system.notifier import Notifier
from practilab.app.system.session import Session
from practilab.app.system.user_folder import preferences
from practilab.app.tab.lab_tab import LabTab
from practilab.app.tab.lecture_bar import LectureSetup
from practilab.app.tab.memory import TabMemory
from practilab.app.widgets.banner import Banner
from practilab.app.widgets.basic import column
from practilab.core.base.text import _
from practilab.core.course.lessons.playing import current_page
from practilab.core.framework.document import Document
from practilab.core.framework.state import LabState
from practilab.core.labs import LABS


class Workspace(QObject):
    built = Signal()
    tab_made = Signal(LabTab)

    def __init__(self, window: QMainWindow, session: Session) -> None:
        super().__init__(window)
        self.window, self.session, self.notifier = window, session, Notifier(self)
        self.lecture: LectureSetup | None = None
        is_narrow = window.screen().size().width() < 1200 and QGuiApplication.platformName() != "offscreen"
        self.guide_shown = preferences().value("guide", "no" if is_narrow else "yes") == "yes"
        self._tabs: dict[str, LabTab] = {}
        self._memories: dict[str, TabMemory] = defaultdict(TabMemory)
        session.stepped.connect(self._offer_again)
        session.set_aside.connect(self._say_where_it_is)

    @property
    def tab(self) -> LabTab:
        """The tab on view. Each is built when first shown, so the window opens sooner."""
        lab_id = list(LABS)[self.tab_widget.currentIndex()]
        if lab_id not in self._tabs:
            memory = self._memories[lab_id]
            tab = self._tabs[lab_id] = LabTab(LABS[lab_id], self.session, memory, self.lecture)
            tab.guide_toggled.connect(self.toggle_guide)
            self.tab_made.emit(tab)
            tab.show_page(memory.page or current_page(tab.lab, self.session.document))
            tab.show_guide(self.guide_shown)
            self.tab_widget.currentWidget().setLayout(column(tab))
        return self._tabs[lab_id]

    def show_lab(self, lab_id: str) -> LabTab:
        self.tab_widget.setCurrentIndex(list(LABS).index(lab_id))
        return self.tab

    def change(self, edit: Callable[[Document], Document]) -> None:
        with self.notifier.showing_errors():
            self.session.change(edit(self.session.document))

    def finish_editing(self) -> None:
        """Bring a half-typed value, a playing slider and a running study into the document."""
        if focused := QApplication.focusWidget():
            focused.clearFocus()
            focused.setFocus()
        self.tab.hold_still()

    def show_guide(self, shown: bool = True) -> None:
        self.guide_shown = shown
        preferences().setValue("guide", "yes" if shown else "no")
        for tab in self._tabs.values():
            tab.show_guide(shown)

    def toggle_guide(self) -> None:
        self.show_guide(not self.guide_shown)

    def switch_language(self, code: str) -> None:
        self.finish_editing()  # A half-typed number is read in the language that it was typed in.
        preferences().setValue("language", code)
        set_language(code)
        translate_qt()
        self.rebuild()

    def rebuild(self) -> None:
        """Make every widget anew, for another language or size. The document and the tabs' memories keep the work."""
        self.finish_editing()
        lab_id = self.tab.lab.id
        self.shut_down()
        self._tabs = {}
        self.build(lab_id)

    def start_over(self, document: Document) -> None:
        """Take up other work: forget the last one's lesson, and show the pages of its own steps."""
        for memory in self._memories.values():
            memory.page = ""
            memory.trail.clear()
            memory.answers.clear()
        self.session.start_over(document)
        for tab in self._tabs.values():
            tab.show_page(current_page(tab.lab, document) or tab.page.id)

    def build(self, lab_id: str) -> None:
        self.banner = Banner(self.notifier)
        self.tab_widget = QTabWidget()
        self.tab_widget.setDocumentMode(True)
        for lab in LABS.values():
            self.tab_widget.addTab(QWidget(), f"{lab.number}. {tr(lab.title)}")
        self.tab_widget.setCurrentIndex(list(LABS).index(lab_id))
        self.tab_widget.currentChanged.connect(self._activate)
        labs = self.tab_widget.tabBar()
        labs.setAccessibleName(tr(_("Labs")))
        labs.setExpanding(False)
        labs.setVisible(not self.lecture)
        centre = QWidget()
        centre.setLayout(column(self.banner, (self.tab_widget, 1), spacing=0))
        self.window.setCentralWidget(centre)
        self.built.emit()
        self._activate()

    def shut_down(self) -> None:
        for tab in self._tabs.values():
            tab.shut_down()

    def _activate(self) -> None:
        current = self.tab
        for tab in self._tabs.values():
            tab.set_active(tab is current)

    def _offer_again(self) -> None:
        for memory in self._memories.values():
            memory.trail.offer_again()

    def _say_where_it_is(self, states: tuple[LabState, ...]) -> None:
        self.notifier.cleared.emit()
        if states and not self.lecture:
            title = tuple(state.title() for state in states)
            self.notifier.post(
                _("“{title}” is kept in the list of sources, above the controls.", title=title), good=True
            )
