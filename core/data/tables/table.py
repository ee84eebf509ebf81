"""A table as it was read, before any column is chosen."""

from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from practilab.core.base.arrays import Floats, Indices
from practilab.core.base.numbers import shorten
from practilab.core.base.text import InputError, _
from practilab.core.data.tables.cells import is_missing
from practilab.core.data.tables.names import find_name
from practilab.core.data.tables.options import ReadOptions

HEAD_ROWS = 50


@dataclass(frozen=True, eq=False)
class Column:
    blocks: list[str]
    """The cells, one a line: a few long strings cross between processes far faster than many short ones."""
    values: Floats
    """NaN where a cell is missing, infinity where it is not a number."""

    def cells(self, count: int | None = None) -> list[str]:
        return list(islice(chain.from_iterable(block.split("\n") for block in self.blocks), count))

    @property
    def is_numeric(self) -> bool:
        numbers = np.count_nonzero(np.isfinite(self.values))
        return bool(numbers > 0 and numbers >= np.count_nonzero(np.isinf(self.values)))


@dataclass(frozen=True, eq=False)
class RawTable:
    columns: dict[str, Column]
    lines: Indices
    """The line of the file, or row of the sheet, that each row came from."""
    options: ReadOptions
    """As understood. Text has no sheet, and a workbook has no separator or encoding."""
    sheets: tuple[str, ...] = ()
    footer_lines: tuple[int, ...] = ()
    """Totals and notes under the data, which were not read."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.columns)

    @property
    def numeric(self) -> tuple[str, ...]:
        """The columns that hold numbers, perhaps with typos."""
        return tuple(name for name, column in self.columns.items() if column.is_numeric)

    @property
    def row_count(self) -> int:
        return len(self.lines)

    @property
    def head(self) -> tuple[tuple[str, ...], ...]:
        return tuple(zip(*(column.cells(HEAD_ROWS) for column in self.columns.values()), strict=True))

    def find(self, name: str) -> str:
        """The column with this name, regardless of case and padding, or with this number."""
        found = find_name(name, self.names)
        if found is None:
            quoted = tuple(f"'{shorten(name)}'" for name in self.names)
            raise InputError(_("There is no column '{name}'. The columns are: {names}.", name=name, names=quoted))
        return found

    def numbers(self, name: str) -> Floats:
        """The column's values, with NaN for an empty or NA cell."""
        name = self.find(name)
        column = self.columns[name]
        typos = np.flatnonzero(np.isinf(column.values))
        if typos.size:
            row = int(typos[0])
            raise InputError(
                _(
                    "Line {line}, column {name}: '{cell}' is not a number.",
                    line=int(self.lines[row]),
                    name=name,
                    cell=shorten(column.cells(row + 1)[row]),
                )
            )
        return column.values.copy()

    def labels(self, name: str) -> tuple[str, ...]:
        """The column's cells as text, one for every row, with "" for an empty or NA cell."""
        return tuple("" if is_missing(cell) else cell for cell in self.columns[self.find(name)].cells())
