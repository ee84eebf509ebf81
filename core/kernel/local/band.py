"""The size of the noise round a local fit, and how far the fit may be from the true curve."""

from itertools import islice

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.memo import memo
from practilab.core.kernel.local.cells import Cells, Summary
from practilab.core.kernel.local.fit import (
    MARGIN,
    Choice,
    Responses,
    Weights,
    half_widths,
    reach,
    smoothers,
    window_shares,
)


def noise_points(n: int) -> int:
    """How many neighbours tell the size of the noise at a point."""
    return min(max(round(1.2 * n ** (2 / 3)), 20), n)


@memo
def noise_shares(cells: Cells) -> Weights:
    """The matrix that averages a measure of the noise over the neighbours of each cell."""
    widths = MARGIN * reach(cells.t, cells.centres, noise_points(cells.n))
    return window_shares(cells, np.maximum(widths, 1e-100))[1]


def noise_variances(cells: Cells, summary: Summary, matrix: Weights) -> tuple[Floats, Floats]:
    """The variance of y round the fit near each cell, and its degrees of freedom by Satterthwaite's rule."""
    # A fit leans towards its own points, so a residual is worth less than one degree of freedom.
    freedom = cells.freedom + 1 - 2 * matrix.diagonal() + cells.counts * (matrix.squared() @ (1 / cells.counts))
    shares, counts = noise_shares(cells), cells.counts
    squares = summary.squares(matrix @ summary.means)
    # A fit that passes through all its points says nothing of the noise, which may then be as large as the signal.
    blind = shares @ (freedom / counts) < 1e-9
    if blind.any():
        squares, freedom = squares + 1e-9 * summary.means.var(), freedom.clip(0) + 1e-9
    total = shares @ (freedom / counts)
    return shares @ (squares / counts) / total, np.maximum(total**2 / (shares.squared() @ (freedom / counts**2)), 1)


def band_margins(cells: Cells, responses: Responses, choice: Choice, level: float) -> Floats:
    """Half the width of the band at each cell: Student's quantile times the root of variance + bias²."""
    from scipy.special import stdtrit

    summary = cells.summary(responses.values)
    matrix, finer = islice(smoothers(cells, half_widths(cells, cells.centres, choice), choice.degree), 2)
    fit = matrix @ summary.means
    variances, freedom = noise_variances(cells, summary, matrix)
    variance = matrix.squared() @ (np.maximum(variances, responses.least_variances) / cells.counts)
    # Two signs of bias: what one more degree changes, and what a second smoothing flattens.
    bias = np.maximum(np.abs(finer @ summary.means - fit), np.abs(matrix @ fit - fit))
    return np.asarray(stdtrit(freedom, (1 + level) / 2) * np.sqrt(variance + bias**2) + responses.rounding / 2)
