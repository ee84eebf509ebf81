"""What every recommended estimate of a curve offers, however it is put together."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats, checked_pairs, finite_array, stable_order
from practilab.core.base.memo import memo
from practilab.core.base.text import InputError, Text, _, show
from practilab.core.kernel.tuning import GOLDEN


def checked_share(value: float, name: str) -> float:
    share = float(finite_array(value, name, dimensions=(0,)))
    if not 0 < share < 1:
        raise InputError(_("{name} must lie strictly between 0 and 1.", name=name), name)
    return share


def quantile_loss(residuals: Floats, q: float) -> Floats:
    """The loss whose mean is least at the quantile q, scaled to be |residual| for the median.

    >>> quantile_loss(np.array([-2, 2]), q=0.75).tolist()
    [1.0, 3.0]
    """
    return 2 * residuals * (q - (residuals < 0))


@dataclass(frozen=True, eq=False)
class LocalWindow:
    """The window at one x, and the line or parabola that is fitted in it."""

    span: tuple[float, float]
    x: Floats
    y: Floats
    weights: Floats
    """Each point's share of the kernel weight."""
    _polynomial: Callable[[Floats], Floats]

    def curve(self, at: ArrayLike) -> Floats:
        return np.asarray(self._polynomial(finite_array(at, "at")))


class RecommendedCurve(ABC):
    """An estimate of the quantile q of y, or of its mean if q is None. It keeps x and y sorted by x."""

    q: float | None = None
    degree: int
    """Of its local polynomials."""

    @abstractmethod
    def predict(self, at: ArrayLike) -> Floats: ...

    @abstractmethod
    def band(self, at: ArrayLike, level: float = 0.95) -> tuple[Floats, Floats]:
        """Bounds that hold the true curve with this probability at each x, taken alone."""

    @abstractmethod
    def local(self, x0: float) -> LocalWindow: ...

    @abstractmethod
    def exam(self) -> Floats:
        """Each of `y` as the other points predict it, with the windows as they are."""

    @abstractmethod
    def refitted(self, x: ArrayLike, y: ArrayLike, **aim: float) -> "RecommendedCurve":
        """The same choices on another sample, with no search. `aim` asks for another quantile, as in q=0.9."""

    @property
    @abstractmethod
    def description(self) -> Text:
        """What was chosen, in words."""

    @property
    @memo
    def heights(self) -> Floats:
        """The estimate at each of `x`."""
        return self.predict(self.x)

    @property
    @memo
    def fitted(self) -> Floats:
        """The estimate at the sample's points, in the order in which they were given."""
        return self._as_given(self.heights)

    @property
    def residuals(self) -> Floats:
        return self._as_given(self.y) - self.fitted

    @property
    @memo
    def leave_one_out(self) -> float:
        misses = self.y - self.exam()
        return float(np.mean(misses**2 if self.q is None else quantile_loss(misses, self.q)))

    def __repr__(self) -> str:
        return show(self.description, "en")

    def _take(self, x: ArrayLike, y: ArrayLike) -> None:
        x, y = checked_pairs(x, y)
        self.n = len(y)
        order = np.argsort(x)
        if (repeats := np.diff(x[order]) == 0).any():
            # Tables are often sorted by y. Tied inputs are dealt evenly, so that any run of them stands for them all.
            places = np.flatnonzero(np.append(repeats, False) | np.append(False, repeats))
            tied = np.sort(order[places])
            for within_ties in (y[tied], np.asarray(places * GOLDEN % 1)):
                tied = tied[stable_order(within_ties)]
                tied = tied[stable_order(x[tied])]
            order[places] = tied
        self._order, self.x, self.y = order, x[order], y[order]
        # An extreme that many y share is a bound, as 0 is for counts. Neither the curve nor its band passes it.
        self._bounds = [
            end if np.count_nonzero(y == end) >= max(4, self.n / 20) else far
            for end, far in ((y.min(), -np.inf), (y.max(), np.inf))
        ]

    def _as_given(self, values: Floats) -> Floats:
        given = np.empty(self.n)
        given[self._order] = values
        return given
