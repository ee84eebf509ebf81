"""A curve fitted in two stages: the middle of y or of ln y first, and then how far the wanted curve lies from it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats, stable_order
from practilab.core.base.text import Text, _, join
from practilab.core.kernel.local.recommended import LocalWindow, RecommendedCurve

Fit = Callable[[ArrayLike, ArrayLike], RecommendedCurve]
_FEWEST_BEYOND = 10
"""A quantile with fewer points beyond it is little more than the largest of them."""


def has_proportional_noise(x: Floats, y: Floats) -> bool:
    """Whether y spans decades, and the steps between neighbours are likelier to be of one size in ln y than in y."""
    if len(y) < 8 or y.min() <= 0 or np.quantile(y, 0.95) < 50 * np.quantile(y, 0.05):
        return False
    y = y[stable_order(x)].clip(max=np.quantile(y, 0.95))  # One wild y must not decide.
    plain, logarithmic = (np.abs(np.diff(each, 2)).mean() for each in (y, np.log(y)))
    return bool(logarithmic * np.exp(np.log(y).mean()) < 0.8 * plain)


class StagedCurve(RecommendedCurve):
    """A quantile is the median plus that quantile of the residuals: it has the median's detail, and never crosses it.

    In logarithms, the mean of y lies above the exponent of the mean of ln y. The second stage is then their mean ratio.
    """

    def __init__(self, x: ArrayLike, y: ArrayLike, first: Fit, second: Fit | None, *, in_logarithms: bool) -> None:
        self._take(x, y)
        self._in_logarithms = in_logarithms and self.y.min() > 0
        y = np.log(self.y) if self._in_logarithms else self.y
        self._first = first(self.x, y)
        residuals = self._first.residuals
        if self._first.q is None:
            residuals = np.exp(residuals.clip(max=100))
        self._second = second(self.x, residuals) if second else None
        self.q, self.degree = (self._second or self._first).q, self._first.degree

    def refitted(self, x: ArrayLike, y: ArrayLike, **aim: float) -> RecommendedCurve:
        if self.q is None and np.min(y) <= 0:
            return self._first.refitted(x, y)
        first, second = self._first.refitted, (self._second or self._first).refitted
        later = (lambda x, y: second(x, y, **aim)) if self._second or aim else None
        return StagedCurve(x, y, first, later, in_logarithms=self._in_logarithms)

    def predict(self, at: ArrayLike) -> Floats:
        return self._back(self._first.predict(at) + self._offset(at))

    def band(self, at: ArrayLike, level: float = 0.95) -> tuple[Floats, Floats]:
        """The second stage mends much of the first's error, so the wider of their margins serves for both."""
        middle, offset = self._first.predict(at), self._offset(at)
        margins = np.abs(np.array(self._first.band(at, level)) - middle)
        if second := self._second:
            own = np.abs(np.array(second.band(at, level)) - second.predict(at))
            margins = np.maximum(margins, own / np.exp(offset) if self.q is None else own)
        return self._back(middle + offset - margins[0]), self._back(middle + offset + margins[1])

    def local(self, x0: float) -> LocalWindow:
        window = self._first.local(x0)
        return replace(
            window, y=self._back(window.y), _polynomial=lambda at: self._back(window.curve(at) + self._offset(at))
        )

    def exam(self) -> Floats:
        return self._back(self._first._as_given(self._first.exam()) + self._offset(self.x))

    @property
    def description(self) -> Text:
        sentences = [self._first.description]
        if self._in_logarithms:
            sentences.append(_("As y spans decades, the fit is to ln y."))
        if self.q is None:
            sentences.append(_("A factor brings it back to the mean of y."))
        elif self.q != 0.5:
            sentences.append(_("The {q} quantile of its residuals, fitted likewise, is added.", q=self.q))
            if self.n * min(self.q, 1 - self.q) < _FEWEST_BEYOND:
                sentences.append(_("Too few points lie beyond that quantile to trust it or its band."))
        return join(*sentences, separator=" ")

    def _offset(self, at: ArrayLike) -> Floats:
        if self._second is None:
            return np.zeros(np.shape(at))
        values = self._second.predict(at)
        if self.q is None:
            return np.log(np.maximum(values, 1))
        return np.maximum(values, 0) if self.q > 0.5 else np.minimum(values, 0)

    def _back(self, values: Floats) -> Floats:
        y = np.exp(np.minimum(values, 700)) if self._in_logarithms else values
        return np.asarray(np.clip(y, self._bounds[0], self._bounds[1]))
