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
_READS_BOTH_WAYS = re.compile(rf"{SIGN}[1-9][0-9]{{0,2}}[.,][0-9]{{3}}")
_usual_mark = "."


def to_number(cell: str, decimal: str = ".") -> float | None:
    """The cell's finite value, if it has one. `decimal` only settles what reads both ways, like 1,234."""
    for mark in (decimal, OTHER_MARK[decimal]):
        if match := _NUMBER[mark].fullmatch(cell):
            mantissa = match["mantissa"].replace(OTHER_MARK[mark], "").replace(mark, ".")
            value = float(f"{mantissa}e{match['power'] or 0}".translate(_TO_ASCII))
            return value if math.isfinite(value) else None
    return None


def set_usual_mark(mark: str) -> None:
    """The decimal mark of the language in which numbers are being typed."""
    global _usual_mark
    _usual_mark = mark


def parse_number(text: str, *, whole: bool = False) -> float:
    """A typed number. A lone comma or point in it is the decimal mark, unless it could also mark the thousands.

    Then a `whole` number can only mean thousands. Otherwise a comma is refused, except where it is the usual mark.

    >>> parse_number("2,5"), parse_number("0,125"), parse_number("10.000"), parse_number("10.000", whole=True)
    (2.5, 0.125, 10.0, 10000.0)
    """
    text = text.strip()
    mark = "," if "," in text else "."
    if _READS_BOTH_WAYS.fullmatch(text):
        if whole:
            mark = OTHER_MARK[mark]
        elif mark not in (".", _usual_mark):
            raise InputError(
                _(
                    "The comma in '{text}' may mark a fraction or thousands. Write {fraction} or {thousands}.",
                    text=text,
                    fraction=text.replace(",", "."),
                    thousands=text.replace(",", ""),
                )
            )
    value = to_number(text, mark)
    if value is None:
        raise InputError(_("'{text}' is not a number.", text=shorten(text)))
    return value


def parse_numbers(text: str, *, whole: bool = False) -> list[float]:
    """A typed list. Semicolons separate its numbers, and so do spaces that cannot stand between thousands.

    >>> parse_numbers("1 500; 2 500"), parse_numbers("100 200, 10 000")
    ([1500.0, 2500.0], [100.0, 200.0, 10000.0])
    """
    numbers = []
    for part in re.split(r";|,\s", text):
        is_one = ";" in text and to_number(part.strip()) is not None
        for word in [part] if is_one else re.split(r"\s+(?!0[0-9]{2}\b)", part):
            if whole and ";" not in text and re.search(r",[1-9][0-9]{2}", word):
                raise InputError(
                    _("'{text}' may be one number or several. Separate numbers with semicolons.", text=shorten(word))
                )
            if word:
                numbers.append(parse_number(word, whole=whole))
    return numbers


def shorten(cell: str) -> str:
    """The cell as a message quotes it."""
    return cell if len(cell) <= 40 else cell[:39] + "…"
