"""What the kernel regression and the conditional median share: gaps, the two criteria, and tuning."""

import math
from abc import ABC, abstractmethod
from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats, Indices, checked_sample, finite_array
from practilab.core.base.memo import memo
from practilab.core.base.text import InputError, _
from practilab.core.kernel.bandwidth import c_from_h, checked_widths
from practilab.core.kernel.kernels import EDGE, RECTANGULAR, TRUNCATED, Kernel, kernel_named
from practilab.core.kernel.sums import KernelSums
from practilab.core.kernel.tuning import Tuning, best_of, scan_and_refine, scan_grid
from practilab.core.kernel.windows import BATCH, Windows, batches, nearest_distance

CRITERIA = ("loo", "split")
_MOST_SCANNED = 4096
"""Tuning compares values of β on at most about this many examined points."""
_MOST_PAIRS = 100_000
"""With up to this many pairs of points, tuning tries every step of a rectangular kernel's criterion."""
_NARROWEST_STEP = 1e-5
"""A step narrower than this share of h may come from the rounding of x, and so depend on the units."""


class Smoother(ABC):
    """An estimate of y from the points whose x lies within h.

    The criterion `loo` predicts each point from all the others. `split` predicts the 2nd, 4th, … points,
    in the order of x, from the 1st, 3rd, ….
    """

    def __init__(self, x: ArrayLike, y: ArrayLike) -> None:
        x, y = checked_sample(x, "x"), checked_sample(y, "y")
        if len(x) != len(y):
            raise InputError(_("x and y differ in length: {x} and {y}.", x=len(x), y=len(y)))
        self.order: Indices = np.argsort(x, kind="stable")
        self.x: Floats = x[self.order]
        self.y: Floats = y[self.order]
        self.n = len(x)
        self.x.flags.writeable = self.y.flags.writeable = False
        self._band = float(y.min()), float(y.max())
        # Sums of y − level keep their digits when y is far from zero.
        self._level = float(np.partition(y, self.n // 2)[self.n // 2])
        self._sums = KernelSums(self.x, self.y - self._level)

    @abstractmethod
    def _estimate(self, windows: Windows) -> Floats:
        """NaN where a window has no weight."""

    @abstractmethod
    def _loss(self, residuals: Floats) -> Floats: ...

    @property
    @memo
    def step(self) -> float:
        """Δ, the median gap between neighbouring distinct inputs."""
        gaps = np.diff(self.x)
        if not gaps.any():
            raise InputError(_("All values of x are equal, so there is no step Δ between them."))
        return float(np.median(gaps[gaps > 0]))

    def h_for(self, beta: float) -> float:
        return self.step / beta if beta else math.inf

    def predict(self, at: ArrayLike, *, h: float, kernel: str = "parabolic", fill: bool = False) -> Floats:
        """The estimate. An empty window gives NaN, or with `fill` the mean of the nearest points."""
        points = finite_array(at, "at")
        windows = Windows.around(points.ravel(), _checked_h(h), self.x, kernel_named(kernel, TRUNCATED))
        return (self._filled(windows) if fill else self._estimate(windows)).reshape(points.shape)

    def weights(self, x0: float, *, h: float, kernel: str = "parabolic") -> tuple[slice, Floats]:
        """The points of the sorted sample that have weight at x0, and their shares of it."""
        at = finite_array(x0, "x0", dimensions=(0,)).reshape(1)
        window = Windows.around(at, _checked_h(h), self.x, kernel_named(kernel, TRUNCATED))
        inside = slice(int(window.start[0]), int(window.stop[0]))
        weights = window.kernel((at - self.x[inside]) / h)
        return inside, weights / weights.sum()

    def closing_h(self, low: float, high: float) -> float:
        """The h above which the estimate has no gap in [low, high]."""
        ends = np.sort(finite_array([low, high], "low, high"))
        midpoints = (self.x[:-1] + self.x[1:]) / 2
        half_gaps = np.diff(self.x)[(ends[0] <= midpoints) & (midpoints <= ends[1])] / 2
        return float(max(half_gaps.max(initial=0), nearest_distance(ends, self.x).max())) / (1 - EDGE)

    def examine(self, *, h: float, kernel: str = "parabolic", criterion: str = "loo") -> Floats:
        """The predictions at the examined points, in the order of x."""
        hs = _checked_h(h).reshape(1)
        return self._exam(self._examined(criterion), hs, kernel_named(kernel, TRUNCATED), criterion).ravel()

    def score(self, *, h: float, kernel: str = "parabolic", criterion: str = "loo") -> float:
        """The mean loss over the examined points."""
        return float(self.scores(_checked_h(h).reshape(1), kernel=kernel, criterion=criterion)[0])

    def scores(
        self, hs: ArrayLike, *, kernel: str = "parabolic", criterion: str = "loo", most: int | None = None
    ) -> Floats:
        """The score of each h. `most` limits the examined points to that many, evenly spread."""
        widths = checked_widths(hs, dimensions=1, infinite=True)
        points = self._examined(criterion)
        if most is not None:
            if not isinstance(most, Integral) or most < 1:
                raise InputError(_("most must be a positive whole number."))
            points = _thinned(points, most)
        shares = np.full(len(points), 1 / len(points))
        return self._mean_losses(points, shares, widths, kernel_named(kernel, TRUNCATED), criterion)

    def tune(self, *, kernel: str = "parabolic", criterion: str = "loo") -> Tuning:
        """The β in [0, 1] with the lowest score, and its h = Δ/β."""
        shape = kernel_named(kernel, TRUNCATED)
        examined = self._examined(criterion)
        if shape is RECTANGULAR and len(examined) * self._trained(criterion).n <= _MOST_PAIRS:
            beta, score, place = best_of(*self._every_step(examined, criterion))
        else:
            beta, score, place = best_of(*self._scan(examined, shape, criterion))
        h = float(self._h_of(np.array(beta)))
        # A running total gathers rounding errors, and a part of the points gives only an estimate.
        if shape is RECTANGULAR or len(examined) > _MOST_SCANNED:
            score = self.score(h=h, kernel=kernel, criterion=criterion)
        return Tuning(beta, h, c_from_h(h, self.n), score, place)

    def _every_step(self, points: Indices, criterion: str) -> tuple[Floats, Floats]:
        """The smallest β of each step of the rectangular kernel's criterion, then β = 1, and their scores.

        A point's loss changes only when h reaches one of its neighbours. So list those changes for all the
        points, and add them up in the order of h.
        """
        distances = np.sort(np.abs(self.x[points, None] - self._trained(criterion).x), axis=1)
        hs = np.maximum(distances, self.step)
        predictions = self._predictions(points.repeat(hs.shape[1]), hs.ravel(), RECTANGULAR, criterion)
        losses = self._loss(self.y[points, None] - predictions.reshape(hs.shape)) / len(points)
        # Up to its nearest neighbour a point has the loss of the first column. Step k then starts at edge k.
        order = np.argsort(hs[:, 1:], axis=None)
        edges = np.append(self.step, hs[:, 1:].ravel()[order])
        scores = np.append(losses[:, 0].sum(), np.diff(losses).ravel()[order]).cumsum()
        ends = np.append(edges[1:], np.inf)
        real = ends > edges * (1 + _NARROWEST_STEP)
        # The smaller β wins a tie, so go to the far end of each step, but stay clear of the edge itself.
        betas = self.step / ends[real][::-1] * (1 + _NARROWEST_STEP / 2)
        scores = scores[real][::-1]
        return np.append(betas, 1), np.append(scores, scores[-1])

    def _scan(self, examined: Indices, kernel: Kernel, criterion: str) -> tuple[Floats, Floats]:
        """The values of β that a search tries, and their scores."""
        points, shares = self._representatives(examined)

        def terms_at(betas: Floats) -> Floats:
            residuals = self.y[points] - self._exam(points, self._h_of(betas), kernel, criterion)
            return np.copysign(self._loss(residuals) * shares, residuals)

        # Few points make a rough criterion that needs more trials, but they also make each trial cheap.
        # The constants are empirical: about the least work that stays within 0.5% of a dense scan.
        betas = self._first_betas(per_octave=float(np.clip(150 / len(points), 1.5, 24)))
        depth = 0.002 if kernel is RECTANGULAR else 0.004
        return scan_and_refine(terms_at, betas, depth=depth, effort=int(np.clip(2000 / len(points), 4, 100)))

    @np.errstate(divide="ignore", over="ignore")
    def _h_of(self, betas: Floats) -> Floats:
        return self.step / betas

    def _first_betas(self, per_octave: float) -> Floats:
        betas = scan_grid(max(self.step / float(self.x[-1] - self.x[0]), 1e-300), per_octave)
        if (self.x[1:] == self.x[:-1]).any():
            # Just past a whole number of steps, a faint new group of points tips every evenly split median.
            betas = np.union1d(betas, 1 / np.outer([1, 2, 3, 4], [1.002, 1.03, 1.25]))
        # A far point's window sweeps over the whole sample within one step of that grid.
        ranks = np.unique(np.geomspace(1, self.n - 1, 8).round().astype(np.intp))
        for distances in (self.x[ranks] - self.x[0], self.x[-1] - self.x[-1 - ranks]):
            if distances[0] > distances[-1] / 2:
                betas = np.union1d(betas, np.minimum(self.step / distances, 1))
        return betas

    def _examined(self, criterion: str) -> Indices:
        if criterion not in CRITERIA:
            raise InputError(
                _("The criterion must be one of {names}, not “{name}”.", names=CRITERIA, name=str(criterion)),
                "criterion",
            )
        if self.n < 2:
            raise InputError(_("A criterion needs at least two points."))
        return np.arange(self.n) if criterion == "loo" else np.arange(1, self.n, 2)

    def _representatives(self, points: Indices) -> tuple[Indices, Floats]:
        """Examined points that stand for all of them, and the share that each stands for."""
        if len(points) <= _MOST_SCANNED:
            return points, np.full(len(points), 1 / len(points))
        # An outlier or a jump in y can decide the criterion alone, so even thinning must not miss it.
        kinks = np.abs(np.diff(np.pad(self.y, 1, mode="edge"), 2))[points]
        sharp = kinks > np.quantile(kinks, 1 - _MOST_SCANNED / 8 / len(points))
        ordinary = points[~sharp]
        some = _thinned(ordinary, _MOST_SCANNED - int(sharp.sum()))
        counts = np.concatenate([np.ones(sharp.sum()), np.full(len(some), len(ordinary) / len(some))])
        return np.concatenate([points[sharp], some]), counts / len(points)

    def _mean_losses(self, points: Indices, shares: Floats, hs: Floats, kernel: Kernel, criterion: str) -> Floats:
        means = np.empty(len(hs))
        for batch in batches(len(hs), max(1, BATCH // len(points))):
            residuals = self.y[points] - self._exam(points, hs[batch], kernel, criterion)
            means[batch] = np.einsum("hp,p->h", self._loss(residuals), shares)
        return means

    def _exam(self, points: Indices, hs: Floats, kernel: Kernel, criterion: str) -> Floats:
        """The predictions, indexed [h, examined point]."""
        predictions = np.empty((len(hs), len(points)))
        for batch in batches(len(hs), max(1, BATCH // len(points))):
            some = hs[batch]
            flat = self._predictions(np.tile(points, len(some)), some.repeat(len(points)), kernel, criterion)
            predictions[batch] = flat.reshape(len(some), -1)
        return predictions

    def _predictions(self, points: Indices, hs: Floats, kernel: Kernel, criterion: str) -> Floats:
        """The prediction at each examined point, with an h of its own."""
        trained = self._trained(criterion)
        predictions = np.empty(len(points))
        for batch in batches(len(points), 8 * BATCH):
            left_out = points[batch] if criterion == "loo" else None
            windows = Windows.around(self.x[points[batch]], hs[batch], trained.x, kernel, left_out)
            predictions[batch] = trained._filled(windows)
        return predictions

    def _trained(self, criterion: str) -> Self:
        return self if criterion == "loo" else self._training_half()

    @memo
    def _training_half(self) -> Self:
        return type(self)(self.x[::2], self.y[::2])

    def _filled(self, windows: Windows) -> Floats:
        """The estimate, with the mean of the nearest points wherever a window is empty."""
        estimates = self._estimate(windows)
        if (empty := np.flatnonzero(~windows.occupied)).size:
            gaps = windows[empty]
            # A rectangular window that just reaches the nearest point also counts those tied with it.
            distance = nearest_distance(gaps.at, self.x, gaps.left_out)
            nearest = Windows.around(gaps.at, distance, self.x, RECTANGULAR, gaps.left_out)
            estimates[empty] = self._weighted_mean(nearest)
        return estimates

    @np.errstate(invalid="ignore")
    def _weighted_mean(self, windows: Windows) -> Floats:
        """Σ K((x − xᵢ)/h)·yᵢ / Σ K((x − xᵢ)/h)"""
        weight, weighted_y = self._sums.over(windows)
        mean: Floats = self._level + weighted_y / weight
        return mean.clip(*self._band)


def _checked_h(h: float) -> Floats:
    return checked_widths(h, dimensions=0, infinite=True)


def _thinned(points: Indices, most: int) -> Indices:
    if len(points) <= most:
        return points
    return points[((np.arange(most) + 0.5) * (len(points) / most)).astype(np.intp)]
