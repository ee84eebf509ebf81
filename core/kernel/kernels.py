"""The kernels. All but the Gaussian are zero for |z| > 1, so h is the half-width of the window."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats
from practilab.core.base.text import InputError, _

EDGE = 1e-9
"""A point this close to |z| = 1 is on the edge. Otherwise rounding would decide on a regular grid."""


@dataclass(frozen=True)
class Kernel:
    name: str
    formula: Callable[[Floats], Floats]
    """K as a function of |z|, inside the support."""
    polynomial: tuple[float, ...]
    """The same formula multiplied out in powers of |z|, for the fast sums. Empty for the Gaussian."""
    mu2: float
    """∫z²K"""
    roughness: float
    """∫K²"""
    support: float = 1 - EDGE
    """The largest |z| that has weight."""
    reach: float = 1.0
    """The |z| up to which the kernel is worth drawing."""

    def __call__(self, z: ArrayLike) -> Floats:
        distance = np.abs(np.asarray(z, dtype=np.float64))
        return self.formula(np.minimum(distance, self.support)) * (distance <= self.support)

    @property
    def degree(self) -> int:
        return len(self.polynomial) - 1

    @property
    def has_odd_powers(self) -> bool:
        """If so, K is one polynomial in z left of the centre and another right of it."""
        return any(self.polynomial[1::2])

    @property
    def efficiency(self) -> float:
        """The limiting efficiency, relative to the parabolic kernel."""
        return PARABOLIC.roughness * math.sqrt(PARABOLIC.mu2 / self.mu2) / self.roughness

    @property
    def reference_factor(self) -> float:
        """The best h for a normal law, in units of σ·n^(−1/5)."""
        return math.pow(8 * math.sqrt(math.pi) * self.roughness / (3 * self.mu2**2), 1 / 5)


RECTANGULAR = Kernel(
    "rectangular", lambda z: np.full_like(z, 1 / 2), (1 / 2,), mu2=1 / 3, roughness=1 / 2, support=1 + EDGE
)
TRIANGULAR = Kernel("triangular", lambda z: 1 - z, (1, -1), mu2=1 / 6, roughness=2 / 3)
PARABOLIC = Kernel("parabolic", lambda z: 3 / 4 * (1 - z**2), (3 / 4, 0, -3 / 4), mu2=1 / 5, roughness=3 / 5)
CUBIC = Kernel("cubic", lambda z: (1 + 2 * z) * (1 - z) ** 2, (1, 0, -3, 2), mu2=2 / 15, roughness=26 / 35)
GAUSSIAN = Kernel(
    "gaussian",
    lambda z: np.exp(-(z**2) / 2) / math.sqrt(2 * math.pi),
    (),
    mu2=1.0,
    roughness=1 / (2 * math.sqrt(math.pi)),
    support=9.0,  # Beyond it K(z)/K(0) is below the rounding error.
    reach=5.0,
)

KERNELS = {kernel.name: kernel for kernel in (RECTANGULAR, TRIANGULAR, PARABOLIC, CUBIC, GAUSSIAN)}
TRUNCATED = tuple(name for name, kernel in KERNELS.items() if kernel.polynomial)


def kernel_named(name: str, among: Collection[str] = KERNELS) -> Kernel:
    if not isinstance(name, str) or name not in among:
        raise InputError(
            _("The kernel must be one of {names}, not “{name}”.", names=tuple(among), name=str(name)), "kernel"
        )
    return KERNELS[name]
