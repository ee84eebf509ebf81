"""Cross-validation: how well a parametric model predicts points that it was not fitted to."""

import math

import numpy as np

from practilab.core.base.arrays import Floats, Indices, stable_order
from practilab.core.base.cancelling import checkpoint
from practilab.core.base.text import InputError
from practilab.core.fitting.parametric import ParametricFit, refitted

_MOST_FOLDS = 10
_ROWS_IN_ALL_FOLDS = 5000
"""A larger sample gets fewer folds, down to two: it loses little by being fitted on half of its rows."""
_MOST_FITTED_ROWS = 20_000


@np.errstate(all="ignore")
def held_out_loss(fit: ParametricFit, x: Floats, y: Floats) -> float:
    """The mean absolute residual over all points, each predicted without its fold. NaN if one cannot be."""
    random = np.random.default_rng(0)
    folds = _folds(x[:, 0], random)
    residuals = np.empty(len(y))
    for fold in np.unique(folds):
        checkpoint()
        held = folds == fold
        kept = np.flatnonzero(~held)
        if len(kept) > _MOST_FITTED_ROWS:
            kept = random.choice(kept, _MOST_FITTED_ROWS, replace=False)
        try:
            residuals[held] = y[held] - refitted(fit, x[kept], y[kept])(x[held])
        except InputError:
            return math.nan
    return float(np.abs(residuals).mean())


def _folds(x: Floats, random: np.random.Generator) -> Indices:
    """Each run of neighbours along x is dealt out at random, so that every fold covers the whole range."""
    count = min(max(_ROWS_IN_ALL_FOLDS // len(x), 2), _MOST_FOLDS)
    runs = np.tile(np.arange(count), (math.ceil(len(x) / count), 1))
    folds = np.empty(len(x), dtype=np.intp)
    folds[stable_order(x)] = random.permuted(runs, axis=1).ravel()[: len(x)]
    return folds
