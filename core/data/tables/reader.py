"""Reads a file or pasted text into a table."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from practilab.core.base.cancelling import checkpoint
from practilab.core.base.file_errors import unreadable
from practilab.core.base.numbers import shorten
from practilab.core.base.text import InputError, _, printable
from practilab.core.data.options import ReadOptions
from practilab.core.data.table import Column, DataTable
from practilab.core.data.tables import limits
from practilab.core.data.tables.columns import TextColumns, typed_column, with_dates_joined
from practilab.core.data.tables.decimal_mark import choose_decimal
from practilab.core.data.tables.layout import Source, find_layout, header_question, stripped
from practilab.core.data.tables.summaries import with_summaries
from practilab.core.data.tables.text_file import open_text

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # the extension often lies
_SPLITTING_SHARE = 0.7  # of the time; the rest goes on parsing numbers
_WORK_IT_OUT = ReadOptions()


def read_table(
    source: Path | str,
    options: ReadOptions = _WORK_IT_OUT,
    progress: Callable[[float], None] | None = None,
) -> DataTable:
    """Read a file, or a str of pasted text. Progress runs from 0 to 1."""

    def report(share: float) -> None:
        checkpoint()
        if progress is not None:
            progress(share)

    report(0.0)
    table = _tabulate(_open(source, options), name_of(source), report)
    report(1.0)
    return table


def name_of(source: Path | str) -> str:
    """A file's name from an old zip may not be valid Unicode, and then the work could not be saved."""
    return printable(source.name) if isinstance(source, Path) else ""


def _open(source: Path | str, options: ReadOptions) -> Source:
    if isinstance(source, str):
        data = source.encode(errors="replace")
        limits.check_size(len(data))
        return open_text(data, replace(options, sheet=None, encoding="utf-8"))
    data = _read_bytes(source)
    if data.startswith(WORKBOOK_SIGNATURES):
        from practilab.core.data.tables.workbook import open_workbook

        return open_workbook(data, options)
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


def _tabulate(source: Source, name: str, report: Callable[[float], None]) -> DataTable:
    options = source.options
    first_rows = stripped(list(islice(source.rows, limits.SAMPLE_ROWS)))
    layout = find_layout(first_rows, options)
    if layout is None:
        raise InputError(_("The table has no column of numbers. Check the sheet, separator and encoding."))
    if layout.doubtful:
        raise header_question(first_rows[layout.start :], options)

    header = layout.header or []
    header = header + [""] * (layout.width - len(header))
    limits.check_columns(layout.width)
    text = TextColumns(len(header), aligned=options.separator == " ")
    for _block in text.gather(chain(first_rows[layout.start :], source.rows)):
        report(_SPLITTING_SHARE * source.share_read())
    if not text.blocks[0]:
        raise InputError(_("The table has a header but no data."))

    decimal = choose_decimal([block for blocks in text.blocks for block in blocks], options)
    columns: list[Column] = []
    for number, (heading, blocks) in enumerate(zip(header, text.blocks, strict=True), 1):
        report(_SPLITTING_SHARE + (1 - _SPLITTING_SHARE) * (number - 1) / len(header))
        if heading or any(block.strip() for block in blocks):
            columns.append(typed_column(_distinct_name(heading, number, columns), number, blocks, decimal))
    skipped = tuple((line, shorten(" ".join(filter(None, cells)))) for line, cells in (*layout.skipped, *text.footer))
    understood = replace(options, decimal=decimal, header=layout.header is not None)
    table = DataTable(
        name, with_dates_joined(columns), text.lines, skipped=skipped, options=understood, sheets=source.sheets
    )
    return with_summaries(table)


def _distinct_name(heading: str, number: int, earlier: list[Column]) -> str:
    """An empty heading becomes the column's number, and a repeated one gains it."""
    name = " ".join(printable(heading).split())[:200] or str(number)
    while any(column.name == name for column in earlier):
        name = f"{name} ({number})"
    return name
