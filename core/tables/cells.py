"""What a cell holds: a number as people write it, a sign that the value is missing, or a word."""

import math
import re
from contextlib import suppress

import numpy as np

from practilab.core.arrays import Floats
from practilab.core.text import InputError, _

OTHER_MARK = {".": ",", ",": "."}
_MINUSES = "−–—‒‐‑"
_GAPS = " \u00a0\u202f\u2009'’"  # between thousands
SIGN = f"(?:[-+{_MINUSES}] ?)?"
_TO_ASCII = str.maketrans(_MINUSES + "⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-" * len(_MINUSES) + "-0123456789", _GAPS + "^")
_MISSING = re.compile(
    rf"^(?:[-{_MINUSES}]+|\.|\?|n/?a|n\.a\.|<na>|-?nan|null|none|н/?д|нет|нет данных"
    r"|#n/a|#н/д|#[\w/]+[!?])$",  # the last are spreadsheet errors, such as #DIV/0!
    re.IGNORECASE | re.MULTILINE,
)


def number_pattern(decimal: str) -> str:
    """A number with this decimal mark. The other mark may stand between thousands."""
    thousands = rf"[1-9][0-9]{{0,2}}(?:[{_GAPS}{OTHER_MARK[decimal]}][0-9]{{3}})+"
    digits = rf"(?:[0-9]+|{thousands})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+"
    power = rf"(?:[eEеЕ]| ?[·×*] ?10(?=[\^⁻⁰¹²³⁴⁵⁶⁷⁸⁹]))(?P<power>\^?{SIGN}[0-9]+|⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
    return rf"(?P<mantissa>{SIGN}(?:{digits}))(?:{power})?"


_NUMBER = {mark: re.compile(number_pattern(mark)) for mark in OTHER_MARK}


def to_number(cell: str, decimal: str = ".") -> float | None:
    """The cell's finite value, if it has one. `decimal` only settles what reads both ways, like 1,234."""
    for mark in (decimal, OTHER_MARK[decimal]):
        if match := _NUMBER[mark].fullmatch(cell):
            mantissa = match["mantissa"].replace(OTHER_MARK[mark], "").replace(mark, ".")
            value = float(f"{mantissa}e{match['power'] or 0}".translate(_TO_ASCII))
            return value if math.isfinite(value) else None
    return None


def parse_number(text: str) -> float:
    """A typed number. A lone comma or point in it is the decimal mark."""
    value = to_number(text.strip(), "," if "," in text else ".")
    if value is None:
        raise InputError(_("'{text}' is not a number.", text=shorten(text.strip())))
    return value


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


def is_number(cell: str) -> bool:
    return to_number(cell) is not None


def is_missing(cell: str) -> bool:
    return not cell or _MISSING.fullmatch(cell) is not None


def is_word(cell: str) -> bool:
    """Whether the cell could name a column: x10 could, while 17o.5 is a mistyped number."""
    if is_missing(cell) or is_number(cell):
        return False
    mostly_digits = 2 * sum(map(str.isdigit, cell)) > len(cell)
    return not mostly_digits or re.fullmatch(r"[^\W\d]+\d+", cell) is not None


def shorten(cell: str) -> str:
    """The cell as a message quotes it."""
    return cell if len(cell) <= 40 else cell[:39] + "…"
