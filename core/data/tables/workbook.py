"""Opens a sheet of an xlsx, xls or ods workbook."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from operator import length_hint

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from practilab.core.base.cancelling import Cancelled, checkpoint
from practilab.core.base.text import InputError, _
from practilab.core.data.options import AmbiguousTable, ReadOptions
from practilab.core.data.table import find_name
from practilab.core.data.tables import limits
from practilab.core.data.tables.decimal_mark import choose_decimal
from practilab.core.data.tables.layout import Source, is_value

_MAX_AREA = 50_000_000  # calamine keeps every cell of a sheet's rectangle, empty or not, in 32 bytes
_LAST_CELL = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')

_Cells = tuple[int, Sequence[object]]


def open_workbook(data: bytes, options: ReadOptions) -> Source:
    with _explaining_damage():
        if data.startswith(b"PK"):
            _check_unpacked_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = tuple(sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
        sheet = _only_sheet(book, options) if options.sheet is None else _sheet(book, names, options.sheet)
        limits.check_columns(sheet.width)
        if sheet.height > limits.MAX_ROWS + limits.SAMPLE_ROWS:
            limits.check_rows(sum(1 for _row in _filled_rows(sheet)) - limits.SAMPLE_ROWS)
        filled = list(_filled_rows(sheet))

    options = replace(options, sheet=sheet.name, separator=None, encoding=None)
    # Only numbers stored as text can leave the decimal mark in doubt. The rest are written to match.
    typed = "\n".join(cell.strip() for _line, cells in filled for cell in cells if isinstance(cell, str))
    decimal = choose_decimal([typed], options)
    remaining, margin = iter(filled), [""] * (sheet.start[1] if sheet.start else 0)
    return Source(
        ((line, margin + [_as_text(cell, decimal) for cell in cells]) for line, cells in remaining),
        replace(options, decimal=decimal),
        lambda: 1 - length_hint(remaining) / len(filled),
        names,
    )


@contextmanager
def _explaining_damage() -> Iterator[None]:
    try:
        yield
    except (InputError, Cancelled, KeyboardInterrupt, SystemExit):
        raise
    except PasswordError:
        raise InputError(_("The workbook is protected by a password. Save a copy without one.")) from None
    except BaseException as error:  # a panic in calamine's Rust code is not an Exception
        raise InputError(_("The file is damaged or is not an xlsx, xls or ods workbook.")) from error


def _check_unpacked_size(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_size(sum(part.file_size for part in archive.infolist()))
        for name in archive.namelist():
            with archive.open(name) as part:
                last = _LAST_CELL.search(part.read(4096))
            if last and _column_number(last[1]) * int(last[2]) > _MAX_AREA:
                raise InputError(
                    _(
                        "A sheet is too large: it reaches cell {cell}. Copy the table to a new workbook.",
                        cell=(last[1] + last[2]).decode(),
                    )
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _load(book: CalamineWorkbook, name: str) -> CalamineSheet:
    checkpoint()
    return book.get_sheet_by_name(name, load_merged_cells=False)


def _sheet(book: CalamineWorkbook, names: tuple[str, ...], wanted: str) -> CalamineSheet:
    name = find_name(wanted, dict(enumerate(names, 1)))
    if name is None:
        raise InputError(_("There is no sheet '{name}'. The sheets are: {names}.", name=wanted, names=names), "sheet")
    return _load(book, name)


def _only_sheet(book: CalamineWorkbook, options: ReadOptions) -> CalamineSheet:
    """The one visible sheet with a table on it."""
    visible = [
        _load(book, sheet.name)
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]
    # A lone number on a cover sheet is not a table.
    tables = [sheet for sheet in visible if _rows_with_numbers(sheet) > 1]
    if len(tables) > 1:
        names = tuple(sheet.name for sheet in tables)
        raise AmbiguousTable(
            _("Several sheets hold numbers."),
            "sheet",
            tuple((name, replace(options, sheet=name)) for name in names),
            tuple(f'--sheet "{name}"' for name in names),
        )
    return max(visible, key=_rows_with_numbers)


def _rows_with_numbers(sheet: CalamineSheet) -> int:
    first_rows = islice(_filled_rows(sheet), limits.SAMPLE_ROWS)
    return sum(any(is_value(_as_text(cell, ".").strip()) for cell in cells) for _line, cells in first_rows)


def _filled_rows(sheet: CalamineSheet) -> Iterator[_Cells]:
    if sheet.start is None:
        return
    for line, cells in enumerate(sheet.iter_rows(), 1):
        checkpoint()
        if any(not isinstance(cell, str) or cell.strip() for cell in cells):
            yield line, cells


def _as_text(cell: object, decimal: str) -> str:
    return repr(cell).removesuffix(".0").replace(".", decimal) if isinstance(cell, float) else str(cell)
