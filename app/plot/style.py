"""The pens, type and colour scale that a figure is painted with."""

from dataclasses import dataclass, replace
from functools import cache
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPen

from practilab.app.system.theme import DARK, LIGHT, ROLE_INKS, SERIES_INKS, SHADES, Colours, Ink
from practilab.core.base.arrays import Floats
from practilab.core.framework.scene import Band, Contours, Curve, Layer, Role


@dataclass(frozen=True)
class Style:
    """`scale` enlarges type, lines and markers together. `vector` output gets each curve in one piece."""

    language: str = "en"
    dark: bool = False
    mono: bool = False
    scale: float = 1.0
    vector: bool = False
    legend: bool = True
    """False where something else explains the layers, as a card's own legend does. Such a figure is compact too."""
    SMALL: ClassVar[float] = 0.85
    """The size of the values on contours, against the other type."""

    @property
    def _theme(self) -> Colours:
        return DARK if self.dark else LIGHT

    @property
    def paper(self) -> QColor:
        return QColor(self._theme.card)

    @property
    def text(self) -> QColor:
        return QColor(Qt.GlobalColor.black if self.mono else self._theme.text)

    @property
    def muted(self) -> QColor:
        return self.text if self.mono else QColor(self._theme.muted)

    @property
    def axis(self) -> QColor:
        return self.text if self.mono else QColor(self._choose(ROLE_INKS[Role.GUIDE]))

    @property
    def grid(self) -> QColor:
        colour = QColor(self._theme.grid)
        return QColor.fromHsl(0, 0, colour.lightness()) if self.mono else colour

    def font(self, size: float = 12, *, bold: bool = False) -> QFont:
        font = QGuiApplication.font()
        font.setPixelSize(round(size * self.scale))
        font.setBold(bold)
        # Unhinted text keeps its proportions when a figure is enlarged for print.
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        return font

    def colour(self, layer: Layer, opacity: float = 1.0) -> QColor:
        colour = QColor(self._choose(_ink(layer)))
        colour.setAlphaF(opacity * (0.45 if layer.faint else 1.0))
        return colour

    def fill(self, layer: Layer, strength: float = 1.0) -> QColor:
        """For an area. With no hue to tell areas apart, each ink has a depth of its own."""
        if not self.mono:
            return self.colour(layer, 0.2 * strength)
        colour = self.text
        colour.setAlphaF(_ink(layer).wash * strength * (0.3 if layer.faint else 1.0))
        return colour

    def lettering(self, layer: Layer) -> QColor:
        """For a text that belongs to a layer. Thin letters need more contrast than a line does."""
        if self.mono or layer.role in (Role.GUIDE, Role.SAMPLE):
            return self.text
        return self.colour(layer) if self.dark else self.colour(layer).darker(120)

    def plain_pen(self, colour: QColor, width: float = 1.0) -> QPen:
        pen = QPen(colour, width * self.scale)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        return pen

    def pen(self, layer: Layer) -> QPen:
        if isinstance(layer, Contours):  # Dashes would blur many close lines, and a map has only one kind.
            return self.plain_pen(self.colour(layer, 0.8))
        ink = _ink(layer)
        if isinstance(layer, Band):
            ink = replace(ink, width=1.2, dashes=(1.2, 2.2))
        thin = isinstance(layer, Curve) and layer.thin
        pen = self.plain_pen(self.colour(layer), 1.0 if layer.faint else ink.width * (0.62 if thin else 1))
        if ink.dashes and not layer.faint:
            pen.setDashPattern(ink.dashes)
        return pen

    def shades(self, shares: Floats) -> NDArray[np.uint8]:
        """RGBA for each position from 0 to 1 on the colour scale; NaN is transparent."""
        scale = _colour_scale(tuple(map(self._choose, SHADES)))
        index = np.clip(np.nan_to_num(shares, nan=-1.0, posinf=1, neginf=0), 0, 1) * 255
        return np.asarray(scale[np.where(np.isnan(shares), 256, index).astype(int)])

    def _choose(self, ink: Ink) -> str:
        return ink.mono if self.mono else ink.dark if self.dark else ink.light


def _ink(layer: Layer) -> Ink:
    return SERIES_INKS[layer.series % len(SERIES_INKS)] if layer.role is Role.SERIES else ROLE_INKS[layer.role]


@cache
def _colour_scale(stops: tuple[str, ...]) -> NDArray[np.uint8]:
    """256 colours evenly through the stops, and then a transparent one."""
    channels = np.array([QColor(stop).getRgb() for stop in stops]).T[:3]
    places = np.linspace(0, len(stops) - 1, 256)
    colours = np.column_stack([np.interp(places, range(len(stops)), channel) for channel in channels])
    return np.vstack([np.column_stack([colours, np.full(256, 255)]), np.zeros(4)]).astype(np.uint8)
