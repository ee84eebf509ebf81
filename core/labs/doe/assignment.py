"""The variants of the design-of-experiments lab: a quadratic object on the nine-run plan."""

from practilab.core import doe
from practilab.core.base.arrays import Floats
from practilab.core.base.text import _
from practilab.core.framework.lab import Assignment
from practilab.core.framework.parameters import Values
from practilab.core.framework.scene import Reading
from practilab.core.labs.doe.model import DoeModel
from practilab.core.labs.doe.parameters import FACTORS, FORMULA, HIGHS, LOWS, OBJECT
from practilab.core.labs.doe.tables import centred_matrix
from practilab.core.labs.doe.terms import term_name
from practilab.core.labs.doe.worksheets import TERM_NAMES
from practilab.core.simulation.streams import pick, rounded


def _draw(u: Floats) -> Values:
    sign = pick(u[0], (1, -1))
    first, second = f"(u1 - {rounded(u[1], 0, 3)})", f"(u2 - {rounded(u[2], 0, 3)})"
    squares = f"{sign * rounded(u[3], 0.6, 2):+}*{first}^2 {sign * rounded(u[4], 0.6, 2):+}*{second}^2"
    return {
        "object": "formula",
        "formula": f"{round(rounded(u[5], 30, 80))} {squares} {rounded(u[6], -1, 1):+}*{first}*{second}",
        "goal": "minimum" if sign > 0 else "maximum",
        "noise": rounded(u[7], 0.02, 0.05, 2),
        "centre_1": pick(u[8], (0.0, 1.0, 2.0)),
        "centre_2": pick(u[9], (0.0, 1.0, 2.0)),
        "step_1": pick(u[10], (1.5, 2.0, 2.5)),
        "step_2": pick(u[11], (1.5, 2.0, 2.5)),
    }


def _coefficient(term: doe.Term) -> str:
    """With the squares centred, the column of ones gives β′₀."""
    return doe.term_symbol(term) if term else "β′₀"


def _key(model: DoeModel) -> list[Reading]:
    results, columns = model.results, centred_matrix(model)[1]
    sums = zip(model.terms, results.means @ columns, strict=True)
    misses = results.means - model.fit.predict(results.points)
    return [
        *(Reading(f"mean_{run}", _("Mean of run {run}", run=run), mean) for run, mean in enumerate(results.means, 1)),
        *(
            Reading(f"variance_{run}", _("Variance of run {run}", run=run), variance)
            for run, variance in enumerate(results.variances, 1)
        ),
        Reading("sum_of_variances", _("Sum of the variances"), results.variances.sum()),
        *(
            Reading(f"column_{term_name(term)}_dot_y", _("Sum (x, ȳ) for {name}", name=_coefficient(term)), total)
            for term, total in sums
        ),
        Reading("sum_of_squared_misses", _("Sum of squared residuals"), (misses**2).sum()),
    ]


ASSIGNMENT = Assignment(
    _draw,
    _key,
    (
        "centred_intercept",
        *(f"{letter}_{term}" for letter in ("beta", "alpha") for term in TERM_NAMES),
        *(f"beta_{term}_error" for term in TERM_NAMES),
        *("pure_error_variance", "cochran_g", "cochran_critical", "student_critical"),
        *("lack_of_fit_variance", "lack_of_fit_f", "lack_of_fit_critical", "verdict"),
        *("stationary_kind", "stationary_1", "stationary_2", "sigma"),
    ),
    (OBJECT, FORMULA, FACTORS, *LOWS, *HIGHS),
)
