"""Chooses the scale, the degree and h of a local fit by Hurvich, Simonoff and Tsai's corrected Akaike criterion."""

import math
from collections.abc import Sequence

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.cancelling import checkpoint
from practilab.core.kernel.cells import Cells, Summary
from practilab.core.kernel.local_band import noise_variances
from practilab.core.kernel.local_fit import FEWEST_INPUTS, MARGIN, Choice, reach, smoothers

DEGREES = (1, 2)
WIDEST = 3.0
"""The largest h, in spans of the inputs. The weights are then almost equal, and the fit is one line or parabola."""
STEP = 1.3
"""The ratio of neighbouring values of h that are tried."""
HOPELESS = 60.0
"""Once the criterion is this far above its best, a wider window can only add bias."""
PENALTY = 1.4
"""A degree of freedom counts as this many, as Kim and Gu advise for splines: the plain criterion often undersmooths."""
UNEVEN_COST = 30.0
"""Added to the criterion for each unit of unevenness, so that of two scales that fit alike the more even one wins."""
_TINY = 1e-300


def scales(x: Floats) -> list[Cells]:
    """The sorted inputs as they are, and also their logarithms if those are spread more evenly."""
    plain = Cells(x, logarithmic=False)
    if x[0] <= 0 or x[-1] < 8 * x[0]:
        return [plain]
    logarithms = Cells(x, logarithmic=True)
    return [plain, logarithms] if logarithms.unevenness < plain.unevenness else [plain]


def choose(candidates: Sequence[Cells], y: Floats) -> Choice:
    """The scale and degree with the most support, and their h."""
    supported = []
    for cells in candidates:
        hs, scores = _scan(cells, y)
        scores += UNEVEN_COST * cells.unevenness
        for degree, row in zip(DEGREES, scores.T, strict=True):
            if math.isfinite(best := row.min()):
                # The lowest point of a flat, noisy criterion is often far too small an h. The mean under Akaike's
                # weights is steadier.
                weights = np.exp((best - row) / 2)
                h = math.exp(np.average(np.log(hs), weights=weights))
                supported.append((best - 2 * math.log(weights.sum()), Choice(degree, h, cells.logarithmic)))
    too_few_points = Choice(1, WIDEST * candidates[0].unit, candidates[0].logarithmic)
    return min(supported, key=lambda pair: pair[0], default=(0, too_few_points))[1]


def _scan(cells: Cells, y: Floats) -> tuple[Floats, Floats]:
    """Rising values of h, and the criterion with a row for each and a column for each degree."""
    summary, hs = cells.summary(y), _trial_widths(cells) * cells.unit
    scores = np.full((len(hs), len(DEGREES)), np.inf)
    # The narrowest fit has the least bias, so it tells where the noise is large.
    variances = noise_variances(cells, summary, next(smoothers(cells, hs[0])))[0] + _TINY
    noisiness = variances / np.average(variances, weights=cells.counts)
    for row, h in zip(scores, hs, strict=True):
        checkpoint()
        row[:] = [
            _criterion(cells, summary, matrix, noisiness)
            for _, matrix in zip(DEGREES, smoothers(cells, h), strict=False)
        ]
        if row.min() > scores.min() + HOPELESS:
            break
    return hs, scores


def _trial_widths(cells: Cells) -> Floats:
    if len(cells) == 1:
        return np.array([WIDEST])
    narrowest = MARGIN * float(np.quantile(reach(cells.centres, cells.centres, FEWEST_INPUTS), 0.25))
    widths = WIDEST / STEP ** np.arange(math.floor(math.log(WIDEST / narrowest, STEP)) + 1)[::-1]
    # Far-apart clusters leave many decades of h in which no window gains a point.
    distances = np.sort(np.abs(cells.centres - cells.centres[:: 1 + len(cells) // 16, None]), axis=None)
    return widths[np.searchsorted(distances, widths) > np.searchsorted(distances, widths / (WIDEST * STEP))]


def _criterion(cells: Cells, summary: Summary, matrix: Floats, noisiness: Floats) -> float:
    """AICc = n·ln(sum of squared residuals) + 2n(p + 1)/(n − p − 2), where the fit has spent p degrees of freedom.

    p adds up each point's weight in its own fit. To follow a noisy point gains more, so it is charged more.
    """
    n, spent = len(cells) + int(cells.freedom.sum()), PENALTY * float(matrix.diagonal() @ noisiness)
    if n - spent - 2 <= 0:
        return math.inf
    # Fits that are exact but for rounding are tied, so that the simplest wins.
    rounding = max(1e-24 * float(cells.counts @ summary.means**2), _TINY)
    return n * math.log(max(summary.squares(matrix).sum(), rounding)) + 2 * n * (spent + 1) / (n - spent - 2)
