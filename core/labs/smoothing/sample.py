"""A sample of inputs and outputs, with everything that depends on it alone, cached."""

import weakref
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from practilab.core.base.arrays import Floats, Mask
from practilab.core.base.cancelling import checkpoint
from practilab.core.base.memo import forget, memo
from practilab.core.base.text import InputError, _
from practilab.core.data.dataset import Dataset
from practilab.core.data.taking import excluded_rows
from practilab.core.framework.model import Undefined
from practilab.core.framework.ranges import extent, fenced, fenced_decades, padded, stretched
from practilab.core.framework.scene import Range, floats
from practilab.core.kernel.estimate import CurveSmoother
from practilab.core.kernel.local.recommended import RecommendedCurve
from practilab.core.kernel.smoother import Smoother
from practilab.core.kernel.tuning import BetaTuning
from practilab.core.labs.common import lowest
from practilab.core.labs.smoothing.parameters import FORMULA, RULE
from practilab.core.median import fit_quantile
from practilab.core.regression import fit_regression
from practilab.core.simulation.objects import Channel, Object

TRUTH_CELLS = 1024
LARGE = 200_000
"""Above this many points, what is cached on a sample takes much memory."""
_large_samples: "weakref.WeakSet[Sample]" = weakref.WeakSet()
MOST_EXAMINED = 2000
"""A plotted criterion examines at most this many points. Readouts examine all."""


@lru_cache(maxsize=4)
def truth_grid(simulated: Object) -> tuple[Floats, Floats]:
    """The midpoints of equal cells of the object's range, and φ there, where it is defined."""
    inputs = len(simulated.box)
    side = round(TRUTH_CELLS ** (1 / inputs))
    shares = np.stack(np.meshgrid(*[(np.arange(side) + 0.5) / side] * inputs), axis=-1).reshape(-1, inputs)
    x = simulated.spread_over(shares)
    signal = simulated.signal(x)
    return x[np.isfinite(signal)], signal[np.isfinite(signal)]


