"""Finds the rows that are not measurements: totals, means and the like, and a row that numbers the columns.

A summary gives itself away by its value, which is a statistic of the rows above it. A measurement can equal one by
luck, so each match is weighed by its chance. A label such as “Total” only adds to that evidence.
"""

import re
import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from practilab.core.base.arrays import Floats, Indices, Mask
from practilab.core.data.cells import half_unit, is_word
from practilab.core.data.table import DataTable

_TOTAL = r"\b(?:sub)?totals?\b|\bитого?\b|\bвсего\b"
_LABEL = re.compile(
    rf"{_TOTAL}|^(?:Σ|∑|sum|mean|average|median|variance|std?\.? ?(?:dev\w*)?|sd|min|max|count"
    r"|сумма|среднее(?: \w+)?|медиана|дисперсия|ско|минимум|максимум)[.:]?$",
    re.IGNORECASE | re.MULTILINE,
)
_TAIL = 12
"""A block of summaries under the data has at most this many rows."""
_SURE, _SUSPECT = 1e-4, 0.02
"""A match with a smaller chance is taken for a summary, or else asked about."""
_MANY = 5000


def with_summaries(table: DataTable) -> DataTable:
    if len(table.lines) < 3 or not any(column.kind == "numbers" for column in table.columns):
        return table
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore", RuntimeWarning)  # A statistic of no values is simply NaN.
        rows = _Rows(table)
        rows.find_numbering()
        rows.find_subtotals()
        rows.find_first_total()
        rows.find_last_block()
    found, doubtful = (frozenset(table.lines[mask].tolist()) for mask in (rows.found, rows.doubtful & ~rows.found))
    return replace(table, summaries=found, doubtful=doubtful)


def _is_row_counter(values: Floats) -> bool:
    return len(values) > 1 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _statistics(group: Floats) -> tuple[list[Floats], list[Floats]]:
    """Those that are computed, and those that a measurement repeats too easily to prove anything alone."""
    count, (least, median, greatest) = np.isfinite(group).sum(axis=0), np.nanquantile(group, [0, 0.5, 1], axis=0)
    variances = [np.nanvar(group, axis=0, ddof=lost) for lost in (0, 1)]
    spreads = [*variances, *np.sqrt(variances), np.sqrt(variances[1] / count)]
    computed = [np.nansum(group, axis=0), np.nanmean(group, axis=0), *spreads]
    if group.shape[1] > 1:  # Few rows are in the middle of several columns at once.
        computed.append(median)
    return computed, [least, median, greatest, count]


