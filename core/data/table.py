"""A table as it was read, with all of its rows and columns."""

import math
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from practilab.core.base.arrays import Floats, Indices, Mask
from practilab.core.base.memo import memo
from practilab.core.base.numbers import shorten
from practilab.core.base.text import InputError, Text, _, printable, show
from practilab.core.data.options import ReadOptions
from practilab.core.data.scales import Clock

Kind = Literal["numbers", "intervals", "moments", "words"]


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    number: int
    """Its place in the file, counted from 1, empty columns included."""
    kind: Kind
    values: Floats
    """NaN where a cell is missing, and infinity where it is not of the column's kind. Words have none."""
    text: str = ""
    """The cells, one a line, unless `values` say it all. One string is stored and sent far faster than many."""
    month_first: Floats | None = None
    """For dates such as 03/04/2025 that read both ways. Then `values` have the day first."""

    @memo
    def cells(self) -> list[str]:
        if self.kind == "words" or self.text:
            return self.text.split("\n")
        return ["" if math.isnan(value) else repr(value) for value in self.values.tolist()]

    def shown(self, row: int) -> Text | float | None:
        """The cell as it was understood, or else as it is written."""
        value = math.inf if self.kind == "words" else float(self.values[row])
        if math.isfinite(value) and self.kind == "numbers":
            return value
        is_ambiguous = self.text and self.month_first is not None
        if math.isfinite(value) and self.kind == "moments" and not is_ambiguous:
            return Clock(0, 1).show(value)
        return self.cells()[row] if self.text else None


@dataclass(frozen=True, eq=False)
class DataTable:
    """Rows are known by their lines in the file. `summaries` are not measurements, and `doubtful` ones may not be."""

    name: str
    columns: tuple[Column, ...]
    lines: Indices
    summaries: frozenset[int] = frozenset()
    doubtful: frozenset[int] = frozenset()
    example: str = ""
    skipped: tuple[tuple[int, str], ...] = field(default=(), compare=False)
    """Titles, units and notes, with their lines. This and the next two tell how it was read, and are not saved."""
    options: ReadOptions = field(default=ReadOptions(), compare=False)
    sheets: tuple[str, ...] = field(default=(), compare=False)

    def find(self, name: str) -> Column:
        by_name = {column.name: column for column in self.columns}
        found = find_name(name, {column.number: column.name for column in self.columns})
        if found is None:
            listed = tuple(f"{column.number} '{shorten(column.name)}'" for column in self.columns[:30])
            raise InputError(_("There is no column '{name}'. The columns are: {names}.", name=name, names=listed))
        return by_name[found]

    def rows_at(self, lines: Iterable[int]) -> Mask:
        return np.isin(self.lines, list(lines))

    def quote(self, line: int) -> str:
        row = int(self.lines.searchsorted(line))
        return shorten(" ".join(filter(None, (show(each.shown(row), "en", 12) for each in self.columns[:8]))))


def find_name(wanted: str, names: Mapping[int, str]) -> str | None:
    """The name as written, or regardless of case and padding, or the one with this number."""
    if wanted in names.values():
        return wanted
    by_number = {str(number): name for number, name in names.items()}
    return (by_number | {_folded(name): name for name in reversed(list(names.values()))}).get(_folded(wanted))


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", printable(name)).casefold().split())
