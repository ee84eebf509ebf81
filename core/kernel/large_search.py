"""The search for β on a large sample: parts of it rule out most values, and the whole sample decides among the rest.

A part alone cannot decide. Near the best β the scores differ by less than the chance error of a part's score.
"""

from dataclasses import dataclass

import numpy as np

from practilab.core.base.arrays import Floats, Indices, Mask
from practilab.core.kernel.criteria import Exam, thinned
from practilab.core.kernel.losses import Losses
from practilab.core.kernel.steps import NARROWEST_STEP
from practilab.core.kernel.trials import Trials
from practilab.core.kernel.tuning import TIE

FIRST_PART = 4096
"""The number of examined points that the first scan sees."""
_GROWTH = 6
"""Each part is this many times the one before."""
_SURE = 3.5
"""A β is ruled out if it scores worse than the best by this many standard errors."""
_DEPTH = 5e-5
"""Dips shallower than this share of the score are not looked for."""
_LEAST_CHANCE = 0.01
_MOST_ROUNDS = 40
_MOST_AT_ONCE = 100
"""The number of intervals that one round may halve."""


@dataclass(frozen=True)
class LargeSearch:
    exam: Exam
    examined: Indices
    loss: np.ufunc
    step: float

    def trials(self, grid: Floats) -> Trials:
        """Scores of the whole sample. `grid` rises from 0 to the end of the search."""
        kinks = np.abs(np.diff(np.pad(self.exam.y, 1, mode="edge"), 2))[self.examined]
        betas, leader, limit = self._shortlist(grid, kinks)
        reference = self.exam.table(self.examined, self._hs(np.array([leader])))[0]
        losses = Losses(self.exam.y[self.examined], self.loss, reference, limit)
        # To save memory, only a part's terms are kept, scaled so that their squares add up as those of all would.
        part, shares = _part(kinks, FIRST_PART)
        scale = np.sqrt(shares / len(kinks))

        def tried(betas: Floats) -> Trials:
            scores, terms = np.empty(len(betas)), np.empty((len(betas), len(part)))
            for i, h in enumerate(self._hs(betas)):
                predictions = reference if betas[i] == leader else self.exam.table(self.examined, np.array([h]))[0]
                scores[i], terms[i] = losses.of(predictions).mean(), losses.signed(predictions)[part] * scale
            return Trials(betas, scores, terms, shifted=losses.wild.size > 0)

        trials = tried(betas)
        for _ in range(_MOST_ROUNDS):
            if not (more := np.append(_beyond(trials, grid), _between(trials, grid))).size:
                break
            trials = trials.joined(tried(more))
        return trials

    def _shortlist(self, betas: Floats, kinks: Floats) -> tuple[Floats, float, float]:
        """Values of β that span those which ever larger parts leave in doubt, the best, and the limit of `Losses`."""
        size = FIRST_PART
        while True:
            part, shares = _part(kinks, size)
            points = self.examined[part]
            # The losses need a row for h = ∞, even if that is ruled out.
            predictions = self.exam.table(points, self._hs(np.union1d(betas, 0)))
            losses = Losses.judging(self.exam.y[points], self.loss, predictions, shares)
            terms = losses.of(predictions[-len(betas) :])
            best = int((terms @ shares).argmin())
            leader = float(betas[best])
            doubtful = np.flatnonzero(_in_doubt(terms - terms[best], shares))
            betas = betas[max(doubtful[0] - 1, 0) : doubtful[-1] + 2]
            size *= _GROWTH
            if 3 * size > len(kinks):
                return np.union1d(betas[::2], [leader, betas[-1]]), leader, losses.limit

    @np.errstate(divide="ignore", over="ignore")
    def _hs(self, betas: Floats) -> Floats:
        return self.step / betas


def _part(kinks: Floats, size: int) -> tuple[Indices, Floats]:
    """The places of some examined points that stand for all of them, and the share that each stands for."""
    # An outlier, a jump in y or an end of the range can decide the criterion alone, so a part must not miss them.
    sharp = kinks > np.quantile(kinks, 1 - size / 8 / len(kinks))
    sharp[: size // 32] = sharp[-size // 32 :] = True
    ordinary = np.flatnonzero(~sharp)
    some = thinned(ordinary, size - int(sharp.sum()))
    counts = np.concatenate([np.ones(sharp.sum()), np.full(len(some), len(ordinary) / len(some))])
    return np.concatenate([np.flatnonzero(sharp), some]), counts / len(kinks)


@np.errstate(over="ignore", invalid="ignore")
def _in_doubt(excess: Floats, shares: Floats) -> Mask:
    """Which rows of losses, less those of the best row, may be worse by chance alone."""
    errors = np.sqrt(excess**2 @ shares**2)
    return ~(excess @ shares > _SURE * errors)


def _beyond(trials: Trials, grid: Floats) -> Floats:
    """The next β of the grid past an end of the trials, if the score has not yet risen there."""
    lowest = trials.scores.min()
    first, last = trials.scores[[0, -1]] <= lowest + 2 * TIE * abs(lowest)
    return np.append(grid[grid < trials.betas[0]][-1:] if first else [], grid[grid > trials.betas[-1]][: int(last)])


def _between(trials: Trials, grid: Floats) -> Floats:
    """The middles, in log β, of the intervals that may hide a lower score."""
    scores, lowest = trials.scores, trials.scores.min()
    if lowest == 0:
        return np.empty(0)
    chances = trials.chances_of_a_dip(_DEPTH)
    # A smooth valley can lie below its lowest trial too, by a part of the rise to the trials on either side.
    sides = np.pad(scores, 1, mode="edge")
    lower, higher = np.minimum(sides[:-2], sides[2:]), np.maximum(sides[:-2], sides[2:])
    valleys = (scores <= lower) & (scores - (higher - scores) / 4 < lowest - _DEPTH * abs(lowest))
    chances[valleys[:-1] | valleys[1:]] = 1
    low, high = trials.betas[:-1], trials.betas[1:]
    # Below the grid's first step the score is all but flat.
    chances[(high < low * (1 + 10 * NARROWEST_STEP)) | (high <= grid[1])] = 0
    chosen = np.argsort(-chances, kind="stable")[:_MOST_AT_ONCE]
    chosen = chosen[chances[chosen] > _LEAST_CHANCE]
    return np.asarray(np.sqrt(np.maximum(low[chosen], grid[1] / 2)) * np.sqrt(high[chosen]))
