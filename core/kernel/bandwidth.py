"""What the rules for h are made of: its checks, the sample's spread, and how it shrinks as n grows."""

import math

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats
from practilab.core.base.text import InputError, _

ONE_STEP = 1.4
"""Rounded values that are less than this many rounding steps apart are neighbours."""
_NORMAL_IQR = 1.349
"""The interquartile range of a normal law, in standard deviations."""

TOO_CLOSE = _("Most values lie too close together for a density. Change their units or scale.")


def checked_widths(h: ArrayLike, *, dimensions: int = 0, infinite: bool = True) -> Floats:
    """One h or a row of them, each positive, and finite unless `infinite` allows otherwise."""
    widths = np.asarray(h)
    if widths.dtype.kind not in "iuf" or widths.ndim != dimensions or not (widths > 0).all():
        raise InputError(_("h must be a positive number."), "h")
    if not infinite and np.isinf(widths).any():
        raise InputError(_("h must be finite for a density."), "h")
    return widths.astype(np.float64)


def h_from_c(c: float, n: int) -> float:
    """h = c·n^(−1/5). The best c does not depend on n, so it carries a tuned h to another n."""
    return c * math.pow(n, -1 / 5)


def c_from_h(h: float, n: int) -> float:
    return h * math.pow(n, 1 / 5)


def robust_spread(x: Floats) -> float:
    """min(standard deviation, IQR/1.349), which a far point cannot inflate. If the IQR is 0, the deviation."""
    if (span := float(np.ptp(x))) == 0:
        return 0.0
    # Measured in spans, so that no square underflows.
    deviation = span * float(np.std((x - x[0]) / span, ddof=1))
    return min(deviation, float(np.ptp(np.quantile(x, [0.25, 0.75]))) / _NORMAL_IQR) or deviation


def rounding_step(distinct: Floats) -> float:
    """A low quantile of the gaps rather than the least, so that a few values off the lattice do no harm."""
    return float(np.quantile(np.diff(distinct), 0.05, method="lower"))
