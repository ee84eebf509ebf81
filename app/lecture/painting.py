"""Paints a scene's parts in the boxes of its arrangement. It makes QTextDocuments, so only on the window's thread."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QAbstractTextDocumentLayout, QColor, QFontMetricsF, QPainter, QPalette, QPen, QTextDocument

from practilab.app.lecture.arrangement import (
    FIGURE_SCALE,
    GAP,
    HEADLINE_TYPE,
    LINE,
    SLIDE,
    SMALL_TYPE,
    TEXT_TYPE,
    Arrangement,
    in_rows,
    side_by_side,
)
from practilab.app.plot.style import Style
from practilab.app.system.language import language, tr
from practilab.app.system.theme import DARK, LIGHT, reading_colour
from practilab.app.widgets.typeset import prose_html
from practilab.core.base.text import _
from practilab.core.course.lecture import Setting, Slide, exhibits_of, headline
from practilab.core.framework.document import Bookmark
from practilab.core.framework.scene import Absent, Content, Figure, Prose, Reading, Table

_LEFT, _RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
_LEAST_TYPE, _TABLE_ROW, _MOST_ROWS = 12, 1.55, 40


def _texts(table: Table) -> list[list[str]]:
    return [[tr(cell, table.digits) for cell in row] for row in (table.columns, *table.rows[:_MOST_ROWS])]


def _column_widths(table: Table) -> list[float]:
    """In units of the type's size."""
    metrics = QFontMetricsF(Style().font(100, bold=True))
    return [max(map(metrics.horizontalAdvance, column)) / 100 + 1.2 for column in zip(*_texts(table), strict=True)]


def table_type(table: Table, box: QRectF) -> int:
    """The largest that shows every column, and every row too unless that would be too small to read."""
    by_rows = max(box.height() / (_TABLE_ROW * (len(table.rows) + 1.5)), SMALL_TYPE)
    return max(int(min(TEXT_TYPE, by_rows, box.width() / sum(_column_widths(table)))), 6)


