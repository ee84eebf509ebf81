"""The main figure's axes: linear or logarithmic, and fitted so that no estimate loses its peak or its ends."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.memo import memo
from practilab.core.base.text import InputError, _
from practilab.core.framework.ranges import CURVE_POINTS, fenced, padded, stretched
from practilab.core.framework.scene import Range, floats
from practilab.core.framework.state import LabState
from practilab.core.labs.common import LOG_X
from practilab.core.labs.density.sample import Sample

_FAINT = 0.004
"""A curve has ended where it is this low against its peak: about the thickness of its line."""


@dataclass(frozen=True)
class XScale:
    """On a logarithmic axis the curves are densities of ln x, so that areas are still probabilities."""

    log: bool

    def places(self, x: Floats) -> Floats:
        """Of those values that the axis can show."""
        return np.log(x[x > 0]) if self.log else x

    def values(self, places: Floats) -> Floats:
        return np.exp(np.clip(places, -700, 700)) if self.log else places

    def height(self, x: Floats, density: Floats) -> Floats:
        return x * density if self.log else density

    def grid(self, span: Range, corners: Floats | None = None) -> Floats:
        """Even steps across the span, and those of the corners that lie in it."""
        even = np.geomspace(*span, CURVE_POINTS) if self.log else np.linspace(*span, CURVE_POINTS)
        return even if corners is None else np.union1d(even, corners[(corners > span[0]) & (corners < span[1])])


class DensityState(LabState):
    def following(self, before: Self) -> Self:
        """A pinned curve is kept as it is drawn, so it must follow a change of axis."""
        if self[LOG_X] == before[LOG_X]:
            return self
        with np.errstate(all="ignore"):
            pins = tuple(replace(pin, y=pin.y * pin.x if self[LOG_X] else pin.y / pin.x) for pin in self.pins)
        return replace(self, pins=pins)


@dataclass(frozen=True)
class Shape:
    """An estimate that the view must hold. `support` is where it is not zero, unless its tails never end."""

    density: Callable[[Floats], Floats]
    curve: Callable[[Range], tuple[Floats, Floats]]
    """The points through which it is drawn over a span."""
    support: Range | None = None

    def peak(self, span: Range) -> float:
        return float(self.curve(span)[1].max())


@memo
def knn_curve(sample: Sample, x_scale: XScale, k: int, span: Range) -> tuple[Floats, Floats]:
    x = x_scale.grid(span, floats(sample.spikes(k)[:CURVE_POINTS], sample.knn_mode(k)))
    return x, x_scale.height(x, sample.estimator.knn(x, k=k))


@memo
def least_view(
    sample: Sample, x_scale: XScale, snug: bool = False, atoms: tuple[float, ...] = ()
) -> tuple[Range, float]:
    """What the law or the sample alone asks for. Unless it is snug, it leaves room to try other h and k."""
    if not x_scale.log and (sample.law or not snug):
        return sample.view()
    x = sample.law.quantile(np.linspace(0.001, 0.999, 500)) if sample.law else sample.x
    # A large atom would draw the quartiles together, and leave the rest beyond the fences.
    x = x[~np.isin(x, atoms)]
    places = x_scale.places(x)
    if x_scale.log and (not len(places) or sample.x[-1] <= 0):
        raise InputError(_("A logarithmic axis needs positive values."), LOG_X.name)
    held = floats(*fenced(places), x_scale.places(np.array(atoms)))
    span = padded(float(held.min()), float(held.max()), 0.04)
    low, high = x_scale.values(floats(stretched(span, x_scale.places(sample.excluded), 1)))
    top = 1.2 * float(x_scale.height(x, sample.law.density(x))[x > 0].max()) if sample.law else 0.0
    return (float(low), float(high)), top if np.isfinite(top) else 0.0


def fitted_view(
    sample: Sample, x_scale: XScale, shapes: Sequence[Shape], snug: bool, atoms: tuple[float, ...] = ()
) -> tuple[Range, float]:
    """The least view, widened and raised only as far as the estimates need."""
    span, top = least_view(sample, x_scale, snug, atoms)
    for shape in shapes:
        if shape.support:
            span = _with_ends(span, x_scale, shape, shape.support)
        top = max(top, 1.08 * shape.peak(span))
    return span, top or 1.0


def _with_ends(span: Range, x_scale: XScale, shape: Shape, support: Range) -> Range:
    """Each edge moves out to where the curve first comes down. Stray points beyond that stay out of view."""
    faint, edges = _FAINT * shape.peak(span), x_scale.places(floats(span))
    # On a logarithmic axis x·f(x) has faded a few decades below the sample, even if the support goes on to zero.
    limits = x_scale.places(
        floats(max(support[0], span[0] / 1e4) if x_scale.log else support[0], max(support[1], span[0]))
    )
    margin, ends = 0.02 * (edges[1] - edges[0]), list(span)
    for index, side in enumerate((-1, 1)):
        if (room := side * (limits[index] - edges[index])) > 0:
            places = edges[index] + side * floats(0, np.geomspace(margin / 4, room + margin, 100))
            x = x_scale.values(places)
            if first := int(np.argmax(np.append(x_scale.height(x, shape.density(x))[:-1] <= faint, True))):
                ends[index] = float(x[first])
    return ends[0], ends[1]
