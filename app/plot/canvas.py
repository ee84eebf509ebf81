"""A figure on the screen: pyqtgraph zooms and pans it, and the canvas reports what the mouse and keys do."""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QApplication, QGraphicsItem

from practilab.app.plot.frame import paint_frame
from practilab.app.plot.layers import paint_layer
from practilab.app.plot.layout import Layout, fitted_view
from practilab.app.plot.picking import Chosen, nearest
from practilab.app.plot.projection import View
from practilab.app.plot.style import Style
from practilab.core.framework import scene
from practilab.core.framework.scene import Edit, Gesture

_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Down: (0, -1), Qt.Key.Key_Up: (0, 1)}
_ZOOMS = {Qt.Key.Key_Plus: 0.8, Qt.Key.Key_Equal: 0.8, Qt.Key.Key_Minus: 1.25}
_KEY_STEP = 0.02  # of an axis
_CACHED = (scene.HeatMap, scene.Polygons, scene.Contours)
_SMALL_PIXELS = 600_000


def _same(first: scene.Layer, second: scene.Layer) -> bool:
    return type(first) is type(second) and all(
        a is b or (np.array_equal(a, b, equal_nan=True) if isinstance(a, np.ndarray) else a == b)
        for a, b in zip(vars(first).values(), vars(second).values(), strict=True)
    )


def _is_costly(layer: scene.Layer | None) -> bool:
    """On a full screen, a few points or one curve are painted sooner than a pixmap of them is copied."""
    if isinstance(layer, scene.Points | scene.Rug):
        return len(layer.x) > 300
    return layer is None or isinstance(layer, _CACHED)


class _Item(pg.GraphicsObject):  # type: ignore[misc]
    """One layer, or the frame when `layer` is None. Costly or still ones are painted once and kept as a pixmap."""

    def __init__(self, layer: scene.Layer | None, layout: Layout) -> None:
        super().__init__()
        self.layer, self.layout = layer, layout
        self.bounds = QRectF(QPointF(), layout.size)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def take(self, layer: scene.Layer | None, *, is_still: bool) -> None:
        self.layer, modes = layer, QGraphicsItem.CacheMode
        is_small = self.bounds.width() * self.bounds.height() < _SMALL_PIXELS
        is_plain = isinstance(layer, scene.Curve | scene.Points | scene.Rug)
        is_kept = _is_costly(layer) or (is_still and is_small and is_plain)
        if (mode := modes.DeviceCoordinateCache if is_kept else modes.NoCache) != self.cacheMode():
            self.setCacheMode(mode)

    def place(self, layout: Layout) -> None:
        if layout.size != self.bounds.size():
            self.prepareGeometryChange()
        self.layout, self.bounds = layout, QRectF(QPointF(), layout.size)
        self.update()

    def boundingRect(self) -> QRectF:
        return self.bounds

    def paint(self, painter: QPainter, *_unused: object) -> None:
        try:
            if self.layer is None:
                paint_frame(painter, self.layout)
            else:
                paint_layer(painter, self.layer, self.layout)
        except Exception as error:  # PySide crashes the process if one escapes from here.
            sys.excepthook(type(error), error, error.__traceback__)