class Sample:
    """`inputs` is rows × inputs, and x is the first of them. `channel` is the truth, if it is known."""

    def __init__(self, inputs: Floats, y: Floats, channel: Channel | None, outliers: Mask | None = None) -> None:
        if len(y) < 2:
            raise InputError(
                _("The formula is defined at fewer than two points. Change it or its range."), FORMULA.name
            )
        self.inputs, self.x, self.y, self.n = inputs, np.ascontiguousarray(inputs[:, 0]), y, len(y)
        self.channel, self.outliers = channel, outliers
        self.placed: Mask = np.zeros(self.n, dtype=bool)
        """The points that the user has moved or added. The view follows them, so that they stay within reach."""
        self.excluded = np.empty(0), np.empty(0)
        """The x and y of a table's excluded rows, which the view follows too."""

    @memo
    def bare(self) -> "Sample":
        return Sample(self.inputs, self.y, None)

    @memo
    def smoother(self, kind: type[CurveSmoother]) -> CurveSmoother:
        self._make_room()
        return kind(self.x, self.y)

    @memo
    def recommended(self, quantile: float | None) -> RecommendedCurve:
        """The recommended estimate of a quantile, or of the mean."""
        self._make_room()
        return fit_regression(self.x, self.y) if quantile is None else fit_quantile(self.x, self.y, quantile)

    def _make_room(self) -> None:
        """A large sample's tables take hundreds of megabytes, so only one sample at a time keeps them."""
        if self.n > LARGE:
            for other in {*_large_samples} - {self}:
                forget(other)
            _large_samples.add(self)

    @memo
    def estimator(self, kind: type[CurveSmoother]) -> Smoother:
        """Of y from all the inputs. With one, that is the `smoother`."""
        return self.smoother(kind) if self.inputs.shape[1] == 1 else kind.of_several_inputs(self.inputs, self.y)

    @memo
    def tuning(self, kind: type[CurveSmoother], kernel: str, criterion: str) -> BetaTuning:
        return self.smoother(kind).tune(kernel=kernel, criterion=criterion)

    @memo
    def fitted(self, kind: type[CurveSmoother], h: float, kernel: str) -> Floats:
        return self.estimator(kind).fitted(h=h, kernel=kernel)

    @memo
    def x_range(self) -> Range:
        """Where the estimate is drawn."""
        return extent(floats(self.channel.object.box[0], self.x[self.placed]) if self.channel else self.x)

    @memo
    def x_view(self) -> Range:
        span = self.channel.object.box[0] if self.channel else fenced(self.x, 3)
        return stretched(padded(*span, 0.02), floats(self.x[self.placed], self.excluded[0]))

    @memo
    def y_view(self) -> Range:
        """For a simulation it follows the object, not the sample, so that the axis holds still."""
        channel = self.channel
        if channel is None:
            return stretched(padded(*fenced(self.y, 3)), self.excluded[1])
        low, high = fenced(truth_grid(channel.object)[1], 30)
        noise = channel.sigma * (1.8 if channel.growing else 1) * (6 if channel.noise_law == "cauchy" else 3.2)
        shifts = floats(*(shift for share, shift in channel.components() if share))
        limit = 3 * (high - low + noise)
        span = padded(low - noise + max(shifts.min(), -limit), high + noise + min(shifts.max(), limit), 0.03)
        return stretched(span, self.y[self.placed], 50)

    @memo
    def log_views(self) -> tuple[Range | None, Range | None]:
        return fenced_decades(floats(self.x, self.excluded[0])), fenced_decades(floats(self.y, self.excluded[1]))

    @memo
    def outside(self, x_view: Range, y_view: Range) -> int:
        (left, right), (bottom, top) = x_view, y_view
        return int(np.count_nonzero((self.x < left) | (self.x > right) | (self.y < bottom) | (self.y > top)))

    @memo
    def closing_h(self, kind: type[CurveSmoother]) -> float:
        return self.smoother(kind).closing_h(*self.x_range())

    def known_channel(self) -> Channel:
        if self.channel is None:
            raise Undefined(_("The true curve is unknown. Choose another rule for h."), RULE.name)
        return self.channel

    def error_of(self, predict: Callable[[Floats], Floats]) -> float:
        """The mean squared distance from φ over the object's range."""
        checkpoint()
        x, signal = truth_grid(self.known_channel().object)
        return float(np.mean((predict(x).ravel() - signal) ** 2))

    def error(self, kind: type[CurveSmoother], h: float, kernel: str) -> float:
        return self.error_of(lambda x: self.estimator(kind).predict_rows(x, h=h, kernel=kernel, fill=True))

    def least_beta(self, kind: type[CurveSmoother]) -> float:
        """Below this β the window is so wide that the estimate is all but flat."""
        smoother = self.smoother(kind)
        return max(smoother.step / float(smoother.x[-1] - smoother.x[0]) / 4, 1e-100)

    def plotted_beta(self, kind: type[CurveSmoother], kernel: str, criterion: str) -> float:
        """Where the plot and the slider of β end: at 1, unless uneven inputs have taken the best β beyond."""
        tuned = self.tuning(kind, kernel, criterion).beta
        return min(4 * tuned, self.smoother(kind).most_beta) if tuned > 1 else 1.0

    def errors(self, kind: type[CurveSmoother], betas: Floats, kernel: str) -> Floats:
        return floats(*(self.error(kind, h, kernel) for h in self.smoother(kind).step / betas))

    @memo
    def errors_by_beta(self, kind: type[CurveSmoother], kernel: str) -> tuple[Floats, Floats]:
        betas = np.geomspace(self.least_beta(kind), 1, 28)
        return betas, self.errors(kind, betas, kernel)

    @memo
    def best_beta(self, kind: type[CurveSmoother], kernel: str) -> float:
        def error_at(beta: float) -> float:
            return self.error(kind, self.smoother(kind).h_for(beta), kernel)

        beta = lowest(error_at, *self.errors_by_beta(kind, kernel))
        return 0.0 if error_at(0) <= error_at(beta) else beta


def draw(channel: Channel, n: int, seed: int) -> Sample:
    x, y, outliers = channel.draw(n, seed)
    return Sample(x, y, channel, outliers)


_small_sample, _large_sample = lru_cache(maxsize=2)(draw), lru_cache(maxsize=1)(draw)
pilot_sample = lru_cache(maxsize=1)(draw)


def simulated_sample(channel: Channel, n: int, seed: int) -> Sample:
    """A question that compares two samples must not cost the next one its tuning. Two large ones take much memory."""
    return (_small_sample if n <= 10_000 else _large_sample)(channel, n, seed)


@lru_cache(maxsize=1)
def simulated_samples(channel: Channel, n: int, seeds: tuple[int, ...]) -> list[Sample]:
    return [draw(channel, n, seed) for seed in seeds]


@lru_cache(maxsize=1)
def data_sample(data: Dataset, origin: Sample | None) -> Sample:
    """`origin` is the simulated sample that the data were edited from."""
    assert data.y is not None
    if origin is None or origin.outliers is None:
        sample = Sample(data.x, data.y, None)
        if rows := excluded_rows(data):
            sample.excluded = rows.x[:, 0], rows.y
        return sample
    sample = Sample(data.x, data.y, origin.channel, np.isin(data.y, origin.y[origin.outliers]))
    sample.placed = ~(np.isin(sample.x, origin.x) & np.isin(sample.y, origin.y))
    return sample
