"""The regression estimate with its layers, and the probe."""

import numpy as np

from practilab.core.base.text import _, join
from practilab.core.framework.model import View
from practilab.core.framework.scene import Bars, Curve, Figure, Gesture, Layer, Overlay, Points, Role, floats, strokes
from practilab.core.framework.state import LabState
from practilab.core.labs.common import fan_layers, input_at
from practilab.core.labs.regression.model import RegressionModel
from practilab.core.labs.regression.parameters import PICKED, SHOW_BAND, SHOW_HALVES, SHOW_RESIDUALS
from practilab.core.labs.smoothing.editing import MOST_EDITABLE
from practilab.core.labs.smoothing.figures import (
    confidence_band,
    estimate_curve,
    local_layers,
    local_text,
    scatter,
    weight_layers,
)

_MOST_TERMS = 6


def estimate(model: RegressionModel, view: View) -> Figure:
    sample, settings, kind = model.sample, model.settings, model.kind
    under = confidence_band(model, view)
    over: list[Layer] = []
    if settings[SHOW_BAND]:
        sides = floats(-np.inf), floats(np.inf), floats(sample.y.min()), floats(sample.y.max())
        under.append(Bars("band", Role.MODEL, *sides, faint=True, label="[min y, max y]"))
    if settings[SHOW_RESIDUALS]:
        some = slice(None, None, sample.n // MOST_EDITABLE + 1)
        x, y = sample.x[some], sample.y[some]
        label = _("Residuals") if len(x) == sample.n else _("Some of the residuals")
        under.append(
            Curve("residuals", Role.RIVAL, strokes(x, x), strokes(y, model.estimate(kind, x)), faint=True, label=label)
        )
    if settings[SHOW_HALVES] and not model.is_recommended:
        x, y = model.smoother.x, model.smoother.y
        over.append(Points("training", Role.MODEL, x[::2], y[::2], "square", label=_("Training half")))
        over.append(Points("examined", Role.RIVAL_MODEL, x[1::2], y[1::2], "diamond", label=_("Examined half")))
    coarse = model.grid(view, 256)
    over += fan_layers(coarse, model.fan(kind, coarse))
    over.append(estimate_curve(model, view, kind, "estimate", Role.ESTIMATE, _("Estimate η")))
    if (index := model.picked) is not None:
        over += _left_out(model, view, index)
    return scatter(model, view, under, over, click=None if model.is_recommended else pick_point)


def pick_point(model: RegressionModel, gesture: Gesture) -> LabState:
    return model.state.with_values(PICKED.to(0 if model.picked == gesture.index else gesture.index + 1))


def _left_out(model: RegressionModel, view: View, index: int) -> list[Layer]:
    others, predicted = model.without_picked(index)
    x, y, grid = model.sample.x[index], model.sample.y[index], model.grid(view)
    near = grid[np.abs(grid - x) <= 1.2 * model.h]
    curve = others.predict(near, h=model.h, kernel=model.kernel)
    return [
        Curve("left-out", Role.RIVAL, near, curve, label=_("Without the picked point")),
        Curve("picked-residual", Role.MARK, floats(x, x), floats(y, predicted), thin=True),
        Points("picked", Role.MARK, floats(x), floats(y), "ring", 2, label=_("Picked point")),
        Points("left-out-prediction", Role.RIVAL, floats(x), floats(predicted), "diamond", label=_("Its prediction")),
    ]


def probe(model: RegressionModel, x: float) -> Overlay:
    layers, y, weights = weight_layers(model, x)
    if model.is_recommended:
        return Overlay((*layers, *local_layers(model, x)), local_text(model, x, len(y)))
    if not len(y):
        return Overlay(
            tuple(layers),
            _("No point lies within h of x = {x}, so there is no estimate here.", x=input_at(model.state, x)),
        )
    value = float(weights @ y)
    heaviest = np.argsort(-weights)[:_MOST_TERMS] if len(y) < 10_000 else [int(weights.argmax())]
    terms = [_("{weight:2}·({y:3})", weight=float(weights[i]), y=float(y[i])) for i in heaviest]
    text = _(
        "η({x}) = Σwᵢyᵢ = {terms} = {value}\nPoints in the window: {count}. Their weights add up to 1.",
        x=input_at(model.state, x),
        terms=join(*terms, *["…"] * (len(y) > len(terms)), separator=" + "),
        value=value,
        count=len(y),
    )
    return Overlay((*layers, Points("probe-estimate", Role.ESTIMATE, floats(x), floats(value), size=1.6)), text)
