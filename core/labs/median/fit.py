"""The chosen parametric model in detail: its two fits, their parameters and their equations."""

import math
from dataclasses import replace

import numpy as np

from practilab.core.base.text import Text, _, join
from practilab.core.fitting.equation import Equation, equation, handy_origin
from practilab.core.fitting.parametric import ParametricFit
from practilab.core.framework.model import View
from practilab.core.framework.scene import Cell, Curve, Figure, Layer, Prose, Role, Strong, Table
from practilab.core.labs.median.fit_readings import ABSOLUTE, SQUARES, TOO_FEW_DIGITS, standard_errors, why_no_error
from practilab.core.labs.median.model import MedianModel
from practilab.core.labs.median.printing import input_meanings, typeset
from practilab.core.labs.median.robustness import median_curve
from practilab.core.labs.median.several import SeveralInputsModel
from practilab.core.labs.smoothing.figures import scatter


def fits(model: MedianModel, view: View) -> Figure:
    absolute, squares = model.fit(model.structure), model.fit(model.structure, "squared")
    if isinstance(model, SeveralInputsModel):
        return model.map_of(absolute.predict, Role.MODEL, ABSOLUTE)
    x = model.grid(view)
    curves: list[Layer] = [
        replace(median_curve(model, view), thin=True),
        Curve("squares", Role.RIVAL_MODEL, x, squares.predict(x[:, None]), label=SQUARES),
        Curve("model", Role.MODEL, x, absolute.predict(x[:, None]), label=ABSOLUTE),
    ]
    return scatter(model, view, [], curves)


def squares_map(model: MedianModel) -> Figure:
    assert isinstance(model, SeveralInputsModel)
    return model.map_of(model.fit(model.structure, "squared").predict, Role.RIVAL_MODEL, SQUARES)


def _written_fits(model: MedianModel) -> list[tuple[ParametricFit, Equation]]:
    """Both fits, in the same terms."""
    x, both = model.sample.inputs, (model.fit(model.structure), model.fit(model.structure, "squared"))
    origin = handy_origin(both[0], x)
    return [(fit, equation(fit, x, origin)) for fit in both]


def coefficients(model: MedianModel) -> Table:
    both, sample, is_polynomial = _written_fits(model), model.sample, isinstance(model.structure, int)
    names = [typeset(name) if is_polynomial and name != "1" else name for name in both[0][1].names]
    columns: list[list[Cell]] = [[*names, _("Mean absolute residual"), _("Mean squared residual")]]
    notes: list[Text] = []
    for fit, written in both:
        residuals, errors = sample.y - fit.predict(sample.inputs), standard_errors(fit, written, sample)
        losses = (_brief(float(np.mean(np.abs(residuals) ** power)), 6) for power in (1, 2))
        columns.append([*written.values.tolist(), *losses])
        columns.append([*("*" if math.isnan(error) else _brief(error, 4) for error in errors), None, None])
        notes += [join("* ", why_no_error(fit))] if np.isnan(errors).any() else []
        notes += [] if written.faithful else [TOO_FEW_DIGITS]
    return Table(
        (_("Coefficient of") if is_polynomial else _("Parameter"), _("Least deviations"), "±", SQUARES, "±"),
        tuple(zip(*columns, strict=True)),
        digits=max(written.digits for _fit, written in both),
        footnote=join(*dict.fromkeys(notes), separator=" ")
        or _("± is the standard error. It allows for noise that changes with x."),
    )


def _brief(value: float, digits: int) -> float:
    """The table shows as many digits as the parameters need, which is too many for its other numbers."""
    return float(f"{value:.{digits}g}")


def equations(model: MedianModel) -> Prose:
    paragraphs: list[tuple[Text | Strong, ...]] = []
    for title, (_fit, written) in zip((ABSOLUTE, SQUARES), _written_fits(model), strict=True):
        paragraphs.append((Strong(join(title, ": ")), "Ŷ = ", typeset(written.text)))
        paragraphs += [] if written.faithful else [(TOO_FEW_DIGITS,)]
    if model.state.data:
        paragraphs.insert(0, (input_meanings(model.state.data),))
    return Prose(tuple(paragraphs))
