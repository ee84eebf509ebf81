"""Places the texts inside a plot, those of points and those of contours, so that none covers another."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from practilab.app.plot.ink import InkMap, grown, trace, within
from practilab.app.plot.projection import Projection
from practilab.core.base.text import show
from practilab.core.framework import scene

_SHIFTS = [(side * reach, rise) for reach in (1, 4, 8, 12) for rise in (0, -1, 1, -2, 2) for side in (1, -1)]
"""Where a movable text is tried, nearest first: in gaps sideways and in lines of text upwards."""


@dataclass(frozen=True)
class Note:
    text: str
    box: QRectF
    leader: QLineF | None = None
    """Joins a text that stands apart to what it names."""


def label_notes(layer: scene.Labels, on: Projection) -> list[Note]:
    """The first texts have first choice of room, and one that finds none is left out."""
    ink = InkMap(on, (trace(each, on) for each in on.figure.layers)) if layer.movable else None
    notes: list[Note] = []
    for x, y, label in zip(on.x_pixels(layer.x).tolist(), on.y_pixels(layer.y).tolist(), layer.texts, strict=True):
        if not np.isfinite(x + y):
            continue
        text, point = show(label, on.style.language, 3), QPointF(x, y)
        box = QRectF(0, 0, on.width_of(text) + 2, 0.9 * on.line)
        if ink:
            tries = (_shifted(text, box, point, shift, on) for shift in _SHIFTS)
            free = (note for note in tries if on.plot.contains(note.box) and not ink.touches(note.box))
        else:
            half = (box.width() + 2 * on.gap) / 2, (box.height() + on.gap) / 2
            box.moveCenter(point + QPointF(layer.offset[0] * half[0], -layer.offset[1] * half[1]))
            free = (note for note in [Note(text, box)])
        if note := next((new for new in free if not any(new.box.intersects(old.box) for old in notes)), None):
            notes.append(note)
    return notes


def _shifted(text: str, size: QRectF, point: QPointF, shift: tuple[int, int], on: Projection) -> Note:
    side = 1 if shift[0] > 0 else -1
    near_end = point + QPointF((shift[0] + side / 2) * on.gap, -shift[1] * on.line)
    box = QRectF(size)
    box.moveCenter(near_end + QPointF(side * box.width() / 2, 0))
    return Note(text, box, None if shift in _SHIFTS[:2] else QLineF(near_end, point))


def contour_notes(layer: scene.Contours, on: Projection) -> list[Note]:
    """A value on each line that is long enough, clear of the markers.

    Each goes as near as it can to one fixed point. So they form a ladder, and glide when the lines move.
    """
    x, y, plot = on.x_pixels(layer.x), on.y_pixels(layer.y), on.plot
    markers = InkMap(on, (trace(each, on) for each in on.figure.layers if _is_marked(each)))
    distances = np.hypot(x - plot.left() - 0.7 * plot.width(), y - plot.top())
    steps, gaps = np.hypot(np.diff(x), np.diff(y)), np.flatnonzero(np.isnan(layer.x))
    notes: list[Note] = []
    for start, stop in zip((gaps[:-1] + 1).tolist(), gaps[1:].tolist(), strict=True):
        text = show(float(layer.level[start]), on.style.language, 8)
        width, height = on.width_of(text) * on.style.SMALL + 2, 0.8 * on.line
        if steps[start : stop - 1].sum() < 3 * width + on.line:
            continue
        line, half = slice(start, stop), (width / 2, height / 2)
        free = within(plot.adjusted(*half, -half[0], -half[1]), x[line], y[line])
        for note in notes:
            free &= ~within(grown(note.box, on.gap).adjusted(-half[0], -half[1], *half), x[line], y[line])
        places = start + np.flatnonzero(free)
        boxes = (QRectF(x[i] - half[0], y[i] - half[1], width, height) for i in places[distances[places].argsort()])
        if box := next((box for box in boxes if not markers.touches(box, on.gap)), None):
            notes.append(Note(text, box))
    return notes


def _is_marked(layer: scene.Layer) -> bool:
    """A sample's small dots are everywhere, and a value may stand among them."""
    return isinstance(layer, scene.Points) and layer.size >= 1
