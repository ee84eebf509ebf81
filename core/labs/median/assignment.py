"""The variants of the median lab."""

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.framework.lab import Assignment
from practilab.core.framework.parameters import Values
from practilab.core.labs.median.model import MedianModel
from practilab.core.labs.smoothing.assignment import SECRET, draw_object
from practilab.core.simulation.streams import pick, rounded


def _draw(u: Floats) -> Values:
    return draw_object(u) | {"share": rounded(u[8], 0.05, 0.12, 2), "shift": pick(u[9], (-10.0, -7.0, 7.0, 10.0))}


def _key(model: MedianModel) -> dict[str, float]:
    found, n, line = model.estimated(model.structure), model.sample.n, model.fit(1).parameters
    return {
        "median_of_y": float(np.median(model.sample.y)),
        **dict(zip(("line_intercept", "line_slope"), line.values(), strict=True)),
        **{
            f"sum_for_{name}": n * getattr(found, name)
            for name in ("delta_y", "delta_1", "delta_2", "delta_1p", "delta_2p")
        },
    }


ASSIGNMENT = Assignment(
    _draw,
    _key,
    (
        *("h", "regression_h", "median_error", "regression_error", "delta_y", "delta_1", "delta_2", "modular_ratio"),
        *("delta_1p", "delta_2p", "closeness", "correlation", "fit_ratio", "identity_ratio", "exact_closeness"),
    ),
    SECRET,
)
