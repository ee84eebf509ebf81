"""Paragraphs set for paper, in dots of 1/288 inch."""

import html

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QPalette,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
)

from practilab.app.plot.export import MM_PER_INCH
from practilab.app.system.language import tr
from practilab.app.widgets.typeset import prose_html
from practilab.core.framework.scene import Prose

FONT = "Times New Roman"
DPI = 288
MM, POINT = DPI / MM_PER_INCH, DPI / 72
INK, PAPER = Qt.GlobalColor.black, Qt.GlobalColor.white
"""Whatever the window's theme."""
Align = Qt.AlignmentFlag


def _font(size: float, *, bold: bool) -> QFont:
    font = QFont([FONT, "Liberation Serif", "DejaVu Serif"])
    font.setStyleHint(QFont.StyleHint.Serif)
    font.setPixelSize(round(size * POINT))
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


def width_of(text: str) -> float:
    """In millimetres for each point of type size. It is measured in bold, which is the wider."""
    return QFontMetricsF(_font(12, bold=True)).horizontalAdvance(text) / MM / 12


def set_text(
    content: object,
    width: float,
    size: float,
    align: Align = Align.AlignLeft,
    *,
    bold: bool = False,
    indent: float = 0,
    spacing: float = 1,
) -> QTextDocument:
    """One paragraph of prose, or any text. `width` and `indent` are in millimetres."""
    text = QTextDocument()
    text.setDefaultFont(_font(size, bold=bold))
    text.setDocumentMargin(0)
    if isinstance(content, Prose):
        text.setHtml(prose_html(content, text, size * POINT, QColor(INK), 2, (width - indent) * MM))
    else:
        text.setHtml(f"<p>{html.escape(tr(content))}</p>")
    look = QTextBlockFormat()
    look.setAlignment(align)
    look.setTextIndent(indent * MM)
    # A fixed distance, since a proportional one would grow with a tall formula.
    distance = (spacing - 1) * QFontMetricsF(text.defaultFont()).height()
    look.setLineHeight(distance, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
    QTextCursor(text).setBlockFormat(look)
    text.setTextWidth(width * MM)
    return text


def height_of(text: QTextDocument) -> float:
    """In millimetres."""
    return 0 if text.isEmpty() else text.size().height() / MM


def draw_text(text: QTextDocument, painter: QPainter) -> None:
    context = QAbstractTextDocumentLayout.PaintContext()
    context.palette.setColor(QPalette.ColorRole.Text, INK)
    text.documentLayout().draw(painter, context)


def split(text: QTextDocument, height: float) -> tuple[QTextDocument, QTextDocument] | None:
    """The lines that fit in this height and the rest, if each part can have at least two."""
    layout = text.firstBlock().layout()
    count = layout.lineCount()
    fitting = min(sum(layout.lineAt(index).rect().bottom() <= height * MM for index in range(count)), count - 2)
    if fitting < 2:
        return None
    cut, head, tail = layout.lineAt(fitting).textStart(), text.clone(), text.clone()
    for half in (head, tail):
        half.setParent(None)  # Or PySide would delete it along with the original.
    cursor = QTextCursor(head)
    cursor.setPosition(cut)
    cursor.movePosition(QTextCursor.MoveOperation.End, QTextCursor.MoveMode.KeepAnchor)
    cursor.insertText("\u00a0" * 60)  # Qt justifies a line only if another follows it.
    cursor = QTextCursor(tail)
    cursor.setPosition(cut, QTextCursor.MoveMode.KeepAnchor)
    cursor.removeSelectedText()
    look = cursor.blockFormat()
    look.setTextIndent(0)
    cursor.setBlockFormat(look)
    return head, tail
