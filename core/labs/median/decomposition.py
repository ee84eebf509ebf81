"""The characteristics in a table, and the paper's identity Δy² = Δ₁² + Δ₂² as a picture."""

import math
from contextlib import suppress

import numpy as np

from practilab.core.base.text import Text, _, join
from practilab.core.characteristics import Characteristics
from practilab.core.framework.model import Undefined
from practilab.core.framework.scene import Axis, Bars, Cell, Curve, Figure, Labels, Layer, Role, Rule, Table, floats
from practilab.core.labs.median.model import MedianModel

_ROWS: tuple[tuple[Text, str, str, str, str], ...] = (
    (_("Spread of y"), "Δy", "delta_y", "Dy", "d_y"),
    (_("Left unexplained"), "Δ₁", "delta_1", "D₁", "d_1"),
    (_("Explained by x"), "Δ₂", "delta_2", "D₂", "d_2"),
    (_("Ratio"), "Δ₂/Δy", "modular_ratio", "√(D₂/Dy)", "dispersion_ratio"),
    (_("Left by the model"), "Δ₁ᵖ", "delta_1p", "D₁ᵖ", "d_1p"),
    (_("Explained by the model"), "Δ₂ᵖ", "delta_2p", "D₂ᵖ", "d_2p"),
    (_("Parametric ratio"), "Δ₂ᵖ/Δy", "parametric_ratio", "√(D₂ᵖ/Dy)", "parametric_dispersion_ratio"),
    (_("Closeness"), "Δ₂ᵖ/Δ₂", "closeness", "√(D₂ᵖ/D₂)", "dispersion_closeness"),
    (_("Relative correlation"), "R", "correlation", "R", "dispersion_correlation"),
    (_("Best against model"), "Δ₁/Δ₁ᵖ", "fit_ratio", "", ""),
    (_("The identity"), "(Δ₁²+Δ₂²)/Δy²", "identity_ratio", "(D₁+D₂)/Dy", "variance_ratio"),
    (
        _("The model's identity"),
        "(Δ₁ᵖ²+Δ₂ᵖ²)/Δy²",
        "parametric_identity_ratio",
        "(D₁ᵖ+D₂ᵖ)/Dy",
        "parametric_variance_ratio",
    ),
)


def _sources(model: MedianModel) -> list[Characteristics]:
    """The estimates, and then the exact values if there are any."""
    sources = [model.estimated(model.structure, True)]
    with suppress(Undefined):
        sources.append(model.exact())
    return sources


def table(model: MedianModel) -> Table:
    sources = _sources(model)
    marks: dict[Text, str] = {}

    def cell(source: Characteristics, name: str) -> Cell:
        if not name:
            return None
        value: float = getattr(source, name)
        if name not in source.reasons:
            return value
        mark = marks.setdefault(source.reasons[name], "*" * (len(marks) + 1))
        return join(_("undefined") if math.isnan(value) else value, mark)

    rows = [
        (title, symbol, *(cell(each, name) for each in sources), twin, *(cell(each, twin_name) for each in sources))
        for title, symbol, name, twin, twin_name in _ROWS
    ]
    padding = (None,) * (2 * len(sources))
    rows.insert(2, (_("The same by leave-one-out"), "Δ₁", model.score("loo"), *padding))
    headings = (_("Estimate"), _("Exact"))[: len(sources)]
    return Table(
        ("", _("Modular"), *headings, _("Dispersion"), *headings),
        tuple(rows),
        strong_rows=frozenset(place for place, row in enumerate(rows) if row[1] == "Δ₂ᵖ/Δ₂"),
        footnote=join(*(join(mark, " ", reason) for reason, mark in marks.items()), separator="  "),
    )


