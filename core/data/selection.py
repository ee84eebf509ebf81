"""What the user takes from a table, and what a lab can take."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from practilab.core.base.arrays import Mask
from practilab.core.data.table import DataTable


@dataclass(frozen=True)
class Exclusions:
    """The lines that the user has left out, and those that they have kept although they look like totals."""

    excluded: frozenset[int] = frozenset()
    restored: frozenset[int] = frozenset()

    def kept(self, table: DataTable) -> Mask:
        return ~table.rows_at(table.summaries - self.restored | self.excluded)

    def excluding(self, lines: Iterable[int], table: DataTable) -> Self:
        chosen = frozenset(lines)
        return replace(self, excluded=self.excluded | (chosen - table.summaries), restored=self.restored - chosen)

    def restoring(self, lines: Iterable[int], table: DataTable) -> Self:
        chosen = frozenset(lines)
        return replace(
            self,
            excluded=self.excluded - chosen,
            restored=self.restored | (chosen & (table.summaries | table.doubtful)),
        )


@dataclass(frozen=True)
class Selection:
    """Columns by name. Several y columns are replicates, and `count` has frequencies.

    What is empty or None is still to be worked out, and "" is no column.
    """

    x: tuple[str, ...] = ()
    y: tuple[str, ...] = ()
    block: str | None = None
    count: str | None = None
    day_first: bool | None = None
    rows: Exclusions = Exclusions()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(filter(None, (*self.x, *self.y, self.block, self.count)))


UNDECIDED = Selection()


@dataclass(frozen=True)
class Needs:
    """What a lab takes from a table. With no output, it takes a sample, which may come as values and frequencies."""

    inputs: tuple[int, int] = (1, 1)
    output: bool = True
    most_rows: int = 1_000_000
    experiment: bool = False
