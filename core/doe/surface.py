"""Fits a polynomial of the first or second order to the runs of an experiment."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats, Indices, finite_array
from practilab.core.base.text import InputError, _
from practilab.core.doe.checks import (
    Check,
    LackOfFit,
    StudentCheck,
    Variance,
    cochran_test,
    fisher_test,
    student_p,
    student_test,
)
from practilab.core.doe.coding import infer_coding, runs_by_factors
from practilab.core.doe.least_squares import estimator, without_rounding
from practilab.core.doe.optimum import StationaryKind, derivatives, stationary, within_plan
from practilab.core.doe.terms import Term, is_square, model_matrix, model_terms

ErrorSource = Literal["pure", "residual", "none"]
_Label = TypeVar("_Label", bound=Hashable)
_LARGEST = 1e60  # the fourth power of a coded level must not overflow


@dataclass(frozen=True, eq=False)
class SurfaceFit:
    """Arrays run over the terms, the factors or the runs. Points and directions are in natural units."""

    terms: tuple[Term, ...]
    centre: Floats
    step: Floats

    beta: Floats
    """Coefficients of the polynomial in x = (u − centre)/step."""
    beta_errors: Floats
    alpha: Floats
    """Coefficients of the polynomial in u − centre."""
    alpha_errors: Floats
    t: Floats
    p: Floats
    centred_intercept: float
    """β′₀, the intercept when each xⱼ² has its mean over the runs taken away."""
    centred_intercept_error: float

    fitted: Floats
    """Includes the effect of each run's block."""
    residuals: Floats
    block_labels: tuple[Hashable, ...]
    """In order of appearance, and empty without blocks."""
    block_effects: Floats
    """How far each block lies above the average block."""

    pure_error: Variance
    error_source: ErrorSource
    """What the errors, intervals, t and p rest on. They are NaN for "none"."""
    error_freedom: int
    cochran: Check
    student: StudentCheck
    lack_of_fit: LackOfFit
    curvature_tested: bool
    """The model has squares, or Fisher's test gave a verdict on a plan that would show them."""

    stationary_point: Floats | None
    stationary_kind: StationaryKind | None
    stationary_inside: bool
    ascent: Floats | None
    """One step of steepest ascent from the centre, with 1 as its largest coded component."""

    def predict(self, u: ArrayLike) -> Floats:
        """The model's value for the average block. The last axis of u runs over the factors."""
        points = finite_array(u, "u")
        if len(self.centre) == 1 and points.ndim < 2:
            points = points[..., None]
        if points.shape[-1:] != self.centre.shape:
            raise InputError(_("{name} must have one value for each factor.", name="u"))
        return model_matrix((points - self.centre) / self.step, self.terms) @ self.beta


def fit_surface(
    u: ArrayLike,
    y: ArrayLike,
    order: int = 2,
    blocks: ArrayLike | None = None,
    *,
    terms: Sequence[Term] | None = None,
    centre: ArrayLike | None = None,
    step: ArrayLike | None = None,
    significance: float = 0.05,
) -> SurfaceFit:
    """Fit y to u: natural units, runs by factors, a row for each replicate. `terms` overrides `order`."""
    u, y = runs_by_factors(u), finite_array(y, "y", dimensions=(1,))
    runs, factors = u.shape
    if len(y) != runs:
        raise InputError(_("{name} must have one value for each run.", name="y"))
    if not 0 < significance < 1:
        raise InputError(_("The significance level must lie between 0 and 1."))
    terms = _checked_terms(factors, order, terms)
    centre, step = _checked_coding(u, centre, step)
    if np.abs(y).max() > _LARGEST or (np.abs(u - centre) / _LARGEST > step).any():
        raise InputError(_("The experiment's values are too large to compute with. Use larger units."))
    coded = (u - centre) / step
    block_labels, block_of_run = _checked_blocks(blocks, runs)
    # The last block's effect is minus the sum of the others, so β₀ belongs to the average block.
    free_effects = max(len(block_labels) - 1, 0)
    contrasts = np.vstack([np.eye(free_effects), -np.ones(free_effects)])

    matrix = np.hstack([model_matrix(coded, terms), contrasts[block_of_run]])
    weights = estimator(matrix, terms)
    coefficients = weights @ y
    coefficients += weights @ (y - matrix @ coefficients)  # wins back the digits that a large mean costs
    beta, beta_weights = coefficients[: len(terms)], weights[: len(terms)]
    fitted = matrix @ coefficients
    residuals = y - fitted

    # Smaller differences in y are rounding errors, and no conclusion may rest on them.
    rounding = float(1e-14 * np.abs(y).max() + 1e-9 * np.ptp(y))
    points, groups = _number(zip(block_of_run.tolist(), *coded.round(9).T.tolist(), strict=True))
    misfit = (np.bincount(groups, residuals) / np.bincount(groups))[groups]
    scatter = residuals - misfit
    pure_error = Variance.of(scatter, runs - len(points), rounding)
    lack_of_fit = fisher_test(Variance.of(misfit, len(points) - len(coefficients), rounding), pure_error, significance)
    error_source, noise = _noise(pure_error, Variance.of(residuals, runs - len(coefficients), rounding))

    if error_source == "none":
        # A term that a noise-free object lacks is 0, not 10⁻¹⁶.
        beta = without_rounding(beta, np.abs(beta_weights) @ np.abs(y))

    sigma = math.sqrt(noise.variance)
    beta_errors = sigma * np.linalg.norm(beta_weights, axis=1)
    t = beta / beta_errors
    term_steps = model_matrix(step, terms)
    # β′₀ = β₀ + Σ βⱼⱼ·mean(xⱼ²)
    centring = matrix[:, : len(terms)].mean(axis=0) * [not term or is_square(term) for term in terms]

    gradient, hessian = derivatives(factors, terms, beta)
    point, kind = stationary(gradient, hessian, rounding)
    steepest = np.abs(gradient).max()

    return SurfaceFit(
        terms=terms,
        centre=centre,
        step=step,
        beta=beta,
        beta_errors=beta_errors,
        alpha=beta / term_steps,
        alpha_errors=beta_errors / term_steps,
        error_freedom=noise.freedom,
        t=t,
        p=student_p(t, noise.freedom),
        centred_intercept=float(centring @ beta),
        centred_intercept_error=sigma * float(np.linalg.norm(centring @ beta_weights)),
        fitted=fitted,
        residuals=residuals,
        block_labels=block_labels,
        block_effects=(contrasts @ coefficients[len(terms) :])[: len(block_labels)],
        pure_error=pure_error,
        error_source=error_source,
        cochran=cochran_test(groups, scatter, pure_error, significance),
        student=student_test(t, pure_error, significance),
        lack_of_fit=lack_of_fit,
        curvature_tested=any(map(is_square, terms))
        or (lack_of_fit.passed is not None and _shows_curvature(coded, matrix, weights)),
        stationary_point=None if point is None else without_rounding(centre + point * step, 10 * np.abs(centre)),
        stationary_kind=kind,
        stationary_inside=point is not None and within_plan(point, coded),
        ascent=gradient / steepest * step if steepest > rounding else None,
    )


