"""Text with typeset formulas on the screen."""

from PySide6.QtCore import QEvent, QSizeF, Qt
from PySide6.QtGui import QPalette, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QFrame, QSizePolicy, QTextBrowser

from practilab.app.system.worker import Worker
from practilab.app.widgets.typeset import prepare, prose_html
from practilab.core.base.text import InputError
from practilab.core.framework.scene import Math, Prose


class ProseView(QTextBrowser):
    """One that `grows` is as tall as its text, and has no scroll bar or background of its own."""

    def __init__(self, *, grows: bool = False) -> None:
        super().__init__()
        self._worker = Worker(self, 0)
        self._filling = False
        self._written: object = None
        if grows:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self.setFixedHeight(0)
            self.setProperty("grows", True)
            self.document().setDocumentMargin(1)
            self.document().documentLayout().documentSizeChanged.connect(self._fit_height)
        self.prose = Prose(())
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setOpenLinks(False)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def wanted_height(self) -> int:
        return round(self.document().size().height()) + 4

    def show_prose(self, prose: Prose) -> None:
        if prose != self.prose:
            self.prose = prose
            self._fill()

    def show_when_typeset(self, prose: Prose) -> None:
        """Typeset off the window's thread, if there is anything to typeset."""
        self._worker.abandon()
        if any(isinstance(piece, Math) for pieces in prose.paragraphs for piece in pieces):
            self._worker.submit(lambda: prepare(prose), lambda _none: self.show_prose(prose), self._explain)
        else:
            self.show_prose(prose)

    def _explain(self, error: InputError) -> None:
        self.show_prose(Prose(((error.message,),)))

    def _fit_height(self, size: QSizeF) -> None:
        self.setFixedHeight(round(size.height()) + 2)

    def _fill(self) -> None:
        """Filling can toggle a scroll bar, whose resize would start a second filling in the middle of this one."""
        if self._filling:
            return
        self._filling = True
        try:
            place, width = self.verticalScrollBar().value(), self.viewport().width()
            self._write(width)
            if self.viewport().width() != width:
                self._write(self.viewport().width())
            self.verticalScrollBar().setValue(place)
        finally:
            self._filling = False

    def _write(self, width: int) -> None:
        document, colour = self.document(), self.palette().color(QPalette.ColorRole.Text)
        look = 1.2 * self.fontInfo().pixelSize(), colour, self.devicePixelRatioF(), max(width - 10, 50)
        if (self.prose, look) == self._written:  # Qt announces a new font and palette at each change of parent.
            return
        self._written = self.prose, look
        document.clear()  # Drops the images of the last text.
        document.setHtml(prose_html(self.prose, document, *look))
        self.moveCursor(QTextCursor.MoveOperation.Start)  # Qt scrolls to the cursor when the view is first shown.

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():  # A long formula is shrunk to the width.
            self._fill()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange) and hasattr(self, "prose"):
            self._fill()
