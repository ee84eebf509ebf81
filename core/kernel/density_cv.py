"""Least-squares cross-validation of a density's h, made safe for rounded and repeated values.

The criterion ∫f² − (2/n)·Σ f₋ᵢ(xᵢ) estimates the integrated squared error, less a constant. It depends on
the sample only through the distances between its points:

    R/(nh) + Σ (K∗K)ₕ(xᵢ − xⱼ)/n² − 2·Σ Kₕ(xᵢ − xⱼ)/(n(n − 1)),  over i ≠ j.

Tied pairs send that to −∞ as h → 0. So if there are ties, each value stands for its whole rounding step, and
only as many tied pairs count as there are pairs one step apart, which is what rounding alone would give.
The other ties are copies, and are left out together with their original. Without ties nothing changes.
"""

import math

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.kernel.bandwidth import ONE_STEP, rounding_step
from practilab.core.kernel.kernels import PARABOLIC, Kernel
from practilab.core.kernel.windows import batches

_MOST_BINS = 1 << 21
_MOST_LAGS = 1 << 14
ATOM = 4
"""A value repeated this many times more than both its neighbours is an atom, which no h would suit.

Its further repeats are dropped.
"""
_FARTHEST = 4
"""Pairs further apart than this many parabolic h add nothing, with any kernel that smooths as much."""


class CrossValidation:
    """For a sorted sample that is not constant. `reference_h` is the parabolic kernel's."""

    def __init__(self, x: Floats, reference_h: float) -> None:
        firsts = np.flatnonzero(np.diff(x, prepend=-np.inf))
        self._values = x[firsts]
        counts = np.diff(firsts, append=len(x)).astype(np.float64)
        beside = np.pad(counts, 1)
        self._counts = np.minimum(counts, ATOM * np.maximum(beside[:-2], beside[2:]))
        self._n = float(self._counts.sum())
        self._rounding = self._rounding_ties = self._copies = 0.0
        if len(firsts) < len(x):
            self._explain_ties()

        # Search from windows that hold about √n/2 values where they are dense, to well past the smoothest
        # likely estimate. The reference rule alone would not do: two far clusters inflate it without limit.
        k = min(math.ceil(math.sqrt(len(firsts)) / 2), len(firsts) - 1)
        dense, typical = np.quantile(self._values[k:] - self._values[:-k], [0.1, 0.5]) / 2
        low = max(float(dense), self._rounding)
        self._high = max(min(4 * reference_h, 32 * math.pow(self._n, 0.3) * float(typical)), 4 * low)
        self._bin, self._spectrum = self._pair_spectrum(self._high, finest=low / 8)
        self._low = min(max(low, 4 * self._bin), self._high / 2)

    def best_h(self, kernel: Kernel) -> float:
        hs = np.geomspace(self._low, self._high, 48) * _equivalent(kernel)
        for _refinement in range(2):
            best = int(self.scores(hs, kernel).argmin())
            hs = np.geomspace(hs[max(best - 1, 0)], hs[min(best + 1, len(hs) - 1)], 9)
        return float(hs[self.scores(hs, kernel).argmin()])

    def scores(self, hs: Floats, kernel: Kernel) -> Floats:
        scores = np.empty(len(hs))
        # An h above the searched range needs more distant pairs, and can do with wider bins.
        overshoot = np.log(np.maximum(hs / (self._high * _equivalent(kernel)), 1))
        rungs = np.ceil(overshoot / math.log(16) - 1e-9)
        for rung in np.unique(rungs):
            high = self._high * 16**rung
            width, spectrum = self._pair_spectrum(high, high / 1024) if rung else (self._bin, self._spectrum)
            scores[rungs == rung] = self._pair_terms(hs[rungs == rung], kernel, width, spectrum)
        return scores + kernel.roughness * (self._n + self._copies) / self._n**2 / hs

    def _explain_ties(self) -> None:
        values, counts = self._values, self._counts
        self._rounding = rounding_step(values)
        up_to = counts.cumsum()
        one_step_above = up_to[values.searchsorted(values + ONE_STEP * self._rounding, "right") - 1] - up_to
        tied_pairs = float((counts * (counts - 1)).sum())
        self._rounding_ties = min(tied_pairs, float((counts * one_step_above).sum()))
        self._copies = tied_pairs - self._rounding_ties

    def _pair_spectrum(self, high: float, finest: float) -> tuple[float, Floats]:
        """A bin width, and the Fourier transform of the number of pairs at each distance, in such bins."""
        farthest = _FARTHEST * high
        # Shortening the gaps that no kernel spans keeps heavy tails from needing countless bins.
        places = np.concatenate([[0], np.minimum(np.diff(self._values), 1.1 * farthest).cumsum()])
        width = max(finest, farthest / _MOST_LAGS, float(places[-1]) / _MOST_BINS)
        lags = _fast_length(farthest / width)

        # Each value is shared between the two bins around it.
        upper_share, lower = np.modf(places / width)
        bins = lower.astype(np.intp)
        to_upper = self._counts * upper_share
        to_lower = self._counts - to_upper
        length = _fast_length(bins[-1] + lags + 2)
        histogram = np.bincount(bins, to_lower, length) + np.bincount(bins + 1, to_upper, length)
        pairs = np.fft.irfft(np.abs(np.fft.rfft(histogram)) ** 2, length)[: lags + 1]
        pairs[0] += self._rounding_ties - (to_lower**2 + to_upper**2).sum()
        pairs[1] -= (to_lower * to_upper).sum()

        within_step = np.sinc(np.fft.rfftfreq(2 * lags) * self._rounding / width)
        return width, _even_transform(pairs) * within_step**2

    @np.errstate(over="ignore")
    def _pair_terms(self, hs: Floats, kernel: Kernel, width: float, spectrum: Floats) -> Floats:
        """The two sums over pairs, by Parseval's identity: there K∗K is simply a square."""
        n, lags = self._n, len(spectrum) - 1
        terms, weights = np.empty(len(hs)), spectrum / lags
        weights[[0, -1]] /= 2  # The trapezoid rule.
        for batch in batches(len(hs), max(1, (1 << 16) // lags)):
            within = min(lags, hs[batch].max() * kernel.support / width)
            transform = _even_transform(kernel(np.arange(int(within) + 1) * width / hs[batch, None]), lags)
            transform = transform / transform[:, :1]
            terms[batch] = transform**2 @ weights / n**2 - 2 * (transform @ weights) / (n * (n - 1))
        return terms / width


def _equivalent(kernel: Kernel) -> float:
    """The h at which this kernel smooths as much as the parabolic one does at h = 1."""
    return kernel.reference_factor / PARABOLIC.reference_factor


def _fast_length(least: float) -> int:
    """The next length of the form 2ᵏ or 3·2ᵏ, which the Fourier transform handles quickly."""
    power = 1 << max(3, math.ceil(math.log2(least) - 1e-9))
    return 3 * power // 4 if 3 * power / 4 >= least * (1 - 1e-9) else power


def _even_transform(right_half: Floats, lags: int | None = None) -> Floats:
    """The Fourier transform of an even sequence, given from lag 0 on and zero after that."""
    lags = lags or right_half.shape[-1] - 1
    return np.fft.irfft(right_half, 2 * lags, norm="forward")[..., : lags + 1]
