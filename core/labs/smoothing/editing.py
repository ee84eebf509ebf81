"""Moving, adding and removing points."""

import numpy as np

from practilab.core.framework.scene import Axis, Gesture
from practilab.core.framework.state import LabState
from practilab.core.labs.smoothing.model import SmoothingModel
from practilab.core.labs.smoothing.view import y_axis

MOST_EDITABLE = 2500
"""Beyond this the points merge into a cloud, and the mouse cannot pick one."""


def move_point(model: SmoothingModel, gesture: Gesture) -> LabState:
    x, y, (x_from, y_from) = model.sample.x.copy(), model.sample.y.copy(), gesture.start
    across, up = model.x_axis, y_axis(model)
    sideways, upwards = across.share(gesture.x) - across.share(x_from), up.share(gesture.y) - up.share(y_from)
    # A drag meant to go straight up should not spoil a regular grid.
    if abs(sideways) > max(0.005, 0.1 * abs(upwards)):
        x[gesture.index] = _moved(x[gesture.index], x_from, gesture.x, across)
    y[gesture.index] = _moved(y[gesture.index], y_from, gesture.y, up)
    return model.with_points(x, y)


def _moved(value: float, start: float, end: float, axis: Axis) -> float:
    return value * end / start if axis.log else value + (end - start)


def add_point(model: SmoothingModel, gesture: Gesture) -> LabState:
    return model.with_points(np.append(model.sample.x, gesture.x), np.append(model.sample.y, gesture.y))


def remove_point(model: SmoothingModel, gesture: Gesture) -> LabState:
    return model.with_points(np.delete(model.sample.x, gesture.index), np.delete(model.sample.y, gesture.index))
