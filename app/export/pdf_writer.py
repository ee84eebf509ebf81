"""A report as a PDF. Qt sets each block's text, and the figures go in as vector drawings."""

import html
from collections.abc import Iterable

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QPen,
    QTextCursor,
    QTextDocument,
)

from practilab.app.export import page
from practilab.app.plot.export import MM_PER_INCH, paint_figure
from practilab.app.system.language import tr
from practilab.app.widgets.typeset import prose_html
from practilab.core.course.report.blocks import Block, Captioned, Cover, Heading, Note
from practilab.core.framework.scene import Figure, Prose, Strong, Table

_DPI = 288
_MM, _POINT = _DPI / MM_PER_INCH, _DPI / 72
_WIDTH, _BOTTOM = page.TEXT_WIDTH * _MM, (page.HEIGHT - page.BOTTOM) * _MM
_GAP = 6 * _POINT


def _font(size: float, *, bold: bool = False) -> QFont:
    font = QFont([page.FONT, "Liberation Serif", "DejaVu Serif"])
    font.setStyleHint(QFont.StyleHint.Serif)
    font.setPixelSize(round(size * _POINT))
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


def _text(
    content: Prose | object,
    size: float = page.TYPE_SIZE,
    align: str = "left",
    *,
    bold: bool = False,
    width: float = _WIDTH,
) -> QTextDocument:
    document = QTextDocument()
    document.setDefaultFont(_font(size, bold=bold))
    document.setDocumentMargin(0)
    if isinstance(content, Prose):
        document.setHtml(prose_html(content, document, size * _POINT, QColor("black"), 2, width))
    else:
        document.setHtml(f'<div align="{align}">{html.escape(tr(content))}</div>')
    document.setTextWidth(width)
    return document


def _first_beyond(text: QTextDocument, height: float) -> int:
    """Where the first line that ends below this height begins, or 0 if none does."""
    if text.size().height() <= height:
        return 0
    layout = text.firstBlock().layout()
    lines = (layout.lineAt(index) for index in range(layout.lineCount()))
    return next((line.textStart() for line in lines if line.rect().bottom() > height), 0)


def _without(text: QTextDocument, start: int, stop: int) -> QTextDocument:
    rest = text.clone()
    cursor = QTextCursor(rest)
    cursor.setPosition(start)
    cursor.setPosition(stop, QTextCursor.MoveMode.KeepAnchor)
    cursor.removeSelectedText()
    return rest


class _Pages:
    """Puts blocks one under another, turning the page when the next does not fit."""

    def __init__(self, writer: QPdfWriter, painter: QPainter) -> None:
        self.writer, self.painter = writer, painter
        self.number, self.y = 1, page.TOP * _MM

    def turn(self) -> None:
        self.writer.newPage()
        self.number, self.y = self.number + 1, page.TOP * _MM
        self.draw(_text(self.number, 12, "center"), 0, _BOTTOM + 6 * _MM)

    def need(self, height: float) -> bool:
        turning = self.y + height > _BOTTOM and self.y > page.TOP * _MM
        if turning:
            self.turn()
        return turning

    def draw(self, text: QTextDocument, x: float, y: float) -> None:
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette.setColor(QPalette.ColorRole.Text, Qt.GlobalColor.black)  # Whatever the window's theme.
        self.painter.save()
        self.painter.translate(page.LEFT * _MM + x, y)
        text.documentLayout().draw(self.painter, context)
        self.painter.restore()

    def put(self, text: QTextDocument, keep_with: float = 0) -> None:
        """A paragraph too long for the page is broken between its lines."""
        self.need(min(text.size().height(), 30 * _MM) + keep_with)
        while cut := _first_beyond(text, _BOTTOM - self.y):
            self.draw(_without(text, cut, text.characterCount() - 1), 0, self.y)
            self.turn()
            text = _without(text, 0, cut)
        self.draw(text, 0, self.y)
        self.y += text.size().height() + _GAP

    def cover(self, cover: Cover) -> None:
        for lines, align, top in (
            (cover.top, "center", page.TOP),
            (cover.middle, "center", 105),
            (cover.people, "right", 190),
        ):
            self.y = top * _MM
            for line in lines:
                self.put(_text(line, align=align, bold=lines is cover.middle))
        self.turn()

    def figure(self, figure: Figure, caption: QTextDocument, note: QTextDocument) -> None:
        size = QSizeF(page.FIGURE.width, page.FIGURE.height) * _MM
        self.need(size.height() + caption.size().height() + note.size().height() + 2 * _GAP)
        self.painter.save()
        self.painter.translate(page.LEFT * _MM, self.y)
        paint_figure(self.painter, size, figure, "", page.FIGURE)
        self.painter.restore()
        self.y += size.height()
        self.put(caption)
        self.note(note)

    def table(self, table: Table, caption: QTextDocument, note: QTextDocument) -> None:
        texts = page.table_texts(table)
        size, widths = page.table_layout(texts)
        rows = [
            [
                _text(
                    text,
                    size,
                    "center" if place else "left",
                    bold=not index or index - 1 in table.strong_rows,
                    width=(width - 1.6) * _MM,
                )
                for place, (text, width) in enumerate(zip(line, widths, strict=True))
            ]
            for index, line in enumerate(texts)
        ]
        self.put(caption, keep_with=sum(map(_row_height, rows[:16])) + note.size().height() + 2 * _GAP)
        for cells in rows:
            if self.need(_row_height(cells)):
                self._row(rows[0], widths)
            self._row(cells, widths)
        self.y += _GAP / 2
        self.note(note)

    def note(self, note: QTextDocument) -> None:
        if not note.isEmpty():
            self.put(note)
        self.y += 1.5 * _GAP

    def _row(self, cells: list[QTextDocument], widths: list[float]) -> None:
        x, height = 0.0, _row_height(cells)
        for cell, width in zip(cells, widths, strict=True):
            self.painter.setPen(QPen(Qt.GlobalColor.black, 0.5 * _POINT))
            self.painter.drawRect(QRectF(page.LEFT * _MM + x, self.y, width * _MM, height))
            self.draw(cell, x + 0.8 * _MM, self.y + (height - cell.size().height()) / 2)
            x += width * _MM
        self.y += height


def _row_height(cells: list[QTextDocument]) -> float:
    return max(cell.size().height() for cell in cells) + 1.2 * _MM


def pdf_bytes(blocks: Iterable[Block]) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(_DPI)
    with QPainter(writer) as painter:
        pages = _Pages(writer, painter)
        for block in blocks:
            match block:
                case Cover():
                    pages.cover(block)
                case Heading():
                    pages.y += _GAP
                    pages.put(_text(block.text, bold=True), keep_with=25 * _MM)
                case Prose():
                    for pieces in block.paragraphs:
                        is_title = len(pieces) == 1 and isinstance(pieces[0], Strong)
                        pages.put(_text(Prose((pieces,))), keep_with=20 * _MM * is_title)
                case Captioned(content=Figure() as figure):
                    pages.figure(figure, _text(block.caption, align="center"), _text(block.note, page.NOTE_SIZE))
                case Captioned(content=Table() as table):
                    pages.table(table, _text(block.caption), _text(block.note, page.NOTE_SIZE))
                case Note():
                    pages.note(_text(block.text, page.NOTE_SIZE))
    return bytes(buffer.data().data())
