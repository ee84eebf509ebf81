"""Moving, adding and removing points."""

import numpy as np

from practilab.core.framework.scene import Gesture
from practilab.core.framework.state import LabState
from practilab.core.labs.smoothing.model import SmoothingModel

MOST_EDITABLE = 2500
"""Beyond this the points merge into a cloud, and the mouse cannot pick one."""


def move_point(model: SmoothingModel, gesture: Gesture) -> LabState:
    x, y = model.sample.x.copy(), model.sample.y.copy()
    across, up = gesture.x - gesture.start[0], gesture.y - gesture.start[1]
    (left, right), (bottom, top) = model.sample.x_view(), model.sample.y_view()
    # A drag meant to go straight up should not spoil a regular grid.
    if abs(across) / (right - left) > max(0.005, 0.1 * abs(up) / (top - bottom)):
        x[gesture.index] += across
    y[gesture.index] += up
    return model.with_points(x, y)


def add_point(model: SmoothingModel, gesture: Gesture) -> LabState:
    return model.with_points(np.append(model.sample.x, gesture.x), np.append(model.sample.y, gesture.y))


def remove_point(model: SmoothingModel, gesture: Gesture) -> LabState:
    return model.with_points(np.delete(model.sample.x, gesture.index), np.delete(model.sample.y, gesture.index))
