"""The result of tuning, and the practicum's two searches for β = Δ/h in [0, 1]. In a tie the smaller β wins."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.cancelling import checkpoint

TIE = 1e-9
"""Scores this close, relatively, are equal."""
GOLDEN = (math.sqrt(5) - 1) / 2
_LAST_BRACKET = 0.01
"""A search ends when its bracket is no longer than this."""

Place = Literal["inside", "zero", "one", "plateau"]


@dataclass(frozen=True)
class Tuning:
    h: float
    score: float


@dataclass(frozen=True)
class BetaTuning(Tuning):
    beta: float
    c: float
    place: Place
    """“one” is the sharp end of the search, which is β = 1 on a regular grid. The plateau is the stretch up to that
    end on which the score does not change."""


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


def golden_section(score: Callable[[float], float]) -> list[SearchStep]:
    """Each iteration compares two points and keeps 0.618 of the bracket, with one of them still inside."""
    search = _Search(score)
    low, high = 0.0, 1.0
    left, right = 1 - GOLDEN, GOLDEN
    while high - low > _LAST_BRACKET:
        if search.compare(low, high, left, right) == 0:
            high, right = right, left
            left = high - GOLDEN * (high - low)
        else:
            low, left = left, right
            right = low + GOLDEN * (high - low)
    return search.finish(low, high)


def halving(score: Callable[[float], float]) -> list[SearchStep]:
    """Each iteration compares the quarter points with the midpoint and keeps the half around the best."""
    search = _Search(score)
    low, high = 0.0, 1.0
    while high - low > _LAST_BRACKET:
        quarter = (high - low) / 4
        best = search.compare(low, high, low + quarter, low + 2 * quarter, low + 3 * quarter)
        low, high = low + best * quarter, low + (best + 2) * quarter
    return search.finish(low, high)


class _Search:
    """Records the steps of a search, and scores no point twice."""

    def __init__(self, score: Callable[[float], float]) -> None:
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