class _Rows:
    """`found` are summaries, `doubtful` may be, and `marked` stand out by a label or a gap, whatever their values."""

    def __init__(self, table: DataTable) -> None:
        self.table, self.n = table, len(table.lines)
        numeric = [column for column in table.columns if column.kind == "numbers"]
        measured = [each for each in numeric if not _is_row_counter(each.values[np.isfinite(each.values)][1:6] - 1)]
        measured = measured or numeric
        self.values = np.column_stack([column.values for column in measured])
        self.values[np.isinf(self.values)] = np.nan
        first = self.values[: min(self.n // 2 + 1, 200)]
        self.middle = np.nanmedian(first, axis=0)
        self.rounding = np.nanmin(half_unit(first), axis=0)
        self.spread = 1.5 * np.nanmedian(np.abs(first - self.middle), axis=0) + self.rounding
        self.is_labelled = any(column.kind == "words" and column.text.strip() for column in table.columns[:2])
        self.found, self.doubtful, self.marked = (np.zeros(self.n, dtype=bool) for _mask in range(3))
        self._mark(table.columns[0] not in measured)

    def _mark(self, begins_with_labels: bool) -> None:
        """Rows that do not look like the rest. Some are asked about even if their values prove nothing."""
        for place, column in enumerate(self.table.columns[:3]):
            if not column.text or any(map(_LABEL.search, column.text.split("\n", 2)[:2])):
                continue  # A factor's levels can be “min” and “max”.
            row = end = 0
            for found in _LABEL.finditer(column.text):
                row, end = row + column.text.count("\n", end, found.start()), found.start()
                self.marked[row] = True
                self.doubtful[row] = row >= self.n - 2 or re.fullmatch(_TOTAL, found[0], re.IGNORECASE) is not None
            if place == 0 and column.kind != "words":
                words = [row for row in np.flatnonzero(np.isinf(column.values)) if is_word(column.cells()[row])]
                self.marked[words] = True
        first = self.table.columns[0]
        if begins_with_labels:
            gaps = np.array([not cell for cell in first.cells()]) if first.kind == "words" else np.isnan(first.values)
            self.marked |= gaps & (3 * gaps.sum() <= self.n)
        if len(breaks := np.flatnonzero(np.diff(self.table.lines) > 1)) == 1 and breaks[0] >= self.n - _TAIL:
            self.marked[breaks[0] + 1] = True

    def _is_outlying(self, values: Floats) -> Mask:
        return np.asarray(np.abs(values - self.middle) > 5 * self.spread + np.abs(self.middle) / 4)

    def _chances(self, rows: Indices, statistics: Sequence[Floats]) -> Floats:
        """For each row, the chance that a measurement would match one of the statistics as well as it does."""
        values, marked = self.values[rows], self.marked[rows]
        tolerance = np.where(marked[:, None], half_unit(values), np.fmin(half_unit(values), self.rounding))
        hits = np.array([np.abs(values - each) <= tolerance for each in statistics])
        filled = np.isfinite(values).sum(axis=1)
        # Few measurements lie far out, and those that do are spread thinly.
        room = np.where(self._is_outlying(values), 20 * np.abs(values - self.middle), self.spread / 2)
        luck = np.where(np.isfinite(values), np.minimum(tolerance / room, 1), 1).prod(axis=1)
        matched = hits.any(axis=0).sum(axis=1)
        # One row may hold the sum of one column and the mean of another, but that gives luck more ways.
        mixed = np.where(matched == filled, np.minimum(luck * len(statistics), 1), 1)
        plain = np.where((hits.sum(axis=2) == filled).any(axis=0), luck, mixed)
        return np.where(marked & (matched > 0) & (2 * matched >= filled), 1e-6, plain)

    def find_numbering(self) -> None:
        """The row 1, 2, 3… under a heading, unless it is the first of a count or lies among the other rows."""
        columns = self.table.columns
        cells = [
            each.text.partition("\n")[0] if each.text or each.kind == "words" else f"{each.values[0]:g}"
            for each in columns
        ]
        counting = [str(place + 1) for place in range(len(columns))]
        if len(columns) < 2 or cells != counting or not self.table.options.header:
            return
        first, below = columns[0].values, self.values[1:]
        span = np.nanmax(below, axis=0) - np.nanmin(below, axis=0)
        far = np.abs(self.values[0] - np.nanmedian(below, axis=0)) > 2 * span
        if any(each.kind != "numbers" for each in columns) or (first[1] == 1 and _is_row_counter(first[1:6])):
            self.found[0] = True
        elif not _is_row_counter(first[:6]) and self.n > 3:
            self.found[0] = far.all() and len(columns) > 3
            self.doubtful[0] = far.all() or (far.any() and len(columns) > 2)

    def find_subtotals(self) -> None:
        """Rows that close a group with its sum or mean. Without labels, their chances must be small together."""
        is_marked = self.marked[: self.n - 1].any()
        if not (is_marked or (self.is_labelled and self.n <= _MANY)):
            return
        sums, counts = (
            np.vstack([0 * each[0], each.cumsum(axis=0)])
            for each in (np.nan_to_num(self.values), np.isfinite(self.values))
        )
        candidates = np.flatnonzero(self.marked) if is_marked else np.arange(self.n)
        closing: list[range] = []
        start, place, chance = int(self.found[0]), 0, 1.0
        while len(rows := candidates[place : place + 200]):
            total, count = sums[rows] - sums[start], counts[rows] - counts[start]
            lucks = self._chances(rows, (total, total / count)) * np.where(self.marked[rows], 1, 3 * (rows - start))
            hits = np.flatnonzero((lucks < 0.05) & (rows >= start + 2 - self.marked[rows]))
            place += len(rows)
            if len(hits):
                row = int(rows[hits[0]])
                start = row + 1
                while start < self.n and self.marked[start]:
                    start += 1
                closing.append(range(row, start))
                place, chance = int(candidates.searchsorted(start)), chance * lucks[hits[0]]
        rows = np.array([row for block in closing for row in block], dtype=np.intp)
        is_inside = len(closing) == 1 and closing[0].stop < self.n - _TAIL  # The last rows are judged as a block.
        if chance < _SURE and (len(closing) > 1 or (is_marked and is_inside)):
            self.found[rows] = True
        elif len(closing) > 1:
            self.doubtful[rows] |= chance < 10 * _SURE
        elif is_inside:
            self.doubtful[rows] |= self._is_outlying(self.values[rows]).any()

    def find_first_total(self) -> None:
        """Official statistics put the whole above its parts."""
        if self.n < 4 or self.found[0] or not self.is_labelled:
            return
        total = np.nansum(self.values[1:][~self.found[1:]], axis=0)
        chance = self._chances(np.arange(1), (total,))[0]
        self.found[0] = chance < _SURE
        self.doubtful[0] |= chance < _SUSPECT and self._is_outlying(self.values[0]).any()

    def find_last_block(self) -> None:
        """Try each of the last rows as the first of the block. A longer block must be far less likely to be luck."""
        after = int(np.flatnonzero(self.found).max(initial=-1)) + 1
        best, chances = self.n, np.ones(0)
        data = self.values[~self.found] if after else self.values
        above = len(data) - (self.n - after)  # How many rows of data precede the last subtotal.
        totals = None if len(data) <= _MANY else (np.nansum(data, axis=0), np.isfinite(data).sum(axis=0))
        for first in range(self.n - 1, max(self.n - _TAIL, after, 2 + self.found[0]) - 1, -1):
            rows, group = np.arange(first, self.n), data[: above + first - after]
            if totals:  # A large table gets only the statistics that cost nothing more.
                total = totals[0] - np.nansum(self.values[rows], axis=0)
                found = self._chances(rows, (total, total / (totals[1] - np.isfinite(self.values[rows]).sum(axis=0))))
            else:
                computed, picked = _statistics(group)
                is_picked = self.marked[rows] & (self._chances(rows, picked) < _SURE)
                found = np.minimum(self._chances(rows, computed), np.where(is_picked, 0.005, 1))
                found[~self.marked[rows] & (len(group) < 3)] = 1
            found[1:][found[1:] > _SUSPECT] = 1  # Many weak matches are what coarse data give.
            if found.prod() < (1 if best == self.n else _SURE) * chances.prod():
                best, chances = first, found
        self._judge(np.arange(best, self.n), chances)

    def _judge(self, block: Indices, chances: Floats) -> None:
        odd = self.marked[block] | self._is_outlying(self.values[block]).any(axis=1)
        if chances.prod() < _SURE and (odd.any() or self.is_labelled):
            # One total with ordinary rows under it may be a subtotal.
            ordinary = (chances == 1) & ~odd
            self.doubtful[block] = ordinary & (len(block) - ordinary.sum() == 1)
            self.found[block] = ~self.doubtful[block]
        elif len(block) and chances[0] < 1 and (odd.any() or len(block) == 1):
            mean = np.nanmean(self.values[: block[0]], axis=0)
            is_exact = np.allclose(self.values[block[0]], mean, rtol=1e-9, atol=0)
            if odd.any():
                self.doubtful[block] = chances.prod() < _SUSPECT
            elif self.is_labelled:
                self.doubtful[block] = chances[0] < _SUSPECT or is_exact
            else:
                self.doubtful[block] = chances[0] < 10 * _SURE