class ScenePainter:
    def __init__(self, painter: QPainter, *, dark: bool) -> None:
        self.painter, self.dark, self.theme = painter, dark, DARK if dark else LIGHT
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)

    def slide(self, slide: Slide, counter: str) -> None:
        places = Arrangement(slide.scene)
        self.painter.fillRect(QRectF(QPointF(), SLIDE), QColor(self.theme.card))
        self.words(places, slide.scene, slide.remark, counter)
        for name, content in slide.contents.items():
            self._content(places.plots[name], content)
        self.readings(places.readouts, slide.readings)
        line = QRectF(places.controls.topLeft(), QSizeF(places.controls.width(), places.row_height))
        for settings in in_rows(slide.settings):
            for box, setting in zip(side_by_side(line, [1] * len(settings)), settings, strict=True):
                self._setting(box.adjusted(0, 5, 0, -5), setting)
            line.translate(0, places.row_height)

    def words(self, places: Arrangement, scene: Bookmark, remark: Prose, counter: str) -> None:
        self._text(places.headline, tr(headline(scene)), HEADLINE_TYPE, self.theme.text, bold=True)
        self._text(places.counter, counter, 18, self.theme.muted, side=_RIGHT)
        if remark.paragraphs:
            self._prose(places.remark, remark, centred=True)
        for exhibit in exhibits_of(scene):
            if not places.captions[exhibit.id].isEmpty():
                title = tr(exhibit.title_for(scene.state.settings))
                self._text(places.captions[exhibit.id], title, 20, self.theme.muted)

    def readings(self, box: QRectF, readings: Sequence[Reading]) -> None:
        """Each has a place of its own, so that the row holds still under a slider."""
        for place, reading in zip(side_by_side(box, [1] * max(len(readings), 2)), readings, strict=False):
            rest = self._label(place, tr(reading.label), self.theme.muted)
            self._text(rest, tr(reading.shown), TEXT_TYPE, reading_colour(reading, dark=self.dark), bold=True)

    def _text(
        self, box: QRectF, text: str, size: float, ink: str, *, bold: bool = False, side: Qt.AlignmentFlag = _LEFT
    ) -> float:
        """One line, in smaller type if that makes it fit. Returns its width."""
        text = " ".join(text.split())
        excess = QFontMetricsF(Style().font(size, bold=bold)).horizontalAdvance(text) / max(box.width(), 1)
        font = Style().font(int(size / min(max(excess, 1), 1.8)), bold=bold)
        text = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, box.width() + 2)
        self.painter.setFont(font)
        self.painter.setPen(QColor(ink))
        self.painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, text)
        return QFontMetricsF(font).horizontalAdvance(text)

    def _label(self, box: QRectF, text: str, ink: str) -> QRectF:
        """Returns the room that is left after it."""
        width = self._text(box.adjusted(0, 0, -0.35 * box.width(), 0), text, TEXT_TYPE, ink)
        return box.adjusted(width + GAP / 2, 0, 0, 0)

    def _setting(self, box: QRectF, setting: Setting) -> None:
        """The slider goes under its label if the box has a second line, and otherwise between label and value."""
        theme, line = self.theme, QRectF(box.topLeft(), QSizeF(box.width(), LINE))
        rest, track = self._label(line, tr(setting.label), theme.text), box.adjusted(0, LINE, 0, 0)
        if setting.position is not None and track.isEmpty():
            track = rest.adjusted(0, 0, -4.5 * TEXT_TYPE, 0)
            rest.setLeft(track.right() + GAP / 4)
        self._text(rest, tr(setting.value), TEXT_TYPE, theme.accent, bold=True)
        if setting.position is None:
            return
        left, right, y = track.left() + 10, track.right() - 10, track.center().y()
        handle = left + setting.position * (right - left)
        for ink, end in ((theme.line, right), (theme.accent, handle)):
            self.painter.setPen(QPen(QColor(ink), 6, c=Qt.PenCapStyle.RoundCap))
            self.painter.drawLine(QLineF(left, y, end, y))
        self.painter.setPen(QPen(QColor(theme.accent), 3))
        self.painter.setBrush(QColor(theme.card))
        self.painter.drawEllipse(QPointF(handle, y), 10, 10)

    def _content(self, box: QRectF, content: Content) -> None:
        match content:
            case Figure():
                self._figure(box, content)
            case Table():
                self._table(box, content)
            case Prose():
                self._prose(box, content)
            case Absent():
                self._prose(box, Prose(((content.reason,),)), centred=True)

    def _figure(self, box: QRectF, figure: Figure) -> None:
        from practilab.app.plot.export import paint_styled  # It loads pyqtgraph, and the window opens first.

        self.painter.save()
        self.painter.translate(box.topLeft())
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        paint_styled(self.painter, box.size(), figure, Style(language(), self.dark, scale=FIGURE_SCALE, vector=True))
        self.painter.restore()

    def _table(self, box: QRectF, table: Table) -> None:
        size, shares, texts = table_type(table, box), _column_widths(table), _texts(table)
        height, unit = _TABLE_ROW * size, min(box.width() / sum(shares), 1.6 * size)
        room = int(box.height() / height) - 1
        count = len(table.rows) if len(table.rows) <= min(room, _MOST_ROWS) else min(room - 1, _MOST_ROWS)
        line = QRectF(box.left(), box.top(), unit * sum(shares), height)
        for row, cells in enumerate(texts[: count + 1], -1):
            if row % 2:
                self.painter.fillRect(line, QColor(self.theme.ground))
            ink = self.theme.muted if row < 0 or row in table.faint_rows else self.theme.text
            for column, text in enumerate(cells):
                cell = QRectF(line.left() + unit * sum(shares[:column]), line.top(), unit * shares[column], height)
                side = _RIGHT if column else _LEFT
                self._text(cell.adjusted(4, 0, -4, 0), text, size, ink, bold=row in table.strong_rows, side=side)
            line.translate(0, height)
        if count < len(table.rows):
            more = _("Rows not shown: {count}", count=len(table.rows) - count)
            self._text(line.adjusted(4, 0, 0, 0), tr(more), size, self.theme.muted)

    def _prose(self, box: QRectF, prose: Prose, *, centred: bool = False) -> None:
        """In the largest type that fits. `centred` is from top to bottom."""
        ink, text = QColor(self.theme.text), QTextDocument()
        for size in range(TEXT_TYPE, _LEAST_TYPE - 1, -2):
            text.setDefaultFont(Style().font(size))
            text.setDocumentMargin(0)
            text.setHtml(prose_html(prose, text, 1.15 * size, ink, 4, box.width()))
            text.setTextWidth(box.width())
            if text.size().height() <= box.height():
                break
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette.setColor(QPalette.ColorRole.Text, ink)
        self.painter.save()
        self.painter.setClipRect(box)
        self.painter.translate(box.left(), box.top() + centred * max(box.height() - text.size().height(), 0) / 2)
        text.documentLayout().draw(self.painter, context)
        self.painter.restore()
