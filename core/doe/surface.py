"""Fits a polynomial to the runs of an experiment."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats, Indices, finite_array
from practilab.core.base.memo import memo
from practilab.core.base.text import InputError, _
from practilab.core.doe.aliases import Alias, aliased_terms
from practilab.core.doe.checks import (
    NO_VARIANCE,
    Check,
    FisherCheck,
    StudentCheck,
    Variance,
    cochran_test,
    fisher_test,
    student_critical,
    student_p,
    student_test,
)
from practilab.core.doe.coding import infer_coding, runs_by_factors
from practilab.core.doe.effects import Effects, effects_of, lenth_variance
from practilab.core.doe.errors import Errors, ErrorSource, errors_of, scatter_within
from practilab.core.doe.least_squares import LeastSquares, without_rounding
from practilab.core.doe.optimum import Canonical, Region, StationaryKind, canonical_form, derivatives
from practilab.core.doe.plans import two_level_runs
from practilab.core.doe.terms import Term, is_square, model_matrix, model_terms, term_symbol

_Label = TypeVar("_Label", bound=Hashable)
_LARGEST = 1e60  # the fourth power of a coded level must not overflow
_MOST_SCREENED = 10  # factors: beyond that, their interactions are too many to list


@dataclass(frozen=True, eq=False)
class SurfaceFit:
    """Arrays run over the terms, the factors or the runs. Points and directions are in natural units."""

    terms: tuple[Term, ...]
    aliased: tuple[Alias, ...]
    """The terms that were asked for and that the plan cannot estimate."""
    centre: Floats
    step: Floats
    coded: Floats
    groups: Indices
    """Runs made at one point and in one block have the same number."""
    block_labels: tuple[Hashable, ...]
    """In order of appearance, and empty without blocks."""
    solution: LeastSquares
    """Its columns are those of the terms, and then those of the blocks."""
    effects: Effects
    errors: Errors
    significance: float
    rounding: float
    """Smaller differences in y are rounding errors, and no conclusion may rest on them."""

    # The coefficients

    @property
    @memo
    def beta(self) -> Floats:
        """Coefficients of the polynomial in x = (u − centre)/step."""
        beta = self.solution.coefficients[: len(self.terms)]
        # A term that the object lacks is 0, not 10⁻¹⁶.
        return without_rounding(beta, np.abs(self.solution.weights[: len(beta)]) @ np.abs(self.solution.y))

    @property
    def spread(self) -> Floats:
        """The covariance of β is spread·spreadᵀ."""
        return math.sqrt(self.errors.standard.variance) * self.solution.weights[: len(self.terms)]

    @property
    def beta_errors(self) -> Floats:
        return np.asarray(np.linalg.norm(self.spread, axis=1))

    @property
    def alpha(self) -> Floats:
        """Coefficients of the polynomial in u − centre."""
        return self.beta / model_matrix(self.step, self.terms)

    @property
    def alpha_errors(self) -> Floats:
        return self.beta_errors / model_matrix(self.step, self.terms)

    @property
    def t(self) -> Floats:
        return self.beta / self.beta_errors

    @property
    def p(self) -> Floats:
        return student_p(self.t, self.errors.standard.freedom)

    @property
    def centred_intercept(self) -> float:
        """β′₀ = β₀ + Σ βⱼⱼ·mean(xⱼ²), the intercept when each xⱼ² has its mean over the runs taken away."""
        return float(self._centring @ self.beta)

    @property
    def centred_intercept_error(self) -> float:
        return float(np.linalg.norm(self._centring @ self.spread))

    @property
    def _centring(self) -> Floats:
        means: Floats = self.solution.matrix[:, : len(self.terms)].mean(axis=0)
        return means * [not term or is_square(term) for term in self.terms]

    @property
    def block_effects(self) -> Floats:
        """How far each block lies above the average block."""
        free = self.solution.coefficients[len(self.terms) :]
        return np.append(free, -free.sum())[: len(self.block_labels)]

    # The model's values

    @property
    def residuals(self) -> Floats:
        return self.solution.residuals

    @property
    def fitted(self) -> Floats:
        """Includes the effect of each run's block."""
        return self.solution.y - self.residuals

    def predict(self, u: ArrayLike) -> Floats:
        """The model's value for the average block. The last axis of u runs over the factors."""
        return self._rows(u) @ self.beta

    def band(self, u: ArrayLike, level: float | None = None) -> tuple[Floats, Floats]:
        """The confidence interval of that value. The level is 1 − significance unless it is given."""
        if level is not None and not 0 < level < 1:
            raise InputError(_("The confidence level must lie between 0 and 1."))
        rows, spread = self._rows(u), self.spread
        critical = student_critical(self.errors.standard.freedom, self.significance if level is None else 1 - level)
        half = critical * np.sqrt((rows @ (spread @ spread.T) * rows).sum(axis=-1))
        return rows @ self.beta - half, rows @ self.beta + half

    def _rows(self, u: ArrayLike) -> Floats:
        points = finite_array(u, "u")
        if len(self.centre) == 1 and points.ndim < 2:
            points = points[..., None]
        if points.shape[-1:] != self.centre.shape:
            raise InputError(_("{name} must have one value for each factor.", name="u"))
        return model_matrix((points - self.centre) / self.step, self.terms)

    # The tests

    @property
    def pure_error(self) -> Variance:
        return self.errors.pure

    @property
    def error_source(self) -> ErrorSource:
        return self.errors.source

    @property
    @memo
    def cochran(self) -> Check:
        scatter = scatter_within(self.groups, self.residuals)
        return cochran_test(self.groups, scatter, self.pure_error, self.significance)

    @property
    @memo
    def student(self) -> StudentCheck:
        unit_errors = np.linalg.norm(self.solution.weights[: len(self.terms)], axis=1)
        t = self.beta / unit_errors / math.sqrt(self.errors.judging.variance)
        return student_test(t, self.errors.judging, self.pure_error, self.significance)

    @property
    @memo
    def effects_test(self) -> StudentCheck:
        """Student's test of each of the `effects`. One outside the model has the t that it would have on joining it."""
        error, sizes, inside = self.errors.judging, self.effects.standardised, self.effects.in_model
        variances = np.full(len(sizes), error.variance)
        if self.error_source == "residual" and error.freedom > 1:
            without = np.maximum(error.squares - sizes**2, self.rounding**2) / (error.freedom - 1)
            variances = np.where(inside, variances, without)
        test = student_test(sizes / np.sqrt(variances), error, self.pure_error, self.significance)
        if self.error_source == "lenth" or inside.all():
            return test
        # Nobody asked about those outside, and they are many, so they share one chance q of a false alarm.
        stands_out = np.abs(test.t) > student_critical(error.freedom, self.significance / (~inside).sum())
        return replace(test, significant=np.where(inside, test.significant, stands_out))

    def is_significant(self, term: Term) -> bool | None:
        """None if there is no verdict, or the plan cannot estimate this term."""
        test, terms = (self.student, self.terms) if term in self.terms else (self.effects_test, self.effects.terms)
        return bool(test.significant[terms.index(term)]) if term in terms and test.passed is not None else None

    @property
    @memo
    def lack_of_fit(self) -> FisherCheck:
        return fisher_test(self.errors.misfit, self.pure_error, self.significance)

    @property
    def curvature(self) -> FisherCheck | None:
        return self.errors.curvature

    @property
    def adequate(self) -> bool | None:
        """False if either test fails, and otherwise None if the lack of fit cannot be tested."""
        return False if self.curvature and self.curvature.passed is False else self.lack_of_fit.passed

    @property
    def curvature_tested(self) -> bool:
        """The model has squares, or some xⱼ² in the object would have left residuals for a test to see."""
        squares = self.coded**2
        would_show = bool(np.abs(self.solution.unexplained(squares)).max() > 0.1 * squares.max())
        return any(map(is_square, self.terms)) or (self.adequate is not None and would_show)

    # The optimum

    @property
    @memo
    def canonical(self) -> Canonical | None:
        """Only a quadratic with all its squares has one. A factor of two levels has no square to lack."""
        free = ~Region(self.coded).two_level
        squares = sum(map(is_square, self.terms))
        if not squares or squares != free.sum() or max(map(len, self.terms)) > 2:
            return None
        return canonical_form(self.terms, self.beta, self.spread, free, self.student.critical, self.rounding)

    @property
    def stationary_kind(self) -> StationaryKind | None:
        return self.canonical.kind if self.canonical else None

    @property
    def stationary_point(self) -> Floats | None:
        point = self.canonical.point if self.canonical else None
        return None if point is None else self._natural(point)

    @property
    def stationary_inside(self) -> bool:
        point = self.canonical.point if self.canonical else None
        return point is not None and Region(self.coded).holds(point)

    @memo
    def best_point(self, goal: Literal["maximum", "minimum"]) -> Floats:
        """Where the model is highest, or lowest, within the plan's region."""
        if self.stationary_kind == goal and self.stationary_inside and self.stationary_point is not None:
            return self.stationary_point
        return self._natural(Region(self.coded).highest(self.terms, self.beta if goal == "maximum" else -self.beta))

    def gradient(self, u: Floats) -> Floats:
        """In coded units. Steepest ascent moves uⱼ in proportion to its component times Δuⱼ."""
        gradient = derivatives(self.terms, self.beta, (u - self.centre) / self.step)[0]
        return np.where(np.abs(gradient) > self.rounding, gradient, 0.0)

    def _natural(self, coded: Floats) -> Floats:
        return without_rounding(self.centre + coded * self.step, 10 * np.abs(self.centre))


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
    wanted = _checked_terms(factors, order, terms)
    block_labels, block_of_run = _checked_blocks(blocks, runs)
    centre, step = _checked_coding(u, centre, step, block_of_run)
    reach = _LARGEST ** (2 / max(2, *map(len, wanted)))
    if np.abs(y).max() > _LARGEST or (np.abs(u - centre) / reach > step).any():
        raise InputError(_("The experiment's values are too large to compute with. Use larger units."))
    coded = (u - centre) / step
    # The last block's effect is minus the sum of the others, so β₀ belongs to the average block.
    free_effects = max(len(block_labels) - 1, 0)
    block_columns = np.vstack([np.eye(free_effects), -np.ones(free_effects)])[block_of_run]

    levels, centre_runs = two_level_runs(coded) or (None, None)
    aliased = _aliased(coded, levels, wanted, block_columns)
    terms = tuple(term for term in wanted if all(term != alias.term for alias in aliased))
    if aliased and not any(terms):
        names = tuple(term_symbol(alias.term) for alias in aliased)
        raise InputError(_("The plan cannot estimate {terms}. Add runs at other points.", terms=names))
    solution = LeastSquares.of(np.hstack([model_matrix(coded, terms), block_columns]), y)

    rounding = float(1e-14 * np.abs(y).max() + 1e-9 * np.ptp(y))
    points, point_of_run = _number(map(tuple, (coded.round(9) if levels is None else levels).tolist()))
    groups = _number(zip(block_of_run.tolist(), point_of_run.tolist(), strict=True))[1]
    effects = effects_of(solution, terms, levels if factors <= _MOST_SCREENED else None)
    suits_lenth = levels is not None and factors <= _MOST_SCREENED and len(points) == runs
    lenth = lenth_variance(effects, rounding) if suits_lenth and not any(map(is_square, terms)) else NO_VARIANCE
    errors = errors_of(solution, groups, centre_runs, lenth, rounding, significance)
    return SurfaceFit(
        terms, aliased, centre, step, coded, groups, block_labels, solution, effects, errors, significance, rounding
    )


def _aliased(coded: Floats, levels: Floats | None, terms: Sequence[Term], block_columns: Floats) -> tuple[Alias, ...]:
    if levels is None:
        return aliased_terms(coded, terms, block_columns)
    # Slightly missed settings tell no aliases apart, so a two-level plan is judged by the levels that were meant.
    aliased = aliased_terms(levels, terms, block_columns)
    # Its centre runs give only the sum of the squares. Kept as the first square, that would bend one factor alone.
    shared = {other: alias for alias in aliased if is_square(alias.term) for other in filter(is_square, alias.others)}
    aliased += tuple(Alias(square, (alias.term,)) for square, alias in shared.items())
    return tuple(sorted(aliased, key=lambda alias: terms.index(alias.term)))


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
    if any(len(term) > 2 and len(set(term)) < len(term) for term in terms):
        raise InputError(_("A term is a square, or a product of different factors."))
    return tuple(dict.fromkeys(tuple(sorted(term)) for term in terms))


def _checked_coding(
    u: Floats, centre: ArrayLike | None, step: ArrayLike | None, blocks: Indices
) -> tuple[Floats, Floats]:
    if centre is None or step is None:
        inferred_centre, inferred_step = infer_coding(u, blocks.astype(float))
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
