"""Expectations over the true law: a weighted sum over nodes in x, and closed forms over the noise."""

import math
from functools import lru_cache
from typing import Self

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.text import InputError, _
from practilab.core.kernel.medians import HALF_TOLERANCE
from practilab.core.simulation.conditional import ConditionalLaw, solve_median
from practilab.core.simulation.objects import Channel, Object

_LINE_CELLS = 4096
_MOST_SPLIT = 32
_LATTICE_NODES, _LATTICE_STRIDE = 17711, 10946  # neighbouring Fibonacci numbers


class Quadrature:
    """X takes the rows of x with the given weights, and Y follows the channel."""

    def __init__(self, channel: Channel, x: Floats, weights: Floats) -> None:
        # A sample leaves out the points where φ is undefined, so the population does too.
        defined = np.isfinite(channel.object.signal(x))
        if not defined.any():
            raise InputError(_("The formula is undefined over the whole range. Change one of them."), "formula")
        self.x: Floats = x[defined]
        self.weights: Floats = weights[defined] / weights[defined].sum()
        self.law = ConditionalLaw(channel, self.x)
        self.medians, self.means = self.law.median(), self.law.mean()
        self.median = self._median_of_y()
        self.mean = self.average(self.means)
        # The roots are found far more closely than this, and the sums are far less exact.
        spread = self.average(np.abs(self.medians - self.median))
        self.rounding = 1e-14 * abs(self.median) + 1e-9 * (spread + channel.sigma)

    @classmethod
    def over(cls, channel: Channel) -> Self:
        shares, sizes = _line_nodes(channel.object) if len(channel.object.box) == 1 else _square_nodes()
        return cls(channel, channel.object.spread_over(shares), sizes * channel.input_density(shares))

    def average(self, values: Floats) -> float:
        return float((self.weights * values).sum())

    def mean_distance(self, curve: Floats | float) -> float:
        return self.average(self.law.mean_distance(curve))

    def mean_square(self, curve: Floats | float) -> float:
        return self.average(self.law.variance() + (self.means - curve) ** 2) if self.law.has_mean else math.inf

    def _median_of_y(self) -> float:
        order = np.argsort(self.medians)
        halves = self.weights[order].cumsum().searchsorted([0.5 - HALF_TOLERANCE, 0.5 + HALF_TOLERANCE])
        middle = self.medians[order[halves]].mean(keepdims=True)
        if self.law.noisy:
            middle = solve_median(self._cdf_and_density, middle, *self.law.extent)
        return float(middle[0])

    def _cdf_and_density(self, y: Floats) -> tuple[Floats, Floats]:
        return np.array([self.average(self.law.cdf(y))]), np.array([self.average(self.law.density(y))])


@lru_cache(maxsize=4)
def _line_nodes(simulated: Object) -> tuple[Floats, Floats]:
    """The midpoint rule on [0, 1], with finer cells where φ jumps, soars or ceases to be defined."""
    edges = np.linspace(0, 1, _LINE_CELLS + 1)
    for _round in range(4):
        widths = np.diff(edges)
        at_edges, inside = (
            simulated.signal(simulated.spread_over(shares[:, None])) for shares in (edges, edges[:-1] + widths / 2)
        )
        values = np.array([at_edges[:-1], inside, at_edges[1:]])
        errors = np.nan_to_num(widths * np.abs(values[0] - 2 * values[1] + values[2]), nan=np.inf)
        errors[np.isnan(values).all(axis=0)] = 0
        enough = max(1e-7 * simulated.noise_sigma(1), np.partition(errors, -_MOST_SPLIT)[-_MOST_SPLIT])
        if not (rough := np.flatnonzero(errors > enough)[:, None]).size:
            break
        edges = np.union1d(edges, edges[rough] + widths[rough] * np.arange(1, 8) / 8)
    return (edges[:-1, None] + edges[1:, None]) / 2, np.diff(edges)


def _square_nodes() -> tuple[Floats, Floats]:
    """A Fibonacci lattice, which unlike a grid repeats no value of an input. Folding it makes φ periodic."""
    steps = np.outer(np.arange(_LATTICE_NODES), [1, _LATTICE_STRIDE]) % _LATTICE_NODES
    return 1 - np.abs(2 * (steps + 0.25) / _LATTICE_NODES - 1), np.ones(_LATTICE_NODES)
