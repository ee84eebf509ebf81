"""Finds the header and the data among titles, units and notes."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile, zip_longest

from practilab.core.base.numbers import to_number
from practilab.core.base.text import _
from practilab.core.data.cells import is_missing, is_number, is_word
from practilab.core.data.options import AmbiguousTable, ReadOptions

Row = tuple[int, list[str]]
"""The line on which a row starts, and its cells, of which some are not empty."""

FOOTER_ROWS = 20
_MOMENT = re.compile(r"\d{1,4}[-./]\d\d?[-./]\d{1,4}\b[-+:.\w ]*|\d\d?:\d\d[:.\w ]*")
_RULER = re.compile(r"[-=_+:`]{3,}")
_UNIT = re.compile(r"[(\[].*[)\]]|[cmk]?m|[mk]?g|m?s|min|%|°[CС]|[смк]?м|[мк]?г|м?с|мин|ч|лет|руб\.?|шт\.?")


@dataclass(frozen=True)
class Source:
    """What a text file or a workbook hands over, with the user's options and what has been worked out so far."""

    rows: Iterator[Row]
    options: ReadOptions
    share_read: Callable[[], float]
    sheets: tuple[str, ...] = ()


@dataclass(frozen=True)
class Layout:
    start: int
    """Index of the first row of data."""
    header: list[str] | None
    width: int
    numeric: tuple[int, ...]
    doubtful: bool = False
    """The first row could be either names or data."""
    skipped: tuple[Row, ...] = ()
    """The rows above the data that gave no names."""


def is_value(cell: str) -> bool:
    return is_number(cell) or _MOMENT.fullmatch(cell) is not None


def stripped(rows: Sequence[Row]) -> list[Row]:
    return [(line, [cell.strip() for cell in cells]) for line, cells in rows]


def find_layout(rows: Sequence[Row], options: ReadOptions) -> Layout | None:
    """The layout that these first rows show, or None if they have no column of numbers or dates."""
    width, numeric = _shape(rows, is_number) or _shape(rows, is_value) or (0, ())
    if not numeric:
        return None
    top = _FirstRows(rows, width, numeric, aligned=options.separator == " ")
    start = top.first_of_data()
    header = top.header_above(start)
    if header is None and options.header:
        header, start = start, start + 1
    if header is None or options.header is False:
        start = start if header is None else header
        doubtful = options.header is None and top.reads_both_ways(start)
        return Layout(start, None, width, numeric, doubtful, skipped=tuple(rows[:start]))
    return Layout(start, top.names(header, start), width, numeric, skipped=(*rows[:header], *rows[header + 1 : start]))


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


def footer_start(last_rows: Sequence[Row], width: int, *, aligned: bool) -> int:
    """Where notes begin among the last rows: words that do not fit the columns, or that stand apart from them."""
    rows = stripped(last_rows)
    start = len(rows)
    for index in reversed(range(1, len(rows))):
        line, cells = rows[index]
        label, fits = next(filter(None, cells)), len(cells) == width or (len(cells) < width and not aligned)
        if (fits and any(map(is_value, cells))) or not (is_word(label) or _RULER.fullmatch(label)):
            break
        if line > rows[index - 1][0] + 1 or label.startswith("#") or _RULER.fullmatch(label) or not fits:
            start = index
    return start


def _shape(rows: Sequence[Row], counts: Callable[[str], bool]) -> tuple[int, tuple[int, ...]] | None:
    """The usual number of cells in a row with numbers, and the columns that are well filled with them."""
    with_numbers = [cells for _line, cells in rows if any(map(counts, cells))]
    if not with_numbers:
        return None
    # Reversed, so that data wins a tie with titles.
    width = Counter(map(len, reversed(with_numbers))).most_common(1)[0][0]
    columns = list(zip(*(cells for cells in with_numbers if len(cells) == width), strict=True))
    numbers = [sum(map(counts, cells)) for cells in columns]
    least = [max(sum(map(is_word, cells)), max(numbers) / 2) for cells in columns]
    return width, tuple(index for index in range(width) if numbers[index] >= least[index])


@dataclass(frozen=True)
class _FirstRows:
    """The first rows, judged by what they hold in the columns of numbers."""

    rows: Sequence[Row]
    width: int
    numeric: tuple[int, ...]
    aligned: bool

    def first_of_data(self) -> int:
        indices = range(len(self.rows))
        with_numbers = [index for index in indices if any(map(is_value, self._values(index)))]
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

    def names(self, header: int, start: int) -> list[str]:
        """A heading of two rows, with merged cells above, names each column by its lower cell."""
        cells = self._padded(header)
        if all(cell for column, cell in enumerate(cells) if column in self.numeric):
            return cells
        tiers = [self._padded(index) for index in range(max(header - 1, 0), start) if self._could_be_header(index)]
        tiers = [tier for tier in tiers if sum(map(bool, tier)) > 1 or tier == cells] or [cells]
        named = ([cell for cell in column if cell and not _UNIT.fullmatch(cell)] for column in zip_longest(*tiers))
        return [column[-1] if column else "" for column in named]

    def _padded(self, index: int) -> list[str]:
        """R writes no heading over its row numbers."""
        cells, firsts = self.rows[index][1], [row[0] for _line, row in self.rows[index + 1 : index + 4]]
        counted = firsts == ["1", "2", "3"] and len(cells) > 1
        return ["", *cells] if counted and len(cells) == self.width - 1 and self.rows[index + 1][1][-1] else cells

    def reads_both_ways(self, index: int) -> bool:
        """Whether a row with numbers might be a header, like "t; 1; 2" or "Region; 2023; 2024"."""
        labelled = not is_value(self.rows[index][1][0])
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
        length = len(self._padded(index))
        fits = length == self.width if self.aligned else length > self.numeric[-1]
        return fits and self._has_words(index) and not any(map(is_value, self._values(index)))

    def _is_full_header(self, index: int) -> bool:
        return self._could_be_header(index) and all(map(is_word, self._values(index)))

    def _is_complete(self, index: int) -> bool:
        return len(self.rows[index][1]) == self.width and all(map(is_value, self._values(index)))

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
