"""What every smoother offers, whether it has one input or several."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats, Indices
from practilab.core.kernel.bandwidth import checked_widths
from practilab.core.kernel.criteria import CRITERIA, examined_points, thinned
from practilab.core.kernel.kernels import TRUNCATED, Kernel, kernel_named
from practilab.core.kernel.tuning import Tuning
from practilab.core.kernel.windows import batches

_RESIDUALS_AT_ONCE = 1 << 20


class Smoother(ABC):
    """An estimate of y from the points whose inputs lie within h. It keeps x and y rearranged by `order`."""

    loss: ClassVar[np.ufunc]
    """What a residual adds to the score."""
    criteria: ClassVar[tuple[str, ...]] = CRITERIA

    def __init__(self, x: Floats, y: Floats, order: Indices) -> None:
        self.x, self.y, self.order, self.n = x[order], y[order], order, len(y)
        self.x.flags.writeable = self.y.flags.writeable = False

    @abstractmethod
    def predict(self, at: ArrayLike, *, h: float, kernel: str = "parabolic", fill: bool = False) -> Floats:
        """The estimate. An empty window gives NaN, or with `fill` the mean of the nearest points."""

    @abstractmethod
    def tune(self, *, kernel: str = "parabolic", criterion: str = "loo") -> Tuning:
        """The h with the lowest score. Of two tied scores, the larger h wins."""

    @abstractmethod
    def _residuals(self, points: Indices, hs: Floats, kernel: Kernel, criterion: str) -> Floats:
        """y less its prediction by the criterion, indexed [h, examined point]."""

    def predict_rows(self, rows: Floats, *, h: float, kernel: str = "parabolic", fill: bool = False) -> Floats:
        """One value for each row of inputs, even if a row holds a single input."""
        return self.predict(rows, h=h, kernel=kernel, fill=fill).reshape(len(rows))

    def fitted(self, *, h: float, kernel: str = "parabolic") -> Floats:
        """The estimate at each sample point, in the order in which they were given."""
        values = np.empty(self.n)
        values[self.order] = self.predict(self.x, h=h, kernel=kernel)
        return values

    def score(self, *, h: float, kernel: str = "parabolic", criterion: str = "loo") -> float:
        """The mean loss over the examined points."""
        return float(self.scores(checked_widths(h).reshape(1), kernel=kernel, criterion=criterion)[0])

    def scores(
        self, hs: ArrayLike, *, kernel: str = "parabolic", criterion: str = "loo", most: int | None = None
    ) -> Floats:
        """The score of each h. `most` limits the examined points to that many, evenly spread."""
        widths = checked_widths(hs, dimensions=1)
        points = thinned(examined_points(self.n, criterion, self.criteria), most)
        shape = kernel_named(kernel, TRUNCATED)
        scores = np.empty(len(widths))
        for batch in batches(len(widths), max(1, _RESIDUALS_AT_ONCE // len(points))):
            scores[batch] = self.loss(self._residuals(points, widths[batch], shape, criterion)).mean(axis=1)
        return scores
