"""What a text file or a workbook hands over to be made into a table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from practilab.core.data.tables.layout import Row
from practilab.core.data.tables.options import ReadOptions


@dataclass(frozen=True)
class Source:
    rows: Iterator[Row]
    options: ReadOptions
    """The user's options, and what has been worked out so far."""
    share_read: Callable[[], float]
    sheets: tuple[str, ...] = ()
