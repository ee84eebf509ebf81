"""A page's cards in rows. Tables and text take the height that they need, and figures take the rest."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from practilab.app.tab.card import Card
from practilab.app.widgets.basic import set_shown
from practilab.core.framework.scene import Absent, Figure

_GAP = 8
_LEAST_FIGURE, _LEAST_SPARE = 102, 200
_MOST_FOR_TEXT = 0.6  # of the page, where it shares that with figures


def _text_heights(total: float, needs: Sequence[int]) -> list[float]:
    """For one or two rows with no figure. If both do not fit, the shorter is shown whole, up to half of the page."""
    if sum(needs) <= total:
        return list(needs)
    if len(needs) == 1:
        return [total]
    shorter = min(*needs, total / 2)
    return [shorter, total - shorter] if needs[0] <= needs[1] else [total - shorter, shorter]


def _row_heights(total: float, shares: Sequence[float], wanted: Sequence[int | None]) -> list[float]:
    """`wanted` is None for a row with a figure. What is left over comes last."""
    if None not in wanted:
        heights = _text_heights(total, [each or 0 for each in wanted])
        return [*heights, total - sum(heights)]
    parts = [share / sum(shares) for share in shares]
    limits = (total * min(1.25 * part, max(_MOST_FOR_TEXT, part)) for part in parts)
    fixed = [None if need is None else min(need, limit) for need, limit in zip(wanted, limits, strict=True)]
    rest = total - sum(filter(None, fixed))
    weight = sum(share for share, need in zip(shares, fixed, strict=True) if need is None)
    return [rest * share / weight if need is None else need for share, need in zip(shares, fixed, strict=True)] + [0]


def _match_headings(row: Sequence[Card]) -> None:
    """Figures of one width in a row are there to be compared, so they get plots of one height."""
    figures = [card for card in row if isinstance(card.content, Figure)]
    for card in row:
        alike = [each for each in figures if each.exhibit.width == card.exhibit.width] if card in figures else []
        card.heading.set_peers([each.heading for each in alike if each is not card])


class CardRows(QSplitter):
    """The user can drag any boundary. Then the heights stay as they were left, until the page changes."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._rows = [QSplitter() for _row in range(3)]
        self._filler = QWidget()
        self._cards: list[list[Card]] = [[], [], []]
        self._shares: Sequence[float] = ()
        self._dragged = False
        for splitter in (self, *self._rows):
            splitter.setHandleWidth(_GAP)
            splitter.setChildrenCollapsible(False)
        for part in (*self._rows, self._filler):
            self.addWidget(part)
        self.splitterMoved.connect(self._keep_heights)

    def place(self, rows: Sequence[Sequence[Card]], shares: Sequence[float]) -> None:
        """The main row, the companions, and the spare row."""
        cards = [list(each) for each in rows]
        if cards == self._cards:
            return
        for card in {card for row in self._cards for card in row}.difference(*cards):
            card.hide()
            card.heading.set_peers(())
        self._cards, self._shares, self._dragged = cards, shares, False
        for splitter, row in zip(self._rows, cards, strict=True):
            for place, card in enumerate(row):
                splitter.insertWidget(place, card)
                card.show()
        for splitter, row in zip(self._rows, cards, strict=True):
            splitter.setSizes([1000 * card.exhibit.width for card in row] + [0] * (splitter.count() - len(row)))
        self.fit()

    def fit(self) -> None:
        for row in self._cards:
            _match_headings(row)
        if self._dragged or not self._cards[0]:
            return
        rows = [row for row in self._cards[:2] if row]
        needs = [[None if card.is_enlarged else card.wanted_height() for card in row] for row in rows]
        needs[0] += [None for card in rows[0] if isinstance(card.content, Absent)]  # A page keeps its shape.
        wanted = [None if None in row else max(filter(None, row)) for row in needs]
        *heights, left = _row_heights(self.height() - _GAP * (len(rows) - 1), self._shares[: len(rows)], wanted)
        least = _LEAST_FIGURE + max(card.heading.height() for card in rows[-1])
        if len(rows) > 1 and wanted[1] is None and heights[1] < least < heights[0]:
            heights = [sum(heights) - least, least]
        spare = left - _GAP if self._cards[2] and left >= _LEAST_SPARE else 0
        main, companions = heights if len(rows) > 1 else (heights[0], 0)
        filler = 0 if spare else max(left - _GAP, 0)
        sizes = [round(size) for size in (main, companions, spare, filler)]
        for part, size in zip((*self._rows, self._filler), sizes, strict=True):
            set_shown(part, size > 0)
        if sizes != self.sizes():
            self.setSizes(sizes)

    def _keep_heights(self) -> None:
        self._dragged = True

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()
