"""From a file or pasted text to a lab's data. These functions can run in a process of their own."""

from collections.abc import Callable
from pathlib import Path

from practilab.core.dataset import Columns, Dataset, Needs, complete_columns, take_columns
from practilab.core.tables import RawTable, ReadOptions, read_table

Progress = Callable[[float], None]
_PREVIEW_ROWS = 1000
_LIGHT_BYTES = 1_000_000


def is_light(source: Path | str) -> bool:
    """Whether reading it takes only a moment. A small workbook can unpack into a huge one."""
    if isinstance(source, str):
        return len(source) < _LIGHT_BYTES
    is_text = source.suffix.lower() in (".csv", ".tsv", ".txt", ".dat")
    return is_text and (not source.is_file() or source.stat().st_size < _LIGHT_BYTES)


def preview_table(source: Path | str, options: ReadOptions, progress: Progress) -> RawTable:
    return read_table(source, options, rows=_PREVIEW_ROWS, progress=progress)


def load_dataset(
    source: Path | str,
    name: str,
    options: ReadOptions,
    needs: Needs,
    columns: Columns,
    progress: Progress | None = None,
) -> Dataset:
    table = read_table(source, options, progress=progress)
    return take_columns(table, name, needs, complete_columns(table, needs, columns))
