"""Where the parts of a scene go. The stage, the thumbnails and the slides all follow it."""

import math
from collections.abc import Sequence
from typing import TypeVar

from PySide6.QtCore import QRectF, QSizeF

from practilab.core.course.lecture import controls_of, exhibits_of, is_usable, page_of
from practilab.core.framework.document import Bookmark
from practilab.core.framework.parameters import Number

SLIDE = QSizeF(768 * 16 / 9, 768)
"""All sizes of a scene are pixels on a screen like this one. A real screen or page multiplies them."""
FIGURE_SCALE = 1.5
HEADLINE_TYPE, TEXT_TYPE, SMALL_TYPE = 36, 22, 15
LINE, GAP = 36, 32
_MARGIN, _CAPTION, _STATUS = 44, 32, 40
_LETTERS_IN_LINE = 110
_TWO_STOREYS = 480
"""With less height than this, no plot goes under another."""
T = TypeVar("T")


def in_rows(controls: Sequence[T]) -> list[list[T]]:
    """Three at most in a row, and four as two pairs."""
    length = 2 if len(controls) == 4 else 3
    return [list(controls[start : start + length]) for start in range(0, len(controls), length)]


def side_by_side(box: QRectF, shares: Sequence[float]) -> list[QRectF]:
    unit = (box.width() - GAP * (len(shares) - 1)) / sum(shares)
    lefts = (box.left() + unit * sum(shares[:place]) + GAP * place for place in range(len(shares)))
    return [QRectF(left, box.top(), unit * share, box.height()) for left, share in zip(lefts, shares, strict=True)]


def stacked(box: QRectF, count: int) -> list[QRectF]:
    height = box.height() / count
    return [QRectF(box.left(), box.top() + place * height, box.width(), height) for place in range(count)]


class Arrangement:
    """The words take the top and the controls the bottom. The plots get all that is left."""

    def __init__(self, scene: Bookmark, size: QSizeF = SLIDE) -> None:
        self._free = QRectF(_MARGIN, 20, size.width() - 2 * _MARGIN, size.height() - 22)
        self.headline, self.counter = side_by_side(self._from_top(60), (14, 1))
        # Its room is set ahead of the slow typesetting, so that the plots do not jump when it arrives.
        lines = sum(math.ceil(len(text.strip()) / _LETTERS_IN_LINE) for text in scene.remark.split("\n\n"))
        self.remark = self._from_top(min(lines, 3) * 30 + (40 if "$" in scene.remark else 8) if lines else 0)
        self.status = self._from_bottom(_STATUS)
        controls, settings = controls_of(scene), scene.state.controlled
        self.control_rows = in_rows([each for each in controls if is_usable(each, settings)])
        if self.control_rows:  # One that comes to apply during the lecture joins the last row.
            self.control_rows[-1] += [each for each in controls if not is_usable(each, settings)]
        self.labels_above = any(len(each) > 2 for each in self.control_rows) and any(
            isinstance(each, Number) for each in controls
        )
        """Three sliders in a row would be too short with their labels beside them."""
        self.row_height = LINE * (1 + self.labels_above) + 10
        self.controls = self._from_bottom(self.row_height * len(self.control_rows))
        if len(controls) == 1:  # A slider as wide as a wall would be hard to follow.
            self.controls.setWidth(0.62 * self.controls.width())
        self.readouts = self._from_bottom(40 if scene.readouts else 0)
        exhibits = exhibits_of(scene)
        boxes = self._divide(len(exhibits), has_subject=len(page_of(scene).main) == 1)
        caption = _CAPTION if len(exhibits) > 1 else 0
        self.captions = {
            each.id: QRectF(box.left(), box.top(), box.width(), caption)
            for each, box in zip(exhibits, boxes, strict=True)
        }
        self.plots = {each.id: box.adjusted(0, caption, 0, -4) for each, box in zip(exhibits, boxes, strict=True)}

    def _divide(self, count: int, *, has_subject: bool) -> list[QRectF]:
        """The first is the largest, unless it has an equal. Four make a square."""
        if count == 1 or (count > 2 and self._free.height() < _TWO_STOREYS):
            return side_by_side(self._free, [1] * count)
        if count == 4:
            return [box for half in stacked(self._free, 2) for box in side_by_side(half, (1, 1))]
        left, right = side_by_side(self._free, (5, 3) if has_subject else (1, 1))
        return [left, *stacked(right, count - 1)]

    def _from_top(self, height: float) -> QRectF:
        self._free.adjust(0, height, 0, 0)
        return QRectF(self._free.left(), self._free.top() - height, self._free.width(), height)

    def _from_bottom(self, height: float) -> QRectF:
        self._free.adjust(0, 0, 0, -height)
        return QRectF(self._free.left(), self._free.bottom(), self._free.width(), height)
