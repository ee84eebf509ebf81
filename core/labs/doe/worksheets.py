"""The hand calculations of the practicum's nine-run plan: its coefficients, its noise and its adequacy."""

import math

import numpy as np

from practilab.core import doe
from practilab.core.base.arrays import Floats
from practilab.core.base.text import _, subscript
from practilab.core.framework.model import Undefined
from practilab.core.framework.scene import Cell
from practilab.core.framework.worksheet import Blank, Worksheet
from practilab.core.labs.doe.model import DoeModel

TERM_NAMES = ("0", "1", "2", "12", "11", "22")
_COLUMNS = ("x₀", "x₁", "x₂", "x₁x₂", "x′₁", "x′₂")
_IN_LATEX = ("x_0", "x_1", "x_2", "x_1x_2", r"x^\prime_1", r"x^\prime_2")
_THIRDS = {1: "1/3", -2: "−2/3"}


def _nine_runs(model: DoeModel) -> Floats:
    plan = doe.orthogonal_composite(2)
    if model.coded_plan.shape != plan.shape or not np.allclose(model.coded_plan, plan):
        raise Undefined(_("This worksheet needs the nine-run plan."))
    return plan


def _replicates(model: DoeModel) -> int:
    _nine_runs(model)
    if model.replicates < 2 or not np.isfinite(model.results.y).all():
        raise Undefined(_("This worksheet needs every run to be repeated."))
    return model.replicates


def _margin(value: float) -> float:
    """Room for keeping three digits, or three decimals, in this number and in those that lead to it."""
    return max(0.015 * abs(value), 0.001)


def coefficients(model: DoeModel) -> Worksheet:
    plan = _nine_runs(model)
    plain, means = doe.model_matrix(plan, doe.model_terms(2, "quadratic")), model.results.means.round(2)
    matrix = plain - [0, 0, 0, 0, 2 / 3, 2 / 3]
    divisors = (matrix**2).sum(axis=0).round().tolist()
    sums, betas = [], []
    for j, (term, divisor) in enumerate(zip(TERM_NAMES, divisors, strict=True)):
        total, bar = float(matrix[:, j] @ means), r"\bar{y}"
        uncentred = (float(plain[:, j] @ means), _("That is the sum with x², not with x′ = x² − 2/3."))
        rough = (float(matrix[:, j].round(2) @ means), _("Keep 1/3 and 2/3 as fractions: 0.33 and 0.67 are too rough."))
        slips = (uncentred, rough, (total / divisor, _("That is the coefficient already. This row has the sums.")))
        hint = _("Multiply each entry of the column by the ȳ of its row, and add.")
        sums.append(Blank(f"sum_{term}", total, 0.016, hint, slips))
        symbol = rf"\beta_{{{term}}}" if j else r"\beta^\prime_0"
        working = (
            rf"{symbol}=\frac{{({_IN_LATEX[j]},{bar})}}{{{divisor:.0f}}}=\frac{{",
            sums[-1],
            f"}}{{{divisor:.0f}}}",
        )
        slips = (
            (total, _("That is the sum. Divide it by (x, x) of its column.")),
            (total / 9, _("The divisor is the column's own (x, x), not the number of runs.")),
            (total / divisor / model.replicates, _("ȳ is a mean already, so do not divide by the replicates.")),
        )
        betas.append(Blank(f"beta_{term}", total / divisor, 0.012, _("Divide the sum by (x, x)."), slips, working))
    centred, squares = betas[0].value, betas[4].value + betas[5].value
    intercept = Blank(
        "intercept",
        centred - 2 / 3 * squares,
        0.03,
        _("Take two thirds of β₁₁ + β₂₂ away from β′₀."),
        (
            (centred + 2 / 3 * squares, _("The two thirds are subtracted, with the signs that β₁₁ and β₂₂ have.")),
            (centred - squares, _("The factor 2/3 is missing.")),
        ),
        (
            r"\beta_0=\beta^\prime_0-\frac{2}{3}(\beta_{11}+\beta_{22})=",
            betas[0],
            r"-\frac{2}{3}\cdot(",
            betas[4],
            "+",
            betas[5],
            ")",
        ),
    )
    runs: list[tuple[Cell | Blank, ...]] = [
        (number, *map(int, row[:4]), *(_THIRDS[round(3 * x)] for x in row[4:]), mean)
        for number, (row, mean) in enumerate(zip(matrix.tolist(), means.tolist(), strict=True), 1)
    ]
    return Worksheet(
        _("The sums and coefficients of the nine-run plan"),
        ("№", *_COLUMNS, "ȳ"),
        (*runs, ("(x, x)", *map(int, divisors), None), ("(x, ȳ)", *sums, None), ("β", *betas, None)),
        (("β₀ = β′₀ − ⅔(β₁₁ + β₂₂) =", intercept),),
        method=_("Each coefficient is found from its own column, and β₀ is corrected for the shift of the squares."),
    )


