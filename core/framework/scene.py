"""What a lab shows, as plain data. One renderer draws it for the screen, for files and for reports."""

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import StrEnum, auto
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats
from practilab.core.base.text import Text
from practilab.core.data.scales import Scale
from practilab.core.framework.parameters import Number, Option, SliderRange
from practilab.core.framework.state import LabState

Range = tuple[float, float]
Edit = Callable[[Any, "Gesture"], LabState] | Number[Any]
"""Makes the next state from the model and a gesture. A number stands for setting it to the x pointed at."""
Marker = Literal["dot", "ring", "cross", "diamond", "square", "star"]


@dataclass(frozen=True)
class Gesture:
    """Where the mouse is and where its drag began, on which item, or what was typed in which cells."""

    x: float = math.nan
    y: float = math.nan
    start: tuple[float, float] = (math.nan, math.nan)
    index: int = -1
    column: int = -1
    cells: tuple[tuple[str, ...], ...] = ()


class Role(StrEnum):
    """What a layer means. The role fixes its colour and line style in every lab."""

    SAMPLE = auto()
    TRUTH = auto()
    ESTIMATE = auto()
    RIVAL = auto()
    MODEL = auto()
    RIVAL_MODEL = auto()
    MARK = auto()
    GUIDE = auto()
    SERIES = auto()


@dataclass(frozen=True, eq=False)
class Layer:
    """`drag`, `click` and `double_click` are the edits that the renderer reports for those gestures."""

    id: str
    role: Role
    _: KW_ONLY
    label: Text = ""
    series: int = 0
    faint: bool = False
    drag: Edit | None = None
    click: Edit | None = None
    double_click: Edit | None = None


@dataclass(frozen=True, eq=False)
class Curve(Layer):
    """A line with a gap wherever a value is not finite."""

    x: Floats
    y: Floats
    thin: bool = False


@dataclass(frozen=True, eq=False)
class Contours(Curve):
    """Lines with a gap before and after each. Every point has its line's `level`, which is written on the line."""

    level: Floats = field(kw_only=True)


@dataclass(frozen=True, eq=False)
class Points(Layer):
    x: Floats
    y: Floats
    marker: Marker = "dot"
    size: float = 1.0


@dataclass(frozen=True, eq=False)
class Rug(Layer):
    """A tick on the x axis for each value."""

    x: Floats


@dataclass(frozen=True, eq=False)
class Band(Layer):
    """An `outlined` one has dotted edges and no fill."""

    x: Floats
    low: Floats
    high: Floats
    outlined: bool = False


@dataclass(frozen=True, eq=False)
class Bars(Layer):
    """Rectangles. An infinite side reaches the edge of the plot."""

    left: Floats
    right: Floats
    bottom: Floats
    top: Floats


@dataclass(frozen=True, eq=False)
class Rule(Layer):
    """A line across the whole plot."""

    at: float
    vertical: bool = True


@dataclass(frozen=True, eq=False)
class Polygons(Layer):
    """Painted in order; `corners` is polygons × corners × 2. `values` colour them by the figure's scale."""

    corners: Floats
    values: Floats | None = None


@dataclass(frozen=True, eq=False)
class Labels(Layer):
    """`offset` moves each text off its point, in half-sizes of the text: (0, 1) is just above."""

    x: Floats
    y: Floats
    texts: tuple[Text | float, ...]
    offset: tuple[float, float] = (0, 0)
    movable: bool = False
    """Then each text goes wherever there is room near its point."""


@dataclass(frozen=True, eq=False)
class HeatMap(Layer):
    """values[row, column] with row 0 at the bottom, coloured by the figure's scale."""

    values: Floats
    x_range: Range
    y_range: Range
    smooth: bool = True


@dataclass(frozen=True)
class Axis:
    """`range` is the fitted view; `names` replace the numbers 0, 1, 2… on an axis of categories."""

    label: Text
    range: Range
    log: bool = False
    names: tuple[Text, ...] = ()
    scale: Scale = None

    def at(self, shares: ArrayLike) -> Floats:
        """The values that lie these shares of the way along the range, as the eye measures it."""
        low, high = self.range
        return np.asarray(low * np.power(high / low, shares) if self.log else low + np.multiply(high - low, shares))

    def share(self, value: float) -> float:
        low, high = self.range
        return math.log(max(value / low, 1e-300), high / low) if self.log else (value - low) / (high - low)


