"""Searches for the best β in [0, 1], where h = Δ/β. Of two tied scores, the smaller β wins."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.cancelling import checkpoint
from practilab.core.base.text import InputError, _

TIE = 1e-9
"""Scores this close, relatively, are equal."""
GOLDEN = (math.sqrt(5) - 1) / 2
_FEWEST_ROUNDS, _MOST_ROUNDS = 3, 5
"""Three rounds place h to about 1% even where the score is flat. The rest are for narrow dips."""
_LEAST_CHANCE = 0.05
"""An interval less likely than this to hide a dip is left alone."""

Place = Literal["inside", "zero", "one", "plateau"]


@dataclass(frozen=True)
class Tuning:
    beta: float
    h: float
    c: float
    """h = c·n^(−1/5) carries the result to another n."""
    score: float
    place: Place
    """The plateau is the stretch up to β = 1 on which the score does not change."""


@dataclass(frozen=True)
class SearchStep:
    """The bracket at the start of an iteration, and the points compared in it."""

    low: float
    high: float
    trials: tuple[float, ...]
    scores: tuple[float, ...]


def first_lowest(scores: Floats | tuple[float, ...]) -> int:
    """The position of the first score that ties with the lowest."""
    values = np.asarray(scores)
    lowest = values.min()
    return int(np.argmax(values <= lowest + TIE * abs(lowest)))


def golden_section(score: Callable[[float], float], tolerance: float = 0.01) -> list[SearchStep]:
    """Each iteration compares two points and keeps 0.618 of the bracket, with one of them still inside."""
    search = _Search(score, tolerance)
    low, high = 0.0, 1.0
    left, right = 1 - GOLDEN, GOLDEN
    while high - low > tolerance:
        if search.compare(low, high, left, right) == 0:
            high, right = right, left
            left = high - GOLDEN * (high - low)
        else:
            low, left = left, right
            right = low + GOLDEN * (high - low)
    return search.finish(low, high)


def halving(score: Callable[[float], float], tolerance: float = 0.01) -> list[SearchStep]:
    """Each iteration compares the quarter points with the midpoint and keeps the half around the best."""
    search = _Search(score, tolerance)
    low, high = 0.0, 1.0
    while high - low > tolerance:
        quarter = (high - low) / 4
        best = search.compare(low, high, low + quarter, low + 2 * quarter, low + 3 * quarter)
        low, high = low + best * quarter, low + (best + 2) * quarter
    return search.finish(low, high)


class _Search:
    """Records the steps of a search, and scores no point twice."""

    def __init__(self, score: Callable[[float], float], tolerance: float) -> None:
        if not tolerance >= 1e-12:
            raise InputError(_("The tolerance must be at least {least}.", least=1e-12), "tolerance")
        self._score = score
        self._known: dict[float, float] = {}
        self._steps: list[SearchStep] = []

    def compare(self, low: float, high: float, *trials: float) -> int:
        for beta in trials:
            if beta not in self._known:
                checkpoint()
                self._known[beta] = float(self._score(beta))
        scores = tuple(self._known[beta] for beta in trials)
        self._steps.append(SearchStep(low, high, trials, scores))
        return first_lowest(scores)

    def finish(self, low: float, high: float) -> list[SearchStep]:
        self.compare(low, high, (low + high) / 2)
        return self._steps


def scan_grid(whole_sample: float, per_octave: float) -> Floats:
    """Where to look first, given the β at which one window spans the whole sample."""
    octaves = -math.log2(whole_sample)
    # The steps lengthen if a far point makes the way very long.
    steps = np.exp2(-np.arange(0, octaves + 1.1, max(1 / per_octave, octaves / 150)))
    nearly_flat = steps[-1] / np.array([2, 8])
    # 1/2 and 1/3 are where the plateaus of a regular grid begin.
    return np.unique(np.concatenate([[0, 1 / 3, 1 / 2], steps, nearly_flat]))


def scan_and_refine(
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


def best_of(betas: Floats, scores: Floats) -> tuple[float, float, Place]:
    """The winner among rising `betas` that run from 0 to 1, and its place."""
    best = first_lowest(scores)
    beta, score = float(betas[best]), float(scores[best])
    if beta in (0, 1):
        return beta, score, "one" if beta else "zero"
    return beta, score, "plateau" if np.ptp(scores[best:]) <= 2 * TIE * abs(score) else "inside"
