"""Σ K((at − xᵢ)/h) and Σ K((at − xᵢ)/h)·yᵢ, at a cost that does not depend on how much a window holds."""

from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from practilab.core.base.arrays import LARGEST, Floats
from practilab.core.base.memo import memo
from practilab.core.kernel.kernels import GAUSSIAN
from practilab.core.kernel.moments import RunMoments
from practilab.core.kernel.windows import Windows, batches

_FAINT = 2e-4
"""A window with a lower mean weight has all its points near the edge, where the polynomial's terms cancel."""
_FEW_WEIGHTS = 150_000
"""Up to this many Gaussian weights are as quick to add one by one."""
_BINS_PER_H = 8
_BINS_EACH_SIDE = 44


class KernelSums:
    """The sums over a sorted sample. A result has one row, or two if there is a y."""

    def __init__(self, x: Floats, y: Floats | None = None) -> None:
        self._x = x
        self._y = y
        self._rows = 1 if y is None else 2

    def over(self, windows: Windows) -> Floats:
        sums = np.empty((self._rows, len(windows)))
        method = self._gaussian if windows.kernel is GAUSSIAN else self._polynomial
        for batch in batches(len(windows)):
            sums[:, batch] = method(windows[batch])
        return sums

    @memo
    def _moments(self, degree: int) -> RunMoments:
        return RunMoments(self._x, self._y, degree)

    def direct(self, windows: Windows) -> Floats:
        """The same sums point by point, so that a left-out y never enters them."""
        sums = np.zeros((self._rows, len(windows)))
        for which, points, counted in windows.rows():
            weights = windows.weights(which, self._x[points]) * counted
            sums[0, which] = weights.sum(axis=1)
            if self._y is not None:
                sums[1, which] = (weights * self._y[points]).sum(axis=1)
        return sums

    @np.errstate(over="ignore", invalid="ignore")
    def _polynomial(self, windows: Windows) -> Floats:
        """If K(z) = Σ cₚ|z|ᵖ, then the sum of K over a window is Σ cₚ·(the sum of |z|ᵖ)."""
        kernel = windows.kernel
        table = self._moments(kernel.degree)
        sums = np.zeros((self._rows, len(windows)))
        for sign, (start, stop) in zip((-1, 1), pairwise(windows.cuts()), strict=False):
            moments = table.over(start, stop, windows.at, windows.h)
            for power, coefficient in enumerate(kernel.polynomial):
                if coefficient:
                    sums += coefficient * sign**power * moments[power]
        if windows.left_out is not None:
            sums[0] -= kernel.polynomial[0]
            if self._y is not None:
                sums[1] -= kernel.polynomial[0] * self._y[windows.left_out]

        occupied = windows.occupied
        np.copyto(sums, 0, where=~occupied)
        trusted = (sums[0] > _FAINT * windows.size) & (windows.h > table.smallest_h) & np.isfinite(sums[-1])
        if (doubtful := np.flatnonzero(occupied & ~trusted)).size:
            sums[:, doubtful] = self.direct(windows[doubtful])
        return sums

    def _gaussian(self, windows: Windows) -> Floats:
        """For a density, whose windows share one h."""
        h = float(windows.h[0])
        if windows.size.sum() <= _FEW_WEIGHTS or not self._moments(3).smallest_h < h < LARGEST:
            return self.direct(windows)
        # So far from zero, the edges of bins would run together.
        binned = windows.occupied & (np.abs(windows.at) < h * 1e13)
        sums = np.empty((1, len(windows)))
        sums[:, ~binned] = self.direct(windows[~binned])
        if binned.any():
            sums[0, binned] = self._binned_gaussian(windows.at[binned], h)
        return sums

    @np.errstate(over="ignore", invalid="ignore")
    def _binned_gaussian(self, at: Floats, h: float) -> Floats:
        """Replace K within each narrow bin by its cubic Taylor polynomial, good to 2·10⁻⁶ of the peak."""
        width = h / _BINS_PER_H
        span = 2 * _BINS_EACH_SIDE + 1
        # List only the bins that some window needs: a heavy tail leaves too many in between.
        firsts, window_first = np.unique(np.floor(at / width) - _BINS_EACH_SIDE, return_inverse=True)
        added = np.minimum(np.diff(firsts, append=np.inf), span).astype(np.intp)
        places = added.cumsum() - added
        bins = np.repeat(firsts - places, added) + np.arange(added.sum())

        centres = (bins + 0.5) * width
        start, stop = self._x.searchsorted(bins * width), self._x.searchsorted((bins + 1) * width)
        filled = np.flatnonzero(stop > start)
        moments = np.zeros((4, len(bins)))
        for batch in batches(len(filled)):
            some = filled[batch]
            widths = np.full(len(some), h)
            moments[:, some] = self._moments(3).over(start[some], stop[some], centres[some], widths)[:, 0]

        # K(z − u) ≈ K(z)·(1 + zu + (z² − 1)u²/2 + (z³ − 3z)u³/6), gathered by powers of z.
        m0, m1, m2, m3 = moments
        by_bin = sliding_window_view(np.array([centres, m0 - m2 / 2, m1 - m3 / 2, m2 / 2, m3 / 6]), span, 1)
        sums = np.empty(len(at))
        for batch in batches(len(at), 256):
            centre, c0, c1, c2, c3 = by_bin[:, places[window_first[batch]]]
            z = (at[batch, None] - centre) / h
            sums[batch] = np.einsum("ij,ij->i", GAUSSIAN.formula(z), c0 + z * (c1 + z * (c2 + z * c3)))
        return sums
