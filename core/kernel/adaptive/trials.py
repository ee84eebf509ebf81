"""Three refinements of the Gaussian kernel estimate. Each can tell how well it predicts a point that is left out."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from practilab.core.base.arrays import Floats, median
from practilab.core.base.text import Text, _
from practilab.core.kernel.adaptive.frames import Bounds, PlainAxis
from practilab.core.kernel.adaptive.tally import Groups

LEAST_WIDTH = 1.0
"""In steps of the rounding. Narrower kernels would draw a ripple for each step."""
_PRICE_OF_FREEDOM = 0.6
"""In log-likelihood. Likelihood alone prefers curves that are too rough, and the more so the lighter the tails."""
_REACH = 4.9
"""In widths. A kernel ends just inside its outermost knots, so no line bridges a gap between clusters above zero."""
_PRICE_OF_ADAPTING = 1.0
"""Likelihood favours the long tails of adaptive kernels more than they deserve."""
_KNOTS_EACH_SIDE = 80
_EM_ROUNDS = 40


def bells(offsets: Floats, widths: Floats) -> Floats:
    """The normal density. Its far tail is held above zero, so that it can be divided by."""
    found: Floats = np.exp(-0.5 * np.minimum((offsets / widths) ** 2, 200)) / (math.sqrt(2 * math.pi) * widths)
    return found


def _cut_bells(offsets: Floats, widths: Floats) -> Floats:
    """exp(−z²/2) within the kernels' reach, and 0 beyond it. The offsets are overwritten."""
    exponents = np.square(np.divide(offsets, widths, out=offsets), out=offsets)
    exponents *= -0.5
    return np.exp(exponents, out=np.zeros(exponents.shape), where=exponents > -(_REACH**2) / 2)


@dataclass(frozen=True, eq=False)
class Frame:
    """The sample on one axis. `mirrors` are the places of the finite bounds."""

    axis: PlainAxis
    bounds: Bounds
    mirrors: Floats
    groups: Groups

    def kernels(self, at: Floats, centres: Floats, widths: Floats) -> Floats:
        """A row for each place and a column for each centre. What would cross a bound is reflected back."""
        total = _cut_bells(at[:, None] - centres, widths)
        for mirror in self.mirrors:
            total += _cut_bells(at[:, None] - (2 * mirror - centres), widths)
        total /= math.sqrt(2 * math.pi) * widths
        return total


class Trial:
    """f(u) = factor(u) · Σ boostᵢ·Kᵢ(u − uᵢ)/n, where each kernel has its own width."""

    description: ClassVar[Text]
    left_out: Floats
    """The estimate at each group, made without one of its observations."""
    price: float
    """What it must gain in log-likelihood to be worth its freedom."""

    def __init__(self, frame: Frame, h: Floats | float) -> None:
        groups = frame.groups
        self.frame, self.widths = frame, np.maximum(h, LEAST_WIDTH * groups.extents)
        self.boosts = np.ones(len(groups.places))
        pairs = frame.kernels(groups.places, groups.places, self.widths)
        self.sums, self._selves = pairs @ groups.weights, groups.own * pairs.diagonal()
        self.left_out = np.maximum(self.sums - self._selves, 0) / np.maximum(groups.n - groups.own, 1e-9)
        self.price = _PRICE_OF_FREEDOM * float(groups.weights @ (pairs.diagonal() / self.sums))
        self._refine(pairs)

    def density(self, at: Floats) -> Floats:
        groups = self.frame.groups
        kernels = self.frame.kernels(at, groups.places, self.widths)
        return self._factor(at, kernels) * (kernels @ (self.boosts * groups.weights)) / groups.n

    def shares(self, at: float, places: Floats) -> Floats:
        """The share of the estimate at one place that comes from an observation at each of these."""
        groups, here = self.frame.groups, np.array([at])
        widths, boosts = (np.interp(places, groups.places, each) for each in (self.widths, self.boosts))
        total = self.frame.kernels(here, groups.places, self.widths)[0] @ (self.boosts * groups.weights)
        shares: Floats = self.frame.kernels(here, places, widths)[0] * boosts / (total or 1)
        return shares

    def knots(self) -> Floats:
        """Places close enough for straight lines between them. Steps are powers of 2, so kernels share their knots."""
        steps = 2 ** np.floor(np.log2(self.widths / 8))
        middles = np.round(self.frame.groups.places / steps)
        # A kernel adds nothing if its neighbours on both sides have its step and are near enough to cover it.
        stretches = np.floor(middles / _KNOTS_EACH_SIDE)
        changes = (steps[1:] != steps[:-1]) | (stretches[1:] != stretches[:-1])
        needed = np.append(True, changes) | np.append(changes, True)
        offsets = np.arange(-_KNOTS_EACH_SIDE, _KNOTS_EACH_SIDE + 1)
        return np.unique(steps[needed, None] * (middles[needed, None] + offsets))

    def _refine(self, pairs: Floats) -> None:
        """Set what differs from the plain estimate, given the kernels between all pairs of groups."""

    def _factor(self, at: Floats, kernels: Floats) -> Floats:
        return np.ones(len(at))


