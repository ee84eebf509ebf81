"""A column that scrolls if it must, and otherwise asks for just the height of its content."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtWidgets import QFrame, QScrollArea


class ScrollArea(QScrollArea):
    """The scroll bar's room is always kept. If it came and went, the content would reflow, and so on for ever."""

    regrouped = Signal()
    """The content needs another height."""

    def __init__(self) -> None:
        super().__init__()
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setEnabled(False)
        self.verticalScrollBar().rangeChanged.connect(self._show_bar)

    def sizeHint(self) -> QSize:
        body, width = self.widget(), self.viewport().width()
        return QSize(0, max(body.heightForWidth(width), body.minimumSizeHint().height()) if body else 0)

    def minimumSizeHint(self) -> QSize:
        """It never scrolls sideways, so it needs its content's whole width."""
        body, bar = self.widget(), self.verticalScrollBar()
        return QSize(body.minimumSizeHint().width() + bar.sizeHint().width() if body else 0, 0)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self.widget() and event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.updateGeometry()
            self.regrouped.emit()
        return super().eventFilter(watched, event)

    def _show_bar(self, _least: int, most: int) -> None:
        self.verticalScrollBar().setEnabled(most > 0)
