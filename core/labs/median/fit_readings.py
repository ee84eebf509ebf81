"""A fit's equation, parameters and standard errors, and the names under which programs read them."""

import math
from collections.abc import Iterator

from practilab.core.base.arrays import Floats
from practilab.core.base.memo import memo
from practilab.core.base.text import Text, _, join, show
from practilab.core.data.dataset import Dataset
from practilab.core.fitting.equation import Equation, equation, handy_origin
from practilab.core.fitting.parametric import ParametricFit, TypedCurve
from practilab.core.fitting.uncertainty import Uncertainty, uncertainty
from practilab.core.framework.parameters import Option
from practilab.core.framework.scene import Reading
from practilab.core.labs.median.printing import input_meanings, typeset, with_digits
from practilab.core.labs.smoothing.sample import Sample

ABSOLUTE, SQUARES = _("Least absolute deviations"), _("Least squares")
TOO_FEW_DIGITS = _("Even with all their digits, these numbers do not give the curve.")


@memo
def _uncertainty(sample: Sample, fit: ParametricFit) -> Uncertainty:
    return uncertainty(fit, sample.inputs, sample.y)


def standard_errors(fit: ParametricFit, written: Equation, sample: Sample) -> Floats:
    return _uncertainty(sample, fit).errors(written.combinations)


def why_no_error(fit: ParametricFit) -> Text:
    if not fit.converged:
        return _("A fit that did not converge has no standard errors.")
    return _("The data do not determine this parameter, or leave no residuals to judge it by.")


def inputs_reading(data: Dataset) -> Reading:
    meanings = input_meanings(data)
    return Reading("equation_inputs", _("Inputs"), Option(show(meanings, "en"), meanings))


def fit_readings(fit: ParametricFit, sample: Sample) -> Iterator[Reading]:
    """A polynomial's parameters here always belong to plain powers of x, so a name has one meaning for all data."""
    x, is_main = sample.inputs, fit.minimised == "absolute"
    prefix = "" if is_main else "squares_"

    def label(text: Text) -> Text:
        return text if is_main else _("{name}, least squares", name=text)

    handy, plain = equation(fit, x, handy_origin(fit, x)), equation(fit, x)
    caveat = "" if handy.faithful else TOO_FEW_DIGITS
    yield Reading(f"{prefix}equation", label("Ŷ(x)"), Option(handy.text, typeset(handy.text)), caveat)
    errors, caveat = standard_errors(fit, plain, sample).tolist(), "" if plain.faithful else TOO_FEW_DIGITS
    # The user's name comes last, so that no choice of it can give the name of another readout.
    for key, (name, value), error in zip(_keys(fit), fit.parameters.items(), errors, strict=True):
        title = name if isinstance(fit.curve, TypedCurve) else _("Coefficient of {term}", term=name)
        yield Reading(f"{prefix}parameter_{key}", label(title), value, caveat, with_digits(value, plain.digits))
        found, reason = (None, why_no_error(fit)) if math.isnan(error) else (error, "")
        yield Reading(f"{prefix}standard_error_{key}", join("  ", _("Standard error")), found, reason)


def _keys(fit: ParametricFit) -> list[str]:
    """A term is named by its factors, as in the experiments lab: 0, 1, 2, 11, 12, …."""
    if isinstance(fit.curve, TypedCurve):
        return list(fit.parameters)
    return ["".join(str(j) * power for j, power in enumerate(term, 1)) or "0" for term in fit.curve.basis.powers]
