"""The two losses, and the exact fit of a model that is linear in its coefficients."""

from typing import Literal

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.fitting.lad import binary_scale, fit_lad

Loss = Literal["absolute", "squared"]


def fit_linear(columns: Floats, y: Floats, loss: Loss) -> Floats:
    """The best coefficients of the columns, which are indexed [term, point]."""
    if loss == "absolute":
        return fit_lad(columns.T, y).coefficients
    scales = binary_scale(columns)
    return np.asarray(np.linalg.lstsq((columns / scales).T, y, rcond=1e-12)[0] / scales[:, 0])
