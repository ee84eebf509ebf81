"""Colours, line styles and type sizes. The colours are Okabe and Ito's, safe for colour-blind readers."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPen

from practilab.core.base.arrays import Floats
from practilab.core.framework.scene import Band, Curve, Layer, Role


@dataclass(frozen=True)
class Ink:
    light: str
    dark: str
    mono: str
    width: float = 2.0
    dashes: tuple[float, ...] = ()


_ROLES = {
    Role.SAMPLE: Ink("#66707c", "#a5aebb", "#707070", 1.0),
    Role.TRUTH: Ink("#111111", "#f2f2f2", "#000000", 1.6, (4, 2.5)),
    Role.ESTIMATE: Ink("#0072b2", "#56b4e9", "#000000", 2.4),
    Role.RIVAL: Ink("#d55e00", "#f58a3c", "#555555", 1.7, (6, 1.5, 1.2, 1.5)),
    Role.MODEL: Ink("#009e73", "#2fd0a2", "#777777", 2.2, (8, 2)),
    Role.RIVAL_MODEL: Ink("#b8569a", "#e394c8", "#333333", 1.8, (1.2, 1.5)),
    Role.MARK: Ink("#d98e00", "#ffc247", "#222222", 1.6),
    Role.GUIDE: Ink("#7b838d", "#8f98a3", "#666666", 1.0, (2, 3)),
}
_SERIES = (
    _ROLES[Role.ESTIMATE],
    _ROLES[Role.RIVAL],
    Ink("#7a4fb5", "#b99af0", "#444444", 1.8, (2.5, 1.5)),
    Ink("#a67c00", "#e6c84f", "#888888", 1.8, (9, 1.5, 3, 1.5)),
    Ink("#3aa5d9", "#9bdcf7", "#999999", 1.8, (5, 1.5, 1, 1.5, 1, 1.5)),
    Ink("#8c564b", "#d0a193", "#222222", 1.8, (1, 3)),
    _ROLES[Role.MODEL],
    _ROLES[Role.RIVAL_MODEL],
)


@dataclass(frozen=True)
class Style:
    """`scale` enlarges type, lines and markers together. `vector` output gets each curve in one piece."""

    language: str = "en"
    dark: bool = False
    mono: bool = False
    scale: float = 1.0
    vector: bool = False

    @property
    def paper(self) -> QColor:
        return QColor("#1e2126" if self.dark else "#ffffff")

    @property
    def text(self) -> QColor:
        return QColor("#e4e6e9" if self.dark else "#000000" if self.mono else "#22262b")

    @property
    def grid(self) -> QColor:
        return QColor("#30353c" if self.dark else "#ececec")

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
    return _SERIES[layer.series % len(_SERIES)] if layer.role is Role.SERIES else _ROLES[layer.role]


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
