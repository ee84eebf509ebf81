"""Declarations and small pictures that several labs share."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.text import Text, _
from practilab.core.data.examples import column_label
from practilab.core.data.scales import shown_on
from practilab.core.data.taking import Gathered, excluded_rows, with_exclusions
from practilab.core.framework.model import Exhibit, Model, Readout
from practilab.core.framework.parameters import SEED, Choice, Number, Option, Settings, Switch, simulated
from practilab.core.framework.ranges import spans_decades
from practilab.core.framework.scene import (
    Axis,
    Band,
    Bars,
    Curve,
    Figure,
    Gesture,
    Layer,
    Notice,
    Points,
    Range,
    Role,
    floats,
    strokes,
)
from practilab.core.framework.state import LabState
from practilab.core.kernel.kernels import KERNELS
from practilab.core.simulation.streams import derived_seeds

MOST_POINTS = 1_000_000
MOST_STEMS = 150
FAN_SAMPLES = 20
FAN_MOST_POINTS = 20_000

_KERNELS = {
    "rectangular": (_("Rectangular"), "½"),
    "triangular": (_("Triangular"), "1 − |z|"),
    "parabolic": (_("Parabolic"), "¾(1 − z²)"),
    "cubic": (_("Cubic"), "(1 + 2|z|)(1 − |z|)²"),
    "gaussian": (_("Gaussian"), "exp(−z²/2)/√(2π)"),
}


def _outline(name: str) -> tuple[float, ...]:
    kernel = KERNELS[name]
    heights = kernel(np.linspace(-1, 1, 49) * (1.2 if kernel.polynomial else 3.6))
    return tuple((heights / heights.max()).tolist())


KERNEL = Choice(
    "kernel",
    _("Kernel"),
    _("How a point's weight falls with its distance z = (x − xᵢ)/h."),
    "parabolic",
    tuple(Option(name, label, shape=_outline(name)) for name, (label, _formula) in _KERNELS.items()),
)
ESTIMATOR = Choice(
    "estimator",
    _("Estimate"),
    _("The practicum's is the simplest of its kind. The recommended one adds the refinements that real data need."),
    "practicum",
    (
        Option("practicum", _("Practicum's")),
        Option("recommended", _("Recommended"), lambda settings: settings.inputs == 1),
    ),
    when=lambda settings: settings.inputs == 1,
    for_table=lambda data: "recommended",
)
ESTIMATORS = tuple(option.id for option in ESTIMATOR.options)
ESTIMATOR_READOUT = Readout[Model](
    "estimator", ESTIMATOR.label, lambda m: ESTIMATOR.option(m.settings[ESTIMATOR]), numeric=False
)
PRACTICUM = ESTIMATOR.to("practicum")
"""A control of the practicum's estimate implies this."""


def recommended(settings: Settings) -> bool:
    """Several inputs have only the practicum's estimate, whatever a saved file says."""
    return settings[ESTIMATOR] == "recommended" and settings.inputs == 1


def practicum(settings: Settings) -> bool:
    return not recommended(settings)


LOG_X = Switch(
    "log_x",
    _("Logarithmic x"),
    _("For positive values that span several decades."),
    False,
    when=lambda settings: settings.inputs == 1,
    affects_numbers=False,
    for_table=lambda data: data.scale() is None and spans_decades(data.x[:, 0]),
)
LOG_Y = replace(
    LOG_X, name="log_y", label=_("Logarithmic y"), for_table=lambda data: data.y is not None and spans_decades(data.y)
)
_SIZE_HELP = _("The number of points. Raising it keeps the random points already drawn.")
N = Number("n", _("Sample size n"), _SIZE_HELP, 100, 2, MOST_POINTS, "log", when=simulated, symbol="n")
_NOISE_HELP = _("The noise's σ as a share of the signal's standard deviation over the object's range.")
NOISE = Number("noise", _("Noise level"), _NOISE_HELP, 0.1, 0.005, 3, "log0", (0, 1000), when=simulated)


def _kernel_figure(model: Model) -> Figure:
    kernel = KERNELS[model.settings[KERNEL]]
    reach = 1.25 if kernel.polynomial else 3.5
    z = np.sort(floats(np.linspace(-reach, reach, 101), -1.0001, -1, 1, 1.0001))
    return Figure(
        Axis("z", (-reach, reach)),
        Axis("K(z)", (0, 1.08)),
        (
            Band("kernel-area", Role.ESTIMATE, z, np.zeros_like(z), kernel(z)),
            Curve("kernel", Role.ESTIMATE, z, kernel(z), label=_KERNELS[kernel.name][1]),
        ),
        hint=_("Limiting efficiency: {share}", share=kernel.efficiency),
    )


