"""Laws of distribution. A sample is the quantile function applied to uniform numbers."""

import math
from dataclasses import dataclass
from types import ModuleType

import numpy as np

from practilab.core.base.arrays import Floats


def special() -> ModuleType:
    """scipy.special, loaded on first use to keep it off the way to the first window."""
    import scipy.special

    return scipy.special


@dataclass(frozen=True)
class Law:
    """X = location + scale·Z. A subclass describes the standard variable Z."""

    location: float = 0.0
    scale: float = 1.0

    def density(self, x: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self._density((x - self.location) / self.scale) / self.scale

    def quantile(self, p: Floats) -> Floats:
        return self.location + self.scale * self._quantile(p)

    @property
    def square_integrable(self) -> bool:
        return True

    def _density(self, z: Floats) -> Floats:
        raise NotImplementedError

    def _quantile(self, p: Floats) -> Floats:
        raise NotImplementedError


class NoiseLaw(Law):
    """A symmetric law, with what the exact characteristics of the median lab need."""

    def cdf(self, x: Floats) -> Floats:
        return self._cdf((x - self.location) / self.scale)

    def mean_distance(self, x: Floats) -> Floats:
        """E|X − x|."""
        return self.scale * self._mean_distance(np.abs(x - self.location) / self.scale)

    def added_distance(self, x: Floats) -> Floats:
        """E(|X − x| − |X − location|). It is finite even where each term alone is not."""
        return self.scale * self._added_distance(np.abs(x - self.location) / self.scale)

    @property
    def has_mean(self) -> bool:
        return True

    def _cdf(self, z: Floats) -> Floats:
        raise NotImplementedError

    def _mean_distance(self, z: Floats) -> Floats:
        raise NotImplementedError

    def _added_distance(self, z: Floats) -> Floats:
        return self._mean_distance(z) - self._mean_distance(np.zeros(()))


class Normal(NoiseLaw):
    def _density(self, z: Floats) -> Floats:
        return np.exp(-z * z / 2) / math.sqrt(2 * math.pi)

    def _quantile(self, p: Floats) -> Floats:
        return np.asarray(special().ndtri(p))

    def _cdf(self, z: Floats) -> Floats:
        return np.asarray(special().ndtr(z))

    def _mean_distance(self, z: Floats) -> Floats:
        return 2 * self._density(z) + z * (2 * self._cdf(z) - 1)


class Uniform(NoiseLaw):
    """Z is uniform on [−1, 1]."""

    def _density(self, z: Floats) -> Floats:
        return np.where(np.abs(z) <= 1, 0.5, 0.0)

    def _quantile(self, p: Floats) -> Floats:
        return 2 * p - 1

    def _cdf(self, z: Floats) -> Floats:
        return np.clip((z + 1) / 2, 0, 1)

    def _mean_distance(self, z: Floats) -> Floats:
        return np.where(z < 1, (1 + z * z) / 2, z)


class Laplace(NoiseLaw):
    def _density(self, z: Floats) -> Floats:
        return np.exp(-np.abs(z)) / 2

    def _quantile(self, p: Floats) -> Floats:
        return np.asarray(-np.sign(p - 0.5) * np.log(2 * np.minimum(p, 1 - p)))

    def _cdf(self, z: Floats) -> Floats:
        return np.asarray(0.5 - np.sign(z) * np.expm1(-np.abs(z)) / 2)

    def _mean_distance(self, z: Floats) -> Floats:
        return z + np.exp(-z)


class Cauchy(NoiseLaw):
    @property
    def has_mean(self) -> bool:
        return False

    def _density(self, z: Floats) -> Floats:
        return 1 / (math.pi * (1 + z * z))

    def _quantile(self, p: Floats) -> Floats:
        return np.tan(math.pi * (p - 0.5))

    def _cdf(self, z: Floats) -> Floats:
        return 0.5 + np.arctan(z) / math.pi

    def _mean_distance(self, z: Floats) -> Floats:
        return np.full_like(z, np.inf)

    def _added_distance(self, z: Floats) -> Floats:
        return (2 * z * np.arctan(z) - np.log1p(z * z)) / math.pi


class Exponential(Law):
    def _density(self, z: Floats) -> Floats:
        return np.where(z >= 0, np.exp(-z), 0.0)

    def _quantile(self, p: Floats) -> Floats:
        return -np.log1p(-p)


@dataclass(frozen=True)
class Lognormal(Law):
    sigma: float = 0.5

    def _density(self, z: Floats) -> Floats:
        return np.where(z > 0, Normal(0, self.sigma).density(np.log(z)) / z, 0.0)

    def _quantile(self, p: Floats) -> Floats:
        return np.exp(Normal(0, self.sigma).quantile(p))


@dataclass(frozen=True)
class Student(Law):
    freedom: float = 3.0

    def _density(self, z: Floats) -> Floats:
        nu = self.freedom
        peak = math.exp(math.lgamma((nu + 1) / 2) - math.lgamma(nu / 2)) / math.sqrt(nu * math.pi)
        return np.asarray(peak * (1 + z * z / nu) ** (-(nu + 1) / 2))

    def _quantile(self, p: Floats) -> Floats:
        return np.asarray(special().stdtrit(self.freedom, p))


@dataclass(frozen=True)
class Gamma(Law):
    shape: float = 2.0

    @property
    def square_integrable(self) -> bool:
        return self.shape > 0.5

    def _density(self, z: Floats) -> Floats:
        return np.where(z > 0, np.exp((self.shape - 1) * np.log(z) - z - math.lgamma(self.shape)), 0.0)

    def _quantile(self, p: Floats) -> Floats:
        return np.asarray(special().gammaincinv(self.shape, p))


@dataclass(frozen=True)
class Beta(Law):
    a: float = 2.0
    b: float = 5.0

    @property
    def square_integrable(self) -> bool:
        return min(self.a, self.b) > 0.5

    def _density(self, z: Floats) -> Floats:
        logarithm = (self.a - 1) * np.log(z) + (self.b - 1) * np.log1p(-z) - special().betaln(self.a, self.b)
        return np.where((z > 0) & (z < 1), np.exp(logarithm), 0.0)

    def _quantile(self, p: Floats) -> Floats:
        return np.asarray(special().betaincinv(self.a, self.b, p))


@dataclass(frozen=True)
class NormalMixture(Law):
    """`weight` is the share of the second component."""

    first: Normal = Normal(-1.5, 1.0)  # noqa: RUF009 (frozen)
    second: Normal = Normal(2.0, 0.5)  # noqa: RUF009
    weight: float = 0.5

    def _density(self, z: Floats) -> Floats:
        return (1 - self.weight) * self.first.density(z) + self.weight * self.second.density(z)

    def _cdf(self, z: Floats) -> Floats:
        return (1 - self.weight) * self.first.cdf(z) + self.weight * self.second.cdf(z)

    def _quantile(self, p: Floats) -> Floats:
        """No closed form: look p up in a fine table, then polish by Newton's method within its cell."""
        z = np.linspace(-8.5, 8.5, 1024)
        table = np.sort(np.concatenate([part.location + part.scale * z for part in (self.first, self.second)]))
        levels = self._cdf(table)
        cell = np.clip(np.searchsorted(levels, p), 1, len(table) - 1)
        low, high = table[cell - 1], table[cell]
        x = (low + high) / 2
        for _step in range(3):
            x = np.clip(x - (self._cdf(x) - p) / np.maximum(self._density(x), 1e-300), low, high)
        return np.asarray(x)


NOISE_LAWS: dict[str, NoiseLaw] = {
    "normal": Normal(),
    "uniform": Uniform(0, math.sqrt(3)),
    "laplace": Laplace(0, math.sqrt(0.5)),
    "cauchy": Cauchy(),
}
"""Each has standard deviation 1, except Cauchy's, which has none and gets scale 1."""
