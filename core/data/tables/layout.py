"""Finds the header and the data among titles, units, totals and notes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from practilab.core.base.numbers import to_number
from practilab.core.base.text import _
from practilab.core.data.tables.cells import is_missing, is_number, is_word
from practilab.core.data.tables.options import AmbiguousTable, ReadOptions

Row = tuple[int, list[str]]
"""The line on which a row starts, and its cells, of which some are not empty."""

FOOTER_ROWS = 20
_RULER = re.compile(r"[-=_+:`]{3,}")
_UNIT = re.compile(r"[(\[].*[)\]]|[cmk]?m|[mk]?g|m?s|min|%|°[CС]|[смк]?м|[мк]?г|м?с|мин|ч|лет|руб\.?|шт\.?")
_SUMMARY = re.compile(
    r"(grand total|totals?|sum|mean|average|median|variance|std|sd|min|max"
    r"|итого?|всего|сумма|среднее( значение)?|медиана|дисперсия|ско|минимум|максимум):?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Layout:
    start: int
    """Index of the first row of data."""
    header: list[str] | None
    width: int
    numeric: tuple[int, ...]
    doubtful: bool = False
    """The first row could be either names or data."""


def stripped(rows: Sequence[Row]) -> list[Row]:
    return [(line, [cell.strip() for cell in cells]) for line, cells in rows]


def find_layout(rows: Sequence[Row], options: ReadOptions) -> Layout | None:
    """The layout that these first rows show, or None if they have no column of numbers."""
    width, numeric = _shape([cells for _line, cells in rows])
    if not numeric:
        return None
    top = _FirstRows(rows, width, numeric, aligned=options.separator == " ")
    start = top.first_of_data()
    header = top.header_above(start)
    if header is None and options.header:
        return Layout(start + 1, rows[start][1], width, numeric)
    if header is None:
        return Layout(start, None, width, numeric, options.header is None and top.reads_both_ways(start))
    if options.header is False:
        return Layout(header, None, width, numeric)
    return Layout(start, rows[header][1], width, numeric)


def header_question(rows: Sequence[Row], options: ReadOptions) -> AmbiguousTable:
    """Ask about the first of these rows."""
    line = rows[0][0]
    return AmbiguousTable(
        _("Line {line} may hold column names or data.", line=line),
        "header",
        (
            (_("Line {line} holds column names", line=line), replace(options, header=True)),
            (_("Line {line} holds data", line=line), replace(options, header=False)),
        ),
        ("--header", "--no-header"),
        tuple((number, "  |  ".join(cells)) for number, cells in rows),
    )


def footer_start(last_rows: Sequence[Row], width: int) -> int:
    """Where totals and notes begin among the last rows: a total must not pass for a measurement."""
    rows = stripped(last_rows)
    start = len(rows)
    for index in reversed(range(1, len(rows))):
        line, cells = rows[index]
        label = next(filter(None, cells))
        unique = not any(label in earlier for _line, earlier in rows[:index])
        if (_SUMMARY.fullmatch(label) and unique) or _RULER.fullmatch(label):
            start = index
        elif not is_word(label) or (any(map(is_number, cells)) and len(cells) == width):
            break
        elif line > rows[index - 1][0] + 1 or label.startswith("#"):
            start = index
    return start


def _shape(rows: list[list[str]]) -> tuple[int, tuple[int, ...]]:
    """The usual number of cells in a row with numbers, and the columns that are mostly numbers."""
    with_numbers = [cells for cells in rows if any(map(is_number, cells))]
    if not with_numbers:
        return 0, ()
    # Reversed, so that data wins a tie with titles.
    width = Counter(map(len, reversed(with_numbers))).most_common(1)[0][0]
    columns = zip(*(cells for cells in with_numbers if len(cells) == width), strict=True)
    filled = [[cell for cell in column if not is_missing(cell)] for column in columns]
    return width, tuple(index for index, cells in enumerate(filled) if 2 * sum(map(is_number, cells)) >= len(cells) > 0)


@dataclass(frozen=True)
class _FirstRows:
    """The first rows, judged by what they hold in the columns of numbers."""

    rows: Sequence[Row]
    width: int
    numeric: tuple[int, ...]
    aligned: bool

    def first_of_data(self) -> int:
        indices = range(len(self.rows))
        with_numbers = [index for index in indices if any(map(is_number, self._values(index)))]
        start = next((index for index in with_numbers if not self._is_title(index)), with_numbers[0])
        # A first row that is all gaps or typos is data too.
        while start > 0 and self._values(start - 1) and not self._is_caption(start - 1):
            start -= 1
        return start

    def header_above(self, start: int) -> int | None:
        """The fullest row of names, and of those the nearest to the data."""
        candidates = [index for index in range(start) if self._could_be_header(index)]

        def merit(index: int) -> tuple[int, bool, int]:
            names = [cell for cell in self._values(index) if not is_missing(cell)]
            return len(names), not all(map(_UNIT.fullmatch, names)), index

        return max(candidates, key=merit, default=None)

    def reads_both_ways(self, index: int) -> bool:
        """Whether a row with numbers might be a header, like "t; 1; 2" or "Region; 2023; 2024"."""
        labelled = not is_number(self.rows[index][1][0])
        alone_in_counting = index + 1 < len(self.rows) and self._counts_up(index) and not self._counts_up(index + 1)
        return self._has_words(index) or (labelled and alone_in_counting)

    def _counts_up(self, index: int) -> bool:
        values = [to_number(cell) for cell in self._values(index) if cell]
        return len(values) > 1 and all(a is not None and a + 1 == b for a, b in pairwise(values))

    def _has_words(self, index: int) -> bool:
        return any(map(is_word, self._values(index)))

    def _values(self, index: int) -> list[str]:
        cells = self.rows[index][1]
        return [cells[column] for column in self.numeric if column < len(cells)]

    def _is_caption(self, index: int) -> bool:
        cells = self.rows[index][1]
        return self._has_words(index) or len(cells) != self.width or any(map(_RULER.fullmatch, cells))

    def _could_be_header(self, index: int) -> bool:
        length = len(self.rows[index][1])
        fits = length == self.width if self.aligned else length > self.numeric[-1]
        return fits and self._has_words(index) and not any(map(is_number, self._values(index)))

    def _is_full_header(self, index: int) -> bool:
        return self._could_be_header(index) and all(map(is_word, self._values(index)))

    def _is_complete(self, index: int) -> bool:
        return len(self.rows[index][1]) == self.width and all(map(is_number, self._values(index)))

    def _could_be_title(self, index: int) -> bool:
        return is_word(next(filter(None, self.rows[index][1]))) or not self._is_complete(index)

    def _is_title(self, index: int) -> bool:
        """Whether a row with a number in it, like "Variant; 5", stands above the table."""
        line, cells = self.rows[index]
        under_header = any(map(self._is_full_header, range(index)))
        if under_header and not self._has_words(index):
            return False
        for below in takewhile(self._could_be_title, range(index, len(self.rows))):
            if self._is_full_header(below):
                set_apart = self.rows[below][0] - line > below - index
                return set_apart or not self._is_complete(index)
        return not under_header and len(cells) != self.width and self._has_words(index)