KERNEL_PICTURE = Exhibit("kernel", _("Kernel"), _kernel_figure, width=2)
FAN = Switch(
    "fan",
    _("Many samples"),
    _("Estimates from 20 more samples, smoothed alike. Their spread is variance; their mean's miss is bias."),
    False,
    when=simulated,
    affects_numbers=False,
)


def fan_seeds(model: Model) -> tuple[int, ...]:
    settings = model.settings
    wanted = settings[FAN] and settings.simulated and settings[N] <= FAN_MOST_POINTS
    return derived_seeds(settings[SEED], FAN_SAMPLES) if wanted else ()


def fan_notices(model: Model) -> list[Notice]:
    if model.settings[FAN] and model.settings.simulated and not fan_seeds(model):
        return [Notice(_("Many samples are drawn only for n up to {limit}.", limit=FAN_MOST_POINTS), True)]
    return []


def fan_layers(x: Floats, estimates: Sequence[Floats], role: Role = Role.ESTIMATE, name: Text = "") -> list[Layer]:
    if not estimates:
        return []
    known = np.isfinite(estimates)
    mean = np.where(known, estimates, 0).sum(axis=0) / known.sum(axis=0)
    all_x = np.tile(floats(x, np.nan), len(estimates))
    all_y = floats(*(floats(estimate, np.nan) for estimate in estimates))
    mean_role = Role.MARK if role is Role.ESTIMATE else Role.RIVAL_MODEL
    mean_label = _("Mean of the {name}", name=name) if name else _("Their mean")
    return [
        Curve(f"fan-{role}", role, all_x, all_y, faint=True, label="" if name else _("Other samples")),
        Curve(f"fan-mean-{role}", mean_role, x, mean, label=mean_label),
    ]


def input_axis(state: LabState, span: Range, index: int = 0, name: Text = "x") -> Axis:
    """With the table's own name for the input, and its dates or levels."""
    data = state.data
    return Axis(column_label(data, data.x_names[index]), span, scale=data.scale(index)) if data else Axis(name, span)


def input_at(state: LabState, x: float) -> Text | float:
    return shown_on(state.data.scale() if state.data else None, x, exact=False)


def exclude_point(model: Model, gesture: Gesture) -> LabState:
    """Exclude the table's row that this point of the data came from."""
    data = model.state.data
    assert data is not None
    assert data.table is not None
    assert data.lines is not None
    return model.with_data(
        with_exclusions(data, data.selection.rows.excluding([int(data.lines[gesture.index])], data.table))
    )


def _restore_point(model: Model, gesture: Gesture) -> LabState:
    data = model.state.data
    assert data is not None
    assert data.table is not None
    rows = excluded_rows(data)
    assert rows is not None
    return model.with_data(
        with_exclusions(data, data.selection.rows.restoring([int(rows.lines[gesture.index])], data.table))
    )


def excluded_layers(state: LabState, place: Callable[[Gathered], tuple[Floats, Floats]]) -> list[Layer]:
    """Crosses for the rows that the user has excluded. A double click restores one."""
    if state.data is None or (rows := excluded_rows(state.data)) is None or not len(rows.lines):
        return []
    return [
        Points("excluded", Role.GUIDE, *place(rows), "cross", 1.2, label=_("Excluded"), double_click=_restore_point)
    ]


def has_rows(state: LabState) -> bool:
    return state.data is not None and state.data.table is not None


def window_shade(left: float, right: float) -> Bars:
    """The probe's window."""
    return Bars("probe-window", Role.MARK, floats(left), floats(right), floats(-np.inf), floats(np.inf), faint=True)


def stems(x: Floats, heights: Floats, base: float) -> list[Layer]:
    """A stem as tall as each point's weight. In a crowded window, evenly spaced ones stand for the rest."""
    some = slice(None, None, len(x) // MOST_STEMS + 1)
    x, tops = x[some], base + heights[some]
    return [
        Curve("probe-stems", Role.MARK, strokes(x, x), strokes(base, tops), faint=True),
        Points("probe-weights", Role.MARK, x, tops, size=0.7),
    ]


def lowest(error_at: Callable[[float], float], trials: Floats, errors: Floats) -> float:
    """The positive argument with the least error: the best of the trials, refined on a log scale."""
    best = int(np.argmin(errors))
    place, least = float(trials[best]), float(errors[best])
    step = float(trials[1] / trials[0])
    for _round in range(6):
        step **= 0.5
        for trial in np.clip([place / step, place * step], trials.min(), trials.max()).tolist():
            if (error := error_at(trial)) < least:
                place, least = trial, error
    return place
