"""Gathers rows of data into columns of text, a block at a time."""

from array import array
from collections.abc import Iterator
from itertools import islice

import numpy as np

from practilab.core.base.arrays import Indices
from practilab.core.base.text import InputError, _
from practilab.core.data.tables.layout import FOOTER_ROWS, Row, footer_start
from practilab.core.data.tables.limits import check_rows

# Small enough that the garbage collector has few rows to walk, and a cancelled load stops at once.
_BLOCK_ROWS = 2_000


class TextColumns:
    def __init__(self, width: int, *, aligned: bool) -> None:
        self.blocks: list[list[str]] = [[] for _column in range(width)]
        self.footer_lines: tuple[int, ...] = ()
        self._lines = array("q")  # unlike a list, never walked by the garbage collector
        self._width = width
        self._aligned = aligned

    @property
    def lines(self) -> Indices:
        return np.array(self._lines, dtype=np.intp)

    def gather(self, rows: Iterator[Row], limit: int | None) -> Iterator[None]:
        """Take the rows, or only so many of them, pausing after each block."""
        if limit is not None:
            rows = islice(rows, limit + FOOTER_ROWS)
        held: list[Row] = []  # the last rows seen, which may turn out to be the footer
        while block := list(islice(rows, _BLOCK_ROWS)):
            held += block
            self._add(held[:-FOOTER_ROWS])
            held = held[-FOOTER_ROWS:]
            yield
        end = footer_start(held, self._width)
        if limit is not None and limit - len(self._lines) < end:
            end = limit - len(self._lines)
        else:
            self.footer_lines = tuple(line for line, _cells in held[end:])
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
