"""The middle of the window: a tab for each lab, under the header."""

from collections import defaultdict
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QWidget

from practilab.app.system.language import set_language, translate_qt
from practilab.app.system.notifier import Notifier
from practilab.app.system.session import Session
from practilab.app.system.user_folder import preferences
from practilab.app.tab.lab_tab import LabTab
from practilab.app.tab.lab_view import LabView
from practilab.app.tab.memory import TabMemory
from practilab.app.widgets.banner import Banner
from practilab.app.widgets.basic import column
from practilab.app.window.header import Header
from practilab.core.base.text import _
from practilab.core.course.lessons.playing import current_page
from practilab.core.course.report.parts import parts_of
from practilab.core.framework.document import Document
from practilab.core.framework.state import LabState
from practilab.core.labs import LABS


class Workspace(QObject):
    built = Signal()
    tab_made = Signal(LabTab)

    def __init__(self, window: QMainWindow, session: Session) -> None:
        super().__init__(window)
        self.window, self.session, self.notifier = window, session, Notifier(self)
        self.stage: LabView | None = None
        """What fills the window in place of the header and the tabs, during a lecture."""
        is_narrow = window.screen().size().width() < 1200 and QGuiApplication.platformName() != "offscreen"
        self.guide_shown = preferences().value("guide", "no" if is_narrow else "yes") == "yes"
        self._counted: tuple[object, int, Document | None] = None, 0, None
        """What the report's parts were last counted for, their count, and the document, which keeps the ids valid."""
        self._tabs: dict[str, LabTab] = {}
        self._memories: dict[str, TabMemory] = defaultdict(TabMemory)
        session.changed.connect(self._show_header)
        session.set_aside.connect(self._say_where_it_is)

    @property
    def tab(self) -> LabTab:
        """The tab on view. Each is built when first shown, so the window opens sooner."""
        lab_id = list(LABS)[self.header.labs.currentIndex()]
        if lab_id not in self._tabs:
            memory = self._memories[lab_id]
            tab = self._tabs[lab_id] = LabTab(LABS[lab_id], self.session, memory, self.stack)
            tab.guide_toggled.connect(self.toggle_guide)
            self.tab_made.emit(tab)
            tab.show_page(memory.page or current_page(tab.lab, self.session.document))
            tab.show_guide(self.guide_shown)
            self.stack.addWidget(tab)
        return self._tabs[lab_id]

    def show_lab(self, lab_id: str) -> LabTab:
        self.header.labs.setCurrentIndex(list(LABS).index(lab_id))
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
        self.stop_playing()

    def stop_playing(self) -> None:
        (self.stage or self.tab).panel.stop_playing()

    def show_guide(self, shown: bool = True) -> None:
        self.guide_shown = shown
        preferences().setValue("guide", "yes" if shown else "no")
        for tab in self._tabs.values():
            tab.show_guide(shown)
        self._show_header()

    def clear_mistakes(self) -> None:
        for tab in self._tabs.values():
            if tab.guide:
                tab.guide.show_mistake("")

    def command(self, name: str) -> None:
        """Do what the menu's item of this name does."""
        next(action for action in self.window.actions() if action.objectName() == name).trigger()

    def show_stage(self, stage: LabView | None) -> None:
        """Put a lecture in place of the tabs, or bring them back."""
        if self.stage:
            self.stack.removeWidget(self.stage)
            self.stage.deleteLater()
        self.stage = stage
        if stage:
            self.stack.addWidget(stage)
        self.header.setVisible(stage is None)
        self.window.menuBar().setVisible(stage is None)
        self._activate()

    def toggle_guide(self) -> None:
        self.show_guide(not self.guide_shown)

    def switch_language(self, code: str) -> None:
        """Make every widget anew. The document and the tabs' memories keep the work."""
        self.finish_editing()  # A half-typed number is read in the language that it was typed in.
        preferences().setValue("language", code)
        set_language(code)
        translate_qt()
        lab_id = self.tab.lab.id
        self.shut_down()
        self._tabs = {}
        self.build(lab_id)

    def start_over(self, document: Document) -> None:
        """Take up other work: forget the last one's lesson, and show the pages of its own steps."""
        for memory in self._memories.values():
            memory.page = ""
            memory.answers.clear()
        self.session.start_over(document)
        for tab in self._tabs.values():
            tab.show_page(current_page(tab.lab, document) or tab.page.id)

    def build(self, lab_id: str) -> None:
        centre = QWidget()
        self.header, self.stack = Header(self.command), QStackedWidget()
        self.header.labs.setCurrentIndex(list(LABS).index(lab_id))
        self.header.labs.currentChanged.connect(self._activate)
        centre.setLayout(column(self.header, (self.stack, 1), spacing=0))
        self.banner = Banner(self.notifier, centre)
        self.window.setCentralWidget(centre)
        self.built.emit()
        self._activate()

    def shut_down(self) -> None:
        for tab in self._tabs.values():
            tab.shut_down()

    def _activate(self) -> None:
        current = self.tab
        self.stack.setCurrentWidget(self.stage or current)
        for tab in self._tabs.values():
            tab.set_active(tab is current and not self.stage)
        self._show_header()

    def _count_parts(self, tab: LabTab) -> int:
        """Only the lesson's progress and the report can change it, and it is asked for at every frame."""
        document, lab = self.session.document, tab.lab
        basis = lab, document.variant, id(document.progress.get(lab.id)), id(document.reports.get(lab.id))
        if basis != self._counted[0]:
            self._counted = basis, sum(not part.removed for part in parts_of(document, lab)), document
        return self._counted[1]

    def _show_header(self) -> None:
        tab = self.tab
        self.header.display(self._count_parts(tab), tab.has_lesson, self.guide_shown)

    def _say_where_it_is(self, states: tuple[LabState, ...]) -> None:
        self.notifier.cleared.emit()
        if states and not self.stage:
            title = tuple(state.title() for state in states)
            self.notifier.post(
                _("“{title}” is kept in the list of sources, above the controls.", title=title), good=True
            )
