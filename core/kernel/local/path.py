"""The curve through the local fits: between the cells, across gaps, and past the ends of the data."""

import numpy as np

from practilab.core.base.arrays import Floats, Indices
from practilab.core.kernel.local.fit import reach

RUN_ON = 0.35
"""Past an end of the data the curve keeps its slope for about this share of the window, and then levels off."""


class Path:
    """Values at sorted positions t that span 1, with the usual half-width h, and each end's window and band."""

    def __init__(self, t: Floats, values: Floats, h: float, end_widths: Floats, end_margins: Floats) -> None:
        from scipy.interpolate import CubicHermiteSpline

        self._t, self._values, self._h = t, values, min(h, 1)
        if len(t) == 1:  # A constant: any second point will do.
            t, values = np.append(t, t + 1), np.tile(values, 2)
        self._spline = CubicHermiteSpline(t, values, _slopes(t, values, h))
        self._runs = RUN_ON * np.minimum(end_widths, 1)
        inward = self._runs * [1, -1]
        rises = np.interp(self._t[[0, -1]] + inward, t, values) - values[[0, -1]]
        # A slope that is small beside the band may be only noise, so less of it runs on.
        trust = (rises / np.maximum(np.hypot(rises, end_margins / 2), np.finfo(float).tiny)) ** 2
        self._end_slopes = trust * rises / inward

    def __call__(self, at: Floats) -> Floats:
        inside, beyond, end = self._placed(at)
        return np.asarray(
            self._spline(inside) + (self._end_slopes * self._runs)[end] * np.tanh(beyond / self._runs[end])
        )

    def margin(self, at: Floats, margins: Floats) -> Floats:
        """The band's half-width, given that at each of t. Away from the data it flares, up to the curve's height."""
        _, beyond, end = self._placed(at)
        margin = np.interp(at, self._t, margins)
        flare = 2 * margin * reach(self._t, at, 1) / self._h + np.abs(self._end_slopes[end] * beyond)
        return np.asarray(np.hypot(margin, np.minimum(flare, np.ptp(self._values) + margin)))

    def _placed(self, at: Floats) -> tuple[Floats, Floats, Indices]:
        """The nearest position within the data, the signed distance from it, and which end that is past."""
        inside = at.clip(self._t[0], self._t[-1])
        return inside, at - inside, (at > inside).astype(np.intp)


def _slopes(t: Floats, values: Floats, h: float) -> Floats:
    """That of the parabola through three neighbours; but beside a gap, one that cannot make the curve overshoot."""
    from scipy.interpolate import PchipInterpolator

    gaps = np.diff(t)
    ordinary = np.pad((1e-6 * h < gaps) & (gaps < h), 1)
    with np.errstate(over="ignore"):  # Its harmonic mean divides by each slope, and rightly gives 0 for a tiny one.
        monotone = PchipInterpolator(t, values)(t, 1)
    return np.where(ordinary[:-1] & ordinary[1:], np.gradient(values, t), monotone)
