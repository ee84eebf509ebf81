"""How widely y scatters at a given x: the estimates of Δ₁(x) and D₁(x)."""

import numpy as np

from practilab.core.base.arrays import Floats, stable_order
from practilab.core.kernel.estimate import CurveSmoother
from practilab.core.kernel.kernels import KERNELS, PARABOLIC
from practilab.core.kernel.sums import KernelSums
from practilab.core.kernel.windows import Windows

MOST_IN_WINDOW = 2048
"""A fuller window is represented by this many of its points, evenly spaced."""


@np.errstate(invalid="ignore")
def local_spread(smoother: CurveSmoother, at: Floats, *, h: float, kernel: str, power: int) -> Floats:
    """The kernel-weighted mean of |yᵢ − estimate(x)|ᵖ at each x; NaN where the window is empty."""
    windows = Windows.around(at, np.array(h), smoother.x, KERNELS[kernel])
    sizes = windows.size[:, None]
    taken = max(min(int(sizes.max()), MOST_IN_WINDOW), 1)
    offsets = np.arange(taken) * np.maximum(sizes, taken) // taken
    points = np.minimum(windows.start[:, None] + offsets, smoother.n - 1)
    weights = KERNELS[kernel]((at[:, None] - smoother.x[points]) / h) * (offsets < sizes)
    deviations = np.abs(smoother.y[points] - smoother.predict(at, h=h, kernel=kernel)[:, None])
    return np.asarray((weights * deviations**power).sum(axis=1) / weights.sum(axis=1))


def residual_spread(x: Floats, residuals: Floats, at: Floats, *, power: int) -> Floats:
    """A running mean of |residual|ᵖ over about n^⅘ neighbours, however near or far they are, so that it has no gaps."""
    order = stable_order(x)
    x = x[order]
    middle_ranks = (x.searchsorted(x) + x.searchsorted(x, "right") - 1) / 2  # Tied inputs share one.
    reach = np.array(max(8, len(x) ** 0.8 / 2))
    windows = Windows.around(np.interp(at, x, middle_ranks), reach, middle_ranks, PARABOLIC)
    weight, total = KernelSums(middle_ranks, np.abs(residuals[order]) ** power).over(windows)
    known = weight > 0
    return np.interp(at, at[known], (total[known] / weight[known]).clip(0)) if known.any() else at * np.nan