def _noise(pure_error: Variance, residual: Variance) -> tuple[ErrorSource, Variance]:
    if pure_error.variance > 0:
        return "pure", pure_error
    # Replicates that agree show that there is no noise: the residuals are then only the model's misfit.
    if not pure_error.freedom and residual.variance > 0:
        return "residual", residual
    return "none", Variance(math.nan, 0)


def _shows_curvature(coded: Floats, matrix: Floats, weights: Floats) -> bool:
    """Whether some xⱼ² in the object would leave residuals, rather than hide in the coefficients."""
    squares = coded**2
    return bool(np.abs(squares - matrix @ (weights @ squares)).max() > 1e-6 * squares.max())


def _number(labels: Iterable[_Label]) -> tuple[tuple[_Label, ...], Indices]:
    """The distinct labels in order of appearance, and each label's place among them."""
    places: dict[_Label, int] = {}
    numbers = [places.setdefault(label, len(places)) for label in labels]
    return tuple(places), np.array(numbers, dtype=np.intp)


def _checked_terms(factors: int, order: int, terms: Sequence[Term] | None) -> tuple[Term, ...]:
    if terms is None:
        if order not in (1, 2):
            raise InputError(_("The order of the model must be 1 or 2."))
        return model_terms(factors, "linear" if order == 1 else "quadratic")
    if not terms:
        raise InputError(_("The model needs at least one term."))
    if max(map(len, terms)) > 2:
        raise InputError(_("A term may multiply at most two factors."))
    return tuple(tuple(sorted(term)) for term in terms)


def _checked_coding(u: Floats, centre: ArrayLike | None, step: ArrayLike | None) -> tuple[Floats, Floats]:
    if centre is None or step is None:
        inferred_centre, inferred_step = infer_coding(u)
        centre = inferred_centre if centre is None else centre
        step = inferred_step if step is None else step
    centres, steps = (np.array(finite_array(centre, "centre"), ndmin=1), np.array(finite_array(step, "step"), ndmin=1))
    for name, values in (("centre", centres), ("step", steps)):
        if values.shape != u.shape[1:]:
            raise InputError(_("{name} must have one value for each factor.", name=name))
    if steps.min() < 1 / _LARGEST or steps.max() > _LARGEST:
        raise InputError(_("Every step must lie between {least} and {most}.", least=1 / _LARGEST, most=_LARGEST))
    return centres, steps


def _checked_blocks(blocks: ArrayLike | None, runs: int) -> tuple[tuple[Hashable, ...], Indices]:
    if blocks is None:
        return (), np.zeros(runs, dtype=np.intp)
    labels = np.asarray(blocks, dtype=object)
    # NaN, an empty cell, is the one value that differs from itself.
    if labels.shape != (runs,) or (labels != labels).any():
        raise InputError(_("{name} must have one value for each run.", name="blocks"))
    return _number(labels.tolist())
