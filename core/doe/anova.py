"""The analysis of variance of a fitted surface, and what its residuals say about single runs."""

import math
from dataclasses import dataclass

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.doe.checks import FisherCheck, Variance, fisher_test, student_p
from practilab.core.doe.least_squares import without_rounding
from practilab.core.doe.surface import SurfaceFit
from practilab.core.doe.terms import Term

_FULL_LEVERAGE = 1 - 1e-9  # With such a leverage, the fit passes through a run whatever its y.


@dataclass(frozen=True, eq=False)
class Anova:
    """Each sum of squares is what the fit would lose without that part, so only an orthogonal plan's add up."""

    model: FisherCheck | None
    terms: dict[Term, FisherCheck]
    blocks: FisherCheck | None
    other_misfit: FisherCheck | None
    """The lack of fit that is not curvature, where curvature has its own test."""
    total: Variance
    r_squared: float
    adjusted_r_squared: float
    predicted_r_squared: float
    """From predicting each run by all the others. Like the other two, it is NaN where it does not exist."""


def analysis_of_variance(fit: SurfaceFit) -> Anova:
    solution, errors, columns = fit.solution, fit.errors, np.arange(len(fit.solution.coefficients))

    def tested(places: list[int]) -> FisherCheck:
        squares = solution.squares_due_to(np.isin(columns, places))
        variance = squares / len(places) if math.sqrt(squares) > fit.rounding else 0.0
        return fisher_test(Variance(variance, len(places)), errors.standard, fit.significance)

    places = {term: place for place, term in enumerate(fit.terms) if term}
    other_misfit = None
    if errors.curvature and (freedom := errors.misfit.freedom - 1):
        rest = float(without_rounding(errors.misfit.squares - errors.curvature.variance, 100 * errors.misfit.squares))
        other_misfit = fisher_test(Variance(rest / freedom, freedom), errors.pure, fit.significance)
    total = Variance.of(solution.y - solution.y.mean(), len(solution.y) - 1, fit.rounding)
    leverages = solution.leverages
    can_predict = leverages.max() < _FULL_LEVERAGE
    held_out = float(((solution.residuals / (1 - leverages)) ** 2).sum()) if can_predict else math.nan
    return Anova(
        tested(list(places.values())) if places else None,
        {term: tested([place]) for term, place in places.items()},
        tested(blocks) if (blocks := columns[len(fit.terms) :].tolist()) else None,
        other_misfit,
        total,
        1 - errors.residual.squares / (total.squares or math.nan),
        1 - errors.residual.variance / (total.variance or math.nan),
        1 - held_out / (total.squares or math.nan),
    )


@dataclass(frozen=True, eq=False)
class Studentised:
    """Residuals over their own standard errors. A run that the fit must pass through has NaN."""

    residuals: Floats
    suspect: int | None
    """The run that lies farthest from what the others predict, if noise would rarely put any run so far."""
    miss: float
    """By how much the suspect's y exceeds that prediction."""


def studentised(fit: SurfaceFit) -> Studentised | None:
    """None if the residuals say nothing about the noise."""
    solution = fit.errors.noise_fit
    noise, leverages = Variance.of(solution.residuals, solution.freedom, fit.rounding), solution.leverages
    if not noise.variance > 0 or fit.error_source == "none":
        return None
    room = np.where(leverages < _FULL_LEVERAGE, 1 - leverages, np.nan)
    scaled = solution.residuals / np.sqrt(noise.variance * room)
    worst, runner_up = np.argsort(-np.nan_to_num(np.abs(scaled)))[:2]
    size, freedom = abs(scaled[worst]), solution.freedom
    # Student's t against the fit without this run, with Bonferroni's allowance for choosing the worst.
    t = size * math.sqrt((freedom - 1) / max(freedom - size**2, 1e-12))
    is_far = student_p(np.array(t), freedom - 1) * np.isfinite(room).sum() < fit.significance
    stands_alone = size > 1.001 * abs(scaled[runner_up])  # Runs with equal residuals share the blame.
    suspect = int(worst) if is_far and stands_alone else None
    return Studentised(scaled, suspect, float(solution.residuals[worst] / room[worst]))
