"""Round numbers along an axis, written as the reader's language writes them."""

import math
import re

import numpy as np

from practilab.core.base.text import decimal_mark, show, show_number, superscript
from practilab.core.base.ticks import round_step
from practilab.core.data.scales import DAY, UNDATED, Clock, Levels, written_moment
from practilab.core.framework.scene import Axis, Range

Ticks = list[tuple[float, str]]
_CALENDAR = {
    "s": (1, (1, 2, 5, 10, 15, 30)),
    "m": (60, (1, 2, 5, 10, 15, 30)),
    "h": (3600, (1, 2, 3, 6, 12)),
    "D": (DAY, (1, 2, 7, 14)),
    "M": (2_630_000, (1, 2, 3, 6)),
}
"""numpy's units of time, each with its length in seconds and its round multiples."""


def to_view(axis: Axis, span: Range) -> Range:
    """A range in the units that the view works in: logarithms on a log axis."""
    low, high = (math.log10(max(end, 1e-300)) for end in span) if axis.log else span
    if not (math.isfinite(low) and math.isfinite(high)):
        return 0.0, 1.0
    if abs(high - low) <= 1e-13 * abs(low) or abs(high - low) < 1e-200:
        margin = abs(low) * 1e-3 or 0.5
        return low - margin, high + margin
    return low, high


def axis_ticks(axis: Axis, view: Range, room: float, language: str) -> Ticks:
    """Positions in view units, with labels. About `room` of them fit, but it takes two to make a scale."""
    for more in (1, 1.5, 2.5, 4):
        if len(ticks := _ticks(axis, view, max(room, 2.5) * more, language)) > 1:
            break
    return ticks


def _ticks(axis: Axis, view: Range, room: float, language: str) -> Ticks:
    low, high = view
    if axis.names:
        return [(index, show(name, language)) for index, name in enumerate(axis.names) if low <= index <= high]
    if isinstance(axis.scale, Levels):
        return [(x, show(axis.scale.show(x), language)) for x in (-1.0, 1.0) if low <= x <= high]
    if isinstance(axis.scale, Clock) and (ticks := _moments(axis.scale, low, high, room, language)):
        return ticks
    if not axis.log:
        return _linear(low, high, room, language)
    low, high = max(low, -300), min(high, 300)
    if high - low < 0.8:
        return [(math.log10(value), text) for value, text in _linear(10**low, 10**high, room, language) if value > 0]
    multiples = (1, 2, 5) if 3 * (high - low) <= room + 1 else (1, 3) if 2 * (high - low) <= room + 1 else (1,)
    stride = max(1, math.ceil((high - low) / (room + 1)))
    return [
        (power + math.log10(multiple), _power_label(multiple, power, language, low >= -4 and high < 5))
        for power in range(math.floor(low / stride) * stride, math.ceil(high) + 1, stride)
        for multiple in multiples
        if low - 1e-9 <= power + math.log10(multiple) <= high + 1e-9
    ]


def _power_label(multiple: int, power: int, language: str, plain: bool) -> str:
    if plain or power == 0:
        return show_number(multiple * 10.0**power, language)
    return ("" if multiple == 1 else f"{multiple}·") + "10" + superscript(power)


def _linear(low: float, high: float, room: float, language: str) -> Ticks:
    if not high > low:
        return []
    step = round_step((high - low) / room, at_least=0.8)
    values = [i * step for i in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
    decimals = -math.floor(math.log10(step) + 1e-9)
    largest = max(abs(low), abs(high))
    if decimals > 5 or largest >= 1e12:
        digits = min(15, math.floor(math.log10(largest)) + decimals + 1)
        return [(value, show_number(value, language, max(digits, 1))) for value in values]
    marks = str.maketrans({"-": "−", ".": decimal_mark(language)})
    return [(value, f"{value:.{max(decimals, 0)}f}".translate(marks)) for value in values]


def _moments(clock: Clock, low: float, high: float, room: float, language: str) -> Ticks:
    """Round dates or times. A time is labelled with its date only at midnight, or if no other tick has one."""
    first, last = (clock.origin + end * clock.unit for end in (low, high))
    if not UNDATED - 366 * DAY < first < last < 2.5e11:
        return []
    wanted, years = (last - first) / room, round_step(max((last - first) / 3.156e7 / room, 1))
    steps = (
        (unit, count)
        for unit, (length, counts) in _CALENDAR.items()
        for count in counts
        if length * count >= 0.8 * wanted
    )
    unit, count = next(steps, ("Y", int(years)))
    if wanted < 0.5:
        moments = np.array(
            [first // 1 + value for value, _text in _linear(first % 1, first % 1 + last - first, room, language)]
        )
    else:
        start, stop = (
            int(np.array(int(end), "datetime64[s]").astype(f"datetime64[{unit}]").astype(np.int64))
            for end in (first, last)
        )
        shift = {"Y": 1970, "D": 3}.get(unit, 0)  # numpy counts from a Thursday in 1970, and weeks start on Monday.
        counted = np.arange(start - (start + shift) % count, stop + 1, count)
        moments = counted.astype(f"datetime64[{unit}]").astype("datetime64[s]").astype(np.float64)
    moments = moments[(first <= moments) & (moments <= last)]
    ticks: Ticks = []
    for moment in moments.tolist():
        date, time = written_moment(moment)
        text = show(date, language) if date and not moment % DAY else time.replace(".", decimal_mark(language))
        if date and not ticks and (moments % DAY).all():
            text = f"{show(date, language)} {text}"
        if unit == "Y" and date and len(text) == 10:  # Of a bare date, only the year.
            text = re.findall(r"\d{4}", text)[0]
        ticks.append(((moment - clock.origin) / clock.unit, text))
    return ticks
