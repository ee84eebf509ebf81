"""The automatic search for β = Δ/h. A criterion has plateaus and many local minima, so it scans before it refines."""

import math
from dataclasses import dataclass

import numpy as np

from practilab.core.base.arrays import Floats, Indices
from practilab.core.kernel.criteria import Exam
from practilab.core.kernel.kernels import RECTANGULAR
from practilab.core.kernel.large_search import FIRST_PART, LargeSearch
from practilab.core.kernel.losses import Losses
from practilab.core.kernel.steps import every_step
from practilab.core.kernel.trials import Trials
from practilab.core.kernel.tuning import TIE, Place, first_lowest

_MOST_PAIRS = 100_000
"""With up to this many pairs of points, tuning tries every step of a rectangular kernel's criterion."""
_MOST_STEPS = 150
"""The first scan takes about this many steps at most, on either side of β = 1."""
_FEWEST_ROUNDS, _MOST_ROUNDS = 3, 5
"""Three rounds place h to about 1% even where the score is flat. The rest are for narrow dips."""
_LEAST_CHANCE = 0.05
"""An interval less likely than this to hide a dip is left alone."""


@dataclass(frozen=True)
class BetaSearch:
    exam: Exam
    examined: Indices
    loss: np.ufunc
    step: float
    most_beta: float

    def best(self) -> tuple[float, float | None, Place]:
        """The best β from 0 to `most_beta`, its score if the search has found that exactly, and its place."""
        count = len(self.examined)
        if self.exam.kernel is RECTANGULAR and count * len(self.exam.training_x) <= _MOST_PAIRS:
            beta, _, place = self._best_of(*every_step(self.exam, self.examined, self.loss, self.step, self.most_beta))
            # A running total gathers rounding errors.
            return beta, None, place
        # Few points make a rough criterion that needs more trials, but they also make each trial cheap.
        # The constants are empirical: about the least work that stays within 0.5% of a dense scan.
        grid = self._first_betas(per_octave=float(np.clip(150 / count, 1.5, 24)))
        if len(self.exam.x) > FIRST_PART:
            trials = LargeSearch(self.exam, self.examined, self.loss, self.step).trials(grid)
        else:
            trials = self._scan(grid)
        beta, score, place = self._best_of(trials.betas, trials.scores)
        return beta, None if trials.shifted else score, place

    def _scan(self, grid: Floats) -> Trials:
        exam, points = self.exam, self.examined
        with np.errstate(divide="ignore", over="ignore"):
            hs = self.step / grid
        table = exam.table(points, hs[grid <= 1])
        if self.most_beta > 1:
            table = np.concatenate([table, exam.narrow_table(points, hs[grid > 1])])
        losses = Losses.judging(exam.y[points], self.loss, table)

        def scored(betas: Floats, predictions: Floats) -> Trials:
            scores, terms = losses.of(predictions).mean(axis=1), losses.signed(predictions) / len(points)
            return Trials(betas, scores, terms, shifted=losses.wild.size > 0)

        trials = scored(grid, table)
        depth = 0.002 if exam.kernel is RECTANGULAR else 0.004
        effort = int(np.clip(2000 / len(points), 4, 100))
        for round_number in range(_MOST_ROUNDS):
            betas = _next_betas(trials, depth, effort, insist=round_number < _FEWEST_ROUNDS)
            if not betas.size:
                break
            trials = trials.joined(scored(betas, exam.table(points, self.step / betas)))
        return trials

    def _first_betas(self, per_octave: float) -> Floats:
        x = self.exam.x
        betas = _scan_grid(max(self.step / float(x[-1] - x[0]), 1e-300), per_octave)
        if self.most_beta > 1:
            count = min(math.ceil(per_octave * math.log2(self.most_beta)), _MOST_STEPS)
            betas = np.append(betas, np.geomspace(1, self.most_beta, count + 1)[1:])
        if (x[1:] == x[:-1]).any():
            # Just past a whole number of steps, a faint new group of points tips every evenly split median.
            just_past = np.outer([1, 2, 3, 4], [1.002, 1.03, 1.25])
            betas = np.union1d(betas, [1 / just_past, self.most_beta / just_past])
        # A far point's window sweeps over the whole sample within one step of that grid.
        ranks = np.unique(np.geomspace(1, len(x) - 1, 8).round().astype(np.intp))
        for distances in (x[ranks] - x[0], x[-1] - x[-1 - ranks]):
            if distances[0] > distances[-1] / 2:
                betas = np.union1d(betas, np.minimum(self.step / distances, self.most_beta))
        return betas

    def _best_of(self, betas: Floats, scores: Floats) -> tuple[float, float, Place]:
        """The winner among rising `betas`, its score and its place. They reach `most_beta` if the scores are flat."""
        best = first_lowest(scores)
        beta, score = float(betas[best]), float(scores[best])
        if beta in (0, self.most_beta):
            return beta, score, "one" if beta else "zero"
        flat = betas[-1] == self.most_beta and np.ptp(scores[best:]) <= 2 * TIE * abs(score)
        return beta, score, "plateau" if flat else "inside"


def _scan_grid(whole_sample: float, per_octave: float) -> Floats:
    """Where to look first up to β = 1, given the β at which one window spans the whole sample."""
    octaves = -math.log2(whole_sample)
    # The steps lengthen if a far point makes the way very long.
    steps = np.exp2(-np.arange(0, octaves + 1.1, max(1 / per_octave, octaves / _MOST_STEPS)))
    nearly_flat = steps[-1] / np.array([2, 8])
    # 1/2 and 1/3 are where the plateaus of a regular grid begin.
    return np.unique(np.concatenate([[0, 1 / 3, 1 / 2], steps, nearly_flat]))


def _next_betas(trials: Trials, depth: float, effort: int, *, insist: bool) -> Floats:
    """Split in four the intervals most likely to hide a score below the best by the share `depth`.

    Those are at most `effort` intervals, and the two beside the best β. If none is likely to, the search is over,
    unless it should `insist`.
    """
    best = trials.best
    # The interval that starts at β = 0 is endless in log β, and the score is all but flat on it.
    chances = trials.chances_of_a_dip(depth)[1:]
    # Rounding keeps the choice among equal intervals from depending on the units.
    chosen = np.argsort(-chances.round(6), kind="stable")[:effort]
    chosen = chosen[chances[chosen] > _LEAST_CHANCE]
    if trials.scores[best] == 0 or not (chosen.size or insist):
        return np.empty(0)
    chosen = np.union1d(chosen, np.clip([best - 2, best - 1], 0, len(chances) - 1))[:, None]
    low, high = trials.betas[1 + chosen], trials.betas[2 + chosen]
    return np.asarray(low * (high / low) ** np.array([0.25, 0.5, 0.75])).ravel()
