"""Reads a file or pasted text into a table."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from practilab.core.base.cancelling import checkpoint
from practilab.core.base.file_errors import unreadable
from practilab.core.base.text import InputError, _
from practilab.core.data.tables import limits
from practilab.core.data.tables.cells import parse_cells
from practilab.core.data.tables.columns import TextColumns
from practilab.core.data.tables.decimal_mark import choose_decimal
from practilab.core.data.tables.layout import find_layout, header_question, stripped
from practilab.core.data.tables.names import column_names
from practilab.core.data.tables.options import ReadOptions
from practilab.core.data.tables.source import Source
from practilab.core.data.tables.table import Column, RawTable
from practilab.core.data.tables.text_file import open_text

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # the extension often lies
_SPLITTING_SHARE = 0.7  # of the time; the rest goes on parsing numbers
_WORK_IT_OUT = ReadOptions()


def read_table(
    source: Path | str,
    options: ReadOptions = _WORK_IT_OUT,
    *,
    rows: int | None = None,
    progress: Callable[[float], None] | None = None,
) -> RawTable:
    """Read a file, or a str of pasted text: all of it or its first `rows`. Progress runs from 0 to 1."""

    def report(share: float) -> None:
        checkpoint()
        if progress is not None:
            progress(share)

    if rows is not None and rows < 1:
        raise InputError(_("The number of rows to read must be at least 1."))
    report(0.0)
    table = _tabulate(_open(source, options, rows), rows, report)
    report(1.0)
    return table


def _open(source: Path | str, options: ReadOptions, rows: int | None) -> Source:
    if isinstance(source, str):
        data = source.encode(errors="replace")
        limits.check_size(len(data))
        return open_text(data, replace(options, sheet=None, encoding="utf-8"))
    data = _read_bytes(source)
    if data.startswith(WORKBOOK_SIGNATURES):
        from practilab.core.data.tables.workbook import open_workbook

        return open_workbook(data, options, rows)
    return open_text(data, replace(options, sheet=None))


def _read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise InputError(_("{path} is a folder, not a file.", path=str(path)))
        limits.check_size(path.stat().st_size)
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError(_("There is no file {path}.", path=str(path))) from None
    except OSError as error:
        raise unreadable(path, error) from None


def _tabulate(source: Source, limit: int | None, report: Callable[[float], None]) -> RawTable:
    options = source.options
    first_rows = stripped(list(islice(source.rows, limits.SAMPLE_ROWS)))
    layout = find_layout(first_rows, options)
    if layout is None:
        raise InputError(_("The table has no column of numbers. Check the sheet, separator and encoding."))
    if layout.doubtful:
        raise header_question(first_rows[layout.start :], options)

    header = layout.header or []
    header = header + [""] * (layout.width - len(header))
    text = TextColumns(len(header), aligned=options.separator == " ")
    for _block in text.gather(chain(first_rows[layout.start :], source.rows), limit):
        report(_SPLITTING_SHARE * source.share_read())
    if not text.blocks[0]:
        raise InputError(_("The table has a header but no data."))

    kept = [
        (name, blocks)
        for name, blocks in zip(header, text.blocks, strict=True)
        if name or any(block.strip() for block in blocks)
    ]
    names = column_names([name for name, _blocks in kept])
    decimal = choose_decimal([block for _name, blocks in kept for block in blocks], options)
    columns: dict[str, Column] = {}
    for name, (_heading, blocks) in zip(names, kept, strict=True):
        values = []
        for index, block in enumerate(blocks):
            parsed = (len(columns) + index / len(blocks)) / len(kept)
            report(_SPLITTING_SHARE + (1 - _SPLITTING_SHARE) * parsed)
            values.append(parse_cells(block, decimal))
        columns[name] = Column(blocks, np.concatenate(values))
    understood = replace(options, decimal=decimal, header=layout.header is not None)
    return RawTable(columns, text.lines, understood, source.sheets, text.footer_lines)
