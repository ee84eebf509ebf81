"""What the hand calculations of the regression and median labs share."""

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.text import Text, _
from practilab.core.framework.model import Undefined
from practilab.core.labs.smoothing.model import SmoothingModel
from practilab.core.labs.smoothing.parameters import INPUTS

MOST_ROWS = 9
_FEWEST_POINTS = 5


def rounded_sample(model: SmoothingModel) -> tuple[Floats, Floats]:
    """x and y as a sheet shows them, with two decimals."""
    sample, settings = model.sample, model.settings
    is_grid = settings.simulated and settings.inputs == 1 and settings[INPUTS] == "grid"
    if not is_grid or sample.n < _FEWEST_POINTS or model.is_recommended or model.kernel != "parabolic":
        raise Undefined(_("This worksheet needs the parabolic kernel, and five or more simulated points on a grid."))
    return sample.x.round(2), sample.y.round(2) + 0.0  # Adding zero turns −0 into 0.


def mean_slips(weighted_sum: float, y: Floats) -> tuple[tuple[float, Text], ...]:
    return (
        (weighted_sum, _("That is the weighted sum. Divide it by the sum of the weights.")),
        (weighted_sum / len(y), _("Divide by the sum of the weights, not by the number of points.")),
        (float(np.mean(y)), _("That is the plain mean. Each y must count with its weight.")),
    )


def sum_of_products(weights: Floats, y: Floats) -> list[str | float]:
    parts: list[str | float] = []
    for weight, value in zip(weights.tolist(), y.tolist(), strict=True):
        parts += "+", weight, r"\cdot", value
    return parts[1:]
