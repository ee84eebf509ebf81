"""The two criteria of h. Each examines points by predicting them from other points.

`loo`, the sliding exam I₁, predicts each point from all the others. `split`, I₃, predicts the 2nd, 4th, … points,
in the order of x, from the 1st, 3rd, ….
"""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from practilab.core.base.arrays import Floats, Indices
from practilab.core.base.text import InputError, _
from practilab.core.kernel.kernels import EDGE, Kernel
from practilab.core.kernel.windows import BATCH, Windows, batches, nearest_distance

CRITERIA = ("loo", "split")


def examined_points(n: int, criterion: str, among: tuple[str, ...] = CRITERIA) -> Indices:
    if criterion not in among:
        raise InputError(
            _("The criterion must be one of {names}, not “{name}”.", names=among, name=str(criterion)), "criterion"
        )
    if n < 2:
        raise InputError(_("A criterion needs at least two points."))
    return np.arange(n) if criterion == "loo" else np.arange(1, n, 2)


def thinned(points: Indices, most: int | None) -> Indices:
    """At most that many of the points, evenly spread."""
    if most is not None and (not isinstance(most, Integral) or most < 1):
        raise InputError(_("most must be a positive whole number."))
    if most is None or len(points) <= most:
        return points
    return points[((np.arange(most) + 0.5) * (len(points) / most)).astype(np.intp)]


@dataclass(frozen=True)
class Exam:
    """A criterion applied to a sample with one input, sorted by x."""

    x: Floats
    y: Floats
    kernel: Kernel
    criterion: str
    training_x: Floats
    estimate: Callable[[Windows], Floats]
    """From the training points. It fills empty windows: dropping their points would reward a tiny h."""

    def predictions(self, points: Indices, hs: Floats) -> Floats:
        """The prediction at each point, with an h of its own."""
        predictions = np.empty(len(points))
        for batch in batches(len(points), 8 * BATCH):
            left_out = points[batch] if self.criterion == "loo" else None
            windows = Windows.around(self.x[points[batch]], hs[batch], self.training_x, self.kernel, left_out)
            predictions[batch] = self.estimate(windows)
        return predictions

    def table(self, points: Indices, hs: Floats) -> Floats:
        """The predictions, indexed [h, point]."""
        table = np.empty((len(hs), len(points)))
        for batch in batches(len(hs), max(1, BATCH // len(points))):
            some = hs[batch]
            table[batch] = self.predictions(np.tile(points, len(some)), some.repeat(len(points))).reshape(len(some), -1)
        return table

    def narrow_table(self, points: Indices, hs: Floats) -> Floats:
        """The same for falling `hs`, but quicker if many windows are empty: they all give what the last h gives."""
        nearest = nearest_distance(self.x[points], self.training_x, points if self.criterion == "loo" else None)
        needed = hs[:, None] >= nearest * (1 - 2 * EDGE)
        needed[-1] = True
        rows, columns = np.nonzero(needed)
        found = self.predictions(points[columns], hs[rows])
        table = np.tile(found[-len(points) :], (len(hs), 1))
        table[needed] = found
        return table