@dataclass(frozen=True, eq=False)
class Figure:
    x: Axis
    y: Axis
    layers: tuple[Layer, ...]
    colours: Axis | None = None
    square: bool = False
    drawing: bool = False
    """A drawing has no axes and the same scale both ways."""
    drag: Edit | None = None
    click: Edit | None = None
    double_click: Edit | None = None
    hint: Text = ""
    all_layers: tuple[Layer, ...] = ()
    """With those that the user has hidden, if there are any."""

    def within(self, x: Range, y: Range) -> "Figure":
        """A zoom is passed over if it is too deep to draw, or was made before its axis became logarithmic."""
        for axis, (low, high) in ((self.x, x), (self.y, y)):
            if high - low <= max(1e-12 * abs(low), 1e-150) or (axis.log and low <= 0):
                return self
        return replace(self, x=replace(self.x, range=x), y=replace(self.y, range=y))

    def layer(self, layer_id: str) -> Layer | None:
        return next((layer for layer in self.layers if layer.id == layer_id), None)


Cell = Text | float | int | None


@dataclass(frozen=True)
class LazyRows(Sequence[tuple[Cell, ...]]):
    """A row is made when it is wanted, as there may be a million."""

    length: int
    row: Callable[[int], tuple[Cell, ...]]

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: Any) -> Any:
        places = range(self.length)[index]
        return list(map(self.row, places)) if isinstance(places, range) else self.row(places)


@dataclass(frozen=True)
class Table:
    """Typing in the `editable` rows and columns reports `edit`, with columns counted from the first of them."""

    columns: tuple[Text, ...]
    rows: Sequence[tuple[Cell, ...]]
    edit: Edit | None = None
    editable: tuple[range, range] = (range(0), range(0))
    strong_rows: frozenset[int] = frozenset()
    faint_rows: frozenset[int] = frozenset()
    click: Edit | None = None
    hint: Text = ""
    digits: int = 4
    footnote: Text = ""
    newest_first: bool = False
    """A journal has its last entry on top in the window, and runs forwards on paper."""
    text_columns: frozenset[int] = frozenset()
    """In the window they hold sentences: aligned left, and cut short where there is no room."""


@dataclass(frozen=True)
class Math:
    """LaTeX, with numbers left as numbers until the language is known."""

    parts: tuple[str | float, ...]


@dataclass(frozen=True)
class Strong:
    text: Text


class ListMark(str):
    """The bullet or number that starts a paragraph of a list."""


@dataclass(frozen=True)
class Prose:
    """Paragraphs of text and typeset formulas."""

    paragraphs: tuple[tuple[Text | Math | Strong, ...], ...]


@dataclass(frozen=True)
class Absent:
    """Stands in for an exhibit that cannot be made, and says why."""

    reason: Text


Content = Figure | Table | Prose | Absent


@dataclass(frozen=True)
class Reading:
    """A readout's value, or None and the reason."""

    name: str
    label: Text
    value: float | int | bool | Option | None
    reason: Text = ""
    text: Text = ""
    """Shown in place of the bare number."""
    role: Role | None = None

    @property
    def shown(self) -> Cell:
        if self.value is None:
            return "—"
        if isinstance(self.value, Option):
            return self.value.label
        return self.text or self.value


@dataclass(frozen=True)
class Notice:
    text: Text
    warning: bool = False


@dataclass(frozen=True)
class Overlay:
    """What the probe adds to the main figure at one x."""

    layers: tuple[Layer, ...]
    text: Text


@dataclass(frozen=True)
class Scene:
    exhibits: dict[str, Content] = field(default_factory=dict)
    readings: tuple[Reading, ...] = ()
    notices: tuple[Notice, ...] = ()
    slider_ranges: dict[str, SliderRange] = field(default_factory=dict)


def floats(*values: ArrayLike) -> Floats:
    """Numbers and arrays laid end to end."""
    return np.concatenate([np.ravel(value) for value in values], dtype=np.float64)


def strokes(*columns: ArrayLike) -> Floats:
    """One coordinate of separate short lines, each through its entry of every column, for a Curve."""
    return np.column_stack(np.broadcast_arrays(*columns, np.nan)).ravel()
