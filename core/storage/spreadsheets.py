"""Tables as a CSV file or a workbook. Text is written as text, so none becomes a formula or a link."""

import io
import math
from collections.abc import Mapping
from pathlib import Path

from practilab.core.base.text import InputError, Text, _, printable, show
from practilab.core.framework.scene import Table
from practilab.core.framework.table_text import csv_bytes
from practilab.core.storage.writing import check_target, write_file

_WIDEST_PIXELS = 480
_LINE_LETTERS, _LINE_POINTS, _TALLEST_POINTS = 60, 15, 409


def check_spreadsheet(path: Path) -> None:
    check_target(path)
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(_("A spreadsheet's name must end in .csv or .xlsx."))


def write_spreadsheet(path: Path, sheets: Mapping[Text, Table], language: str) -> None:
    """A CSV file has room for the first table only."""
    check_spreadsheet(path)
    first = next(iter(sheets.values()))
    is_csv = path.suffix.lower() == ".csv"
    write_file(path, csv_bytes([first.columns, *first.rows], language) if is_csv else _workbook(sheets, language))


def _workbook(sheets: Mapping[Text, Table], language: str) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        bold, top = book.add_format({"bold": True}), book.add_format({"valign": "top"})
        wrapped = book.add_format({"valign": "top", "text_wrap": True})
        for title, table in sheets.items():
            sheet = book.add_worksheet(show(title, language))
            for line, cells in enumerate([table.columns, *table.rows]):
                lines = 1
                for place, cell in enumerate(cells):
                    if isinstance(cell, int | float) and math.isfinite(cell):
                        sheet.write_number(line, place, cell, top)
                    elif text := printable(show(cell, language)):
                        sheet.write_string(line, place, text, wrapped if line else bold)
                        lines = max(lines, sum(1 + len(each) // _LINE_LETTERS for each in text.split("\n")))
                if lines > 1:  # LibreOffice does not fit a row to its wrapped text.
                    sheet.set_row(line, min(_LINE_POINTS * lines, _TALLEST_POINTS))
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(table.rows), len(table.columns) - 1)
            sheet.autofit(_WIDEST_PIXELS)
            sheet.set_landscape()
            sheet.fit_to_pages(1, 0)  # On paper, a score stays beside its name.
            sheet.repeat_rows(0)
    return content.getvalue()
