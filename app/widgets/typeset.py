"""Formulas, typeset by ziamath and placed among text in a Qt document."""

import html
import math
from collections.abc import Sequence

from PySide6.QtCore import QByteArray, QRectF, QSizeF, Qt, QUrl
from PySide6.QtGui import QColor, QImage, QPainter, QTextDocument

from practilab.app.system.language import language, tr
from practilab.core.base.text import decimal_mark
from practilab.core.course.lessons.latex import EM, drawing
from practilab.core.framework.scene import ListMark, Math, Prose, Strong


def latex(formula: Math) -> str:
    return "".join(part if isinstance(part, str) else _number(part) for part in formula.parts)


def _number(value: float) -> str:
    if not math.isfinite(value):
        return r"\infty " if math.isinf(value) else "?"
    whole = len(f"{abs(value):.0f}") if abs(value) < 1e9 else 0
    mantissa, _e, exponent = f"{value + 0.0:.{max(4, whole)}g}".partition("e")
    mantissa = mantissa.replace(".", "{,}") if decimal_mark(language()) == "," else mantissa
    return rf"{mantissa}\cdot 10^{{{int(exponent)}}}" if exponent else mantissa


def prepare(prose: Prose) -> None:
    """Do the slow part ahead, off the window's thread."""
    for paragraph in prose.paragraphs:
        for piece in paragraph:
            if isinstance(piece, Math):
                drawing(latex(piece))


def formula_image(formula: Math, em: float, colour: QColor, sharpness: float) -> QImage:
    """`em` pixels to the em, padded so that the middle of the image lines up with the middle of the text."""
    from PySide6.QtSvg import QSvgRenderer

    svg, depth = drawing(latex(formula))
    renderer = QSvgRenderer(QByteArray(svg))
    size = renderer.viewBoxF().size()
    below = depth + 0.14 * EM
    above = size.height() - below
    scale, half = em / EM * sharpness, max(above, below)
    extent = QSizeF(max(size.width() * scale, 1), max(2 * half * scale, 1))
    image = QImage(math.ceil(extent.width()), math.ceil(extent.height()), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        renderer.render(painter, QRectF(0, (half - above) * scale, extent.width(), size.height() * scale))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(image.rect(), colour)
    image.setDevicePixelRatio(sharpness)
    return image


def image_html(document: QTextDocument, image: QImage, widest: float = math.inf) -> str:
    """Give the document an image, and return the tag that shows it."""
    name = f"image-{image.cacheKey()}"
    document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
    size = image.deviceIndependentSize()
    size *= min(1, widest / size.width())
    return f'<img src="{name}" width="{size.width():.0f}" height="{size.height():.0f}" style="vertical-align:middle">'


def prose_html(
    prose: Prose, document: QTextDocument, em: float, colour: QColor, sharpness: float, widest: float = math.inf
) -> str:
    """A paragraph that is a single formula is centred."""

    def piece_html(piece: object) -> str:
        if isinstance(piece, Math):
            return image_html(document, formula_image(piece, em, colour, sharpness), widest)
        return f"<b>{piece_html(piece.text)}</b>" if isinstance(piece, Strong) else html.escape(tr(piece))

    def paragraph_html(pieces: Sequence[object]) -> str:
        if isinstance(mark := pieces[0] if pieces else "", ListMark):
            text = "".join(map(piece_html, pieces[1:]))
            return f'<table><tr><td width="{1.3 * em:.0f}">{mark.strip()}</td><td>{text}</td></tr></table>'
        is_centred = len(pieces) == 1 and isinstance(pieces[0], Math)
        return f"<p{' align=center' * is_centred}>{''.join(map(piece_html, pieces))}</p>"

    return "".join(map(paragraph_html, prose.paragraphs))
