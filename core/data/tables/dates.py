"""Dates and times of day, as seconds since 1970."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Any

import numpy as np
from dateutil import parser

from practilab.core.base.arrays import Floats
from practilab.core.base.cancelling import checkpoint
from practilab.core.data.cells import is_missing
from practilab.core.data.scales import DAY, UNDATED

_RUSSIAN_MONTHS = "январ феврал март апрел ма июн июл август сентябр октябр ноябр декабр"
_DATE = (
    r"\d{1,4}[-./]\d{1,2}[-./]\d{1,4}|\d{4}-\d\d|\d{8}"
    r"|(?:\d{1,2}[-. ]*)?[^\W\d]{3,9}[-.,/ ]+(?:\d{1,2}[a-z]*,? )?\d{2,4}|\d{1,2}[A-Za-z]{3}\d{2,4}"
)
_TIME = r"(\d{1,4}:\d\d)(?::([0-5]\d))?(?:(?:[.,]|:(?=\d{3}))(\d+))? ?([AaPp][Mm])? ?(Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?"
_MOMENT = re.compile(rf"^(?:({_DATE})(?: ?г\.)?(?:,? +|[T_]|$))?(?:{_TIME})?$|^(.+)$", re.MULTILINE)
"""A cell's date, time, seconds, their fraction, half of the day and zone, or else the whole of it."""
_EITHER_ORDER = re.compile(r"(\d{1,2})[-./](\d{1,2})[-./]\d+")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d[\d.]*)?)?\n")
_YEAR = re.compile(r"(?!0000)\d{4}-")
"""numpy takes a year of any length, such as a mistyped 20244."""
_RESPELLINGS = (
    (r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +", ""),
    (r"^(.*?) ?(\d+:[\d:]+) (\d{4}|\d+[-./]\d+[-./]\d+)$", r"\1 \3 \2"),  # The time goes last.
    (r"^(\d\d?)[./]((?:19|20)\d\d)$", lambda month: f"{month[2]}-{month[1]:0>2}"),
    (r"^(\d{4})[- ]?Q([1-4])$", lambda quarter: f"{quarter[1]}-{3 * int(quarter[2]) - 2:02}"),
)
_EPOCH = datetime(1970, 1, 1)


class _Words(parser.parserinfo):
    MONTHS: list[Any] = [  # noqa: RUF012
        (*english, stem[:3], stem[:4], *(stem + ending for ending in ("", "ь", "я", "а", "й")))
        for english, stem in zip(parser.parserinfo.MONTHS, _RUSSIAN_MONTHS.split(), strict=True)
    ]


_PARSER = parser.parser(_Words())


def parse_moments(text: str) -> tuple[Floats, Floats | None]:
    """The cells, one a line, marked as in `parse_cells`; and their reading with the month first, if both remain."""
    if _ISO.match(text + "\n") and not text.encode().translate(None, b"0123456789-:. T\n"):
        with suppress(ValueError):  # numpy reads a clean ISO column fifty times faster.
            cells = text.split("\n")
            moments, years = np.array(cells, dtype="datetime64[us]"), {cell[:5] for cell in cells} - {""}
            if min(map(len, filter(None, cells))) >= 10 and all(map(_YEAR.fullmatch, years)):
                return (moments - np.datetime64(_EPOCH)) / np.timedelta64(1, "s"), None
    for pattern, usual in _RESPELLINGS:
        if re.search(pattern, text[:2000], re.IGNORECASE | re.MULTILINE):  # Most logs are spared the pass.
            text = re.sub(pattern, usual, text, flags=re.IGNORECASE | re.MULTILINE).replace("\n ", "\n").lstrip(" ")
    dates, times, seconds, fractions, halves, zones, others = zip(*_MOMENT.findall(text), strict=True)
    # A long log repeats its dates and its times, so each is parsed once.
    day_first, month_first = (_each(partial(_date, day_first=first), dates) for first in (True, False))
    offsets = _each(_offset, zones)
    within_day = _each(_time, list(map(str.__add__, times, halves)))
    within_day += _each(lambda digits: int(digits or 0), seconds) + _each(lambda part: float(f"0.{part}"), fractions)
    is_zone = np.isfinite(offsets)
    within_day += np.where(is_zone, offsets[is_zone][:1].sum() - offsets, math.inf)
    within_day += _each(lambda cell: math.inf if cell else 0, others)
    within_day[(_each(is_missing, others) > 0) & (_each(bool, dates) + _each(bool, times) == 0)] = np.nan
    if not any(dates):
        return UNDATED + _past_midnight(within_day), None
    return _settled(day_first + within_day, month_first + within_day, dotted=any("." in date for date in dates[:9]))


def _each(parse: Callable[[str], float], cells: Sequence[str]) -> Floats:
    checkpoint()
    known = dict.fromkeys(cells, math.inf)
    for cell in known:
        with suppress(ValueError, OverflowError):
            known[cell] = parse(cell)
    return np.fromiter(map(known.__getitem__, cells), np.float64, len(cells))


def _date(text: str, *, day_first: bool) -> float:
    order = _EITHER_ORDER.fullmatch(text)
    year_is_last = re.fullmatch(r"(\D+)(\d\d)", text)  # Jan-24 is a month, as a spreadsheet writes it.
    text = f"1 {text}" if year_is_last else text
    date = _PARSER.parse(text, datetime(1, 1, 1), dayfirst=day_first and order is not None)
    # Left to itself, the library swaps the day and the month of one cell if that makes it valid.
    if date.year == 1 or (order and date.day != int(order[1 if day_first else 2])):
        raise ValueError
    return (date - _EPOCH).total_seconds()


def _time(text: str) -> float:
    if not text:
        return 0.0
    hours, rest = text.split(":", 1)
    days, hour = divmod(int(hours), 24)  # A stopwatch runs past 24 hours.
    return days * DAY + (_PARSER.parse(f"{hour}:{rest}", _EPOCH) - _EPOCH).total_seconds()


def _offset(zone: str) -> float:
    offset = _PARSER.parse(f"0:00 {zone}").utcoffset()
    return offset.total_seconds() if offset else 0.0


def _past_midnight(times: Floats) -> Floats:
    """A log that only runs forwards, but for a return to early morning, has gone on to the next day."""
    known = np.isfinite(times)
    steps = np.diff(times[known], prepend=times[known][:1])
    if ((steps >= 0) | (steps < -DAY / 2)).all():
        times[known] += DAY * np.cumsum(steps < 0)
    return times


def _settled(day_first: Floats, month_first: Floats, *, dotted: bool) -> tuple[Floats, Floats | None]:
    """The order that reads more cells wins. Points follow the day. Failing that, far more even steps decide."""
    misses = int(np.isinf(day_first).sum() - np.isinf(month_first).sum())
    if misses or dotted or np.array_equal(day_first, month_first, equal_nan=True):
        return month_first if misses > 0 else day_first, None
    first, second = (_unevenness(each) for each in (day_first, month_first))
    if max(first, second) > 5 * min(first, second):
        return day_first if first < second else month_first, None
    return day_first, month_first


def _unevenness(moments: Floats) -> float:
    gaps = np.diff(np.unique(moments[np.isfinite(moments)]))
    return float(gaps.max() / np.median(gaps)) if len(gaps) else 1.0
