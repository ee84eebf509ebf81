"""Chooses the scale, the degree and h of a local fit by Hurvich, Simonoff and Tsai's corrected Akaike criterion."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.cancelling import checkpoint
from practilab.core.kernel.local.band import noise_variances
from practilab.core.kernel.local.cells import Cells, Summary
from practilab.core.kernel.local.fit import KERNEL, Choice, Weights, half_widths, narrowest, smoother, smoothers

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
STRETCHES = range(-2, 6)
"""A window may be narrowed or widened by these powers of STEP to suit its own part of the curve."""
_TINY = 1e-300
TrialFits = Callable[[Cells, float], list[Weights]]


def scales(x: Floats) -> list[Cells]:
    """The sorted inputs as they are, and also their logarithms if those are spread more evenly."""
    plain = Cells(x, logarithmic=False)
    if x[0] <= 0 or x[-1] < 8 * x[0]:
        return [plain]
    logarithms = Cells(x, logarithmic=True)
    return [plain, logarithms] if logarithms.unevenness < plain.unevenness else [plain]


def trial_fits(cells: Cells, h: float) -> list[Weights]:
    """The smoother of each degree. They do not depend on y, so whoever chooses twice can keep them."""
    line = Choice(DEGREES[0], h, cells.logarithmic)
    return list(islice(smoothers(cells, half_widths(cells, cells.centres, line), line.degree), len(DEGREES)))


def choose(candidates: Sequence[Cells], y: Floats, fits: TrialFits = trial_fits) -> Choice:
    """The scale and degree with the most support, their h, and how to stretch it along x."""
    summaries, supported = [cells.summary(y) for cells in candidates], []
    for cells, summary in zip(candidates, summaries, strict=True):
        hs, scores = _scan(cells, summary, fits)
        for degree, row in zip(DEGREES, scores.T + UNEVEN_COST * cells.unevenness, strict=True):
            if math.isfinite(best := row.min()):
                # The lowest point of a flat, noisy criterion is often far too small an h. The mean under Akaike's
                # weights is steadier.
                weights = np.exp((best - row) / 2)
                h = math.exp(np.average(np.log(hs), weights=weights))
                supported.append((best - 2 * math.log(weights.sum()), Choice(degree, h, cells.logarithmic)))
    if not supported:  # Too few points for the criterion.
        return Choice(1, WIDEST * candidates[0].unit, logarithmic=False)
    choice = min(supported, key=lambda pair: pair[0])[1]
    return _stretched(candidates[choice.logarithmic], summaries[choice.logarithmic], choice)


def _scan(cells: Cells, summary: Summary, fits: TrialFits) -> tuple[Floats, Floats]:
    """Rising values of h, and the criterion with a row for each and a column for each degree."""
    hs = _trial_widths(cells) * cells.unit
    # The narrowest fit has the least bias, so it tells where the noise is large.
    variances = noise_variances(cells, summary, fits(cells, hs[0])[0])[0] + _TINY
    noisiness = variances / np.average(variances, weights=cells.counts)
    scores = np.full((len(hs), len(DEGREES)), np.inf)
    for row, h in zip(scores, hs, strict=True):
        checkpoint()
        row[:] = [_criterion(cells, summary, matrix, noisiness) for matrix in fits(cells, h)]
        if row.min() > scores.min() + HOPELESS:
            break
    return hs, scores


def _stretched(cells: Cells, summary: Summary, choice: Choice) -> Choice:
    """Choose again near each cell, among a few widths round h, by that neighbourhood's part of the criterion."""
    trials = [half_widths(cells, cells.centres, replace(choice, h=choice.h * STEP**power)) for power in STRETCHES]
    widths, unstretched = trials[STRETCHES.index(0)], smoother(cells, choice)
    variances = noise_variances(cells, summary, unstretched)[0]
    variances = (variances + np.average(variances, weights=cells.counts)) / 2 + _rounding(summary)
    nearby = KERNEL((cells.centres - cells.centres[:, None]) / (1.5 * widths[:, None]))
    scores = np.empty((len(trials), len(cells)))
    for row, trial in zip(scores, trials, strict=True):
        checkpoint()
        matrix = unstretched if trial is widths else next(smoothers(cells, trial, choice.degree))
        row[:] = nearby @ (summary.squares(matrix @ summary.means) / variances + 2 * PENALTY * matrix.diagonal())
    # A neighbourhood has few points, so its weights are flatter than Akaike's.
    weights = np.exp((scores.min(axis=0) - scores) / 4)
    factors = np.exp(np.average(np.log(trials / widths), axis=0, weights=weights))
    return replace(choice, stretch=(cells.input_at(cells.centres), factors))


def _trial_widths(cells: Cells) -> Floats:
    if len(cells) == 1:
        return np.array([WIDEST])
    least = float(np.quantile(narrowest(cells, cells.centres), 0.25))
    widths = WIDEST / STEP ** np.arange(math.floor(math.log(WIDEST / least, STEP)) + 1)[::-1]
    # Far-apart clusters leave many decades of h in which no window gains a point.
    distances = np.sort(np.abs(cells.centres - cells.centres[:: 1 + len(cells) // 16, None]), axis=None)
    return widths[np.searchsorted(distances, widths) > np.searchsorted(distances, widths / (WIDEST * STEP))]


def _criterion(cells: Cells, summary: Summary, matrix: Weights, noisiness: Floats) -> float:
    """AICc = n·ln(sum of squared residuals) + 2n(p + 1)/(n − p − 2), where the fit has spent p degrees of freedom.

    p adds up each point's weight in its own fit. To follow a noisy point gains more, so it is charged more.
    """
    n, spent = len(cells) + int(cells.freedom.sum()), PENALTY * float(matrix.diagonal() @ noisiness)
    if n - spent - 2 <= 0:
        return math.inf
    squares = summary.squares(matrix @ summary.means).sum()
    return n * math.log(max(squares, _rounding(summary))) + 2 * n * (spent + 1) / (n - spent - 2)


def _rounding(summary: Summary) -> float:
    """A sum of squares that is only rounding. Fits that reach it are tied, so that the simplest wins."""
    return max(1e-24 * float(summary.counts @ summary.means**2), _TINY)
