"""The estimate at typed values of x, as a table."""

import re
from dataclasses import replace
from typing import Any, Protocol

import numpy as np

from practilab.core.base.arrays import HUGE, Floats
from practilab.core.base.numbers import parse_numbers, shorten
from practilab.core.base.text import InputError, Text, _, join
from practilab.core.data.dataset import Dataset
from practilab.core.data.examples import column_label
from practilab.core.data.scales import DAY, UNDATED, Clock, Levels, Scale, shown_on
from practilab.core.framework.model import Exhibit
from practilab.core.framework.parameters import Line, Number, Settings
from practilab.core.framework.ranges import extent
from practilab.core.framework.scene import Cell, LazyRows, Table
from practilab.core.framework.state import LabState
from practilab.core.labs.common import ESTIMATOR, LOG_X, MOST_POINTS

_MOST_OF_A_PLAN = 80
_BEYOND_LIMITS = _("the limits are {points} points and ±{limit}.", points=MOST_POINTS, limit=HUGE)
AT = Line(
    "at",
    _("Predict at x"),
    _("Values such as 1.5; 2; 7, or a grid such as 0..10. Leave it blank for a grid over the whole sample."),
    "",
    30_000,
    affects_numbers=False,
    for_table=lambda data: "",
)
GRID_POINTS = Number(
    "grid_points",
    _("Points in a grid"),
    _("Both ends count."),
    11,
    2,
    1000,
    "log",
    (2, 100_000),
    when=lambda settings: settings.inputs == 1,
    affects_numbers=False,
)


class Predicting(Protocol):
    state: LabState
    settings: Settings

    def dataset(self) -> Dataset: ...

    def predict(self, at: Floats) -> Floats: ...

    def band(self, at: Floats) -> tuple[Floats, Floats] | None: ...


def asked_points(model: Predicting) -> Floats:
    """Rows × inputs. With several inputs, the typed numbers fill one row after another."""
    data, settings = model.dataset(), model.settings
    inputs, scale = data.x.shape[1], data.scale()

    def grid(low: float, high: float) -> Floats:
        is_log = settings[LOG_X] and min(low, high) > 0
        points: Floats = (np.geomspace if is_log else np.linspace)(low, high, settings[GRID_POINTS])
        is_daily = isinstance(scale, Clock) and abs(high - low) >= len(points) and not (data.x % 1).any()
        return points.round() if is_daily else points

    if not settings[AT]:
        if inputs == 1:
            return grid(*extent(data.x))[:, None]
        points = np.unique(data.x[: 10 * _MOST_OF_A_PLAN], axis=0)
        return points if len(points) <= _MOST_OF_A_PLAN else np.median(data.x, axis=0)[None]
    try:
        parts: list[float] = []
        for item in re.sub(r"\s*(?:\.\.+|…)\s*", "…", settings[AT]).split(";"):
            ends = [_values(each, data.scale(len(parts) % inputs), ";" in settings[AT]) for each in item.split("…")]
            if len(ends) > 1 and (inputs > 1 or [len(each) for each in ends] != [1, 1]):
                raise InputError(_("a grid has one input and two ends, as in 0..10. Part it from the rest by “;”."))
            if np.abs([value for end in ends for value in end]).max(initial=0) > HUGE:
                raise InputError(_BEYOND_LIMITS)
            parts += ends[0] if len(ends) == 1 else grid(ends[0][0], ends[1][0]).tolist()
            if len(parts) > MOST_POINTS:  # Thousands of grids would fill the memory first.
                raise InputError(_BEYOND_LIMITS)
        values = np.array(parts)
        if len(values) % inputs or not len(values):
            raise InputError(_("give {inputs} numbers for each point, one for each input.", inputs=inputs))
    except InputError as error:
        raise AT.refuse(error.message) from None
    return values.reshape(-1, inputs)


def _values(text: str, scale: Scale, has_semicolons: bool) -> list[float]:
    """Numbers, or one date or level if that is what the input holds."""
    text = text.strip()
    if isinstance(scale, Levels) and text in (scale.low, scale.high):
        return [1.0 if text == scale.high else -1.0]
    if not isinstance(scale, Clock) or not text:
        return parse_numbers(text + ";" * has_semicolons)  # Among semicolons, 1 500 is one number.
    from practilab.core.data.tables.dates import parse_moments  # Slow to import, and seldom needed.

    (moment,), other_reading = parse_moments(text)
    if other_reading is not None or not np.isfinite(moment):
        raise InputError(_("write “{text}” as a date such as 2025-03-31, with “;” between dates.", text=shorten(text)))
    if moment < UNDATED + DAY:  # A bare time falls on the first day of the data.
        moment += scale.origin - scale.origin % DAY - UNDATED
    return [float(moment - scale.origin) / scale.unit]


def columns_table(headings: tuple[Text, ...], inputs: Floats, data: Dataset, *columns: Floats) -> Table:
    """The inputs, with their dates or levels, and further columns beside them. A gap is a blank cell."""

    def cells(row: int) -> tuple[Cell, ...]:
        places = (shown_on(data.scale(j), x) for j, x in enumerate(inputs[row].tolist()))
        return *places, *(None if np.isnan(column[row]) else float(column[row]) for column in columns)

    # No units: programs read these headings from `practilab predict`.
    names = ["x"] if inputs.shape[1] == 1 else [column_label(data, name, with_unit=False) for name in data.x_names]
    return Table((*names, *headings), LazyRows(len(inputs), cells), digits=5)


def _predictions(model: Predicting) -> Table:
    data, at = model.dataset(), asked_points(model)
    band = model.band(at)
    low, high = band or np.full((2, len(at)), np.nan)
    table = columns_table((_("estimate"), _("low"), _("high")), at, data, model.predict(at).ravel(), low, high)
    notes: list[Text] = []
    if data.y is not None and ((at < data.x.min(axis=0)) | (at > data.x.max(axis=0))).any():
        notes.append(_("Some x lie beyond the sample, where no estimate can be trusted."))
    if band:
        notes.append(_("“low” and “high” bound the true dependence, not a new y."))
    if data.y is not None and model.settings.values.get(ESTIMATOR.name) == "practicum":
        notes.append(_("Only the recommended estimate has a confidence band."))
    return replace(table, footnote=join(*notes, separator=" "))


PREDICTIONS: Exhibit[Any] = Exhibit(
    "predictions", _("Predictions"), _predictions, footer_lines=2, in_report=lambda settings: bool(settings[AT])
)
