"""The axes on which the recommended density estimate tries its kernels, and the bounds that it tries on them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import ClassVar

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.text import Text, _
from practilab.core.kernel.adaptive.tally import Tally

Bounds = tuple[float, float]
_FEW = 10
"""Fewer observations say nothing of skew, tails or bounds."""
_ABRUPT = 0.2
"""An end may be a bound if the values near it are at least this dense, against those of the middle half."""


@dataclass(frozen=True)
class PlainAxis:
    """The place u(x) at which a kernel is put. Kernels of one width in u are wide in x where u rises slowly."""

    origin: float
    scale: float
    description: ClassVar[Text] = ""
    price: ClassVar[float] = 0
    """In log-likelihood, for what the sample had to tell about the axis."""

    def place(self, x: Floats) -> Floats:
        return (x - self.origin) / self.scale

    def value(self, u: Floats) -> Floats:
        return self.origin + self.scale * u

    def slope(self, x: Floats) -> Floats:
        """du/dx, which turns a density of u into a density of x."""
        return np.full_like(x, 1 / self.scale)


@dataclass(frozen=True)
class LogAxis(PlainAxis):
    """For skewed data: the logarithm of the distance from an origin. The scale is −1 if the data lie below it."""

    description = _("on a logarithmic scale for the skew")
    price = 1

    def place(self, x: Floats) -> Floats:
        return self.scale * np.log(self.scale * (x - self.origin))

    def value(self, u: Floats) -> Floats:
        return self.origin + self.scale * np.exp(self.scale * u)

    def slope(self, x: Floats) -> Floats:
        return 1 / np.abs(x - self.origin)


@dataclass(frozen=True)
class TailAxis(PlainAxis):
    """For heavy tails: plain near the origin, and logarithmic far from it on both sides."""

    description = _("on a scale that draws in the long tails")
    price = 1

    def place(self, x: Floats) -> Floats:
        return np.arcsinh((x - self.origin) / self.scale)

    def value(self, u: Floats) -> Floats:
        return self.origin + self.scale * np.sinh(u)

    def slope(self, x: Floats) -> Floats:
        return 1 / np.hypot(x - self.origin, self.scale)


@dataclass(frozen=True)
class LogitAxis(PlainAxis):
    """For short tails: it stretches both ends of the interval that starts at the origin and is as long as the scale."""

    description = _("on a scale that stretches the short tails")
    price = 3

    def place(self, x: Floats) -> Floats:
        return np.log((x - self.origin) / (self.origin + self.scale - x))

    def value(self, u: Floats) -> Floats:
        found: Floats = self.origin + self.scale / (1 + np.exp(-u))
        return found

    def slope(self, x: Floats) -> Floats:
        slopes: Floats = 1 / (x - self.origin) + 1 / (self.origin + self.scale - x)
        return slopes


def likely_axes(tally: Tally) -> Iterator[PlainAxis]:
    """The plain axis, and those that would make this sample look more normal."""
    first, low, lower, middle, upper, high, last = tally.quantile([0, 0.025, 0.25, 0.5, 0.75, 0.975, 1]).tolist()
    yield PlainAxis(middle, upper - lower or last - first)
    if tally.independent < _FEW or upper == lower:
        return
    side = 1 if high - middle > middle - low else -1
    end, far_end = (first, last)[::side]
    short, long = abs(middle - end), abs(far_end - middle)
    if long > 1.4 * short > 0:
        # From the nearer origin, the logarithms of the two ends are equally far from that of the median.
        nearer = max(short * (short / (long - short)), tally.step / 2)
        origins = [end - side * nearer] + [end - side * 2 * short] * (nearer < short)
        yield from (LogAxis(origin, side) for origin in origins if origin != end)
    if side * end > 0 and long > 3 * short > 30 * abs(end):
        yield LogAxis(0.0, side)
    # For a normal law the middle 95% are 2.9 times as wide as the middle half.
    if high - low > 3.3 * (upper - lower):
        yield TailAxis(middle, (upper - lower) / 2)
    elif high - low < 2.9 * (upper - lower) and last - first > 20 * tally.step:
        below, above = (max(0.6 * tail, 0.02 * (last - first), tally.step) for tail in _end_lengths(tally))
        yield LogitAxis(first - below, last - first + below + above)


def _end_share(tally: Tally) -> float:
    return min(0.6 / math.sqrt(tally.independent), 0.5)


def _end_lengths(tally: Tally) -> tuple[float, float]:
    """How much of the axis the first few values take up, and the last few."""
    share = _end_share(tally)
    first, low, high, last = tally.quantile([0, share, 1 - share, 1]).tolist()
    return low - first, last - high


def sign_bounds(tally: Tally) -> Bounds:
    """A sample that keeps to one side of zero is taken to have no choice."""
    return 0.0 if tally.values[0] >= 0 else -math.inf, 0.0 if tally.values[-1] <= 0 else math.inf


def likely_bounds(tally: Tally, atoms: Sequence[float] = ()) -> list[Bounds]:
    """No bounds, and each combination of the ends at which the sample stops short rather than thins out."""
    n, share = tally.independent, _end_share(tally)
    middle_half = float(np.ptp(tally.quantile([0.25, 0.75])))
    ends = []
    last_values = tally.values[[0, -1]].tolist()
    for side, end, length, zero in zip((-1, 1), last_values, _end_lengths(tally), sign_bounds(tally), strict=True):
        # The bound is expected one gap beyond the last value. If zero is within a few gaps, it is zero.
        gap = max(length / (share * n), tally.step / 2)
        bound = zero if abs(zero - end) <= 4 * gap - 1.5 * tally.step else end + side * gap
        is_abrupt = n >= _FEW and share * middle_half > _ABRUPT * 0.5 * length
        # An atom just beyond an abrupt end is the limit at which the values were censored, so that bound is certain.
        limits = [atom for atom in atoms if 0 < side * (atom - end) <= 6 * gap]
        ends.append((limits[:1] or [side * math.inf, bound]) if is_abrupt else [side * math.inf])
    return list(product(ends[0], ends[1]))
