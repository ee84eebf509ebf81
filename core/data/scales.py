"""What the numbers of an input stand for, where they are not plain numbers: moments in time, or two named levels."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.text import Text, _, join

DAY = 86_400
UNDATED = float(np.datetime64("0001-01-01", "s").astype(np.int64))
"""A time with no date falls on this day. Moments are seconds since 1970."""
_UNITS: dict[int, Text] = {DAY: _("days"), 3600: _("hours"), 60: _("minutes"), 1: _("seconds")}


@dataclass(frozen=True)
class Clock:
    """x counts units of so many seconds from the origin, which keeps h and a model's coefficients readable."""

    origin: float
    unit: int

    @classmethod
    def of(cls, moments: Floats) -> Self:
        """The largest unit that fits five times, from the start of the one in which the moments begin."""
        if not len(moments):
            return cls(0, DAY)
        first, span = float(moments.min()), float(np.ptp(moments))
        unit = next((unit for unit in _UNITS if span >= 5 * unit), 1) if (moments % DAY).any() else DAY
        return cls(first - first % unit, unit)

    @property
    def unit_name(self) -> Text:
        return _UNITS.get(self.unit, "")

    def show(self, x: float, exact: bool = True) -> Text:
        """A moment, without the parts that are zero. One that is not `exact` stops at a hundredth of the unit."""
        moment = round(self.origin + x * self.unit, 6)
        if not exact:
            moment = round(moment / 60) * 60 if self.unit > 60 else round(moment, 2)
        date, time = written_moment(moment)
        return join(*filter(None, (date, time if moment % DAY or not date else "")), separator=" ")


@dataclass(frozen=True)
class Levels:
    """The names of x = −1 and x = +1."""

    low: str
    high: str

    def show(self, x: float, exact: bool = True) -> Text | float:
        return {-1.0: self.low, 1.0: self.high}.get(round(x, 9), x)


Scale = Clock | Levels | None


def shown_on(scale: Scale, x: float, *, exact: bool = True) -> Text | float:
    return scale.show(x, exact) if scale and math.isfinite(x) else x


def written_moment(moment: float) -> tuple[Text, str]:
    """The date, if there is one, and the time of day."""
    moment = min(max(moment, UNDATED - 366 * DAY), 2.5e11)
    date, time = str(np.datetime64(round(moment * 1e6), "us")).split("T")
    year, month, day = date.rsplit("-", 2)
    time = time.rstrip("0").rstrip(".")
    time = time.removesuffix(":00") if len(time) == 8 else time
    return _("{year}-{month}-{day}", year=year, month=month, day=day) if int(year) > 1 else "", time
