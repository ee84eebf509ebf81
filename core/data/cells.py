"""What a cell holds: a number as people write it, a sign that the value is missing, or a word."""

import math
import re
from contextlib import suppress

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.numbers import MINUSES, to_number

_MISSING = re.compile(
    rf"^(?:[-{MINUSES}]+|[.?*]|n/?a|n\.a\.|<na>|-?nan|null|none|н/?д|нет|нет данных"
    r"|#n/a|#н/д|#[\w/]+[!?])$",  # the last are spreadsheet errors, such as #DIV/0!
    re.IGNORECASE | re.MULTILINE,
)
_NOT_MEASURED = re.compile(
    rf"(?:[<>≤≥≈~]|(?:less|more) than|below|above|менее|более).*|[-+{MINUSES}]?[\d.,]+ ?[^\w\s]+"
    r"|(?:about|approx\.?|ca\.|около|примерно) ?\W?\d.*"
    r"|n[./]?d\.?|n\.n\.|not detected|bdl|blq|traces?|н/о|не обн.*|следы|[-+]?(?:inf|∞)",
    re.IGNORECASE,
)
_INTERVAL = re.compile(rf"[\[(]?([-−]?[\d.,]+?) ?(?:[{MINUSES};…-]|, |\.\.\.?) ?([-−]?[\d.,]+)[\])]?")


def parse_cells(text: str, decimal: str) -> Floats:
    """The values of cells written one a line: NaN where one is missing, infinity where it is no number."""
    text = text.replace("−", "-")
    if not _is_plain(text, decimal):
        text = _MISSING.sub("", text)
    if _is_plain(text, decimal):  # most files need nothing but float(), which is ten times faster
        with suppress(ValueError):
            return np.array([cell or "nan" for cell in text.replace(",", ".").split("\n")], dtype=np.float64)
    cells = text.split("\n")
    values = {cell: math.nan if is_missing(cell) else to_number(cell, decimal) for cell in set(cells)}
    return np.array([math.inf if values[cell] is None else values[cell] for cell in cells])


def _is_plain(text: str, decimal: str) -> bool:
    return not text.encode().translate(None, f"0123456789+-eE{decimal}\n".encode())


def half_unit(values: Floats) -> Floats:
    """How far each value may be from the one that it was rounded from."""
    digits = sum(np.abs(values.round(places) - values) > 1e-12 * np.abs(values) for places in range(10))
    return np.asarray(0.5 * 10.0 ** -np.asarray(digits) + 1e-12 * np.abs(values))


def is_number(cell: str) -> bool:
    return to_number(cell) is not None


def is_missing(cell: str) -> bool:
    return not cell or _MISSING.fullmatch(cell) is not None


def is_word(cell: str) -> bool:
    """Whether the cell could name a column: x10 could, while 17o.5, <0.5 and ND stand in for numbers."""
    if is_missing(cell) or is_number(cell) or _NOT_MEASURED.fullmatch(cell):
        return False
    mostly_digits = 2 * sum(map(str.isdigit, cell)) > len(cell)
    return not mostly_digits or re.fullmatch(r"[^\W\d]+\d+", cell) is not None


def parse_intervals(cells: list[str], decimal: str) -> Floats:
    """The midpoints of cells such as 150–155 or [0; 2,5), marked as in `parse_cells`."""

    def midpoint(cell: str) -> float:
        found = _INTERVAL.fullmatch(cell)
        low, high = (to_number(found[end], decimal) for end in (1, 2)) if found else (None, None)
        return (low + high) / 2 if low is not None and high is not None and low < high else math.inf

    return np.array([math.nan if is_missing(cell) else midpoint(cell) for cell in cells])
