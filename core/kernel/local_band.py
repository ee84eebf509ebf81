"""How far a local fit may be from the true curve."""

from itertools import islice

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.kernel.cells import Cells, Summary
from practilab.core.kernel.local_fit import Choice, noise_shares, smoothers

BIAS = 1.0


def standard_errors(cells: Cells, summary: Summary, choice: Choice) -> tuple[Floats, Floats]:
    """The root mean squared error of the fit at each cell, and the degrees of freedom behind it."""
    matrix, finer = islice(smoothers(cells, choice.h), choice.degree - 1, choice.degree + 1)
    fit = matrix @ summary.means
    variances, freedom = _noise(cells, summary, matrix)
    variance = (matrix**2 + finer**2) / 2 @ (variances / cells.counts)
    bias = finer @ summary.means - fit
    twice = matrix @ fit - fit
    return np.sqrt(variance + BIAS * np.maximum(bias**2, twice**2)), freedom


def _noise(cells: Cells, summary: Summary, matrix: Floats) -> tuple[Floats, Floats]:
    """The variance of y round the curve near each cell, and its degrees of freedom by Satterthwaite's rule."""
    squares = summary.scatter + cells.counts * (summary.means - matrix @ summary.means) ** 2
    # A fit leans towards its own points, so a residual is worth less than one degree of freedom.
    freedom = cells.freedom + cells.counts * ((np.eye(len(cells)) - matrix) ** 2 @ (1 / cells.counts))
    weights = noise_shares(cells) / cells.counts
    tiny = np.finfo(float).tiny
    total = np.maximum(weights @ freedom, tiny)
    return weights @ squares / total, np.maximum(total**2 / np.maximum(weights**2 @ freedom, tiny), 1)
