"""Moving, adding and removing points. The first edit freezes a simulated sample into data."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.data.dataset import Dataset
from practilab.core.framework.document import LabState
from practilab.core.framework.lab import Gesture
from practilab.core.labs.smoothing.model import SmoothingModel

MOST_EDITABLE = 2500
"""Beyond this the points merge into a cloud, and the mouse cannot pick one."""


def _with_points(model: SmoothingModel, x: Floats, y: Floats) -> LabState:
    data = model.state.data
    edited = replace(data, x=x[:, None], y=y) if data else Dataset("", ("x",), x[:, None], "y", y, keeps_truth=True)
    return replace(model.state, data=replace(edited, edited=True))


def move_point(model: SmoothingModel, gesture: Gesture) -> LabState:
    x, y = model.sample.x.copy(), model.sample.y.copy()
    across, up = gesture.x - gesture.start[0], gesture.y - gesture.start[1]
    (left, right), (bottom, top) = model.sample.x_view(), model.sample.y_view()
    # A drag meant to go straight up should not spoil a regular grid.
    if abs(across) / (right - left) > max(0.005, 0.1 * abs(up) / (top - bottom)):
        x[gesture.index] += across
    y[gesture.index] += up
    return _with_points(model, x, y)


def add_point(model: SmoothingModel, gesture: Gesture) -> LabState:
    return _with_points(model, np.append(model.sample.x, gesture.x), np.append(model.sample.y, gesture.y))


def remove_point(model: SmoothingModel, gesture: Gesture) -> LabState:
    state = _with_points(model, np.delete(model.sample.x, gesture.index), np.delete(model.sample.y, gesture.index))
    return replace(state, values=state.values | {"picked": 0}) if "picked" in state.values else state


GESTURES: dict[str, Callable[[SmoothingModel, Gesture], LabState]] = {
    "move-point": move_point,
    "add-point": add_point,
    "remove-point": remove_point,
}
