"""The variants of the density lab: a mixture of two normal laws."""

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.framework.lab import Assignment
from practilab.core.framework.parameters import Values
from practilab.core.labs.density.model import DensityModel
from practilab.core.labs.density.parameters import LAW, LAW_PARAMETERS
from practilab.core.simulation.streams import pick, rounded


def _draw(u: Floats) -> Values:
    return {
        "law": "mixture",
        "n": pick(u[0], (150, 200, 250, 300)),
        "mean_1": rounded(u[1], -3, 0),
        "sigma_1": rounded(u[2], 0.5, 1.5),
        "mean_2": rounded(u[3], 1, 4),
        "sigma_2": rounded(u[4], 0.4, 1.2),
        "weight": rounded(u[5], 0.2, 0.8),
    }


def _key(model: DensityModel) -> dict[str, float]:
    """The rule's inputs, and both estimates worked out at the sample's mean."""
    sample = model.sample
    at, (lower, upper) = np.array(sample.moments()[:1]), np.quantile(sample.x, [0.25, 0.75])
    return {
        "interquartile_range": upper - lower,
        "cross_validated_h": sample.cross_validated_h(model.kernel),
        "best_h": sample.best_h(model.kernel),
        "kernel_sum_at_mean": model.parzen(at)[0] * sample.n * model.h,
        "parzen_at_mean": model.parzen(at)[0],
        "radius_at_mean": sample.estimator.radius(at, k=model.k)[0],
        "knn_at_mean": model.knn(at)[0],
    }


ASSIGNMENT = Assignment(
    _draw, _key, ("mean", "deviation", "h", "k", "parzen_error", "knn_error"), (LAW, *LAW_PARAMETERS)
)
