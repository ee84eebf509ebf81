"""Pictures of the plan's orthogonality, of the effects, and of the residuals."""

import numpy as np

from practilab.core import doe
from practilab.core.base.arrays import Floats
from practilab.core.base.text import Text, _, blaming, join, subscript
from practilab.core.data.scales import Levels
from practilab.core.data.taking import Gathered
from practilab.core.framework.model import Undefined
from practilab.core.framework.ranges import extent, padded
from practilab.core.framework.scene import (
    Axis,
    Bars,
    Curve,
    Figure,
    Gesture,
    HeatMap,
    Labels,
    Layer,
    Points,
    Prose,
    Role,
    Rule,
    floats,
)
from practilab.core.framework.state import LabState
from practilab.core.labs.common import exclude_point, excluded_layers, has_rows
from practilab.core.labs.doe.journal import Results
from practilab.core.labs.doe.model import DoeModel
from practilab.core.labs.doe.parameters import GENERATORS
from practilab.core.labs.doe.tables import centred_matrix, column_products
from practilab.core.labs.maps import map_axes

_MOST_RANKED = 12
_MOST_NUMBERED = 8
_RESOLUTIONS = {3: "III", 4: "IV", 5: "V", 6: "VI", 7: "VII"}
_REACH = (-1.05, 1.05)
_LEVELS = np.linspace(-1, 1, 21)


def gram(model: DoeModel) -> Figure:
    names, products = centred_matrix(model)[0], column_products(model)
    count = len(names)
    span = (-0.5, count - 0.5)
    sizes = np.where(products == 0, np.nan, np.abs(products))[::-1]
    layers: list[Layer] = [HeatMap("products", Role.GUIDE, sizes, span, span, smooth=False)]
    if count <= _MOST_NUMBERED:
        across, up = np.meshgrid(np.arange(count, dtype=float), np.arange(count, dtype=float))
        layers.append(Labels("numbers", Role.GUIDE, across.ravel(), up.ravel(), tuple(products[::-1].ravel().tolist())))
    return Figure(
        Axis("", span, names=tuple(names)),
        Axis("", span, names=tuple(names[::-1])),
        tuple(layers),
        Axis("|XᵀX|", (0, float(np.abs(products).max()))),
        hint=_("The plan is orthogonal when everything off the diagonal is zero."),
    )


def aliases(model: DoeModel) -> Prose:
    with blaming(GENERATORS.name):
        found = doe.aliasing(model.factors, model.settings[GENERATORS])
    lines: list[Text] = [
        _("Resolution {resolution}", resolution=_RESOLUTIONS[found.resolution]),
        found.defining_relation,
        *found.chains,
    ]
    return Prose(tuple((line,) for line in lines))


def ranked(model: DoeModel) -> Figure:
    fit = model.fit
    if len(fit.terms) < 2:
        raise Undefined(_("Every term is switched off."))
    tested = fit.student.passed is not None
    sizes = np.abs(fit.t if tested else fit.beta)[1:]
    order = np.argsort(sizes)[-_MOST_RANKED:]
    places = np.arange(len(order), dtype=float)
    layers: list[Layer] = []
    for role, label, kept in (
        (Role.ESTIMATE, "β > 0", fit.beta[1:][order] >= 0),
        (Role.RIVAL, "β < 0", fit.beta[1:][order] < 0),
    ):
        if len(at := places[kept]):
            layers.append(Bars(f"bars-{role}", role, 0 * at, sizes[order][kept], at - 0.35, at + 0.35, label=label))
    if tested:
        layers.append(Rule("critical", Role.TRUTH, fit.student.critical, label=_("Significance line")))
    longest = max(float(sizes.max()), fit.student.critical if tested else 0)
    return Figure(
        Axis("|t|" if tested else "|β|", (0, 1.05 * longest or 1)),
        Axis(_("Term"), (-0.6, len(order) - 0.4), names=tuple(doe.term_symbol(fit.terms[i + 1]) for i in order)),
        tuple(layers),
        hint=_("The largest effects, at most {count}.", count=_MOST_RANKED),
    )


def _lines(model: DoeModel, axis: Axis, lines: list[tuple[Text, int, dict[int, float]]]) -> Figure:
    """Each line moves one factor from −1 to 1, with some others at given levels and the rest at 0."""
    curves = []
    for series, (name, moved, fixed) in enumerate(lines):
        coded = np.zeros((len(_LEVELS), model.factors))
        coded[:, list(fixed)], coded[:, moved] = list(fixed.values()), _LEVELS
        y = model.fit.predict(model.natural(coded))
        curves.append(Curve(f"line-{series}", Role.SERIES, _LEVELS, y, series=series, label=name))
    y_axis = Axis(model.output_name, padded(*extent(*(curve.y for curve in curves))))
    return Figure(axis, y_axis, tuple(curves))


def main_effects(model: DoeModel) -> Figure:
    def name(j: int) -> Text:
        if isinstance(scale := model.scale(j), Levels):
            return join(model.level_name(j, -1), " → ", scale.high)
        return "x" + subscript(j + 1)

    return _lines(model, Axis(_("Coded level"), _REACH), [(name(j), j, {}) for j in range(model.factors)])


def interaction(model: DoeModel) -> Figure:
    across, up = map_axes(model.settings)
    in_words = isinstance(model.scale(across), Levels)
    axis = model.factor_axis(across, _REACH) if in_words else Axis("x" + subscript(across + 1), _REACH)
    return _lines(model, axis, [(model.level_name(up, level), across, {up: level}) for level in (-1, 1)])


def _exclude_run(model: DoeModel, gesture: Gesture) -> LabState:
    """The residuals come point by point of the plan, not in the table's order."""
    data = model.dataset()
    order = Results.of_rows(data.x, np.arange(len(data.x), dtype=float), data.blocks).rows()[1]
    return exclude_point(model, Gesture(index=int(order[gesture.index])))


def residuals(model: DoeModel) -> Figure:
    fit, from_table = model.fit, has_rows(model.state)

    def missed(rows: Gathered) -> tuple[Floats, Floats]:
        effects = dict(zip(fit.block_labels, fit.block_effects.tolist(), strict=False))
        predicted = fit.predict(rows.x) + np.array([effects.get(block, 0.0) for block in rows.blocks.tolist()])
        return predicted, rows.y - predicted

    points = Points(
        "residuals", Role.SAMPLE, fit.fitted, fit.residuals, double_click=_exclude_run if from_table else None
    )
    layers = [points, *excluded_layers(model.state, missed)]
    x, y = (floats(*(getattr(layer, name) for layer in layers)) for name in "xy")
    # Without a floor, an exact fit would show its rounding errors as if they meant something.
    reach = max(1.15 * float(np.abs(y).max()), 1e-6 * float(np.ptp(fit.fitted))) or 1.0
    return Figure(
        Axis(_("Model ŷ"), padded(*extent(x))),
        Axis("y − ŷ", (-reach, reach)),
        (Rule("zero", Role.GUIDE, 0, vertical=False), *layers),
        hint=_("Double-click a run to exclude its row, or a cross to restore it.") if from_table else "",
    )
