"""A report as a PDF, in which the text is text and the figures are vector drawings."""

from collections.abc import Iterable

from PySide6.QtCore import QBuffer, QMarginsF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from practilab.app.export.pagination import Pagination, paint_page, prepared
from practilab.app.export.paper_text import DPI
from practilab.app.system.window_thread import Steps, step_by_step
from practilab.core.course.report.blocks import Block


def pdf_bytes(blocks: Iterable[Block]) -> bytes:
    return step_by_step(_write(prepared(blocks)))


def _write(blocks: list[Block]) -> Steps[bytes]:
    layout, buffer = Pagination(), QBuffer()
    yield from layout.lay_out(blocks)
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(DPI)
    with QPainter(writer) as painter:
        for place, page in enumerate(layout.pages):
            if place:
                writer.newPage()
            yield from paint_page(painter, page)
    return bytes(buffer.data().data())
