"""Least absolute deviations: the coefficients b that minimise the mean of |y − Xb|, found exactly."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats, Indices, Mask, finite_array
from practilab.core.base.cancelling import checkpoint
from practilab.core.base.text import InputError, _

_RANK_TOLERANCE = 1e-12
_SLOPE_TOLERANCE = 1e-11
_ROUNDING = 1e-14
_TIE_BREAK = 1e-60  # far below rounding error, with y scaled to 1
_CLEAR = 1e-7  # a margin that rounding cannot explain
FEW_POINTS = 3000  # up to here, merging points saves nothing


@dataclass(frozen=True, eq=False)
class LadFit:
    coefficients: Floats
    loss: float
    """The mean absolute residual."""


@dataclass(frozen=True, eq=False)
class _Optimum:
    coefficients: Floats
    held: Indices
    """The points that it passes through."""
    is_only: bool


def fit_lad(matrix: ArrayLike, y: ArrayLike) -> LadFit:
    """Fit y by the columns of the matrix. Where the optimum is not unique, this is one of the optima.

    >>> fit_lad([[1, 0], [1, 1], [1, 2], [1, 3], [1, 4]], [1, 3, 100, 7, 9]).coefficients.round(9).tolist()
    [1.0, 2.0]
    """
    matrix = finite_array(matrix, "matrix", dimensions=(2,))
    y = finite_array(y, "y", dimensions=(1,))
    if not matrix.size:
        raise InputError(_("The matrix needs at least one row and one column."))
    if len(y) != len(matrix):
        raise InputError(_("y must have one value for each row of the matrix."))
    columns = np.ascontiguousarray(matrix.T)  # numpy is much faster along long rows
    column_scales, y_scale = binary_scale(columns), binary_scale(y)
    columns, y = columns / column_scales, y / y_scale
    coefficients = _solve(columns, y)
    loss = np.abs(y - coefficients @ columns).mean()
    return LadFit(coefficients * y_scale / column_scales[:, 0], float(loss * y_scale[0]))


def binary_scale(values: Floats) -> Floats:
    """A power of two near the largest magnitude along the last axis. Dividing by it rounds nothing."""
    largest = np.maximum(values.max(axis=-1, keepdims=True), -values.min(axis=-1, keepdims=True))
    return np.asarray(np.ldexp(0.5, np.frexp(largest)[1]))


def fits_to_parts(columns: Floats, y: Floats, parts: list[Mask]) -> Iterator[Floats | None]:
    """The fit to each part of the points, as its values at all of them. The columns are indexed [term, point].

    Each descent starts from the fit to all points, a few steps away. So that the start cannot matter, it gives None
    unless it has found the only optimum.
    """
    columns, y_scale = columns / binary_scale(columns), binary_scale(y)
    basis = _orthonormalising(columns) @ columns
    whole = _simplex(basis, y / y_scale)
    fit = whole.coefficients @ basis
    residuals = y / y_scale - fit
    for part in parts:
        kept, found = basis * part, None
        if np.linalg.eigvalsh(kept @ kept.T)[0] > _CLEAR:
            found = _simplex(kept, residuals, (np.where(part[whole.held], whole.held, -1), basis.T[whole.held]))
        yield (fit + found.coefficients @ basis) * y_scale if found and found.is_only else None


def _orthonormalising(columns: Floats) -> Floats:
    """Times the columns, it gives an orthonormal basis of their span. That cures dependence and bad scaling at once."""
    _left, singular, right = np.linalg.svd(np.linalg.qr(columns.T, mode="r"), full_matrices=False)
    independent = singular > _RANK_TOLERANCE * singular[0]
    return np.asarray(right[independent] / singular[independent, None])


def _solve(columns: Floats, y: Floats, *, may_merge: bool = True) -> Floats:
    if not len(transform := _orthonormalising(columns)):
        return np.zeros(len(columns))
    if may_merge and len(y) > FEW_POINTS:
        return _merge_and_solve(transform @ columns, y) @ transform
    return _simplex(transform @ columns, y).coefficients @ transform


def _simplex(columns: Floats, y: Floats, start: tuple[Indices, Floats] | None = None) -> _Optimum:
    """Barrodale and Roberts' descent.

    Some optimum passes through as many points as there are coefficients. Each step lets go of one
    such point, and turns the fit about the others for as long as the loss falls, which ends on a new point.
    It sets out from the fit 0, and `start` may give points that this passes through, with their rows.
    """
    size = len(columns)
    held, held_rows = start or (np.full(size, -1), np.eye(size))  # −1 is a place not yet filled
    unfilled = np.flatnonzero(held < 0).tolist()
    residuals = y.copy()
    least_shifts = _ROUNDING * np.linalg.norm(columns, axis=0)
    random = np.random.default_rng(0)
    for step in range(1000 * size):
        checkpoint()
        filling = step < len(unfilled)
        # Tied points would allow steps of length zero, and so cycles. Move each a hair off the fit.
        (tied,) = (residuals == 0).nonzero()
        residuals[tied] = _TIE_BREAK * random.standard_normal(len(tied))
        residuals[held[held >= 0] if filling else held] = 0
        signs = np.sign(residuals)

        edges = np.linalg.inv(held_rows)  # edge j moves the fit by 1 at held point j and by 0 at the others
        edge_lengths = np.sqrt((edges * edges).sum(axis=0))
        pulls = columns @ signs @ edges
        # Fill the places first. After that, leaving a point costs 1, so the pull has to exceed it.
        place = unfilled[step] if filling else ((np.abs(pulls) - 1) / edge_lengths).argmax()
        shift = math.copysign(1, pulls[place]) * edges[:, place] @ columns
        sizes = np.abs(shift)
        shift[sizes < edge_lengths[place] * least_shifts] = 0
        descent = signs @ shift - (0 if filling else 1) - _SLOPE_TOLERANCE * sizes.sum()
        if descent <= 0 and not filling:
            return _Optimum(np.linalg.solve(held_rows, y[held]), held, np.abs(pulls).max() < 1 - _CLEAR)

        # Each point that the fit crosses takes twice its shift off the rate of descent.
        (ahead,) = (signs * shift > 0).nonzero()
        ahead = ahead[(residuals[ahead] / shift[ahead]).argsort()]
        point = ahead[sizes[ahead].cumsum().searchsorted(descent / 2)]
        residuals -= residuals[point] / shift[point] * shift
        held[place], held_rows[place] = point, columns[:, point]
    raise InputError(_("The fit did not settle: the model's terms are too nearly dependent."))


def _merge_and_solve(columns: Floats, y: Floats) -> Floats:
    """Portnoy and Koenker's preprocessing.

    A fit to a subsample shows which points lie safely above or below the optimum. On one side |r| is
    linear, so each side merges into one point. The answer is exact if all of them stay on their side.
    """
    size, n = columns.shape
    random = np.random.default_rng(0)
    # A point of high leverage needs a wider margin, since the fit is less certain there.
    leverage = np.maximum(np.sqrt(np.einsum("ij,ij->j", columns, columns)), _TIE_BREAK)
    count = int(math.sqrt(size) * n ** (2 / 3))
    while count < n / 2:
        sample = random.choice(n, count, replace=False)
        guess = _solve(columns[:, sample], y[sample])
        residuals = y - guess @ columns
        sides = np.sign(residuals)
        sides[np.argpartition(np.abs(residuals) / leverage, count)[:count]] = 0
        rounding = _ROUNDING * (np.abs(y) + np.linalg.norm(guess) * leverage)
        for _attempt in range(4):
            checkpoint()
            near = np.flatnonzero(sides == 0)
            merged = np.array([sides > 0, sides < 0], dtype=np.float64)
            correction = _solve(
                np.hstack([columns[:, near], columns @ merged.T]),
                np.concatenate([residuals[near], merged @ residuals]),
                may_merge=False,
            )
            crossed = sides * (residuals - correction @ columns) < -rounding
            if not crossed.any():
                return guess + correction
            if np.count_nonzero(crossed) > count:
                break
            sides[crossed] = 0
        count *= 3
    return _simplex(columns, y).coefficients
