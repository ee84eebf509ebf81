"""The law of Y given x: f(y|x) = (1 − a)·f₁ + a·f₂, a mixture of shifted copies of the noise."""

from collections.abc import Callable

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.cancelling import checkpoint
from practilab.core.kernel.medians import HALF_TOLERANCE
from practilab.core.simulation.laws import NOISE_LAWS
from practilab.core.simulation.objects import Channel


class ConditionalLaw:
    """One law for each row of x. Everything is NaN where φ is undefined."""

    def __init__(self, channel: Channel, x: Floats) -> None:
        self.signal = channel.object.signal(x)
        self.sigmas = channel.sigma_at(x)
        self.noisy = channel.sigma > 0
        self._noise = NOISE_LAWS[channel.noise_law]
        self.has_mean = self._noise.has_mean or not self.noisy
        self._shares, self._shifts = np.array([part for part in channel.components() if part[0] > 0]).T
        self._main_share = 1 - channel.share
        self._symmetric = channel.both_sides or not self._shifts.any()

    @property
    def extent(self) -> tuple[float, float]:
        """The lowest and the highest centre of any part. A median lies between them."""
        return self.signal.min() + self._shifts.min(), self.signal.max() + self._shifts.max()

    def mean(self) -> Floats:
        return np.asarray(self.signal + (self._shares @ self._shifts if self.has_mean else np.nan))

    def median(self) -> Floats:
        if self._symmetric:
            return self.signal
        # How far the outliers push the median depends on σ alone.
        sigmas, places = np.unique(self.sigmas, return_inverse=True)

        def cdf_and_density(offsets: Floats) -> tuple[Floats, Floats]:
            z = (offsets - self._shifts[:, None]) / sigmas
            return self._shares @ self._noise.cdf(z), self._shares @ self._noise.density(z) / sigmas

        offsets = solve_median(cdf_and_density, np.zeros(len(sigmas)), self._shifts.min(), self._shifts.max())
        return self.signal + offsets[places]

    def mean_distance(self, y: Floats | float) -> Floats:
        """E(|Y − y| given x)"""
        if not self.noisy:
            return np.abs(self.signal - y)
        distance = self._mixed(self._noise.mean_distance, y) * self.sigmas
        return np.where(np.isnan(self.signal), np.nan, distance)

    def variance(self) -> Floats:
        between = self._shares @ (self._shifts - self._shares @ self._shifts) ** 2
        return np.where(np.isnan(self.signal), np.nan, self.sigmas**2 + between if self.has_mean else np.inf)

    def added_distance(self, y: Floats) -> Floats:
        """The mean distance less a constant, which keeps it finite. This and what follows need noise."""
        return self._mixed(self._noise.added_distance, y) * self.sigmas

    def cdf(self, y: Floats) -> Floats:
        return self._mixed(self._noise.cdf, y)

    def density(self, y: Floats) -> Floats:
        return self._mixed(self._noise.density, y) / self.sigmas

    def density_parts(self, y: Floats) -> tuple[Floats, Floats]:
        """(1 − a)·f₁ and a·f₂"""
        parts = self._shares[:, None] * self._noise.density(self._standardised(y)) / self.sigmas
        parts = np.where(np.isnan(self.signal), np.nan, parts)
        main, outlying = np.split(parts, [1 if self._main_share > 0 else 0])
        return main.sum(axis=0), outlying.sum(axis=0)

    def _standardised(self, y: Floats | float) -> Floats:
        """Indexed [part, row]."""
        return np.asarray((y - self.signal - self._shifts[:, None]) / self.sigmas)

    def _mixed(self, of_noise: Callable[[Floats], Floats], y: Floats | float) -> Floats:
        return np.asarray(np.einsum("p,pr->r", self._shares, of_noise(self._standardised(y))))


def solve_median(
    cdf_and_density: Callable[[Floats], tuple[Floats, Floats]], start: Floats, low: float, high: float
) -> Floats:
    """Where each cdf reaches a half. If it stays there over a gap, the middle of that gap."""

    def quantile(level: float, y: Floats) -> Floats:
        """Newton's method, with bisection wherever a step would leave the bracket."""
        below, above = np.full_like(y, low), np.full_like(y, high)
        for _step in range(100):
            checkpoint()
            cdf, density = cdf_and_density(y)
            below, above = np.where(cdf < level, y, below), np.where(cdf < level, above, y)
            with np.errstate(all="ignore"):
                newton = y - (cdf - level) / density
            middle = (below + above) / 2
            settled = (np.abs(cdf - level) < 1e-14) | (newton == y) | (middle == below) | (middle == above)
            if settled.all():
                break
            y = np.where(settled, y, np.where((below < newton) & (newton < above), newton, middle))
        return y

    lower = quantile(0.5 - HALF_TOLERANCE, start.clip(low, high))
    return (lower + quantile(0.5 + HALF_TOLERANCE, lower)) / 2
