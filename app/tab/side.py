"""The column at the left of a tab: the controls, and under them the messages."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from practilab.app.widgets.basic import column
from practilab.app.widgets.panel import Panel
from practilab.app.widgets.readouts import Messages

_USUAL_WIDTH = 20  # in ems
_LEAST_LINES = 4
_SHARE_OF_MESSAGES = 0.5


class Side(QWidget):
    """The messages take the room that the controls leave. If those scroll anyway, the two share it."""

    def __init__(self, messages: Messages, parent: QWidget) -> None:
        super().__init__(parent)
        self.pages, self._messages = QStackedWidget(), messages
        self._rows = column((self.pages, 1), messages, spacing=4)
        self._rows.setContentsMargins(8, 8, 0, 6)
        self.setLayout(self._rows)
        messages.rewritten.connect(self.share_out)

    def add(self, page: QWidget) -> None:
        self.pages.addWidget(page)
        for panel in page.findChildren(Panel):
            panel.regrouped.connect(self.share_out, Qt.ConnectionType.QueuedConnection)

    def share_out(self) -> None:
        page, inside = self.pages.currentWidget(), self.rect().marginsRemoved(self._rows.contentsMargins())
        if page and (panel := page.findChild(Panel)):
            left = inside.height() - self._rows.spacing() - panel.y() - panel.sizeHint().height()
            room = left if left >= _LEAST_LINES * self.fontMetrics().height() else _SHARE_OF_MESSAGES * inside.height()
            self._messages.setFixedHeight(min(self._messages.wanted_height(inside.width()), max(round(room), 0)))

    def minimumSizeHint(self) -> QSize:
        """Its usual width, or more if the controls need it, as they may in a wide font."""
        return super().minimumSizeHint().expandedTo(QSize(_USUAL_WIDTH * self.font().pixelSize(), 0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.share_out()
