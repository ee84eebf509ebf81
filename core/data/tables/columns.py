"""From rows of text to columns of numbers, moments or words."""

import re
from array import array
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np

from practilab.core.base.arrays import Floats, Indices
from practilab.core.base.numbers import MINUSES
from practilab.core.base.text import InputError, _
from practilab.core.data.cells import is_missing, is_number, is_word, parse_cells, parse_intervals
from practilab.core.data.scales import DAY, UNDATED
from practilab.core.data.table import Column
from practilab.core.data.tables.layout import FOOTER_ROWS, Row, footer_start
from practilab.core.data.tables.limits import SAMPLE_ROWS, check_rows

# Small enough that the garbage collector has few rows to walk, and a cancelled load stops at once.
_BLOCK_ROWS = 2_000
_SIGNS = re.compile(rf"[-+0aA{MINUSES}]+")
"""A factor's level, or the levels of a whole run, as in JMP's +−0."""
_DATE_LIKE_A_NUMBER = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])|(0[1-9]|1[0-2])\.(19|20)\d\d")


class TextColumns:
    def __init__(self, width: int, *, aligned: bool) -> None:
        self.blocks: list[list[str]] = [[] for _column in range(width)]
        self.footer: list[Row] = []
        self._lines = array("q")  # unlike a list, never walked by the garbage collector
        self._width = width
        self._aligned = aligned

    @property
    def lines(self) -> Indices:
        return np.array(self._lines, dtype=np.intp)

    def gather(self, rows: Iterator[Row]) -> Iterator[None]:
        """Take the rows, pausing after each block."""
        held: list[Row] = []  # the last rows seen, which may turn out to be the footer
        while block := list(islice(rows, _BLOCK_ROWS)):
            held += block
            self._add(held[:-FOOTER_ROWS])
            held = held[-FOOTER_ROWS:]
            yield
        end = footer_start(held, self._width, aligned=self._aligned)
        self.footer = held[end:]
        self._add(held[:end])

    def _add(self, rows: list[Row]) -> None:
        if not rows:
            return
        self._lines.fromlist([line for line, _cells in rows])
        check_rows(len(self._lines))
        even = [cells if len(cells) == self._width else self._fit(line, cells) for line, cells in rows]
        for index, blocks in enumerate(self.blocks):
            column = [cells[index].strip() for cells in even]
            text = "\n".join(column)
            if text.count("\n") >= len(column):  # a cell has a line break of its own
                text = "\n".join(cell.replace("\n", " ") for cell in column)
            blocks.append(text)

    def _fit(self, line: int, cells: list[str]) -> list[str]:
        # Between blanks an empty cell leaves no trace, so there is no telling which one it was.
        if self._aligned or "".join(cells[self._width :]).strip():
            raise InputError(
                _(
                    "Line {line} has the wrong number of cells: {found} instead of {wanted}. "
                    "Check the separator, and write NA in an empty cell.",
                    line=line,
                    found=len(cells),
                    wanted=self._width,
                )
            )
        return cells + [""] * (self._width - len(cells))


def typed_column(name: str, number: int, blocks: list[str], decimal: str) -> Column:
    """Its kind is that of most of its first cells."""
    filled = (cell for block in blocks if block.strip() for cell in block.split("\n") if not is_missing(cell))
    sample, text = list(islice(filled, SAMPLE_ROWS)), "\n".join(blocks)
    numbers, words = sum(map(is_number, sample)), sum(map(is_word, sample))
    signs = list(filter(_SIGNS.fullmatch, sample))
    is_signs = any(cell.endswith("+") for cell in signs) and 2 * len(signs) > len(sample)
    # 20240501 and 05.2024 are dates only if the whole column is like that.
    is_dates = all(map(_DATE_LIKE_A_NUMBER.fullmatch, sample)) and any(
        cell[0] != "1" or "." not in cell for cell in sample
    )

    def mostly(values: Floats) -> bool:
        return 2 * int(np.isfinite(values).sum()) > len(sample)

    if (is_dates or 2 * numbers < len(sample)) and any(map(str.isdigit, "".join(sample))):
        from practilab.core.data.tables.dates import parse_moments

        if mostly(parse_moments("\n".join(sample))[0]):
            values, month_first = parse_moments(text)
            needs_text = month_first is not None or np.isinf(values).any()
            return Column(name, number, "moments", values, text if needs_text else "", month_first)
        if mostly(parse_intervals(sample, decimal)):
            return Column(name, number, "intervals", parse_intervals(text.split("\n"), decimal), text)
    if numbers and 2 * words <= len(sample) and not is_signs:
        values = np.concatenate([parse_cells(block, decimal) for block in blocks])
        return Column(name, number, "numbers", values, text if np.isinf(values).any() else "")
    return Column(name, number, "words", np.empty(0), text)


@np.errstate(invalid="ignore")
def with_dates_joined(columns: list[Column]) -> tuple[Column, ...]:
    """Times of day take their dates from a column of dates just before them."""
    joined = columns[:1]
    for before, column in pairwise(columns):
        if before.kind == column.kind == "moments" and _is_undated(column) and not _is_undated(before):
            time = np.where(np.isfinite(column.values), column.values % DAY, column.values)
            other = None if before.month_first is None else before.month_first + time
            column = replace(column, values=before.values + time, month_first=other)
        joined.append(column)
    return tuple(joined)


def _is_undated(column: Column) -> bool:
    return bool((column.values < UNDATED + 366 * DAY).any())
