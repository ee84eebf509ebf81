"""Text with typeset formulas on the screen."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QFrame, QTextBrowser

from practilab.app.typeset import prose_html
from practilab.core.scene import Prose


class ProseView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.prose = Prose(())
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setOpenLinks(False)

    def show_prose(self, prose: Prose) -> None:
        if prose != self.prose:
            self.prose = prose
            self._fill()

    def _fill(self) -> None:
        place = self.verticalScrollBar().value()
        document = self.document()
        document.clear()  # Drops the images of the last text.
        colour = self.palette().color(QPalette.ColorRole.Text)
        em, widest = 1.2 * self.fontInfo().pixelSize(), max(self.width() - 30, 50)
        document.setHtml(prose_html(self.prose, document, em, colour, self.devicePixelRatioF(), widest))
        self.verticalScrollBar().setValue(place)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if abs(event.size().width() - event.oldSize().width()) > 20:
            self._fill()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange) and hasattr(self, "prose"):
            self._fill()
