"""A parameter is declared once. Its widget, checks, saved form and --set option all follow from that."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Literal, Self, TypeVar, cast

from practilab.core.base.numbers import parse_number
from practilab.core.base.text import InputError, Text, _
from practilab.core.data.dataset import Dataset

Value = bool | int | float | str
Values = dict[str, Value]
"""Parameters' values under their names, as in --set, lessons and saved work."""
V = TypeVar("V", bound=Value)
N = TypeVar("N", int, float)


@dataclass(frozen=True)
class Settings:
    """A lab's parameter values, and where its numbers come from."""

    values: Mapping[str, Value]
    simulated: bool = True
    knows_truth: bool = True
    inputs: int = 1
    has_data: bool = False
    secret: frozenset[str] = frozenset()
    """The parameters that a variant sets and hides."""
    traits: frozenset[str] = frozenset()
    """What a lab has found out about its data, where its controls and exhibits depend on that."""

    def __getitem__(self, parameter: "Parameter[V]") -> V:
        return cast(V, self.values[parameter.name])


Condition = Callable[[Settings], bool]


def always(settings: Settings) -> bool:
    return True


def never(settings: Settings) -> bool:
    return False


def simulated(settings: Settings) -> bool:
    return settings.simulated


def knows_truth(settings: Settings) -> bool:
    return settings.knows_truth


def lacks_truth(settings: Settings) -> bool:
    return not settings.knows_truth


@dataclass(frozen=True, eq=False)
class Parameter(Generic[V]):
    """`implies` is set along with it: typing h switches off the rule that was choosing h."""

    name: str
    label: Text
    help: Text
    default: V
    symbol: str = field(default="", kw_only=True)
    """Stands for it in a caption, as in “β = 0.1”."""
    when: Condition = field(default=always, kw_only=True)
    offered: Condition = field(default=always, kw_only=True)
    """False while it applies but the window shows nothing that depends on it, as with k when its curve is hidden."""
    implies: Mapping[str, Value] = field(default_factory=dict, kw_only=True)
    affects_numbers: bool = field(default=True, kw_only=True)
    """False for what only changes the view. Studies and reports pass over those."""
    for_table: Callable[[Dataset], V] | None = field(default=None, kw_only=True)
    """What it starts as on a user's table or an example, in place of the default."""

    def to(self, value: V) -> Values:
        return {self.name: value}

    def check(self, value: Value) -> V:
        """The value in its proper type. Text, as typed in a field or after --set, is parsed."""
        raise NotImplementedError

    def applies(self, settings: Settings) -> bool:
        return self.when(settings) and self.name not in settings.secret

    def takes_effect(self, settings: Settings) -> bool:
        """Whether it applies, and no rule overrides it."""
        return self.applies(settings) and self.implies.items() <= settings.values.items()

    def describe(self, value: Value) -> Text | float:
        return value

    def refuse(self, message: Text) -> InputError:
        return InputError(_("{label}: {problem}", label=self.label, problem=message), self.name)


@dataclass(frozen=True)
class SliderRange:
    """What the model knows of a slider: its reach on these data, and the value that a rule chose."""

    low: float
    high: float
    value: float | None = None


