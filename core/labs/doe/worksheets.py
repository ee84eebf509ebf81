"""The hand calculation of the practicum's nine-run plan."""

import numpy as np

from practilab.core import doe
from practilab.core.base.text import _
from practilab.core.framework.model import Undefined
from practilab.core.framework.scene import Cell
from practilab.core.framework.worksheet import Blank, Worksheet
from practilab.core.labs.doe.model import DoeModel

_TERMS = ("0", "1", "2", "12", "11", "22")
_COLUMNS = ("x₀", "x₁", "x₂", "x₁x₂", "x′₁", "x′₂")
_IN_LATEX = ("x_0", "x_1", "x_2", "x_1x_2", r"x^\prime_1", r"x^\prime_2")
_THIRDS = {1: "1/3", -2: "−2/3"}


def coefficients(model: DoeModel) -> Worksheet:
    plan = doe.orthogonal_composite(2)
    if model.coded_plan.shape != plan.shape or not np.allclose(model.coded_plan, plan):
        raise Undefined(_("This worksheet needs the nine-run plan."))
    plain, means = doe.model_matrix(plan, doe.model_terms(2, "quadratic")), model.results.means.round(2)
    matrix = plain - [0, 0, 0, 0, 2 / 3, 2 / 3]
    divisors = (matrix**2).sum(axis=0).round().tolist()
    sums, betas = [], []
    for j, (term, divisor) in enumerate(zip(_TERMS, divisors, strict=True)):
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
    )


WORKSHEETS = {"coefficients": coefficients}
