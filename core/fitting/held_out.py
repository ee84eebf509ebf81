"""Cross-validation: how well a parametric model predicts points that it was not fitted to."""

import math
from collections.abc import Sequence

import numpy as np

from practilab.core.base.arrays import Floats, Indices, Mask, stable_order
from practilab.core.base.cancelling import checkpoint
from practilab.core.base.text import InputError
from practilab.core.fitting.lad import FEW_POINTS, fits_to_parts
from practilab.core.fitting.parametric import ParametricFit, refitted
from practilab.core.fitting.polynomials import Polynomial

_MOST_FOLDS = 10
_ROWS_IN_ALL_FOLDS = 5000
"""A larger sample gets fewer folds, down to two: it loses little by being fitted on half of its rows."""
_MOST_FITTED_ROWS = 20_000


@np.errstate(all="ignore")
def held_out_loss(fit: ParametricFit, x: Floats, y: Floats) -> float:
    """The mean absolute residual over all points, each predicted without its fold. NaN if one cannot be."""
    random = np.random.default_rng(0)
    folds = _folds(x[:, 0], random)
    parts = [folds != fold for fold in np.flatnonzero(np.bincount(folds))]
    residuals = np.empty(len(y))
    try:
        for part, values in zip(parts, _quick_fits(fit, x, y, parts), strict=True):
            checkpoint()
            held, kept = np.flatnonzero(~part), np.flatnonzero(part)
            if len(kept) > _MOST_FITTED_ROWS:
                kept = random.choice(kept, _MOST_FITTED_ROWS, replace=False)
            residuals[held] = y[held] - (refitted(fit, x[kept], y[kept])(x[held]) if values is None else values[held])
    except InputError:
        return math.nan
    return float(np.abs(residuals).mean())


def _quick_fits(fit: ParametricFit, x: Floats, y: Floats, parts: list[Mask]) -> Sequence[Floats | None]:
    """The model fitted to each part, at all points. None where it has to be fitted afresh."""
    if not isinstance(fit.curve, Polynomial) or fit.minimised != "absolute" or len(y) > FEW_POINTS:
        return [None] * len(parts)
    columns = fit.curve.basis.columns(x)
    whole = fit.curve.coefficients @ columns
    return [None if change is None else whole + change for change in fits_to_parts(columns, y - whole, parts)]


def _folds(x: Floats, random: np.random.Generator) -> Indices:
    """Each run of neighbours along x is dealt out at random, so that every fold covers the whole range."""
    count = min(max(_ROWS_IN_ALL_FOLDS // len(x), 2), _MOST_FOLDS)
    runs = np.tile(np.arange(count), (math.ceil(len(x) / count), 1))
    folds = np.empty(len(x), dtype=np.intp)
    folds[stable_order(x)] = random.permuted(runs, axis=1).ravel()[: len(x)]
    return folds