def triangle(model: MedianModel) -> Figure:
    found, *truth = _sources(model)
    if "identity_ratio" in found.reasons or not min(found.delta_1, found.delta_2) > 1e-9 * found.delta_y:
        raise Undefined(_("One side is zero, so the triangle has no angle."))
    first, second = found.delta_1 / found.delta_y, found.delta_2 / found.delta_y
    angle = _angle(found)
    # The angle between Δ₂ and Δ₁ is at the origin, with Δ₂ lying to its left.
    tip = first * np.array([-math.cos(angle), math.sin(angle)])
    arc = np.linspace(0, angle, 24)
    radius = 0.2 * min(first, second, 0.6)
    angle_text = _("{angle:3}°", angle=math.degrees(angle))
    if truth and math.isfinite(exact := _angle(truth[0])):
        angle_text = _("{angle:3}° (exact: {exact:3}°)", angle=math.degrees(angle), exact=math.degrees(exact))
    layers: tuple[Layer, ...] = (
        Curve("right-angle", Role.GUIDE, floats(0, 0), floats(0, first), label=_("The paper's right angle")),
        Curve("arc", Role.MARK, -radius * np.cos(arc), radius * np.sin(arc), label=angle_text),
        Curve("delta-2", Role.MODEL, floats(-second, 0), floats(0, 0)),
        Curve("delta-1", Role.ESTIMATE, floats(0, tip[0]), floats(0, tip[1])),
        Curve("delta-y", Role.TRUTH, floats(-second, tip[0]), floats(0, tip[1])),
        Labels("delta-2-name", Role.MODEL, floats(-second / 2), floats(0), (join("Δ₂ = ", found.delta_2),), (0, -1)),
        Labels(
            "delta-1-name",
            Role.ESTIMATE,
            floats(max(tip[0] / 2, 0)),
            floats(tip[1] / 2),
            (join("Δ₁ = ", found.delta_1),),
            (1.1, 0),
        ),
        Labels(
            "delta-y-name",
            Role.TRUTH,
            floats((tip[0] - second) / 2),
            floats(tip[1] / 2),
            (join("Δy = ", found.delta_y),),
            (-1, 1),
        ),
    )
    x, y = (min(-second, tip[0]) - 0.25, max(tip[0], 0) + 0.4), (-0.15, first + 0.1)
    return Figure(Axis("", x), Axis("", y), layers, drawing=True)


def _angle(found: Characteristics) -> float:
    """Between the sides Δ₁ and Δ₂, by the law of cosines."""
    cosine = np.divide(found.delta_1**2 + found.delta_2**2 - found.delta_y**2, 2 * found.delta_1 * found.delta_2)
    return float(np.arccos(np.clip(cosine, -1, 1)))


def bars(model: MedianModel) -> Figure:
    model.characteristic("identity_ratio")  # With a constant y there is no whole, and this says so.
    sources = [each for each in _sources(model) if "identity_ratio" not in each.reasons]
    parts = np.array(
        [(each.delta_1**2, each.delta_2**2, each.delta_y**2) for each in sources]
        + [(each.d_1, each.d_2, each.d_y) for each in sources]
    )
    first, total = parts[:, 0] / parts[:, 2], (parts[:, 0] + parts[:, 1]) / parts[:, 2]
    places = np.arange(len(parts), dtype=float)
    names = tuple(name for symbol in ("Δ²", "D") for name in (symbol, _("{name} exact", name=symbol))[: len(sources)])
    left, right, inside = places - 0.3, places + 0.3, total < 1.01
    return Figure(
        Axis("", (-0.6, len(places) - 0.4), names=names),
        Axis(_("Share of Δy² or Dy"), (0, max(1.2, 1.15 * total.max()))),
        (
            Bars("first", Role.ESTIMATE, left, right, np.zeros_like(first), first, label="Δ₁², D₁"),
            Bars("second", Role.MODEL, left, right, first, total, label="Δ₂², D₂"),
            Rule("whole", Role.TRUTH, 1, vertical=False, label="Δy², Dy"),
            # A sum touches the top of its bar, on the side away from the line of the whole.
            Labels("totals", Role.GUIDE, places[~inside], total[~inside], tuple(total[~inside].tolist()), (0, 1)),
            Labels("totals-inside", Role.GUIDE, places[inside], total[inside], tuple(total[inside].tolist()), (0, -1)),
        ),
    )
