"""The estimates of the noise that an experiment gives, and the one that its terms are judged against."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from practilab.core.base.arrays import Floats, Indices, Mask
from practilab.core.doe.checks import NO_VARIANCE, FisherCheck, Variance, fisher_test
from practilab.core.doe.least_squares import LeastSquares

ErrorSource = Literal["pure", "lenth", "residual", "none"]


@dataclass(frozen=True, eq=False)
class Errors:
    """The residuals are lack of fit and pure error. With centre runs, curvature is a part of the lack of fit."""

    pure: Variance
    misfit: Variance
    residual: Variance
    curvature: FisherCheck | None
    """Only a two-level plan with centre runs has this test."""
    source: ErrorSource
    judging: Variance
    """What decides whether a term is significant."""
    standard: Variance
    """What standard errors and intervals rest on. It differs from `judging` only under Lenth's method."""
    noise_fit: LeastSquares
    """The fit whose residuals are taken for noise: the model's own, with the curvature if that was found."""


def errors_of(
    solution: LeastSquares, groups: Indices, centre: Mask | None, lenth: Variance, rounding: float, significance: float
) -> Errors:
    """Replicates have the same number in `groups`. `centre` marks the centre runs of a two-level plan."""
    replicates, scatter = np.bincount(groups), scatter_within(groups, solution.residuals)
    pure = Variance.of(scatter, len(groups) - len(replicates), rounding)
    misfit = Variance.of(solution.residuals - scatter, len(replicates) - len(solution.coefficients), rounding)
    residual = pooled = Variance.of(solution.residuals, solution.freedom, rounding)
    is_replicated = (replicates > 1).mean() > 0.5

    curvature, noise_fit = None, solution
    if centre is not None and np.abs(solution.unexplained(centre.astype(float))).max() > 1e-6:
        curved = LeastSquares.of(np.column_stack([solution.matrix, centre]), solution.y)
        rest = Variance.of(curved.residuals, curved.freedom, rounding)
        error = pure if is_replicated else _first_known(pure, rest, lenth)
        curvature = fisher_test(Variance.of(solution.residuals - curved.residuals, 1, rounding), error, significance)
        if curvature.passed is False:  # It is no noise, and would hide every term.
            pooled, noise_fit = rest, curved

    source: ErrorSource
    if is_replicated:
        # Replicates that agree show that there is no noise: the residuals are then only the model's misfit.
        source, judging = "pure", _first_known(pure)
    elif lenth.freedom:
        source, judging = "lenth", lenth
    else:
        source, judging = "residual", _first_known(pooled)
    standard = _first_known(pooled, lenth) if source == "lenth" else judging
    return Errors(
        pure, misfit, residual, curvature, source if judging.freedom else "none", judging, standard, noise_fit
    )


def scatter_within(groups: Indices, values: Floats) -> Floats:
    """Each value less the mean of its group."""
    return np.asarray(values - (np.bincount(groups, values) / np.bincount(groups))[groups])


def _first_known(*estimates: Variance) -> Variance:
    return next((each for each in estimates if each.variance > 0), NO_VARIANCE)
