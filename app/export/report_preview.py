"""The pages of a report as they will be in the PDF."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from practilab.app.export import page
from practilab.app.export.pagination import Pagination, paint_page, prepared
from practilab.app.export.paper_text import MM, PAPER
from practilab.app.system.language import tr
from practilab.app.system.theme import colours
from practilab.app.system.window_thread import Steps, step_by_step
from practilab.app.system.worker import Worker
from practilab.app.widgets.basic import Label
from practilab.core.base.text import _
from practilab.core.course.report.blocks import Block

Composer = Callable[[], Iterable[Block]]
_Drawn = tuple[list[QImage], dict[str | int, float]]
_PAUSE_MS = 350
_MARGIN = 8


def _draw_pages(compose: Composer, width: int) -> _Drawn:
    return step_by_step(_draw(prepared(compose()), width))


def _draw(blocks: list[Block], width: int) -> Steps[_Drawn]:
    layout, images = Pagination(), []
    yield from layout.lay_out(blocks)
    for drawings in layout.pages:
        image = QImage(width, round(width * page.HEIGHT / page.WIDTH), QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(PAPER)
        with QPainter(image) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.scale(width / page.WIDTH / MM, width / page.WIDTH / MM)
            yield from paint_page(painter, drawings)
        images.append(image)
    return images, layout.anchors


class ReportPreview(QAbstractScrollArea):
    """It waits for a pause in the typing, and keeps the old pages on view until the new ones are ready."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr(_("Preview of the pages")))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(30)
        self.status = Label(tone="muted")
        self.pages: list[QImage] = []
        self._anchors: dict[str | int, float] = {}
        self._wanted: str | int | None = None
        self._compose: Composer = tuple
        self._worker = Worker(self, 0)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._start)

    @property
    def busy(self) -> bool:
        return self._pause.isActive() or self._worker.busy

    def show_report(self, compose: Composer) -> None:
        self._compose = compose
        self._renew()

    def go_to(self, anchor: str | int) -> None:
        """Now, and again when the pages that are being made have come."""
        self._wanted = anchor if self.busy else None
        if anchor in self._anchors:
            self.verticalScrollBar().setValue(round(self._anchors[anchor] * self._pitch) - 4 * _MARGIN)

    def stop(self) -> None:
        self._pause.stop()
        self._worker.close()

    @property
    def _page_width(self) -> int:
        return max(self.viewport().width() - 2 * _MARGIN, 1)

    @property
    def _pitch(self) -> float:
        return self._page_width * page.HEIGHT / page.WIDTH + _MARGIN

    def _renew(self) -> None:
        self._worker.abandon()  # Its work would compete with the typing.
        self.status.setText(tr(_("Updating…")))
        self._pause.start()

    def _start(self) -> None:
        work = partial(_draw_pages, self._compose, round(self._page_width * self.devicePixelRatio()))
        self._worker.submit(work, self._take, lambda error: self.status.setText(tr(error.message)))

    def _take(self, drawn: _Drawn) -> None:
        self.pages, self._anchors = drawn
        self.status.setText(tr(_("Pages: {count}", count=len(self.pages))))
        self._fit_bar()
        if self._wanted is not None:
            self.go_to(self._wanted)
        self.viewport().update()

    def _fit_bar(self) -> None:
        bar, height = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(round(len(self.pages) * self._pitch) + _MARGIN - height, 0))
        bar.setPageStep(height)

    def minimumSizeHint(self) -> QSize:
        return QSize(220, 200)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_bar()
        if event.size().width() != event.oldSize().width():
            self._renew()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(colours().line))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for place, image in enumerate(self.pages):
                top = round(_MARGIN + place * self._pitch) - self.verticalScrollBar().value()
                painter.drawImage(QRectF(_MARGIN, top, self._page_width, round(self._pitch - _MARGIN)), image)