@dataclass(frozen=True, eq=False)
class Number(Parameter[N]):
    """The slider runs from low to high; the field takes anything within `limits`, if they are given.

    With a whole default, it takes whole numbers only. The scale "log0" is logarithmic, with an exact zero.
    """

    low: float
    high: float
    scale: Literal["linear", "log", "log0"] = "linear"
    limits: tuple[float, float] | None = None
    slides: bool = True
    """False where neighbouring values have nothing in common, as with a seed."""
    quantity: Text = ""
    """Numbers that are scales of one quantity share one control."""

    @property
    def whole(self) -> bool:
        return isinstance(self.default, int)

    @property
    def _allowed(self) -> tuple[float, float]:
        return self.limits or (0 if self.scale == "log0" else self.low, self.high)

    def nearest(self, value: float) -> float:
        return min(max(value, self._allowed[0]), self._allowed[1])

    def check(self, value: Value) -> N:
        if isinstance(value, str):
            try:
                value = parse_number(value, whole=self.whole)
            except InputError as error:
                raise self.refuse(error.message) from None
        low, high = self._allowed
        if isinstance(value, bool) or not low <= value <= high:
            raise self.refuse(_("give a number from {low} to {high}.", low=low, high=high))
        if self.whole and value != int(value):
            raise self.refuse(_("give a whole number."))
        return type(self.default)(value)

    def at(self, position: float, span: SliderRange | None = None) -> float:
        """The value at a slider position from 0 to 1, rounded to what a mouse can mean."""
        low, high = (span.low, span.high) if span else (self.low, self.high)
        if position <= 0 or position >= 1:
            value = high if position >= 1 else 0 if self.scale == "log0" else low
        elif self.scale == "linear":
            value = round(low + position * (high - low), 2 - math.floor(math.log10(high - low or 1) - 0.3))
        else:
            value = float(f"{low * (high / low) ** position:.3g}")
        return round(value) if self.whole else float(value)

    def position(self, value: float, span: SliderRange | None = None) -> float:
        low, high = (span.low, span.high) if span else (self.low, self.high)
        if value <= low or value >= high:
            return float(value > low)
        if self.scale == "linear":
            return (value - low) / (high - low)
        return math.log(value / low) / math.log(high / low)


@dataclass(frozen=True)
class Option:
    id: str
    label: Text
    when: Condition = always
    shape: tuple[float, ...] = ()
    """Heights from 0 to 1. Options that all have one are chosen by their pictures."""
    tone: Literal["", "good", "warning", "problem"] = ""
    """The colour of a verdict."""


@dataclass(frozen=True, eq=False)
class Choice(Parameter[str]):
    options: tuple[Option, ...]

    def check(self, value: Value) -> str:
        word = str(value).strip().lower()
        names = tuple(option.id for option in self.options)
        if word not in names:
            raise self.refuse(_("“{value}” is not one of {names}.", value=str(value), names=names))
        return word

    def among(self, *ids: str, given: Condition = always) -> Condition:
        """The condition that one of these options is chosen."""
        ids = tuple(map(self.check, ids))
        return lambda settings: settings[self] in ids and given(settings)

    def only(self, *ids: str) -> Self:
        return replace(self, options=tuple(map(self.option, ids)))

    def option(self, value: Value) -> Option:
        return next(option for option in self.options if option.id == value)

    def describe(self, value: Value) -> Text:
        return self.option(value).label


@dataclass(frozen=True, eq=False)
class Switch(Parameter[bool]):
    def check(self, value: Value) -> bool:
        word = str(value).strip().lower()
        if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
            raise self.refuse(_("give “yes” or “no”."))
        return word in ("true", "yes", "on", "1")


@dataclass(frozen=True, eq=False)
class Line(Parameter[str]):
    """A line of the user's text: a name, a unit or a formula."""

    longest: int = 500

    def check(self, value: Value) -> str:
        text = " ".join(str(value).split())
        if len(text) > self.longest:
            raise self.refuse(_("the text is longer than the limit of {limit} characters.", limit=self.longest))
        if not text.isprintable():
            raise self.refuse(_("the text holds a character that cannot be printed."))
        return text


_SEED_HELP = _("The same seed gives the same random sample on every computer.")
SEED = Number("seed", _("Seed"), _SEED_HELP, 2, 0, 100, limits=(0, 2**31), slides=False, when=simulated)
"""A lab that has it can draw a new sample, and can have studies and variants."""


P = TypeVar("P", bound=Parameter[Any])


def view_only(*parameters: P) -> tuple[P, ...]:
    return tuple(replace(parameter, affects_numbers=False) for parameter in parameters)
