"""The row over the cards: the pages, and the readouts beside them or, if they do not fit there, below."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, Signal
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QTabBar, QWidget

from practilab.app.system.language import tr
from practilab.app.widgets.basic import row
from practilab.app.widgets.readouts import ReadoutStrip
from practilab.core.base.text import Text, _
from practilab.core.framework.lab import Page
from practilab.core.framework.parameters import Settings


def tab_bar(name: Text, titles: Sequence[Text]) -> QTabBar:
    bar = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
    bar.setAccessibleName(tr(name))
    for title in titles:
        bar.addTab(tr(title))
    return bar


class PageBar(QWidget):
    page_wanted = Signal(str)

    def __init__(self, pages: Sequence[Page[Any]], readouts: ReadoutStrip, buttons: Sequence[QWidget]) -> None:
        super().__init__()
        self._pages, self._readouts = pages, readouts
        self.tabs = tab_bar(_("Pages"), [page.title for page in pages])
        self.tabs.currentChanged.connect(lambda index: self.page_wanted.emit(pages[index].id))
        self._buttons = buttons
        self._first, self._second = row(self.tabs, None, *buttons, spacing=0), row(readouts, spacing=0)
        self._both = row((self._first, 1), self._second, spacing=2)
        self.setLayout(self._both)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def display(self, current: Page[Any], settings: Settings) -> None:
        with QSignalBlocker(self.tabs):
            for index, page in enumerate(self._pages):
                if self.tabs.isTabVisible(index) != page.when(settings):
                    self.tabs.setTabVisible(index, page.when(settings))
            self.tabs.setCurrentIndex(self._pages.index(current))
        self._readouts.setVisible(bool(current.readouts))

    def event(self, event: QEvent) -> bool:
        # The choice rests on the width alone, so that no change of a number or of the page moves the cards.
        if event.type() == QEvent.Type.Resize:
            beside = self.width() > self.tabs.sizeHint().width() + self.fontMetrics().horizontalAdvance("0" * 100)
            self._both.setDirection(QBoxLayout.Direction.LeftToRight if beside else QBoxLayout.Direction.TopToBottom)
            self._place_buttons()
        return super().event(event)

    def _place_buttons(self) -> None:
        """They go after the readouts if, all shown at once, they would clip the last tab."""
        needed = sum(each.sizeHint().width() for each in (self.tabs, *self._buttons))
        old, new = (self._first, self._second) if needed > self.width() else (self._second, self._first)
        for button in self._buttons:
            if old.indexOf(button) >= 0:
                old.removeWidget(button)
                new.addWidget(button)
