"""The automatic search for β = Δ/h. A criterion has plateaus and many local minima, so it scans before it refines."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from practilab.core.base.arrays import Floats, Indices
from practilab.core.kernel.criteria import Exam, thinned
from practilab.core.kernel.kernels import RECTANGULAR
from practilab.core.kernel.tuning import TIE, Place, first_lowest

_MOST_SCANNED = 4096
"""Tuning compares values of β on at most about this many examined points."""
_MOST_PAIRS = 100_000
"""With up to this many pairs of points, tuning tries every step of a rectangular kernel's criterion."""
_NARROWEST_STEP = 1e-5
"""A step narrower than this share of h may come from the rounding of x, and so depend on the units."""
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

    def best(self) -> tuple[float, float | None, Place]:
        """The best β, its score if the search has found that exactly, and its place."""
        rectangular = self.exam.kernel is RECTANGULAR
        few_pairs = len(self.examined) * len(self.exam.training_x) <= _MOST_PAIRS
        beta, score, place = _best_of(*(self._every_step() if rectangular and few_pairs else self._scan()))
        # A running total gathers rounding errors, and a part of the points gives only an estimate.
        return beta, None if rectangular or len(self.examined) > _MOST_SCANNED else score, place

    def _every_step(self) -> tuple[Floats, Floats]:
        """The smallest β of each step of the rectangular kernel's criterion, then β = 1, and their scores.

        A point's loss changes only when h reaches one of its neighbours. So list those changes for all the
        points, and add them up in the order of h.
        """
        exam, points = self.exam, self.examined
        distances = np.sort(np.abs(exam.x[points, None] - exam.training_x), axis=1)
        hs = np.maximum(distances, self.step)
        predictions = exam.predictions(points.repeat(hs.shape[1]), hs.ravel())
        losses = self.loss(exam.y[points, None] - predictions.reshape(hs.shape)) / len(points)
        # Up to its nearest neighbour a point has the loss of the first column. Step k then starts at edge k.
        order = np.argsort(hs[:, 1:], axis=None)
        edges = np.append(self.step, hs[:, 1:].ravel()[order])
        scores = np.append(losses[:, 0].sum(), np.diff(losses).ravel()[order]).cumsum()
        ends = np.append(edges[1:], np.inf)
        real = ends > edges * (1 + _NARROWEST_STEP)
        # The smaller β wins a tie, so go to the far end of each step, but stay clear of the edge itself.
        betas = self.step / ends[real][::-1] * (1 + _NARROWEST_STEP / 2)
        scores = scores[real][::-1]
        return np.append(betas, 1), np.append(scores, scores[-1])

    def _scan(self) -> tuple[Floats, Floats]:
        """The values of β that a search tries, and their scores."""
        points, shares = self._representatives()

        def terms_at(betas: Floats) -> Floats:
            with np.errstate(divide="ignore", over="ignore"):
                hs = self.step / betas
            residuals = self.exam.residuals(points, hs)
            return np.asarray(np.copysign(self.loss(residuals) * shares, residuals))

        # Few points make a rough criterion that needs more trials, but they also make each trial cheap.
        # The constants are empirical: about the least work that stays within 0.5% of a dense scan.
        betas = self._first_betas(per_octave=float(np.clip(150 / len(points), 1.5, 24)))
        depth = 0.002 if self.exam.kernel is RECTANGULAR else 0.004
        return _scan_and_refine(terms_at, betas, depth=depth, effort=int(np.clip(2000 / len(points), 4, 100)))

    def _first_betas(self, per_octave: float) -> Floats:
        x = self.exam.x
        betas = _scan_grid(max(self.step / float(x[-1] - x[0]), 1e-300), per_octave)
        if (x[1:] == x[:-1]).any():
            # Just past a whole number of steps, a faint new group of points tips every evenly split median.
            betas = np.union1d(betas, 1 / np.outer([1, 2, 3, 4], [1.002, 1.03, 1.25]))
        # A far point's window sweeps over the whole sample within one step of that grid.
        ranks = np.unique(np.geomspace(1, len(x) - 1, 8).round().astype(np.intp))
        for distances in (x[ranks] - x[0], x[-1] - x[-1 - ranks]):
            if distances[0] > distances[-1] / 2:
                betas = np.union1d(betas, np.minimum(self.step / distances, 1))
        return betas

    def _representatives(self) -> tuple[Indices, Floats]:
        """Examined points that stand for all of them, and the share that each stands for."""
        points = self.examined
        if len(points) <= _MOST_SCANNED:
            return points, np.full(len(points), 1 / len(points))
        # An outlier or a jump in y can decide the criterion alone, so even thinning must not miss it.
        kinks = np.abs(np.diff(np.pad(self.exam.y, 1, mode="edge"), 2))[points]
        sharp = kinks > np.quantile(kinks, 1 - _MOST_SCANNED / 8 / len(points))
        ordinary = points[~sharp]
        some = thinned(ordinary, _MOST_SCANNED - int(sharp.sum()))
        counts = np.concatenate([np.ones(sharp.sum()), np.full(len(some), len(ordinary) / len(some))])
        return np.concatenate([points[sharp], some]), counts / len(points)


