"""The hand calculations of the regression lab: one kernel estimate, and one round of the sliding exam."""

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.text import _
from practilab.core.framework.model import Undefined
from practilab.core.framework.worksheet import Blank, Worksheet, added
from practilab.core.kernel.kernels import PARABOLIC
from practilab.core.labs.regression.model import RegressionModel
from practilab.core.labs.smoothing.worksheets import MOST_ROWS, mean_slips, rounded_sample, sum_of_products

_ROUNDING = 0.006
"""What a number may be off by once it is rounded to two decimals."""


def kernel_estimate(model: RegressionModel) -> Worksheet:
    """At a place between two inputs, beside the y that is farthest from 0, so that the slips give different numbers."""
    (x, y), h = rounded_sample(model), round(model.h, 2)
    beside = 1 + int(np.abs(y[1:-2]).argmax())
    at = round(float(x[beside]) + 0.4 * model.smoother.step, 2)
    inside = np.flatnonzero(np.abs(at - x) < h)
    if not 2 <= len(inside) <= MOST_ROWS:
        raise Undefined(_("This worksheet needs a window with 2 to {limit} points.", limit=MOST_ROWS))
    rows = [_weighted_point(int(i) + 1, float(x[i]), float(y[i]), at, h) for i in inside]
    weights, products = [row[4] for row in rows], [row[5] for row in rows]
    total = _sum_of("sum_k", r"\sum K_i", weights)
    weighted = _sum_of("sum_ky", r"\sum K_iy_i", products)
    value = weighted.value / total.value
    estimate = Blank(
        "estimate",
        value,
        0.015 + 0.004 * abs(value),
        _("Divide ΣKy by ΣK."),
        mean_slips(weighted.value, y[inside]),
        (r"\eta(", at, r")=\frac{\sum K_iy_i}{\sum K_i}=\frac{", weighted, "}{", total, "}"),
    )
    return Worksheet(
        _("The Nadaraya–Watson estimate at one point"),
        ("i", "xᵢ", "yᵢ", "zᵢ", "Kᵢ", "Kᵢyᵢ"),
        tuple(rows),
        (("ΣKᵢ =", total), ("ΣKᵢyᵢ =", weighted), ("η(x) =", estimate)),
        _("Here x = {x}, h = {h}, zᵢ = (x − xᵢ)/h and Kᵢ = 0.75(1 − zᵢ²).", x=at, h=h),
        method=_("The outputs in the window are averaged, with the kernel for their weights."),
    )


def _weighted_point(
    number: int, x: float, y: float, at: float, h: float
) -> tuple[int, float, float, Blank, Blank, Blank]:
    z = (at - x) / h
    weight = 0.75 * (1 - z**2)
    slips = (1 - z**2, _("The factor 0.75 is missing.")), (0.75 * (1 - abs(z)), _("Square z first."))
    return (
        number,
        x,
        y,
        Blank(f"z_{number}", z, _ROUNDING, _("Take xᵢ away from x, and divide by h."), ((at - x, _("Divide by h.")),)),
        Blank(f"k_{number}", weight, _ROUNDING, _("Put z into 0.75(1 − z²), and keep three decimals."), slips),
        Blank(f"ky_{number}", weight * y, _ROUNDING + 0.002 * abs(y), _("Multiply K, with three decimals, by y.")),
    )


def _sum_of(name: str, symbol: str, terms: list[Blank]) -> Blank:
    value, margin = sum(each.value for each in terms), sum(each.margin for each in terms) / 2
    return Blank(name, value, margin, _("Add up the column, with its signs."), working=(f"{symbol}=", *added(terms)))


def sliding_exam(model: RegressionModel) -> Worksheet:
    """Every point of a very small sample is predicted from the others, which gives I₁ at one β."""
    y = rounded_sample(model)[1]
    if len(y) > MOST_ROWS or not 1 / 3 <= model.beta < 1 / 2:
        raise Undefined(_("This worksheet needs up to {limit} points, and β between 1/3 and 1/2.", limit=MOST_ROWS))
    places = np.arange(len(y))
    weights = PARABOLIC(model.beta * (places[:, None] - places)).round(2)
    predictions = [_prediction(y, weights[i], i) for i in range(len(y))]
    squares = [_square(i + 1, float(y[i]), each.value) for i, each in enumerate(predictions)]
    total = sum(each.value for each in squares)
    criterion = Blank(
        "loo",
        total / len(y),
        sum(each.margin for each in squares) / len(y),
        _("Add up the squared residuals, and divide by n."),
        ((total, _("That is the sum. Divide it by n.")), (total / (len(y) - 1), _("Divide by n, not by n − 1."))),
        (r"I_1=\frac{", *added(squares), f"}}{{{len(y)}}}"),
    )
    return Worksheet(
        _("One round of the sliding exam"),
        ("i", "yᵢ", "η₋ᵢ", "(yᵢ − η₋ᵢ)²"),
        tuple(zip(range(1, len(y) + 1), y.tolist(), predictions, squares, strict=True)),
        (("I₁ =", criterion),),
        _(
            "At β = {beta}, a point one step away has the weight {near}, two steps away {far}, and any other 0.",
            beta=model.beta,
            near=float(weights[0, 1]),
            far=float(weights[0, 2]),
        ),
        method=_("Each point is predicted from the others, and the squared residuals are averaged."),
    )


def _prediction(y: Floats, weights: Floats, examined: int) -> Blank:
    others = [i for i in np.flatnonzero(weights) if i != examined]
    weighted, total = float(weights[others] @ y[others]), float(weights[others].sum())
    slips = (
        (float(weights @ y / weights.sum()), _("Leave the examined point out of both sums.")),
        (weighted / float(weights.sum()), _("Leave the examined point out of both sums.")),
        (
            weighted / float(2 * (weights[others].max() + weights[others].min())),
            _("Near an end there are fewer neighbours. Divide by the sum of their weights."),
        ),
        *mean_slips(weighted, y[others]),
    )
    return Blank(
        f"prediction_{examined + 1}",
        weighted / total,
        0.011,
        _("Multiply each neighbour's y by its weight, add, and divide by the sum of these weights."),
        slips,
        (
            rf"\eta_{{-{examined + 1}}}=\frac{{",
            *sum_of_products(weights[others], y[others]),
            "}{",
            round(total, 2),
            "}",
        ),
    )


def _square(number: int, y: float, predicted: float) -> Blank:
    residual = y - predicted
    slips = (residual, _("Square the residual.")), (abs(residual), _("Square the residual."))
    margin = _ROUNDING * (1 + 2 * abs(residual))
    return Blank(f"square_{number}", residual**2, margin, _("Take the prediction away from y, and square."), slips)


WORKSHEETS = {"estimate": kernel_estimate, "exam": sliding_exam}