def _first_variance(y: Floats) -> Blank:
    mean, freedom = float(y.mean().round(3)), len(y) - 1
    squares = float(((y - mean) ** 2).sum())
    terms = (part for value in y.tolist() for part in ("+", "(", value, "-", mean, ")^2"))
    return Blank(
        "variance_1",
        squares / freedom,
        _margin(squares / freedom),
        _("Add the squares of y − ȳ in this row, and divide by r − 1."),
        (
            (squares / len(y), _("Divide by r − 1, not by r.")),
            (squares, _("That is the sum of the squares. Divide it by r − 1.")),
            (math.sqrt(squares / freedom), _("That is s. The variance is its square.")),
        ),
        (r"s_1^2=\frac{", *list(terms)[1:], f"}}{{{freedom}}}"),
    )


def variances(model: DoeModel) -> Worksheet:
    """Cochran's test and the pure error. The student finds the first variance, and is given the others."""
    r, y = _replicates(model), model.results.y.round(2)
    first, others = _first_variance(y[0]), y[1:].var(axis=1, ddof=1).round(3).tolist()
    whole, largest = first.value + sum(others), max(first.value, *others)
    if not whole:
        raise Undefined(_("This worksheet needs noise: the replicates are all equal."))
    total = Blank(
        "variance_sum",
        whole,
        _margin(whole) / 2,
        _("Add all nine s²."),
        ((sum(others), _("The first run's s² is missing.")),),
    )
    cochran = Blank(
        "cochran",
        largest / whole,
        0.006,
        _("Divide the largest s² by the sum of all nine."),
        (
            (whole / largest, _("The fraction is upside down.")),
            (9 * largest / whole, _("Divide by the sum of the variances, not by their mean.")),
        ),
        (r"G=\frac{\max s_i^2}{\sum s_i^2}=\frac{", first if largest == first.value else largest, "}{", total, "}"),
    )
    pure = Blank(
        "pure_error",
        whole / 9,
        _margin(whole / 9),
        _("Take the mean of the nine s²."),
        tuple((whole / wrong, _("Divide by the number of variances, which is 9.")) for wrong in (8, 18, 9 * r)),
        (r"s_y^2=\frac{\sum s_i^2}{9}=\frac{", total, "}{9}"),
    )
    rows = zip(y.tolist(), y.mean(axis=1).round(3).tolist(), (first, *others), strict=True)
    return Worksheet(
        _("The variances of the runs, and Cochran's test"),
        ("№", *("y" + subscript(i + 1) for i in range(r)), "ȳ", "s²"),
        tuple((number, *row, mean, variance) for number, (row, mean, variance) in enumerate(rows, 1)),
        (("Σs² =", total), ("G =", cochran), (_("Variance of the pure error"), pure)),
        method=_("The noise is estimated from the scatter of the replicates."),
    )


def adequacy(model: DoeModel) -> Worksheet:
    """Fisher's test, from the means, the model's values and the pure error."""
    r, freedom = _replicates(model), 9 - len(model.fit.terms)
    means, fitted = model.results.means.round(3), model.predict(model.results.points).round(3)
    if not (pure := float(f"{model.fit.pure_error.variance:.4g}")):
        raise Undefined(_("This worksheet needs noise: the replicates are all equal."))
    differences = means - fitted
    hint = _("Take ŷ away from ȳ, and keep three decimals.")
    misses = [Blank(f"miss_{i}", miss, 0.0051, hint) for i, miss in enumerate(differences.tolist(), 1)]
    squares = float(differences @ differences)
    total = Blank(
        "miss_squares",
        squares,
        _margin(squares),
        _("Square each of the nine residuals, and add."),
        ((float(np.abs(differences).sum()), _("The residuals must be squared.")),),
    )
    misfit = r * squares / freedom
    variance = Blank(
        "lack_of_fit",
        misfit,
        _margin(misfit),
        _("Multiply the sum by r, and divide by the number of runs less the number of coefficients."),
        (
            (misfit / r, _("The factor r is missing: each ȳ is a mean of r measurements.")),
            (r * squares / 9, _("Divide by the number of runs less the number of coefficients.")),
        ),
        (rf"s_{{ad}}^2=\frac{{r\sum(\bar{{y}}_i-\hat{{y}}_i)^2}}{{N-m}}=\frac{{{r}\cdot", total, f"}}{{{freedom}}}"),
    )
    fisher = Blank(
        "fisher",
        misfit / pure,
        _margin(misfit) / pure + 0.005 * (1 + misfit / pure),
        _("Divide the lack-of-fit variance by the pure-error variance."),
        ((pure / misfit, _("The fraction is upside down.")),) if misfit else (),
        (r"F=\frac{s_{ad}^2}{s_y^2}=\frac{", variance, "}{", pure, "}"),
    )
    rows = zip(means.tolist(), fitted.tolist(), misses, strict=True)
    return Worksheet(
        _("The residuals of the model, and Fisher's test"),
        ("№", "ȳ", "ŷ", "ȳ − ŷ"),
        tuple((number, *row) for number, row in enumerate(rows, 1)),
        (("Σ(ȳ − ŷ)² =", total), (_("Variance of the lack of fit"), variance), ("F =", fisher)),
        _("The pure-error variance is {variance}, and r = {r}.", variance=pure, r=r),
        method=_("The scatter of the means about the model is compared with the noise."),
    )


WORKSHEETS = {"coefficients": coefficients, "variances": variances, "adequacy": adequacy}
