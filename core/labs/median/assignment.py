"""The variants of the median lab."""

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.text import _
from practilab.core.framework.lab import Assignment
from practilab.core.framework.parameters import Values
from practilab.core.framework.scene import Reading
from practilab.core.labs.median.model import MedianModel
from practilab.core.labs.smoothing.assignment import SECRET, draw_object
from practilab.core.simulation.streams import pick, rounded

_DEVIATIONS = {"delta_y": "Δy", "delta_1": "Δ₁", "delta_2": "Δ₂", "delta_1p": "Δ₁ᵖ", "delta_2p": "Δ₂ᵖ"}


def _draw(u: Floats) -> Values:
    return draw_object(u) | {"share": rounded(u[8], 0.05, 0.12, 2), "shift": pick(u[9], (-10.0, -7.0, 7.0, 10.0))}


def _key(model: MedianModel) -> list[Reading]:
    found, n, line = model.estimated(model.structure), model.sample.n, model.fit(1).parameters
    intercept, slope = line.values()
    return [
        Reading("median_of_y", _("Median of y"), float(np.median(model.sample.y))),
        Reading("line_intercept", _("Intercept of the line"), intercept),
        Reading("line_slope", _("Slope of the line"), slope),
        *(
            Reading(f"sum_for_{name}", _("Sum of absolute values for {name}", name=symbol), n * getattr(found, name))
            for name, symbol in _DEVIATIONS.items()
        ),
    ]


ASSIGNMENT = Assignment(
    _draw,
    _key,
    (
        *("h", "regression_h", "median_error", "regression_error", "delta_y", "delta_1", "delta_2", "modular_ratio"),
        *("delta_1p", "delta_2p", "closeness", "correlation", "fit_ratio", "identity_ratio", "exact_closeness"),
    ),
    SECRET,
)
