"""From a file or pasted text to a lab's data. These functions can run in a process of their own."""

from collections.abc import Callable
from pathlib import Path

from practilab.core.base.processes import workers
from practilab.core.data.dataset import Columns, Dataset, Needs, take_columns
from practilab.core.data.default_columns import complete_columns
from practilab.core.data.tables import RawTable, ReadOptions, read_table
from practilab.core.data.tables.reader import WORKBOOK_SIGNATURES

Progress = Callable[[float], None]
_PREVIEW_ROWS = 1000
_LIGHT_BYTES = 1_000_000


def is_light(source: Path | str) -> bool:
    """Whether reading it takes only a moment. A small workbook can unpack into a huge one."""
    if isinstance(source, str):
        return len(source) < _LIGHT_BYTES
    try:
        if not source.is_file():
            return True  # Only this process can read its own pipe, and the reader explains a wrong path.
        with source.open("rb") as file:
            return source.stat().st_size < _LIGHT_BYTES and not file.read(4).startswith(WORKBOOK_SIGNATURES)
    except OSError:
        return True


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


def load_safely(path: Path, options: ReadOptions, needs: Needs, columns: Columns, progress: Progress) -> Dataset:
    """The workbook library aborts its process when memory runs out, so a heavy file is read in another."""
    if is_light(path):
        return load_dataset(path, path.name, options, needs, columns)
    with workers(1) as (process,):
        return process.call(load_dataset, (path.resolve(), path.name, options, needs, columns), progress)