class Corrected(Trial):
    """Jones, Linton and Nielsen's: a first estimate, times a kernel estimate of the truth's ratio to it."""

    description = _("with a second pass that restores the height of peaks")

    def _refine(self, pairs: Floats) -> None:
        groups = self.frame.groups
        # The integral of a product of two kernels is a wider kernel.
        squares = (self.widths / (least := self.widths.min())) ** 2
        products = self.frame.kernels(groups.places, groups.places, least * np.sqrt(squares[:, None] + squares))
        area = groups.weights @ products @ (groups.weights / self.sums) / groups.n
        self.boosts = groups.n / self.sums / area
        sums_without = np.maximum(self.sums - groups.own[:, None] * pairs.T, 1e-9 * self.sums)
        ratios = (pairs / sums_without) @ groups.weights - self._selves / sums_without.diagonal()
        self.left_out *= np.maximum(ratios, 0) / area

    def _factor(self, at: Floats, kernels: Floats) -> Floats:
        return kernels @ self.frame.groups.weights / self.frame.groups.n


class Adaptive(Trial):
    """Abramson's: a kernel's width goes as 1/√f, with f from a first estimate."""

    description = _("wider where the points are sparse")

    def __init__(self, first: Trial, h: float) -> None:
        logs, groups = np.log(first.sums), first.frame.groups
        super().__init__(first.frame, h * np.exp((groups.weights @ logs / groups.n - logs) / 2))
        self.price += _PRICE_OF_ADAPTING


class Guided(Trial):
    """Hjort and Jones's: a mixture g of normal laws shows what smoothing does to such a shape, and that is undone.

    The factor is g/(K∗g).
    """

    description = _("with the shape of peaks guided by normal curves")

    def __init__(self, frame: Frame, components: int) -> None:
        self._shares, self._means, self._sigmas = _normal_mixture(frame.groups, components)
        self._h = float(np.exp(self._shares @ np.log(self._sigmas)))
        super().__init__(frame, self._h)

    def _refine(self, pairs: Floats) -> None:
        knots = self.knots()
        self.boosts /= np.trapezoid(self.density(knots), knots)
        self.left_out *= self.boosts * self._factor(self.frame.groups.places, pairs)
        # The mixture has seen the point that is left out. As in Akaike's criterion, each parameter pays for that.
        self.price = 1.2 * (3 * len(self._shares) - 1)

    def _factor(self, at: Floats, kernels: Floats) -> Floats:
        offsets = at[:, None] - self._means
        sharp, smooth = (bells(offsets, np.hypot(self._sigmas, h)) @ self._shares for h in (0, self._h))
        factor: Floats = sharp / smooth
        return factor


def _normal_mixture(groups: Groups, components: int) -> tuple[Floats, Floats, Floats]:
    """Shares, means and deviations by the EM algorithm, started from equal slices of the sample."""
    places, weights = groups.places, groups.weights
    ranks = (weights.cumsum() - weights / 2) / groups.n
    belongs = bells(components * ranks - 0.5 - np.arange(components)[:, None], np.array(0.4))
    # Half an observation with a wide spread keeps a component from closing in on one value.
    prior = 0.5 * (groups.deviation / components) ** 2
    for _round in range(_EM_ROUNDS if components > 1 else 1):
        belongs *= weights / belongs.sum(axis=0)
        counts = belongs.sum(axis=1)
        means = belongs @ places / counts
        offsets = places - means[:, None]
        sigmas = np.sqrt((np.vecdot(offsets * offsets, belongs) + prior) / (counts + 0.5))
        belongs = bells(offsets, sigmas[:, None]) * counts[:, None]
    return counts / groups.n, means, np.maximum(sigmas, LEAST_WIDTH * median(groups.extents))
