"""The rectangular kernel's criterion is a staircase in h. On a small sample, every step of it can be scored."""

import numpy as np

from practilab.core.base.arrays import Floats, Indices
from practilab.core.kernel.criteria import Exam
from practilab.core.kernel.losses import Losses

NARROWEST_STEP = 1e-5
"""A step narrower than this share of h may come from the rounding of x, and so depend on the units."""


def every_step(exam: Exam, points: Indices, loss: np.ufunc, step: float, most_beta: float) -> tuple[Floats, Floats]:
    """The smallest β of each step, then `most_beta`, and their scores up to a constant.

    A point's loss changes only when h reaches one of its neighbours. So list those changes for all the
    points, and add them up in the order of h.
    """
    least_h = step / most_beta
    distances = np.sort(np.abs(exam.x[points, None] - exam.training_x), axis=1)
    hs = np.maximum(distances, least_h)
    predictions = exam.predictions(points.repeat(hs.shape[1]), hs.ravel()).reshape(hs.shape).T
    losses = Losses.against_widest(exam.y[points], loss, predictions[-1]).of(predictions).T / len(points)
    # Up to its nearest neighbour a point has the loss of the first column. Step k then starts at edge k.
    order = np.argsort(hs[:, 1:], axis=None)
    edges = np.append(least_h, hs[:, 1:].ravel()[order])
    scores = np.zeros(len(edges))
    for part in _by_size(losses):
        scores += np.append(part[:, 0].sum(), np.diff(part).ravel()[order]).cumsum()
    ends = np.append(edges[1:], np.inf)
    real = ends > edges * (1 + NARROWEST_STEP)
    # The smaller β wins a tie, so go to the far end of each step, but stay clear of the edge itself.
    betas = step / ends[real][::-1] * (1 + NARROWEST_STEP / 2)
    scores = scores[real][::-1]
    return np.append(betas, most_beta), np.append(scores, scores[-1])


def _by_size(losses: Floats) -> list[Floats]:
    """Parts that add up to the losses, the huge ones first.

    A huge loss that enters a running total and leaves it again would take the total's digits along. So the huge
    parts are cut to 32 bits each, which add up with no rounding at all.
    """
    ordinary = 1000 * np.abs(losses[:, -1]).sum()
    parts = []
    while (largest := np.abs(losses).max()) > ordinary > 0 and np.isfinite(largest):
        parts.append(losses - np.fmod(losses, np.ldexp(1.0, max(np.frexp(largest)[1] - 32, -1074))))
        losses = losses - parts[-1]
    return [*parts, losses]
