"""Numbers as people write them."""

import math
import re

from practilab.core.base.text import InputError, _

OTHER_MARK = {".": ",", ",": "."}

MINUSES = "−–—‒‐‑"

_GAPS = " \u00a0\u202f\u2009'’"  # between thousands

SIGN = f"(?:[-+{MINUSES}] ?)?"

_TO_ASCII = str.maketrans(MINUSES + "⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-" * len(MINUSES) + "-0123456789", _GAPS + "^")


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


def shorten(cell: str) -> str:
    """The cell as a message quotes it."""
    return cell if len(cell) <= 40 else cell[:39] + "…"
