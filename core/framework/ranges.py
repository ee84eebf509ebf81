"""Fitted views that stay readable when a tail is heavy or a point is far away."""

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.framework.scene import Range

CURVE_POINTS = 1024
_TINY = 1e-200
"""On an axis, anything smaller is nought: its ticks and ratios would leave the range of floating point."""


def padded(low: float, high: float, share: float = 0.05) -> Range:
    margin = share * (high - low) if high - low > max(1e-12 * abs(low), _TINY) else max(abs(low) * 1e-3, 1.0)
    return float(low - margin), float(high + margin)


def extent(*arrays: Floats) -> Range:
    """The least and greatest finite values."""
    values = np.concatenate([np.ravel(array) for array in arrays])
    values = values[np.isfinite(values)]
    return (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)


def fenced(values: Floats, reach: float = 2.0) -> Range:
    """The extent of the values, less those over `reach` times the middle 90% away from it."""
    values = values[np.isfinite(values)]
    if len(values) < 5:
        return extent(values)
    skipped = max(1, len(values) // 20)
    low, high = np.partition(values, [skipped, -1 - skipped])[[skipped, -1 - skipped]]
    margin = reach * (high - low)
    return extent(values[(values >= low - margin) & (values <= high + margin)] if margin else values)


def stretched(span: Range, values: Floats, reach: float = 3.0) -> Range:
    """The span, widened to take in the values that lie within `reach` times its length of it."""
    low, high = span
    near = values[(values >= low - reach * (high - low)) & (values <= high + reach * (high - low))]
    if not outside(near, span):
        return span
    wider = padded(*extent(near, np.array(span)), 0.04)
    return wider[0] if near.min() < low else low, wider[1] if near.max() > high else high


def log_extent(*arrays: Floats, decades: float = 3) -> Range:
    """A view for a log axis that starts at the lowest positive value."""
    low, high = extent(*(np.where(array > _TINY, array, np.nan) for array in arrays))
    low = low or high
    return low / 1.3, min(high, low * 10**decades) * 1.3


def fenced_decades(values: Floats) -> Range | None:
    """A view for a log axis that holds the positive values, if there are any."""
    if not (values > _TINY).any():
        return None
    low, high = padded(*fenced(np.log10(values[values > _TINY]), 3), 0.03)
    return 10**low, 10**high


def outside(values: Floats, span: Range) -> int:
    return int(np.count_nonzero((values < span[0]) | (values > span[1])))


def spans_decades(values: Floats) -> bool:
    """Whether the values are positive, and so skewed that a linear axis would crowd most of them at its start."""
    if not len(values) or values.min() <= _TINY:
        return False
    low, middle, high = np.quantile(values, [0.05, 0.5, 0.95])
    return bool(high >= 100 * low and high >= 8 * middle)