@dataclass
class _Press:
    layout: Layout
    position: QPointF
    gesture: Gesture
    drag: Edit | None
    click: Edit | None
    moved: bool = False


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    edited = Signal(object, object)
    dragged = Signal(object, object)
    drag_changed = Signal(bool)
    hovered = Signal(object)
    zoomed = Signal()

    def __init__(self, look: Style) -> None:
        super().__init__(background=look.paper)
        self.look = look
        self.figure: scene.Figure | None = None
        self.geometry_now: Layout | None = None
        self.is_zoomed = False
        self._view: View = ((0, 1), (0, 1))
        self._overlay: tuple[scene.Layer, ...] = ()
        self._items: dict[str, _Item] = {}
        self._frame_key: object = None
        self._press: _Press | None = None
        self._probe_share = 0.5
        self._chosen: Chosen | None = None
        self._box = pg.ViewBox(enableMenu=False, defaultPadding=0)
        self._box.disableAutoRange()
        self._box.sigRangeChangedManually.connect(self._follow_box)
        self.scene().addItem(self._box)
        self.setMinimumSize(80, 40)

    def show_figure(self, figure: scene.Figure, *, hold_axes: bool = False) -> None:
        old, self.figure = self.figure, figure
        self._chosen = self._chosen.within(figure) if self._chosen else None
        if old is None or (old.x.label, old.x.log, old.y.log) != (figure.x.label, figure.x.log, figure.y.log):
            self.is_zoomed = hold_axes = False
        if not (self.is_zoomed or hold_axes):
            self._view = fitted_view(figure)
        if not hold_axes:
            self._frame_key = None  # Names and values find their places anew, but never under a moving slider.
        self._arrange()

    def show_overlay(self, layers: tuple[scene.Layer, ...]) -> None:
        self._overlay = layers
        self._arrange()

    def set_look(self, look: Style) -> None:
        self.look = look
        self.setBackground(look.paper)
        self._arrange()

    def fit(self) -> None:
        """Back to the fitted view."""
        self.is_zoomed = False
        if self.figure:
            self.show_figure(self.figure)
        self.zoomed.emit()

    def zoom_to(self, x: scene.Range, y: scene.Range) -> None:
        if self.figure:
            self._view, self.is_zoomed = fitted_view(self.figure.within(x, y)), True
            self._arrange()
            self.zoomed.emit()

    def visible_figure(self) -> scene.Figure | None:
        """The figure with its axes set to what is in view."""
        if self.figure is None or not self.is_zoomed:
            return self.figure
        x, y = (
            replace(axis, range=(10**low, 10**high) if axis.log else (low, high))
            for axis, (low, high) in zip((self.figure.x, self.figure.y), self._view, strict=True)
        )
        return replace(self.figure, x=x, y=y)

    def x_view(self) -> scene.Range:
        low, high = self._view[0]
        return (10**low, 10**high) if self.figure and self.figure.x.log else (low, high)

    def drawn_layers(self) -> dict[str, scene.Layer]:
        return {name: item.layer for name, item in self._items.items() if item.layer is not None}

    def pixel_of(self, x: float, y: float) -> QPointF:
        assert self.geometry_now is not None
        return QPointF(self.geometry_now.x_pixels(np.array([x]))[0], self.geometry_now.y_pixels(np.array([y]))[0])

    def _arrange(self) -> None:
        """Bring the items in line with the figure, repainting only those that changed."""
        figure = self.figure
        if figure is None:
            return
        size = QSizeF(self.size())
        legend = [(layer.id, layer.label, layer.role, layer.series) for layer in figure.layers if layer.label]
        axes = [replace(axis, range=(0, 0)) for axis in (figure.x, figure.y)]
        key = (size, self._view, self.look, legend, axes, figure.colours, figure.drawing)
        moved = key != self._frame_key
        if moved or self.geometry_now is None:
            self._frame_key = key
            self.geometry_now = Layout(figure, size, self._view, self.look)
            self._place_box(figure, self.geometry_now)
        ring = [self._chosen.ring] if self._chosen else []
        wanted: dict[str, scene.Layer | None] = {"": None}  # The frame.
        wanted |= {layer.id: layer for layer in (*figure.layers, *self._overlay, *ring)}
        for name in self._items.keys() - wanted.keys():
            self.scene().removeItem(self._items.pop(name))
        for depth, (name, layer) in enumerate(wanted.items()):
            item, is_still = self._items.get(name), False
            if item is None:
                item = self._items[name] = _Item(layer, self.geometry_now)
                self.scene().addItem(item)
            elif moved or (layer and item.layer and not _same(layer, item.layer)):
                item.place(self.geometry_now)
            else:
                is_still = True
            item.take(layer, is_still=is_still)
            item.setZValue(depth)

    def _place_box(self, figure: scene.Figure, layout: Layout) -> None:
        self._box.setGeometry(layout.plot)
        self._box.setMouseEnabled(not figure.drawing, not figure.drawing)
        self._box.setRange(xRange=self._view[0], yRange=self._view[1], padding=0)

    def _follow_box(self) -> None:
        """Take the view that the mouse asked for, unless floating point could no longer draw it."""
        assert self.figure is not None
        (left, right), (bottom, top) = self._box.viewRange()
        view = (left, right), (bottom, top)
        limits = (100 if axis.log else 1e150 for axis in (self.figure.x, self.figure.y))
        if all(
            max(1e-11 * abs(low), 1e-150) < high - low and max(-low, high) < limit
            for (low, high), limit in zip(view, limits, strict=True)
        ):
            self._view, self.is_zoomed = view, True
        self._frame_key = None
        self._arrange()
        self.zoomed.emit()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if getattr(self, "figure", None):  # pyqtgraph calls this from its constructor.
            self._arrange()

    def _hit(self, position: QPointF, edit_of: Callable[[scene.Layer], Edit | None]) -> tuple[Edit | None, int]:
        if self.geometry_now and self.figure:
            return nearest(self.geometry_now, self.figure, position, edit_of)
        return None, -1

    def _inside(self, event: QMouseEvent) -> Layout | None:
        layout = self.geometry_now
        return layout if layout and layout.plot.adjusted(-4, -4, 4, 4).contains(event.position()) else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        layout, position = self._inside(event), event.position()
        if layout and self.figure and event.button() == Qt.MouseButton.LeftButton:
            drag, index = self._hit(position, lambda layer: layer.drag)
            click, clicked = self._hit(position, lambda layer: layer.click)
            start = layout.data_at(position)
            gesture = Gesture(*start, start, max(index, clicked))
            self._press = _Press(layout, position, gesture, drag or self.figure.drag, click or self.figure.click)
            if self._press.drag:
                return
        if event.button() != Qt.MouseButton.RightButton:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        press, position = self._press, event.position()
        if press and not press.moved:
            if (position - press.position).manhattanLength() < QApplication.startDragDistance() / 2:
                return
            press.moved = True
            if press.drag:
                self.hovered.emit(None)
                self.drag_changed.emit(True)
        if press and press.drag:
            x, y = press.layout.data_at(
                position if press.layout.figure.drag else self._make_room(press.layout, position)
            )
            self.dragged.emit(press.drag, replace(press.gesture, x=x, y=y))
            return
        if event.buttons():
            super().mouseMoveEvent(event)
            return
        layout = self._inside(event)
        movable = layout and self.figure and (self.figure.drag or self._hit(position, lambda layer: layer.drag)[0])
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor if movable else Qt.CursorShape.ArrowCursor)
        self.hovered.emit(layout.data_at(position)[0] if layout else None)

    def _make_room(self, layout: Layout, position: QPointF) -> QPointF:
        """Past the top or the bottom a point runs ahead of the pointer, ever faster, and the view opens to hold it."""
        box, (low, high) = layout.plot, layout.view[1]
        beyond = position.y() - min(max(position.y(), box.top()), box.bottom())
        share = math.copysign(0.1 * math.expm1(min(abs(beyond) / box.height() * 12, 6)), beyond)
        opening = 1.05 * share * (high - low)
        self._view = self._view[0], (low - max(opening, 0), high - min(opening, 0))
        return QPointF(position.x(), position.y() - beyond + share * box.height())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        press, self._press = self._press, None
        if not (press and press.drag):
            super().mouseReleaseEvent(event)
        if press and press.moved and press.drag:
            self.drag_changed.emit(False)
        elif press and not press.moved and press.click:
            self.edited.emit(press.click, press.gesture)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        layout = self._inside(event)
        if layout and self.figure and event.button() == Qt.MouseButton.LeftButton:
            edit, index = self._hit(event.position(), lambda layer: layer.double_click)
            if edit := edit or self.figure.double_click:
                self.edited.emit(edit, Gesture(*layout.data_at(event.position()), index=index))

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self._chosen:
            self._choose(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Arrows move the probe, and pan with Shift; + and − zoom; Home fits. Ctrl and an arrow choose a point."""
        layout, figure, key, held = self.geometry_now, self.figure, Qt.Key(event.key()), event.modifiers()
        if layout is None or figure is None or figure.drawing:
            event.ignore()
        elif key == Qt.Key.Key_Home:
            self.fit()
        elif key in _ZOOMS:
            self._box.scaleBy((_ZOOMS[key], _ZOOMS[key]))
            self._follow_box()
        elif key in _ARROWS and held & Qt.KeyboardModifier.ShiftModifier:
            self._box.translateBy(
                [d * (high - low) / 10 for d, (low, high) in zip(_ARROWS[key], self._view, strict=True)]
            )
            self._follow_box()
        elif key in _ARROWS and held & Qt.KeyboardModifier.ControlModifier:
            chosen = self._chosen
            self._choose(chosen.neighbour(_ARROWS[key][0]) if chosen else Chosen.near(figure, self._probed(layout)[0]))
        elif key == Qt.Key.Key_Insert and figure.double_click:
            x, y = self._beside(layout, self._chosen, (1, 0)) if self._chosen else self._probed(layout)
            self._chosen = self._chosen or Chosen.near(figure, x)
            self.edited.emit(figure.double_click, Gesture(x, y))
        elif self._chosen:
            event.setAccepted(self._edit_chosen(layout, self._chosen, key))
        elif key in _ARROWS:
            self._probe_share = min(max(self._probe_share + _ARROWS[key][0] * _KEY_STEP, 0), 1)
            self.hovered.emit(self._probed(layout)[0])
        else:
            event.ignore()

    def _edit_chosen(self, layout: Layout, chosen: Chosen, key: Qt.Key) -> bool:
        """Arrows stand for a drag, Space for a click, and Delete for a double click. Esc lets the point go."""
        layer = chosen.layer
        clicks = {Qt.Key.Key_Space: layer.click, Qt.Key.Key_Delete: layer.double_click}
        edit = layer.drag if key in _ARROWS else clicks.get(key)
        if edit:
            end = self._beside(layout, chosen, _ARROWS[key]) if key in _ARROWS else chosen.place
            self.edited.emit(edit, Gesture(*end, chosen.place, chosen.index))
        elif key == Qt.Key.Key_Escape:
            self._choose(None)
        return bool(edit) or key == Qt.Key.Key_Escape

    def _choose(self, chosen: Chosen | None) -> None:
        self._chosen = chosen
        self._arrange()

    def _probed(self, layout: Layout) -> tuple[float, float]:
        return layout.data_at(
            QPointF(layout.plot.left() + self._probe_share * layout.plot.width(), layout.plot.center().y())
        )

    def _beside(self, layout: Layout, chosen: Chosen, way: tuple[int, int]) -> tuple[float, float]:
        shift = QPointF(way[0] * layout.plot.width(), -way[1] * layout.plot.height()) * _KEY_STEP
        x, y = layout.data_at(self.pixel_of(*chosen.place) + shift)
        return x if way[0] else chosen.place[0], y if way[1] else chosen.place[1]
