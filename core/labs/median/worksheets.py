"""The hand calculation of the median lab: the weighted median and the weighted mean of one window."""

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.text import _
from practilab.core.framework.model import Undefined
from practilab.core.framework.parameters import SEED
from practilab.core.framework.worksheet import Blank, Worksheet
from practilab.core.kernel.kernels import PARABOLIC
from practilab.core.labs.common import N
from practilab.core.labs.median.model import MedianModel
from practilab.core.labs.smoothing.worksheets import mean_slips, rounded_sample, sum_of_products
from practilab.core.median import weighted_median

_STEPS = np.arange(-2, 3)
"""From the window's middle to each of its points."""
_EXACT = 0.004
"""The margin of a number that needs no rounding."""


def _middle_of_window(model: MedianModel, y: Floats) -> int:
    """The best window holds one outlier, in its middle. Its y must differ, or their order would be in doubt."""
    # A variant's sample bears no marks, so the simulation is asked.
    outliers = model.state.channel().draw(model.settings[N], model.settings[SEED])[2]

    def merit(middle: int) -> tuple[bool, ...]:
        count, different = int(outliers[middle + _STEPS].sum()), len(set(y[middle + _STEPS].tolist()))
        return different == len(_STEPS), count > 0, count == 1, bool(outliers[middle])

    return max(range(2, len(y) - 2), key=merit)


def window_median(model: MedianModel) -> Worksheet:
    all_x, all_y = rounded_sample(model)
    if not 1 / 3 <= model.beta < 1 / 2:
        raise Undefined(_("This worksheet needs β between 1/3 and 1/2."))
    middle = _middle_of_window(model, all_y)
    x, y, weights = all_x[middle + _STEPS], all_y[middle + _STEPS], PARABOLIC(model.beta * _STEPS).round(2)
    order, at, total = np.argsort(y), float(all_x[middle]), round(float(weights.sum()), 2)
    ordered, running = [], []
    for place, (value, so_far) in enumerate(zip(y[order].tolist(), weights[order].cumsum().tolist(), strict=True)):
        hint = _("Write the y from the least to the greatest, with their signs.")
        ordered.append(Blank(f"ordered_{place + 1}", value, _EXACT, hint))
        slips = (
            (float(weights[: place + 1].sum()), _("Each weight moves with its y. Add them in the new order.")),
            (float(weights[order[place]]), _("Add the weights of all the smaller y as well.")),
        )
        hint = _("Add the weight of this y to the sum in the row above.")
        running.append(Blank(f"running_{place + 1}", so_far, _EXACT, hint, slips))
    half = Blank(
        "half",
        total / 2,
        0.006,
        _("Add up all the weights, and halve the sum."),
        ((0.5, _("These weights do not add up to 1. Halve their sum.")),),
        (r"\frac{1}{2}\sum K_i=\frac{", running[-1], "}{2}"),
    )
    passing = next(place for place, each in enumerate(running) if each.value > half.value)
    median = Blank(
        "median",
        weighted_median(y, weights),
        _EXACT,
        _("Take the first y at which the running sum passes half of all the weight."),
        ((float(np.median(y)), _("That is the plain median. Go by the running sum of the weights.")),),
        (
            f"S_{passing}=",
            running[passing - 1],
            "<",
            half,
            f"<S_{passing + 1}=",
            running[passing],
            r",\quad\mu(",
            at,
            f")=y_{{({passing + 1})}}",
        ),
    )
    products = float(weights @ y)
    weighted = Blank(
        "sum_ky",
        products,
        0.026,
        _("Multiply each y by its weight, and add."),
        working=(r"\sum K_iy_i=", *sum_of_products(weights, y)),
    )
    mean = Blank(
        "mean",
        products / total,
        0.016,
        _("Divide ΣKy by ΣK."),
        mean_slips(products, y),
        (r"\eta(", at, r")=\frac{\sum K_iy_i}{\sum K_i}=\frac{", weighted, "}{", running[-1], "}"),
    )
    return Worksheet(
        _("The weighted median and the weighted mean of one window"),
        ("xᵢ", "yᵢ", "Kᵢ", _("y in order"), _("Running sum S")),
        tuple(zip(x.tolist(), y.tolist(), weights.tolist(), ordered, running, strict=True)),
        (("½ΣKᵢ =", half), (_("Median μ ="), median), ("ΣKᵢyᵢ =", weighted), (_("Mean η ="), mean)),
        _("The window's middle is x = {x}.", x=at),
        method=_("The median is the first y in order at which the running weight passes half of the whole."),
    )


WORKSHEETS = {"median": window_median}
