"""What a lab declares, and how a scene is put together from that."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.cancelling import checkpoint
from practilab.core.base.memo import memo
from practilab.core.base.text import InputError, Text, _, join
from practilab.core.data.dataset import Dataset, Needs
from practilab.core.data.examples import data_notices
from practilab.core.framework.document import LabState, Pin, Study
from practilab.core.framework.parameters import (
    Condition,
    Number,
    Option,
    Parameter,
    Settings,
    SliderRange,
    Value,
    always,
)
from practilab.core.framework.scene import Absent, Content, Curve, Figure, Notice, Overlay, Range, Reading, Role, Scene


class Model:
    """The lazy computations behind one state of a lab. Subclasses cache theirs with @memo."""

    def __init__(self, state: LabState, settings: Settings) -> None:
        self.state = state
        self.settings = settings
        self.views: Mapping[str, Range] = {}
        """The x range on the screen of each figure that is not in its fitted view: curves are computed for it."""
        self.view: Range | None = None
        """That of the figure being made."""
        self.tuned: dict[object, float] = {}
        """What this model found by slow searches."""
        self.borrowed: Mapping[object, float] = {}
        """An earlier model's `tuned`. While a slider moves, it stands in for the searches until the hand rests."""
        self.is_draft = False

    def slider_ranges(self) -> dict[str, SliderRange]:
        return {}

    def notices(self) -> Iterable[Notice]:
        return ()

    def pinned_settings(self) -> dict[str, Value]:
        """What tells the present estimate from the next one."""
        return {}


STUDY_PAGE = "study"
"""The page that every lab is given for its studies."""
M = TypeVar("M", bound=Model)


class Undefined(InputError):
    """A value that does not exist for these data. The message says why."""


@dataclass(frozen=True)
class Gesture:
    """Where the mouse is and where its drag began, on which item, or what was typed in which cells."""

    x: float = math.nan
    y: float = math.nan
    start: tuple[float, float] = (math.nan, math.nan)
    index: int = -1
    column: int = -1
    cells: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True)
class Exhibit(Generic[M]):
    """A figure, table or piece of prose. `width` is its share of a row; a footer shows its hint."""

    id: str
    title: Text
    make: Callable[[M], Content]
    when: Condition = always
    width: int = 3
    footer_lines: int = 0
    in_report: bool = True


@dataclass(frozen=True)
class Readout(Generic[M]):
    name: str
    label: Text
    read: Callable[[M], float | int | bool | Option]
    when: Condition = always
    numeric: bool = True


@dataclass(frozen=True)
class Action(Generic[M]):
    """A button."""

    name: str
    label: Text
    help: Text
    apply: Callable[[M], LabState]
    when: Condition = always


@dataclass(frozen=True)
class Group:
    """Controls under one heading, shown on the named pages, or on all."""

    title: Text
    controls: tuple[Parameter | Action[Any], ...]
    pages: tuple[str, ...] = ()
    folded: bool = False


@dataclass(frozen=True)
class Page:
    """One screen of a tab: a row of main exhibits, a row of companions, and a few readouts."""

    id: str
    title: Text
    main: tuple[str, ...]
    companions: tuple[str, ...] = ()
    readouts: tuple[str, ...] = ()
    when: Condition = always
    companions_height: int = 3
    """Against 5 for the main row."""
    lecture_controls: tuple[str, ...] = ()
    own_notices: Callable[[Model], Iterable[Notice]] | None = None
    """A page with notices of its own does not show the lab's present sample, and never computes it."""


