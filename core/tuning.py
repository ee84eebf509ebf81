"""Searches for the best β in [0, 1], where h = Δ/β. Of two tied scores, the smaller β wins."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from practilab.core.arrays import Floats
from practilab.core.cancelling import checkpoint
from practilab.core.text import InputError, _

TIE = 1e-9
"""Scores this close, relatively, are equal."""
GOLDEN = (math.sqrt(5) - 1) / 2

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
    scores_at: Callable[[Floats], Floats], betas: Floats, *, jaggedness: float, effort: int
) -> tuple[float, float, Place]:
    """The best β, its score and its place, starting from rising `betas` that run from 0 to 1.

    A criterion has many local minima, and wanders between two trials much as a random walk does: by about
    `jaggedness` of its value over a unit of log β. So each round splits in four the intervals where a lower
    score is most likely to hide: `effort` of them, and the two beside the best β.
    """
    scores = scores_at(betas)
    for _round in range(3):
        best = first_lowest(scores)
        if scores[best] == 0:
            break
        widths = np.diff(np.log(betas[1:]))
        lower_ends = np.minimum(scores[1:-1], scores[2:]) / scores[best]
        # Rounding keeps the choice among equal intervals from depending on the units.
        hopes = np.round(lower_ends - jaggedness * np.sqrt(widths), 8)
        promising = np.argsort(hopes, kind="stable")[:effort]
        beside_best = np.clip([best - 2, best - 1], 0, len(widths) - 1)
        chosen = np.union1d(promising[hopes[promising] < 1], beside_best)[:, None]
        trials = (betas[1 + chosen] * np.exp(widths[chosen] * [0.25, 0.5, 0.75])).ravel()
        betas, order = np.unique(np.concatenate([betas, trials]), return_index=True)
        scores = np.concatenate([scores, scores_at(trials)])[order]

    best = first_lowest(scores)
    beta, score = float(betas[best]), float(scores[best])
    if beta in (0, 1):
        return beta, score, "one" if beta else "zero"
    return beta, score, "plateau" if scores[best:].max() <= score * (1 + 2 * TIE) else "inside"
