"""The median lab with a vector of inputs: product kernels, and maps in place of curves."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.memo import memo
from practilab.core.base.text import Text, _, subscript
from practilab.core.data.examples import output_label
from practilab.core.framework.parameters import SliderRange, Values
from practilab.core.framework.ranges import extent, fenced, padded
from practilab.core.framework.scene import Axis, Figure, Notice, Points, Role
from practilab.core.kernel.estimate import CurveSmoother
from practilab.core.kernel.product_smoother import MOST_ROWS
from practilab.core.labs.common import KERNEL, N, exclude_point, excluded_layers, has_rows, input_axis
from practilab.core.labs.maps import Slice, map_axes
from practilab.core.labs.median.model import MedianModel
from practilab.core.labs.smoothing.notices import object_notices
from practilab.core.labs.smoothing.parameters import RULE, H
from practilab.core.labs.smoothing.sample import Sample, truth_grid

_MAP_SIDE = 40


@memo
def _tuned_h(sample: Sample, kind: type[CurveSmoother], kernel: str) -> float:
    return sample.estimator(kind).tune(kernel=kernel).h


class SeveralInputsModel(MedianModel):
    def bandwidth_by_rule(self, kind: type[CurveSmoother]) -> float:
        manual = self.settings[RULE] == "h"
        return self.settings[H] if manual else _tuned_h(self.sample, kind, self.kernel)

    def slider_ranges(self) -> dict[str, SliderRange]:
        return {H.name: SliderRange(0.05, 10, self.h), N.name: SliderRange(2, MOST_ROWS)}

    def pinned_settings(self) -> Values:
        return H.to(self.h) | N.to(self.sample.n) | KERNEL.to(self.kernel)

    def smoothing_notices(self) -> Iterator[Notice]:
        text = _(
            "Each input is scaled by its own spread, so h is in spreads. The limit is {rows} rows.", rows=MOST_ROWS
        )
        yield Notice(text)
        if self.settings.inputs > 2:
            yield Notice(_("The inputs that are not on the map are held at their medians."))
        yield from object_notices(self)

    def input_axis(self, index: int) -> Axis:
        channel = self.sample.channel
        span = channel.object.box[index] if channel else padded(*fenced(self.sample.inputs[:, index], 3), 0)
        return input_axis(self.state, span, index, "x" + subscript(index + 1))

    def map_of(self, surface: Callable[[Floats], Floats], role: Role, label: Text) -> Figure:
        """All of the lab's maps share one colour scale."""
        sample, data, axes = self.sample, self.state.data, map_axes(self.settings)
        channel = sample.channel
        x, y = (self.input_axis(index) for index in axes)
        scale = padded(*(extent(truth_grid(channel.object)[1]) if channel else fenced(sample.y, 0.3)))
        grid = Slice.through(np.median(sample.inputs, axis=0), axes, x.range, y.range, _MAP_SIDE)
        values = surface(grid.points.reshape(_MAP_SIDE**2, -1)).reshape(_MAP_SIDE, _MAP_SIDE)
        points = Points(
            "sample", Role.SAMPLE, sample.inputs[:, axes[0]], sample.inputs[:, axes[1]], size=0.6, label=_("Sample")
        )
        points = replace(points, double_click=exclude_point if has_rows(self.state) else None)
        excluded = excluded_layers(self.state, lambda rows: (rows.x[:, axes[0]], rows.x[:, axes[1]]))
        contours = grid.contours("estimate", role, values, scale, label)
        colours = Axis(output_label(data), scale)
        hint = _("In the blank areas there is no estimate.") if np.isnan(values).any() else ""
        return Figure(x, y, (grid.heat(values), points, *excluded, contours), colours, square=True, hint=hint)
