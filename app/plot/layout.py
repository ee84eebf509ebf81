"""Where the parts of a figure go."""

from enum import Enum, auto

from PySide6.QtCore import QRectF, QSizeF, Qt

from practilab.app.plot.names import Spot, find_spots
from practilab.app.plot.projection import Projection, View
from practilab.app.plot.style import Style
from practilab.app.plot.ticks import Ticks, axis_ticks, to_view
from practilab.core.base.text import show
from practilab.core.framework.scene import Axis, Figure, Layer

SWATCH = 24


class Title(Enum):
    """Where an axis has its title. Only a card, where room is tight, departs from the usual place."""

    NONE = auto()
    USUAL = auto()
    AMONG_TICKS = auto()
    """A short one stands at the end of the axis, in the place of a tick."""
    ABOVE = auto()
    """One that is longer than its upright axis goes over the plot."""


def fitted_view(figure: Figure) -> View:
    return to_view(figure.x, figure.x.range), to_view(figure.y, figure.y.range)


class Layout(Projection):
    """Lines are named in the plot where there is room. The legend has the rest, above the plot, and covers no data."""

    def __init__(self, figure: Figure, size: QSizeF, view: View, style: Style, title: str = "") -> None:
        super().__init__(figure, view, QRectF(), style)
        self.size, self.title = size, title
        self.title_height = 1.6 * self.line if title else 0.0
        self.spots: dict[str, Spot] = {}
        self.legend = self._arrange_legend()
        self._arrange_plot(view)
        if style.legend:
            self._name_lines()
        # Paper gets the room that the legend gave up. On the screen the plot would jump as names come and go.
        if self.spots and style.vector:
            self._arrange_plot(view)
            self._name_lines()
            if self._below_legend() > self.plot.top():  # A name has lost its room, and needs the row back.
                self.spots = {}
                self.legend = self._arrange_legend()
                self._arrange_plot(view)
                self._name_lines()

    def text_of(self, axis: Axis) -> str:
        return show(axis.label, self.style.language)

    def _name_lines(self) -> None:
        self.spots = find_spots(self)
        self.legend = self._arrange_legend()

    def _below_legend(self) -> float:
        return max((box.bottom() for _layer, _text, box in self.legend), default=self.title_height)

    def _arrange_plot(self, view: View) -> None:
        figure, line, gap, size = self.figure, self.line, self.gap, self.size
        self.view = view
        self.x_title = self._x_title()
        below = line + 1.2 * gap + (line + 0.4 * gap) * (self.x_title is Title.USUAL)
        top = self._below_legend() + (1.6 if self.style.legend else 1.2) * gap
        bottom = gap if figure.drawing else below
        self.y_title = self._y_title(size.height() - top - bottom)
        top += line if self.y_title is Title.ABOVE else 0
        height = max(size.height() - top - bottom, 10)

        self.y_ticks = [] if figure.drawing else self._fit_y_ticks(height)
        tick_column = max(self.widest(self.y_ticks), 1.9 * line)
        if self.y_title is Title.AMONG_TICKS:
            tick_column = max(tick_column, self.width_of(self.text_of(figure.y)))
        left = gap if figure.drawing else tick_column + 2 * gap + (line + gap) * (self.y_title is Title.USUAL)
        # A title of a letter or two stands past the end of the axis, and a longer one reaches back under it.
        letters = self.width_of(self.text_of(figure.x)) if self.x_title is Title.AMONG_TICKS else 0
        self.overhang = 3 * gap + letters if 0 < letters <= line else 2.4 * gap
        right = self.overhang + 0.6 * gap
        self.colour_ticks: Ticks = []
        if figure.colours and not figure.drawing:  # A drawing has its values on an axis of its own.
            scale = to_view(figure.colours, figure.colours.range)
            self.colour_ticks = axis_ticks(figure.colours, scale, height / (3 * line), self.style.language)
            right = max(self.widest(self.colour_ticks), line) + 1.7 * line + 4 * gap

        width = max(size.width() - left - right, 10)
        self.inset = max(width - height, 0) / 2 if figure.square else 0
        if figure.square:
            width = height = min(width, height)
        self.plot = QRectF(left + self.inset, top, width, height)
        self.x_ticks = [] if figure.drawing else self._fit_x_ticks()
        if figure.drawing:
            self.view = self._equal_scales(view)

    def _x_title(self) -> Title:
        axis = self.figure.x
        if not axis.label:
            return Title.NONE
        # A long title takes the place of some ticks, which an axis of names or a narrow map cannot spare.
        room = self.line if axis.names or self.figure.square else min(self.size.width() / 3.5, 8 * self.line)
        return Title.USUAL if self.style.legend or self.width_of(self.text_of(axis)) > room else Title.AMONG_TICKS

    def _y_title(self, height: float) -> Title:
        axis = self.figure.y
        if not axis.label:
            return Title.NONE
        width = self.width_of(self.text_of(axis))
        if not self.style.legend and width <= 2.4 * self.line and not axis.names:
            return Title.AMONG_TICKS
        # On paper the type shrinks a little first.
        return Title.ABOVE if width > (1.25 if self.style.legend else 1) * height else Title.USUAL

    def widest(self, ticks: Ticks) -> float:
        return max((self.width_of(text) for _value, text in ticks), default=0.0)

    def _fit_y_ticks(self, height: float) -> Ticks:
        low, high = self.view[1]
        if self.y_title is Title.AMONG_TICKS:
            high -= (high - low) * min(1.05 * self.line / height, 0.5)
        return axis_ticks(self.figure.y, (low, high), height / (3.2 * self.line), self.style.language)

    def _fit_x_ticks(self) -> Ticks:
        (low, high), width = self.view[0], self.plot.width()
        if self.x_title is Title.AMONG_TICKS and not self.figure.x.names:
            covered = self.width_of(self.text_of(self.figure.x)) + 3 * self.gap - self.overhang
            high -= (high - low) * min(covered / width, 0.5)

        def spaced(spacing: float) -> Ticks:
            return axis_ticks(self.figure.x, (low, high), width / spacing, self.style.language)

        ticks = spaced(4.5 * self.line)
        needed = 1.3 * self.widest(ticks) + self.line
        return spaced(needed) if needed > 4.5 * self.line else ticks

    def _equal_scales(self, view: View) -> View:
        sides = self.plot.width(), self.plot.height()
        per_pixel = max((high - low) / side for (low, high), side in zip(view, sides, strict=True))
        x, y = (
            ((low + high - per_pixel * side) / 2, (low + high + per_pixel * side) / 2)
            for (low, high), side in zip(view, sides, strict=True)
        )
        return x, y

    def _arrange_legend(self) -> list[tuple[Layer, str, QRectF]]:
        """Entries in centred rows, wrapped at the figure's width."""
        width = self.size.width() - 2 * self.gap
        swatch = (SWATCH + 5) * self.style.scale
        rows: list[list[tuple[Layer, str, QRectF]]] = []
        used = width
        for layer in self.figure.layers:
            if not (layer.label and self.style.legend) or layer.id in self.spots:
                continue
            text = show(layer.label, self.style.language)
            text = self.metrics.elidedText(text, Qt.TextElideMode.ElideRight, width - swatch)
            entry = swatch + self.metrics.horizontalAdvance(text) + 1
            if used + entry > width or not rows:
                rows.append([])
                used = 0
            top = self.title_height + self.gap / 2 + (len(rows) - 1) * self.line * 1.1
            rows[-1].append((layer, text, QRectF(used, top, entry, self.line)))
            used += entry + 2 * self.gap
        return [
            (layer, text, box.translated((self.size.width() - row[-1][2].right()) / 2, 0))
            for row in rows
            for layer, text, box in row
        ]
