"""Runs that a factor cannot be set to, such as −4% of an ingredient, and what to do about them."""

import numpy as np

from practilab.core.base.arrays import Floats, Mask
from practilab.core.base.text import Instruction, Text, _, join
from practilab.core.labs.doe.model import DoeModel
from practilab.core.labs.doe.parameters import HIGHS, LOWS, PLAN, STARS


def limits(model: DoeModel) -> tuple[Floats, Floats]:
    """A simulated object's ranges, or those that the user has stated. A table's only limit is a zero never crossed."""
    factors, settings = range(model.factors), model.settings
    if data := model.state.data:
        return np.where(data.x.min(axis=0) >= 0, 0, -np.inf), np.full(model.factors, np.inf)
    low, high = (
        [settings[ends[j]] if settings.simulated or ends[j].name in model.state.stated else far for j in factors]
        for ends, far in ((LOWS, -np.inf), (HIGHS, np.inf))
    )
    return np.array(low), np.array(high)


def outside(model: DoeModel, points: Floats) -> Mask:
    """Points × factors."""
    (low, high), slack = limits(model), 1e-9 * model.coding[1]
    return (points < low - slack) | (points > high + slack)


def beyond_ranges(model: DoeModel) -> Text:
    """A sentence on the first factor that the plan takes out of its range, with the remedy, or nothing."""
    points = model.own_points
    if not (factors := np.flatnonzero(outside(model, points).any(axis=0)).tolist()):
        return ""
    j, (centre, step), (lows, highs) = factors[0], model.coding, limits(model)
    name, low, high = model.factor_label(j, with_unit=False), float(lows[j]), float(highs[j])
    least, most = float(points[:, j].min()), float(points[:, j].max())
    if low - least > most - high:
        problem = _("The plan takes {name} to {value}, below {limit}. ", name=name, value=least, limit=low)
    else:
        problem = _("The plan takes {name} to {value}, above {limit}. ", name=name, value=most, limit=high)
    room, arm = min(centre[j] - low, high - centre[j]), (most - centre[j]) / step[j]
    if model.state.data:
        remedy = _(
            "If it cannot be set so, choose “{label}: {option}”.", label=STARS.label, option=STARS.describe("face")
        )
        return join(problem, Instruction((remedy,)))
    if room <= 0:
        return join(problem, Instruction((_("Move the centre inside the range."),)))
    exponent = np.floor(np.log10(room / arm)) - 2  # Rounded down, so that the advice holds as it is printed.
    largest = float(np.floor(room / arm / 10**exponent + 1e-9) * 10**exponent)
    remedy = _("Take a step of at most {step}, or move the centre", step=largest)
    on_faces = _(", or choose the plan “{plan}”", plan=PLAN.describe("face")) if step[j] <= room else ""
    return join(problem, Instruction((remedy, on_faces, ".")))
