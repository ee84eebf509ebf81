"""Reads a heavy file in a process of its own."""

from collections.abc import Callable
from pathlib import Path

from practilab.core.base.processes import workers
from practilab.core.data.options import ReadOptions
from practilab.core.data.table import DataTable
from practilab.core.data.tables.reader import WORKBOOK_SIGNATURES, read_table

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


def read_safely(path: Path, options: ReadOptions, progress: Callable[[float], None]) -> DataTable:
    """The workbook library aborts its process when memory runs out, so a heavy file is read in another."""
    if is_light(path):
        return read_table(path, options)
    with workers(1) as (process,):
        return process.call(read_table, (path.absolute(), options), progress)
