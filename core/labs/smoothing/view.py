"""The points through which an estimate is drawn, and the axis of y that holds them."""

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.memo import memo
from practilab.core.data.examples import output_label
from practilab.core.framework.ranges import CURVE_POINTS, extent, outside, stretched
from practilab.core.framework.scene import Axis, Range, floats
from practilab.core.kernel.estimate import CurveSmoother
from practilab.core.labs.common import LOG_Y
from practilab.core.labs.smoothing.model import SmoothingModel


@memo
def drawn_points(model: SmoothingModel, kind: type[CurveSmoother], span: Range) -> tuple[Floats, Floats]:
    x = model.grid(span)
    if not model.is_recommended:
        smoother = model.sample.smoother(kind)
        first, last = smoother.x.searchsorted([x[0], np.nextafter(x[-1], np.inf)])
        if last - first <= CURVE_POINTS and model.bandwidth(kind) < 2.5 * smoother.step:
            x = np.union1d(x, smoother.x[first:last])  # A narrow window has its corners at the sample's points.
    return x, model.estimate(kind, x)


@memo
def y_axis(model: SmoothingModel) -> Axis:
    """It leaves out far points, but never a part of the lab's estimate: a narrow peak is made of such points."""
    sample, data = model.sample, model.state.data
    label = output_label(data)
    x, heights = drawn_points(model, model.kind, model.x_axis.range)
    if model.is_recommended and model.quantile not in (None, 0.5):
        heights = floats(heights, model.predict(x))
    if model.settings[LOG_Y] and (decades := sample.log_views()[1]):
        return Axis(label, (decades[0], max(decades[1], 1.1 * extent(heights)[1])), log=True)
    span = sample.y_view()
    if outside(heights, span):
        # A simulation's signal is known to have no such peak, so there an absurd one is left to run off the plot.
        span = stretched(span, heights[np.isfinite(heights)], 3 if sample.channel else np.inf)
        span = stretched(span, sample.y, 0.2)
    if data and (band := model.band(model.grid(None, 256))):
        span = stretched(span, floats(*band), 0.3)
    return Axis(label, span)
