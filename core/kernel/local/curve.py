"""The recommended estimate of a curve: what the local regression and the local quantile share."""

import copy
import math
from abc import abstractmethod
from dataclasses import replace
from typing import Self

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats, finite_array, ranked
from practilab.core.base.memo import forget, memo
from practilab.core.base.text import Text, _
from practilab.core.kernel.bandwidth import c_from_h, h_from_c
from practilab.core.kernel.local.band import band_margins
from practilab.core.kernel.local.cells import Cells
from practilab.core.kernel.local.choice import scales
from practilab.core.kernel.local.fit import KERNEL, Choice, Responses, half_widths, smoother
from practilab.core.kernel.local.path import Path
from practilab.core.kernel.local.recommended import LocalWindow, RecommendedCurve, checked_share


class LocalCurve(RecommendedCurve):
    """At each x, the height of a line or parabola fitted to the points nearby."""

    def __init__(self, x: ArrayLike, y: ArrayLike) -> None:
        self._take(x, y)
        candidates = scales(self.x)
        choice = self._choose(candidates, self._scaled_y())
        self._fit(candidates[choice.logarithmic], choice)

    @abstractmethod
    def _choose(self, candidates: list[Cells], y: Floats) -> Choice: ...

    @abstractmethod
    def _responses(self, cells: Cells, y: Floats, choice: Choice) -> Responses: ...

    @property
    def _aim(self) -> Text:
        if self.q is None:
            return _("the mean of y")
        return _("the median of y") if self.q == 0.5 else _("the {q} quantile of y", q=self.q)

    def refitted(self, x: ArrayLike, y: ArrayLike, **aim: float) -> Self:
        """It keeps the degree, scale and stretch, and carries h over as n^(−1/5)."""
        other = copy.copy(self)
        forget(other)
        vars(other).update(aim)
        other._take(x, y)
        choice = replace(self._choice, h=h_from_c(c_from_h(self.h, self.n), other.n))
        if self.logarithmic and other.x[0] <= 0:  # No logarithms: the window keeps its width at the middle input.
            choice = replace(choice, h=choice.h * float(self.x[self.n // 2]), logarithmic=False)
        other._fit(Cells(other.x, choice.logarithmic), choice)
        return other

    def predict(self, at: ArrayLike) -> Floats:
        """The estimate. Past the ends of the data it soon levels off."""
        values = self._level + self._unit * self._path(self._cells.position(finite_array(at, "at")))
        return np.asarray(np.clip(values, self._bounds[0], self._bounds[1]))

    def band(self, at: ArrayLike, level: float = 0.95) -> tuple[Floats, Floats]:
        """In a wide gap and past the ends it flares, as a warning: no probability can be promised there."""
        estimate, margins = self.predict(at), self._margins(checked_share(level, "level"))
        margin = self._unit * self._path.margin(self._cells.position(finite_array(at, "at")), margins)
        return np.maximum(estimate - margin, self._bounds[0]), np.minimum(estimate + margin, self._bounds[1])

    @property
    def resolution(self) -> int:
        """The number of cells. Detail that spans only a few of them is lost."""
        return len(self._cells)

    def exam(self) -> Floats:
        cells, fit = self._cells, (self.heights - self._level) / self._unit
        own = cells.to_points(smoother(cells, self._choice).diagonal() / cells.counts)
        alone = own > 0.99
        predictions = fit - (self._targets.values - fit) * own / np.where(alone, 1, 1 - own)
        # A point that decides its own fit is predicted by the curve at its neighbours.
        for point in np.flatnonzero(alone) if self.n > 1 else ():
            predictions[point] = np.interp(cells.t[point], np.delete(cells.t, point), np.delete(fit, point))
        return self._level + self._unit * predictions

    def local(self, x0: float) -> LocalWindow:
        """The window at x0, or at the nearer end of the data if x0 is past it."""
        cells = self._cells
        centre = cells.position(finite_array(x0, "x0", dimensions=(0,))).clip(cells.t[0], cells.t[-1])
        width = half_widths(cells, centre.reshape(1), self._choice)[0]
        ends = centre + np.array([-width, width])
        weights = KERNEL((cells.t - centre) / width)
        inside = np.flatnonzero(weights)
        shares = weights[inside] / weights.sum()
        powers = np.vander((cells.t[inside] - centre) / width, min(self.degree + 1, len(cells)), increasing=True)
        coefficients = np.linalg.lstsq(
            powers * np.sqrt(shares)[:, None], self._targets.values[inside] * np.sqrt(shares)
        )[0]
        # Between inputs the curve is interpolated, and the polynomial is drawn through it.
        coefficients[0] = self._path(centre)
        polynomial = self._level + self._unit * Polynomial(coefficients)
        low, high = cells.input_at(ends).tolist()
        return LocalWindow(
            (low, high),
            self.x[inside],
            self.y[inside],
            shares,
            lambda at: polynomial((cells.position(at) - centre) / width),
        )

    @property
    def description(self) -> Text:
        if len(self._cells) == 1:
            return _("All values of x are equal, so the estimate is a constant: {aim}.", aim=self._aim)
        if self.h >= 1.5 * self._cells.unit:
            return _(
                "The windows span the whole sample, so {aim} is close to one {shape} in {scale}.",
                aim=self._aim,
                shape=_("line") if self.degree == 1 else _("parabola"),
                scale="ln x" if self.logarithmic else "x",
            )
        return _(
            "At each x, {shape} follows {aim} in a window of about ±{h:3} in {scale}, "
            "wider where points are few and narrower where the curve bends sharply.",
            shape=_("a local line") if self.degree == 1 else _("a local parabola"),
            aim=self._aim,
            h=self.h,
            scale="ln x" if self.logarithmic else "x",
        )

    def _take(self, x: ArrayLike, y: ArrayLike) -> None:
        super()._take(x, y)
        # Fits are made to y near 0 and 1 in size, which keeps their digits. A power of two adds no rounding.
        self._level = float(ranked(self.y, self.n // 2))
        self._unit = math.ldexp(1, math.frexp(np.ptp(self.y))[1])

    def _scaled_y(self) -> Floats:
        return (self.y - self._level) / self._unit

    def _fit(self, cells: Cells, choice: Choice) -> None:
        self._cells, self._choice = cells, choice
        self.degree, self.h, self.logarithmic = choice.degree, choice.h, choice.logarithmic
        y = self._scaled_y()
        self._targets = self._responses(cells, y, choice) if y.any() else Responses(y)
        values = smoother(cells, choice) @ cells.means(self._targets.values)
        # A quantile of marks from 1 to 5 is not 5.4. Nor is any fit far outside the sample, but for lost digits.
        slack = 0 if self._targets.rounding else np.ptp(y)
        values = values.clip(y.min() - slack, y.max() + slack)
        ends = [0, -1]
        widths, margins = half_widths(cells, cells.centres[ends], choice), self._margins(0.95)[ends]
        self._path = Path(cells.centres, values, self.h / cells.unit, widths, margins)

    @memo
    def _margins(self, level: float) -> Floats:
        return band_margins(self._cells, self._targets, self._choice, level)
