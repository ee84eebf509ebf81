"""The contest behind the recommended density estimate: which kernel estimates enter, and what share each wins."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.cancelling import checkpoint
from practilab.core.kernel.adaptive.frames import Bounds, LogitAxis, PlainAxis, likely_axes, likely_bounds
from practilab.core.kernel.adaptive.tally import Tally
from practilab.core.kernel.adaptive.trials import LEAST_WIDTH, Adaptive, Corrected, Frame, Guided, Trial

_HOPELESS = 10.0
"""Narrower kernels are not tried once the score is falling, and this far below the best so far."""
_MOST_GROUPS = 400
_MOST_WINNERS = 8


def winners(tally: Tally, atoms: Sequence[float] = ()) -> list[tuple[float, Trial]]:
    """The best trials, the very best first, with shares that go as exp(score/2) and add up to 1."""
    scored: list[tuple[float, Trial]] = []
    for frame in _frames(tally, atoms):
        record = max((score for score, _trial in scored), default=-math.inf)
        scored += [each for each in _scored_trials(tally, frame, record) if math.isfinite(each[0])]
    scored.sort(key=lambda each: -each[0])
    votes = [(math.exp((score - scored[0][0]) / 2), trial) for score, trial in scored]
    # A bound is there or it is not: an average of both would have a step in it.
    support: dict[Bounds, float] = {}
    for vote, trial in votes:
        support[trial.frame.bounds] = support.get(trial.frame.bounds, 0) + vote
    bounds = max(support, key=support.__getitem__)
    votes = [each for each in votes if each[1].frame.bounds == bounds]
    votes = [each for each in votes[:_MOST_WINNERS] if each[0] > 0.03 * votes[0][0]]
    total = sum(vote for vote, _trial in votes)
    return [(vote / total, trial) for vote, trial in votes]


def _frames(tally: Tally, atoms: Sequence[float]) -> Iterator[Frame]:
    most, all_bounds = min(int(32 * tally.independent**0.2), _MOST_GROUPS), likely_bounds(tally, atoms)
    # Floating point rounds too, and a kernel far from zero needs room for its knots.
    steps = np.maximum(tally.step, 256 * np.spacing(np.abs(tally.values)))
    for axis in likely_axes(tally):
        groups = tally.grouped(axis.place(tally.values), steps * axis.slope(tally.values), most)
        for bounds in all_bounds[:1] if isinstance(axis, LogitAxis) else all_bounds:
            mirrors = axis.place(np.array([bound for bound in bounds if math.isfinite(bound)]))
            if np.isfinite(mirrors).all():
                yield Frame(axis, bounds, mirrors, groups)


def _scored_trials(tally: Tally, frame: Frame, record: float) -> Iterator[tuple[float, Trial]]:
    groups, is_plain = frame.groups, type(frame.axis) is PlainAxis
    x = frame.axis.value(groups.places)
    slopes, price = frame.axis.slope(x), frame.axis.price + _price_of_bounds(frame)
    # No trial can predict a stray point, and that must not decide the contest. So all get a faint Cauchy law.
    lower, middle, upper = tally.quantile([0.25, 0.5, 0.75])
    spread = upper - lower or np.ptp(tally.values)
    stray = 0.1 / tally.independent / spread / np.minimum(1 + ((x - middle) / spread) ** 2, 1e100)

    def scored(trial: Trial) -> tuple[float, Trial]:
        likelihood = float(groups.weights @ np.log(trial.left_out * slopes + stray))
        return likelihood * tally.independent / tally.n - trial.price - price, trial

    previous = -math.inf
    for h in _widths(tally, frame).tolist():
        checkpoint()
        corrected = Corrected(frame, h)
        yield from (pair := [scored(corrected), scored(Adaptive(corrected, h))])
        score = max(pair[0][0], pair[1][0])
        if score < previous and score < record - _HOPELESS:
            break
        previous, record = score, max(record, score)
    if not len(frame.mirrors):
        yield from (scored(Guided(frame, components)) for components in ((1, 2, 3) if is_plain else (1,)))


def _price_of_bounds(frame: Frame) -> float:
    """In log-likelihood. Zero is cheaper, as the sample need not place it, and one bound makes a second likelier."""
    first = 3.5 if 0 in frame.bounds else 5.0
    return (0, first, first + 1.5)[len(frame.mirrors)]


def _widths(tally: Tally, frame: Frame) -> Floats:
    """From wide to narrow, by factors of √2. Windows of √n points set the scale, as far clusters inflate any other."""
    n = tally.independent
    share = min(n**-0.5, 0.5)
    starts = np.linspace(0, 1 - share, 41)
    spans = frame.axis.place(tally.quantile(starts + share)) - frame.axis.place(tally.quantile(starts))
    spans = np.sort(spans[spans > 0])
    least = LEAST_WIDTH * frame.groups.extents.min()
    widest = max(1.4 * min(frame.groups.deviation, spans[len(spans) // 2] * n**0.35), least)
    narrowest = min(max(spans[len(spans) // 10] * n**0.3 / 15, least, widest / 100), widest)
    return np.geomspace(widest, narrowest, 1 + round(2 * math.log2(widest / narrowest)))
