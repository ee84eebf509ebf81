"""A lecture's slides, as one PDF or as PNG files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter

from practilab.app.lecture.arrangement import SLIDE
from practilab.app.lecture.painting import ScenePainter
from practilab.app.system.window_thread import Steps, on_window_thread, step_by_step
from practilab.core.base.cancelling import checkpoint
from practilab.core.base.text import InputError, _
from practilab.core.course.lecture import Slide, slides_of
from practilab.core.framework.document import Document
from practilab.core.storage.writing import check_target, write_all, write_file

_PAGE = QPageSize(QSizeF(960, 540), QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)


def counter(place: int, count: int) -> str:
    return f"{place + 1} / {count}"


def _paint(painter: QPainter, slide: Slide, number: str, *, dark: bool) -> None:
    painter.save()
    painter.scale(*[painter.device().height() / SLIDE.height()] * 2)
    ScenePainter(painter, dark=dark).slide(slide, number)
    painter.restore()


def slide_image(slide: Slide, height: int, number: str = "", *, dark: bool) -> QImage:
    image = QImage(height * 16 // 9, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)

    def paint() -> None:
        with QPainter(image) as painter:
            _paint(painter, slide, number, dark=dark)

    on_window_thread(paint)
    return image.convertToFormat(QImage.Format.Format_RGB32)


def _pdf(slides: Iterable[tuple[Slide, str]], *, dark: bool) -> Steps[bytes]:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(_PAGE)
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        for place, (slide, number) in enumerate(slides):
            if place:
                writer.newPage()
            _paint(painter, slide, number, dark=dark)
            yield
    return bytes(buffer.data().data())


def _numbered(document: Document) -> Iterator[tuple[Slide, str]]:
    for place, slide in enumerate(slides_of(document)):
        checkpoint()
        yield slide, counter(place, len(document.bookmarks))


def write_slides(
    path: Path, document: Document, *, as_pdf: bool, dark: bool, inputs: Iterable[Path] = ()
) -> list[Path]:
    """One PDF, or a folder of PNG files. Nothing is written until every slide has been made."""
    from practilab.app.plot.export import png_bytes  # It loads pyqtgraph, and the window opens first.

    if not document.bookmarks:
        raise InputError(_("There are no scenes yet. Course → Add a scene makes one of what is on view."))
    names = [f"slide-{place + 1:02}.png" for place in range(len(document.bookmarks))]
    for target in [path] if as_pdf else [path / name for name in names]:
        check_target(target, inputs)
    if as_pdf:
        write_file(path, step_by_step(_pdf(list(_numbered(document)), dark=dark)))
        return [path]
    pictures = [png_bytes(slide_image(slide, 1080, number, dark=dark)) for slide, number in _numbered(document)]
    return write_all(path, zip(names, pictures, strict=True))