@dataclass(frozen=True)
class Assignment(Generic[M]):
    """How a lab makes its variants: an object from uniform numbers, its sample, and the marking key."""

    draw: Callable[[Floats], dict[str, Value]]
    sample: Callable[[M], Dataset]
    key: Callable[[M], dict[str, float]]
    readouts: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Lab(Generic[M]):
    """The first exhibit is the main figure: the probe and the pinned curves go on it."""

    id: str
    title: Text
    make_model: Callable[[LabState, Settings], M]
    groups: tuple[Group, ...]
    exhibits: tuple[Exhibit[M], ...]
    readouts: tuple[Readout[M], ...]
    pages: tuple[Page, ...]
    needs: Needs
    assignment: Assignment[M]
    gestures: Mapping[str, Callable[[M, Gesture], LabState]] = field(default_factory=dict)
    probe: Callable[[M, float], Overlay | None] | None = None
    follow_up: Callable[[LabState, LabState], LabState] = lambda before, after: after
    """Brings the rest of a state in line with an edit, as when a new object resets the factors."""
    count_inputs: Callable[[Mapping[str, Value]], int] = lambda values: 1
    is_real: Callable[[Mapping[str, Value]], bool] = lambda values: False
    """Whether the outputs are typed in rather than simulated."""
    has_no_means: Callable[[Mapping[str, Value]], bool] = lambda values: False
    """Whether a study must summarise its repeats by medians."""
    studies: Mapping[str, tuple[Text, Study]] = field(default_factory=dict)
    """Ready-made studies with their titles. Their `values` list only what differs from the defaults."""

    @memo
    def parameters(self) -> dict[str, Parameter]:
        controls = (control for group in self.groups for control in group.controls)
        return {control.name: control for control in controls if isinstance(control, Parameter)}

    def parameter(self, name: str) -> Parameter:
        if name not in self.parameters():
            known = tuple(self.parameters())
            raise InputError(_("This lab has no parameter “{name}”. It has: {known}.", name=name, known=known))
        return self.parameters()[name]

    def exhibit(self, exhibit_id: str) -> Exhibit[M]:
        return next(exhibit for exhibit in self.exhibits if exhibit.id == exhibit_id)

    def readout(self, name: str) -> Readout[M]:
        return next(readout for readout in self.readouts if readout.name == name)

    def initial_state(self) -> LabState:
        return LabState({name: parameter.default for name, parameter in self.parameters().items()})

    def settings(self, state: LabState) -> Settings:
        data = state.data
        inputs = data.x.shape[1] if data else self.count_inputs(state.values)
        simulated = data is None and not self.is_real(state.values)
        knows_truth = data.keeps_truth if data else simulated
        return Settings(state.values, simulated, knows_truth, inputs, has_data=data is not None)

    def model(self, state: LabState) -> M:
        return self.make_model(state, self.settings(state))

    def shown(self, model: Model, exhibit_ids: Iterable[str]) -> list[str]:
        return [name for name in exhibit_ids if self.exhibit(name).when(model.settings)]

    def make(self, model: M, exhibit_id: str) -> Content:
        checkpoint()
        model.view = model.views.get(exhibit_id)
        try:
            with np.errstate(all="ignore"):
                content = self.exhibit(exhibit_id).make(model)
        except Undefined as error:
            return Absent(error.message)
        if isinstance(content, Figure) and exhibit_id == self.exhibits[0].id:
            pins = (self._pinned_curve(index, pin) for index, pin in enumerate(model.state.pins))
            return replace(content, layers=(*content.layers, *pins))
        return content

    def make_or_explain(self, model: M, exhibit_id: str) -> Content:
        try:
            return self.make(model, exhibit_id)
        except InputError as error:
            return Absent(error.message)

    def read(self, model: M, name: str) -> Reading:
        readout = self.readout(name)
        try:
            with np.errstate(all="ignore"):
                value = readout.read(model)
        except Undefined as error:
            return Reading(name, readout.label, None, error.message)
        return Reading(name, readout.label, value.item() if isinstance(value, np.generic) else value)

    def readings(self, model: M, names: Iterable[str] | None = None) -> tuple[Reading, ...]:
        readouts = self.readouts if names is None else map(self.readout, names)
        return tuple(self.read(model, readout.name) for readout in readouts if readout.when(model.settings))

    def notices(self, model: M) -> tuple[Notice, ...]:
        with np.errstate(all="ignore"):
            return (*model.notices(), *map(Notice, data_notices(model.state.data)))

    def overlay(self, model: M, x: float) -> Overlay | None:
        with np.errstate(all="ignore"):
            return self.probe(model, x) if self.probe else None

    def first_scene(self, model: M, page: Page) -> Scene:
        """The page's main exhibits, which the window draws without waiting for the rest."""
        exhibits = {name: self.make(model, name) for name in self.shown(model, page.main)}
        return Scene(exhibits, slider_ranges={} if page.own_notices else model.slider_ranges())

    def second_scene(self, model: M, page: Page) -> Scene:
        exhibits = {name: self.make_or_explain(model, name) for name in self.shown(model, page.companions)}
        notices = tuple(page.own_notices(model)) if page.own_notices else self.notices(model)
        return Scene(exhibits, self.readings(model, page.readouts), notices)

    def whole_scene(self, state: LabState) -> Scene:
        """Everything that the lab can show of this state."""
        model = self.model(state)
        first, *others = self.shown(model, (exhibit.id for exhibit in self.exhibits))
        exhibits = {first: self.make(model, first)} | {name: self.make_or_explain(model, name) for name in others}
        return Scene(exhibits, self.readings(model), self.notices(model), model.slider_ranges())

    def essential_settings(self, settings: Settings) -> dict[str, Value]:
        """The values that the numbers depend on. One that a rule overrides, or that is off or blank, is left out."""
        return {
            name: value
            for name, parameter in self.parameters().items()
            if parameter.affects_numbers
            and parameter.takes_effect(settings)
            and (value := settings.values[name]) is not False
            and value != ""
        }

    def describe(self, values: Mapping[str, Value]) -> Text:
        """Settings in a few words, such as “h = 0.4; Kernel: Parabolic”."""
        return join(*(self._describe(self.parameter(name), value) for name, value in values.items()), separator="; ")

    @staticmethod
    def _describe(parameter: Parameter, value: Value) -> Text:
        if isinstance(parameter, Number):
            symbol = (
                parameter.name if len(parameter.name) == 1 else "β" if parameter.name == "beta" else parameter.label
            )
            return join(symbol, " = ", value)
        return parameter.label if value is True else join(parameter.label, ": ", parameter.describe(value))

    def _pinned_curve(self, index: int, pin: Pin) -> Curve:
        return Curve(f"pin-{index}", Role.SERIES, pin.x, pin.y, series=index + 2, label=self.describe(pin.settings))
