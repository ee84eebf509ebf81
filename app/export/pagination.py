"""A report's blocks laid out on pages, which the PDF and the preview both paint. Lengths are in millimetres."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QPainter, QPen, QTextDocument

from practilab.app.export import page
from practilab.app.export.flowchart import Flowchart
from practilab.app.export.page import GAP, TEXT_WIDTH
from practilab.app.export.paper_text import INK, MM, POINT, Align, draw_text, height_of, set_text, split
from practilab.app.plot.export import paint_figure
from practilab.app.system.window_thread import Steps
from practilab.app.widgets.typeset import prepare
from practilab.core.base.cancelling import checkpoint
from practilab.core.course.report.blocks import Anchor, Block, Captioned, Cover, Diagram, Heading, Note
from practilab.core.framework.scene import Figure, Math, Prose, Table

Drawing = Callable[[QPainter], None]
Page = list[tuple[float, float, Drawing]]
"""Each drawing with its distance from the left margin and from the top of the sheet."""
_FOOT = page.HEIGHT - page.BOTTOM
_TWO_LINES = 18
_LEAST_SHARE = 0.75
"""A figure shrinks to this share of its height rather than leave the foot of a page empty."""


def paint_page(painter: QPainter, drawings: Page) -> Steps[None]:
    for x, y, draw in drawings:
        painter.save()
        try:
            painter.translate((page.LEFT + x) * MM, y * MM)
            draw(painter)
        finally:
            painter.restore()
        yield


def prepared(blocks: Iterable[Block]) -> list[Block]:
    """With the slow work done, which needs no window: the numbers, and the formulas."""
    ready = []
    for block in blocks:
        checkpoint()
        if isinstance(block, Prose):
            prepare(block)
        ready.append(block)
    return ready


class Pagination:
    """Puts blocks one under another, turning the page when the next does not fit."""

    def __init__(self) -> None:
        self.pages: list[Page] = [[]]
        self.anchors: dict[str | int, float] = {}
        """How many pages down each one is."""
        self._y: float = page.TOP
        self._headings: list[QTextDocument] = []
        """They wait to go on the page of what follows them."""

    def lay_out(self, blocks: Iterable[Block]) -> Steps[None]:
        for block in blocks:
            self._add(block)
            yield

    def _add(self, block: Block) -> None:
        match block:
            case Cover():
                self._cover(block)
            case Anchor():
                self.anchors[block.name] = len(self.pages) - 1 + self._y / page.HEIGHT
            case Heading():
                self._headings.append(set_text(block.text, TEXT_WIDTH, page.TYPE_SIZE, bold=True, indent=page.INDENT))
            case Prose():
                for pieces in block.paragraphs:
                    self._paragraph(Prose((pieces,)))
            case Captioned(content=Table() as table):
                self._table(table, set_text(block.caption, TEXT_WIDTH, page.TYPE_SIZE), _small(block.note))
            case Captioned(content=Figure() | Diagram() as picture):
                caption = set_text(block.caption, TEXT_WIDTH, page.TYPE_SIZE, Align.AlignHCenter)
                self._picture(picture, caption, _small(block.note))
            case Note():
                self._note(_small(block.text))

    def _draw(self, text: QTextDocument, x: float = 0) -> None:
        self.pages[-1].append((x, self._y, partial(draw_text, text)))
        self._y += height_of(text)

    def _turn(self) -> None:
        self.pages.append([])
        self._y = _FOOT + 5
        self._draw(set_text(len(self.pages), TEXT_WIDTH, 12, Align.AlignHCenter))
        self._y = page.TOP

    def _need(self, height: float) -> bool:
        """Make room for this height, below any headings that wait. True if that takes a new page."""
        above = sum(height_of(heading) + 4 * GAP for heading in self._headings)
        if turning := self._y + above + height > _FOOT and self._y > page.TOP:
            self._turn()
        for heading in self._headings:
            self._y += 2 * GAP * (self._y > page.TOP)
            self._draw(heading)
            self._y += 2 * GAP
        self._headings = []
        return turning

    def _flow(self, text: QTextDocument) -> None:
        """A paragraph too long for the page is broken between its lines."""
        self._need(min(height_of(text), _TWO_LINES))
        while self._y + height_of(text) > _FOOT + GAP:
            if halves := split(text, _FOOT - self._y):
                self._draw(halves[0])
                text = halves[1]
            elif self._y == page.TOP:
                break
            self._turn()
        self._draw(text)

    def _cover(self, cover: Cover) -> None:
        for line in cover.top:
            self._draw(set_text(line, TEXT_WIDTH, page.TYPE_SIZE, Align.AlignHCenter))
            self._y += GAP
        self._y += page.ABOVE_TITLE
        for lines, size in ((cover.title, page.TITLE_SIZE), (cover.middle, page.TYPE_SIZE)):
            for line in lines:
                self._draw(set_text(line, TEXT_WIDTH, size, Align.AlignHCenter, bold=lines is cover.title))
                self._y += GAP
        self._y += page.ABOVE_PEOPLE
        for line in cover.people:
            self._draw(set_text(line, TEXT_WIDTH - page.PEOPLE_LEFT, page.TYPE_SIZE), page.PEOPLE_LEFT)
            self._y += GAP
        bottom = set_text(cover.bottom, TEXT_WIDTH, page.TYPE_SIZE, Align.AlignHCenter)
        self._y = _FOOT - height_of(bottom)
        self._draw(bottom)
        self._turn()

    def _paragraph(self, prose: Prose) -> None:
        match prose.paragraphs[0]:
            case (Math(),):
                self._flow(set_text(prose, TEXT_WIDTH, page.TYPE_SIZE, Align.AlignHCenter))
                self._y += GAP
            case pieces:
                body = set_text(
                    prose, TEXT_WIDTH, page.TYPE_SIZE, Align.AlignJustify, indent=page.INDENT, spacing=page.LINE_SPACING
                )
                if page.leads_on(pieces):
                    self._need(height_of(body) + _TWO_LINES)
                self._flow(body)

    def _picture(self, picture: Figure | Diagram, caption: QTextDocument, note: QTextDocument) -> None:
        below = height_of(caption) + height_of(note) + 2 * GAP
        draw: Drawing
        if isinstance(picture, Diagram):
            chart = Flowchart(picture)
            self._need(chart.height + below)
            height, draw = chart.height, chart.paint
        else:
            sheet = page.sheet_for(picture)
            least = _LEAST_SHARE * sheet.height
            self._need(least + below)
            height = max(least, min(sheet.height, _FOOT - self._y - below))
            size, sheet = QSizeF(TEXT_WIDTH, height) * MM, replace(sheet, height=height)
            draw = partial(paint_figure, device=size, figure=picture, title="", sheet=sheet)
        self.pages[-1].append((0, self._y, draw))
        self._y += height + GAP
        self._draw(caption)
        self._note(note)

    def _table(self, table: Table, caption: QTextDocument, note: QTextDocument) -> None:
        texts = page.table_texts(table)
        size, widths = page.table_layout(texts)
        aligns = [Align.AlignLeft if page.is_wordy(texts, i) else Align.AlignHCenter for i in range(len(widths))]
        rows = [
            [
                set_text(
                    text or "\u00a0",
                    width - 2 * page.CELL_MARGIN,
                    size,
                    align if index else Align.AlignHCenter,
                    bold=not index or index - 1 in table.strong_rows,
                )
                for text, width, align in zip(line, widths, aligns, strict=True)
            ]
            for index, line in enumerate(texts)
        ]
        ends = [index + 1 for index in range(len(rows)) if not page.stays_with_next(index, len(table.rows))]
        for start, end in pairwise((0, *ends)):
            height = sum(map(_row_height, rows[start:end])) + (height_of(note) + GAP) * (end == len(rows))
            if start == 0:
                self._need(height_of(caption) + GAP + height)
                self._draw(caption)
                self._y += GAP
            elif self._need(height):
                self._row(rows[0], widths)
            for cells in rows[start:end]:
                self._row(cells, widths)
        self._note(note)

    def _row(self, cells: list[QTextDocument], widths: list[float]) -> None:
        x, height = 0.0, _row_height(cells)
        for cell, width in zip(cells, widths, strict=True):
            self.pages[-1].append((x, self._y, partial(_draw_cell, cell, width, height)))
            x += width
        self._y += height

    def _note(self, note: QTextDocument) -> None:
        if not note.isEmpty():
            self._y += GAP / 2
            self._flow(note)
        self._y += 2 * GAP


def _small(text: object) -> QTextDocument:
    return set_text(text, TEXT_WIDTH, page.NOTE_SIZE, Align.AlignJustify)


def _row_height(cells: list[QTextDocument]) -> float:
    return max(map(height_of, cells)) + page.CELL_MARGIN


def _draw_cell(text: QTextDocument, width: float, height: float, painter: QPainter) -> None:
    painter.setPen(QPen(INK, 0.5 * POINT))
    painter.drawRect(QRectF(0, 0, width * MM, height * MM))
    painter.translate(page.CELL_MARGIN * MM, (height - height_of(text)) / 2 * MM)
    draw_text(text, painter)