def _scan_grid(whole_sample: float, per_octave: float) -> Floats:
    """Where to look first, given the β at which one window spans the whole sample."""
    octaves = -math.log2(whole_sample)
    # The steps lengthen if a far point makes the way very long.
    steps = np.exp2(-np.arange(0, octaves + 1.1, max(1 / per_octave, octaves / 150)))
    nearly_flat = steps[-1] / np.array([2, 8])
    # 1/2 and 1/3 are where the plateaus of a regular grid begin.
    return np.unique(np.concatenate([[0, 1 / 3, 1 / 2], steps, nearly_flat]))


def _scan_and_refine(
    terms_at: Callable[[Floats], Floats], betas: Floats, *, depth: float, effort: int
) -> tuple[Floats, Floats]:
    """Every β tried, in rising order, and its score. The first `betas` rise from 0 to 1.

    `terms_at` gives a row for each β: what each examined point adds to the score, with the sign of its residual.
    A criterion has many local minima, so each round splits in four the intervals most likely to hide a score
    below the best by the share `depth`: at most `effort` of them, and the two beside the best β.
    """
    terms = terms_at(betas)
    scores = np.abs(terms).sum(axis=1)
    for round_number in range(_MOST_ROUNDS):
        best = first_lowest(scores)
        if scores[best] == 0:
            break
        # The interval that starts at β = 0 is endless in log β, and the score is all but flat on it.
        chances = _chances_of_a_dip(terms[1:] / scores[best], level=1 - depth)
        # Rounding keeps the choice among equal intervals from depending on the units.
        chosen = np.argsort(-chances.round(6), kind="stable")[:effort]
        chosen = chosen[chances[chosen] > _LEAST_CHANCE]
        if not chosen.size and round_number >= _FEWEST_ROUNDS:
            break
        chosen = np.union1d(chosen, np.clip([best - 2, best - 1], 0, len(chances) - 1))[:, None]
        low, high = betas[1 + chosen], betas[2 + chosen]
        trials = (low * (high / low) ** np.array([0.25, 0.5, 0.75])).ravel()
        betas, order = np.unique(np.concatenate([betas, trials]), return_index=True)
        terms = np.concatenate([terms, terms_at(trials)])[order]
        scores = np.abs(terms).sum(axis=1)
    return betas, scores


@np.errstate(divide="ignore", over="ignore", invalid="ignore")
def _chances_of_a_dip(terms: Floats, level: float) -> Floats:
    """For each two neighbouring rows, the chance that the score sinks to `level` between them.

    Each term moves from one row's value to the other's at a moment of its own, so their sum wanders like a
    random walk tied down at both ends. Such a walk with variance v sinks a below one end and b below the other
    with the chance exp(−2ab/v).
    """
    heights = np.abs(terms).sum(axis=1) - level
    moves = np.diff(terms, axis=0)
    chances: Floats = np.exp(-2 * heights[:-1] * heights[1:] / np.einsum("ip,ip->i", moves, moves))
    return chances


def _best_of(betas: Floats, scores: Floats) -> tuple[float, float, Place]:
    """The winner among rising `betas` that run from 0 to 1, and its place."""
    best = first_lowest(scores)
    beta, score = float(betas[best]), float(scores[best])
    if beta in (0, 1):
        return beta, score, "one" if beta else "zero"
    return beta, score, "plateau" if np.ptp(scores[best:]) <= 2 * TIE * abs(score) else "inside"
