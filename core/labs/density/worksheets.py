"""Both of the practicum's estimates at one point, by hand, from a handful of sample points."""

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.text import _
from practilab.core.framework.model import Undefined
from practilab.core.framework.worksheet import Blank, Worksheet, added
from practilab.core.labs.density.model import DensityModel

_MOST_POINTS = 12


def _points(model: DensityModel) -> tuple[Floats, float]:
    """The rounded sample, and a round x in its thickest part, so that the window is not empty."""
    if model.sample.n > _MOST_POINTS:
        raise Undefined(_("This worksheet needs a sample of at most {limit} points.", limit=_MOST_POINTS))
    return model.sample.x.round(2) + 0.0, round(float(model.sample.knn_mode(model.k)[0]), 1) + 0.0


def _weight(number: int, z: float) -> Blank:
    parabola = 0.75 * (1 - z**2)
    slips = (
        ((parabola, _("This point is outside the window, where the kernel is 0.")),)
        if abs(z) > 1
        else ((1 - z**2, _("The factor 0.75 is missing.")), (0.75 * (1 - abs(z)), _("z must be squared.")))
    )
    return Blank(f"kernel_{number}", max(parabola, 0.0), 0.013, _("K = 0.75(1 − z²), or 0 if |z| > 1."), slips)


def parzen(model: DensityModel) -> Worksheet:
    if model.kernel != "parabolic":
        raise Undefined(_("This worksheet needs the parabolic kernel."))
    (points, x), h, n = _points(model), float(f"{model.h:.3g}"), model.sample.n
    rows = []
    for number, point in enumerate(points.tolist(), 1):
        z, undivided = (x - point) / h, (x - point, _("Divide the difference by h."))
        place = Blank(f"z_{number}", z, 0.0075, _("z = (x − xᵢ)/h, to two decimals or more."), (undivided,))
        rows.append((number, point, place, _weight(number, z)))
    weights = [row[3] for row in rows]
    whole = sum(weight.value for weight in weights)
    inside = [weight for weight in weights if weight.value]
    terms = added(inside) or ["0"]
    total = Blank("kernel_sum", whole, 0.03, _("Add the column K(z)."), working=(r"\sum K(z_i)=", *terms))
    estimate = Blank(
        "estimate",
        whole / (n * h),
        0.0051,
        _("Divide the sum by nh."),
        (
            (whole / n, _("Divide by h as well.")),
            (whole / h, _("Divide by n as well.")),
            (whole / (max(len(inside), 1) * h), _("n counts the whole sample, not only the window.")),
        ),
        (r"\hat{f}(", x, r")=\frac{\sum K(z_i)}{nh}=\frac{", total, rf"}}{{{n}\cdot", h, "}"),
    )
    return Worksheet(
        _("The Rosenblatt–Parzen estimate at one point"),
        ("i", "xᵢ", "z", "K(z)"),
        tuple(rows),
        (("ΣK(z) =", total), ("f(x) =", estimate)),
        _("Here x = {x}, h = {h} and n = {n}.", x=x, h=h, n=n),
        method=_("The kernels of the points in the window are added up, and the sum is divided by nh."),
    )


def neighbours(model: DensityModel) -> Worksheet:
    (points, x), k, n = _points(model), model.k, model.sample.n
    hint = _("A distance is |x − xᵢ|, and is never negative.")
    distances = [Blank(f"distance_{i}", abs(x - point), 0.0051, hint) for i, point in enumerate(points.tolist(), 1)]
    ordered = np.sort(np.abs(x - points)).tolist()
    if not (rho := ordered[k - 1]):
        raise Undefined(_("Where k points coincide, the estimate is infinite."))
    miscounted = _("Count again: ρ is the k-th distance in rising order.")
    radius = Blank(
        "radius",
        rho,
        0.0051,
        _("Put the distances in rising order, and take the k-th."),
        (
            (2 * rho, _("That is the whole width of the window, and ρ is half of it.")),
            *((other, miscounted) for other in ordered),
        ),
    )
    value = (k - 1) / (2 * n * rho)
    estimate = Blank(
        "estimate",
        value,
        max(0.01 * value, 0.0051),
        _("Divide k − 1 by 2nρ."),
        (
            (value * k / (k - 1), _("The numerator is k − 1, not k.")),
            (2 * value, _("The window is 2ρ wide: the 2 is missing.")),
        ),
        (r"\hat{f}(", x, rf")=\frac{{k-1}}{{2n\rho}}=\frac{{{k - 1}}}{{2\cdot{n}\cdot", radius, "}"),
    )
    return Worksheet(
        _("The nearest-neighbour estimate at one point"),
        ("i", "xᵢ", "|x − xᵢ|"),
        tuple((number, *row) for number, row in enumerate(zip(points.tolist(), distances, strict=True), 1)),
        (("ρ =", radius), ("f(x) =", estimate)),
        _("Here x = {x}, k = {k} and n = {n}.", x=x, k=k, n=n),
        method=_("The window around x is widened until it holds k points."),
    )


WORKSHEETS = {"parzen": parzen, "neighbours": neighbours}
