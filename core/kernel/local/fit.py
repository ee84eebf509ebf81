"""Local lines and parabolas by weighted least squares, in windows that widen where points are few."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from practilab.core.base.arrays import Floats, Indices
from practilab.core.base.memo import memo
from practilab.core.kernel.kernels import CUBIC
from practilab.core.kernel.local.cells import Cells

KERNEL = CUBIC
"""It meets zero without a corner, so the curve has none when a point enters the window."""
MARGIN = 1.25
"""A widened window reaches this far past the last point that it must hold, or that point would have no weight."""
_ROUNDING = 1e-20


@dataclass(frozen=True, eq=False)
class Choice:
    """What is chosen from the sample."""

    degree: int
    h: float
    """The half-width of a window that needs no widening, in units of x, or of ln x if `logarithmic`."""
    logarithmic: bool
    stretch: tuple[Floats, Floats] | None = None
    """Values of x, and the factor on the window's width at each: below 1 where the curve bends sharply."""


@dataclass(frozen=True)
class Responses:
    """The values to which local polynomials are fitted, and what is known of them beforehand."""

    values: Floats
    least_variances: Floats | float = 0.0
    """For each cell, a variance that the values are known to have, however small their residuals happen to be."""
    rounding: float = 0.0
    """The step between the values of y, if the true curve can take only those."""


@dataclass(frozen=True)
class Weights:
    """A square matrix with a row for each cell. Only a run of columns round the row's window is kept."""

    rows: Floats
    columns: Indices
    own: tuple[Indices, Indices]
    """Where the diagonal lies in `rows`."""

    def __matmul__(self, values: Floats) -> Floats:
        return np.asarray(np.vecdot(self.rows, values[self.columns]))

    def diagonal(self) -> Floats:
        return self.rows[self.own]

    def squared(self) -> "Weights":
        return Weights(self.rows**2, self.columns, self.own)


def reach(t: Floats, at: Floats, k: int) -> Floats:
    """The distance from each of `at` to its k-th nearest among the sorted t."""
    k = min(k, len(t))
    # The k nearest are a run, which moves on by one when `at` passes halfway from its first point to the next after it.
    first = (t[:-k] + t[k:]).searchsorted(2 * at)
    return np.maximum(at - t[first], t[first + k - 1] - at)


def narrowest(cells: Cells, at: Floats) -> Floats:
    """A window holds one more cell than a parabola needs, unless they are so full that it may pass through them."""
    return MARGIN * reach(cells.centres, at, 3 if cells.n >= 10 * len(cells) else 4)


def half_widths(cells: Cells, at: Floats, choice: Choice) -> Floats:
    """The half-width of the window at each position: h, widened where points are few, and stretched as chosen."""
    h = choice.h / cells.unit
    probes = cells.t[:: max(cells.n // 100, 1)]
    usual = int((cells.t.searchsorted(probes + h, "right") - cells.t.searchsorted(probes - h)).sum()) / len(probes)
    # Where points are sparse the window goes only part of the way to its usual count, since width costs bias.
    widths = h * np.maximum(reach(cells.t, at, round(usual)) / h, 1) ** 0.3
    # A window that hangs over an end of the data makes up for some of its loss on the other side.
    overhang = np.maximum(h - np.minimum(at - cells.t[0], cells.t[-1] - at), 0)
    widths += 0.6 * overhang * (overhang / h)
    # Noisy data get a large h, and need more points in their emptiest windows too.
    widths = np.maximum(widths, MARGIN * reach(cells.t, at, round(math.sqrt(usual))))
    if choice.stretch is not None:
        x, factors = choice.stretch
        widths *= np.interp(at, cells.position(x), factors)
    return np.maximum(widths, narrowest(cells, at))


def window_shares(cells: Cells, widths: Floats) -> tuple[Floats, Weights]:
    """In the window round each cell, z = (t − centre)/width and the cells' shares of the kernel weight."""
    centres, places = cells.centres, np.arange(len(cells))
    first = centres.searchsorted(centres - widths)
    length = (centres.searchsorted(centres + widths, "right") - first).max()
    first = np.minimum(first, len(cells) - length)
    columns = first[:, None] + places[:length]
    z = centres[columns]
    z -= centres[:, None]
    z /= widths[:, None]
    weights = KERNEL.formula(np.abs(z.clip(-1, 1, out=z)))
    weights *= cells.counts.astype(np.float64)[columns]
    weights /= weights.sum(axis=1, keepdims=True)
    return z, Weights(weights, columns, (places, places - first))


def smoothers(cells: Cells, widths: Floats, least_degree: int) -> Iterator[Weights]:
    """For this degree and each one above, the matrix that turns the cells' means into the fits at the cells.

    Each degree adds one term of the polynomials that are orthogonal under the window's weights. Unlike the normal
    equations, these keep their digits when a window holds a tight cluster and one far point.
    """
    z, shares = window_shares(cells, widths)
    rows, weighted = shares.rows, shares.rows
    last, before = np.ones((len(z), 1)), np.zeros((len(z), 1))
    last_norm, before_norm = np.ones(len(z)), np.ones(len(z))
    for degree in count(1):
        # The three-term recurrence. The window's own centre, where the fit is read, is on the diagonal.
        term = z * last
        term -= (np.vecdot(weighted, term) / last_norm)[:, None] * last
        term -= (last_norm / before_norm)[:, None] * before
        weighted = shares.rows * term
        norm = np.vecdot(weighted, term)
        # A window with too few distinct inputs for this degree keeps the fit that it has.
        if (spent := norm <= _ROUNDING * last_norm).any():
            term[spent], weighted[spent], norm[spent] = 0, 0, last_norm[spent]
        rows = rows + (term[shares.own] / norm)[:, None] * weighted
        if degree >= least_degree:
            yield Weights(rows, shares.columns, shares.own)
        last, before, last_norm, before_norm = term, last, norm, last_norm


@memo
def smoother(cells: Cells, choice: Choice) -> Weights:
    return next(smoothers(cells, half_widths(cells, cells.centres, choice), choice.degree))
