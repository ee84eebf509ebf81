"""The variants of the density lab: a mixture of two normal laws."""

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.text import _
from practilab.core.framework.lab import Assignment
from practilab.core.framework.parameters import Values
from practilab.core.framework.scene import Reading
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


def _key(model: DensityModel) -> list[Reading]:
    """The rule's inputs, and both estimates worked out at the sample's mean."""
    sample = model.sample
    at, (lower, upper) = np.array(sample.moments()[:1]), np.quantile(sample.x, [0.25, 0.75])
    return [
        Reading("interquartile_range", _("Interquartile range"), upper - lower),
        Reading("cross_validated_h", _("h by cross-validation"), sample.cross_validated_h(model.kernel)),
        Reading("best_h", _("Best possible h"), sample.best_h(model.kernel)),
        Reading("kernel_sum_at_mean", _("ΣK at the mean"), model.parzen(at)[0] * sample.n * model.h),
        Reading("parzen_at_mean", _("Rosenblatt–Parzen at the mean"), model.parzen(at)[0]),
        Reading("radius_at_mean", _("Radius ρ at the mean"), sample.estimator.radius(at, k=model.k)[0]),
        Reading("knn_at_mean", _("Nearest neighbours at the mean"), model.knn(at)[0]),
    ]


ASSIGNMENT = Assignment(
    _draw, _key, ("mean", "deviation", "h", "k", "parzen_error", "knn_error"), (LAW, *LAW_PARAMETERS)
)
