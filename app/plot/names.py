"""Finds room for a line's name beside the line itself, so that the reader need not look it up in a legend."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QRectF

from practilab.app.plot.ink import InkMap, Pixels, bar_boxes, grown, trace
from practilab.app.plot.notes import Note, label_notes
from practilab.app.plot.projection import Projection
from practilab.core.base.text import show
from practilab.core.framework import scene

_PLACES = sorted(np.linspace(0, 1, 21).tolist(), key=lambda share: abs(share - 0.85))
"""Best first: the eye follows a line to its end, and looks for the name there."""
_LIFTS = (0.0, 1.2, 2.4)


@dataclass(frozen=True)
class Spot:
    """A name's place relative to its line. It is chosen once, so the name follows a moving line without jumping."""

    along: float
    """From 0 to 1 across the plot, or up it for an upright rule."""
    side: int
    """1 is above or to the right, and −1 the other side."""
    lift: float
    """How many lines of text it stands off, with a leader."""


def name_note(layer: scene.Layer, pixels: Pixels, spot: Spot, on: Projection) -> Note | None:
    """The name at that spot, unless the line does not pass there."""
    (x, y), plot, text = pixels, on.plot, show(layer.label, on.style.language)
    box, margin = QRectF(0, 0, on.width_of(text) + 2, on.line), 0.6 * on.gap
    if not len(x):
        return None
    if isinstance(layer, scene.Rule) and layer.vertical:
        box.moveTop(plot.bottom() - on.line - spot.along * (plot.height() - on.line))
        box.moveLeft(x[0] + on.gap if spot.side > 0 else x[0] - on.gap - box.width())
        return Note(text, box)
    box.moveLeft(plot.left() + spot.along * (plot.width() - box.width()))
    offsets = np.abs(x - box.center().x())
    if (beneath := y[offsets <= box.width() / 2 + margin]).size == 0:
        return None
    reach = margin + spot.lift * on.line
    box.moveTop(beneath.min() - reach - on.line if spot.side > 0 else beneath.max() + reach)
    middle, edge = offsets.argmin(), box.bottom() if spot.side > 0 else box.top()
    return Note(text, box, QLineF(x[middle], edge, x[middle], y[middle]) if spot.lift else None)


def find_spots(on: Projection) -> dict[str, Spot]:
    """By layer, for the lines that have room."""
    layers = on.figure.layers
    named = [layer for layer in layers if layer.label and _is_one_line(layer)]
    if not named or on.figure.colours:  # On a map, a name would be taken for a contour's.
        return {}
    traces, taken = {layer: trace(layer, on) for layer in layers}, []
    for layer in layers:
        if isinstance(layer, scene.Labels):
            taken += [note.box for note in label_notes(layer, on)]
        elif isinstance(layer, scene.Bars) and not layer.faint:
            taken += bar_boxes(layer, on)
    spots = {}
    for layer in reversed(named):  # The uppermost is the figure's subject, and chooses first.
        for spot, note in _clear_notes(layer, traces, on):
            boxes = [grown(note.box, on.gap / 2), *([grown(_bounds(note.leader), on.gap)] if note.leader else [])]
            if not any(box.intersects(other) for box in boxes for other in taken):
                spots[layer.id] = spot
                taken += boxes
                break
    return spots


def _clear_notes(layer: scene.Layer, traces: dict[scene.Layer, Pixels], on: Projection) -> Iterator[tuple[Spot, Note]]:
    """Best first, the places where a name covers no ink and cannot be taken for another line's."""
    others = [each for each in traces if each is not layer]
    rivals = [traces[each] for each in others if _is_one_line(each)]
    ink, lines = InkMap(on, (traces[each] for each in others)), InkMap(on, rivals)
    for spot in (Spot(along, side, lift) for lift in _LIFTS for along in _PLACES for side in (1, -1)):
        note = name_note(layer, traces[layer], spot, on)
        if not note or not on.plot.contains(note.box) or ink.touches(note.box) or lines.touches(note.box, 1.8 * on.gap):
            continue
        if note.leader:
            clear = not (ink.touches(_bounds(note.leader)) or lines.touches(_bounds(note.leader), on.gap / 2))
        else:
            clear = all(_distance(note.box, rival) > _distance(note.box, traces[layer]) for rival in rivals)
        if clear:
            yield spot, note


def _bounds(line: QLineF) -> QRectF:
    return QRectF(line.p1(), line.p2()).normalized()


def _distance(box: QRectF, pixels: Pixels) -> float:
    return float(np.hypot(pixels[0] - box.center().x(), pixels[1] - box.center().y()).min(initial=np.inf))


def _is_one_line(layer: scene.Layer) -> bool:
    """Faint lines come in bundles, which no one spot can name."""
    return isinstance(layer, scene.Curve | scene.Rule) and not layer.faint
