"""The pens, type and colour scale that a figure is painted with."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPen

from practilab.app.system.theme import DARK, LIGHT, ROLE_INKS, SERIES_INKS, Ink
from practilab.core.base.arrays import Floats
from practilab.core.framework.scene import Band, Curve, Layer, Role


@dataclass(frozen=True)
class Style:
    """`scale` enlarges type, lines and markers together. `vector` output gets each curve in one piece."""

    language: str = "en"
    dark: bool = False
    mono: bool = False
    scale: float = 1.0
    vector: bool = False
    legend: bool = True
    """False where something else explains the layers, as a card's own legend does."""

    @property
    def paper(self) -> QColor:
        return QColor((DARK if self.dark else LIGHT).card)

    @property
    def text(self) -> QColor:
        return QColor(Qt.GlobalColor.black if self.mono else (DARK if self.dark else LIGHT).text)

    @property
    def grid(self) -> QColor:
        return QColor((DARK if self.dark else LIGHT).grid)

    def font(self, size: float = 12, *, bold: bool = False) -> QFont:
        font = QGuiApplication.font()
        font.setPixelSize(round(size * self.scale))
        font.setBold(bold)
        # Unhinted text keeps its proportions when a figure is enlarged for print.
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        return font

    def colour(self, layer: Layer, opacity: float = 1.0) -> QColor:
        ink = _ink(layer)
        colour = QColor(ink.mono if self.mono else ink.dark if self.dark else ink.light)
        colour.setAlphaF(opacity * (0.45 if layer.faint else 1.0))
        return colour

    def plain_pen(self, colour: QColor, width: float = 1.0) -> QPen:
        pen = QPen(colour, width * self.scale)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        return pen

    def pen(self, layer: Layer) -> QPen:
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
        index = np.clip(np.nan_to_num(shares, nan=-1.0, posinf=1, neginf=0), 0, 1) * 255
        return np.asarray(_colour_scale(self.mono, self.dark)[np.where(np.isnan(shares), 256, index).astype(int)])


def _ink(layer: Layer) -> Ink:
    return SERIES_INKS[layer.series % len(SERIES_INKS)] if layer.role is Role.SERIES else ROLE_INKS[layer.role]


@cache
def _colour_scale(mono: bool, dark: bool) -> NDArray[np.uint8]:
    if mono:
        colours = np.repeat(np.linspace(250, 130, 256)[:, None], 3, axis=1)
    else:
        import pyqtgraph as pg

        # Viridis, washed towards the paper so that lines and points stand out on it.
        viridis = pg.colormap.get("viridis").getLookupTable(nPts=256, alpha=False)
        colours = 0.55 * viridis + 0.45 * (30 if dark else 255)
    return np.vstack([np.column_stack([colours, np.full(256, 255)]), np.zeros(4)]).astype(np.uint8)
