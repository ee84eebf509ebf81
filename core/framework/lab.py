"""What a lab declares, and how a scene is put together from that."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pkgutil import resolve_name
from typing import Any, Generic, Self, TypeVar

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.cancelling import checkpoint
from practilab.core.base.memo import memo
from practilab.core.base.text import InputError, Lowered, Text, _, join
from practilab.core.data.examples import Example, data_notices, row_notices
from practilab.core.data.selection import Needs
from practilab.core.framework.hiding import HIDE, without_hidden
from practilab.core.framework.model import Action, Exhibit, ForView, M, Model, Readout, Undefined, View
from practilab.core.framework.parameters import (
    SEED,
    Choice,
    Condition,
    Number,
    Parameter,
    Settings,
    Value,
    Values,
    always,
)
from practilab.core.framework.scene import Absent, Content, Curve, Figure, Notice, Overlay, Range, Reading, Role, Scene
from practilab.core.framework.state import LabState, Pin, Study, Variant
from practilab.core.framework.worksheet import Worksheet
from practilab.core.simulation.streams import Stream, uniforms

MOST_VARIANTS = 999
STUDY_PAGE = "study"
"""The page that a lab with studies is given."""
Control = Parameter[Any] | Action[Any]
Views = Mapping[str, Range]
"""The range of x on the screen, for each figure that is not in its fitted view."""


@dataclass(frozen=True)
class Page(Generic[M]):
    """One screen of a tab: a row of main exhibits, a row of companions, and a few readouts."""

    id: str
    title: Text
    main: tuple[Exhibit[M], ...]
    companions: tuple[Exhibit[M], ...] = ()
    readouts: tuple[Readout[M], ...] = ()
    lecture_controls: tuple[Control, ...] = ()
    when: Condition = always
    companions_height: float = 1.3
    """Against 5 for the main row. A row of tables and text takes no more than it needs."""
    spare: tuple[Exhibit[M], ...] = ()
    """A third row, for when the other two leave room."""
    own_notices: Callable[[Model], Iterable[Notice]] | None = None
    """A page with notices of its own does not show the lab's present sample, and never computes it."""

    def in_motion(self, state: LabState) -> Self:
        """The order of work while a slider moves: a slow main exhibit does not hold up a quick one."""
        quick = tuple(each for each in shown(self.main, state) if not each.slow)
        slow = tuple(each for each in self.main if each.slow)
        return replace(self, main=quick, companions=(*slow, *self.companions)) if quick and slow else self


@dataclass(frozen=True)
class Group:
    """Controls under one heading, shown on these pages, or on all."""

    title: Text
    controls: tuple[Control, ...]
    pages: tuple[Page[Any], ...] = ()
    folded: bool = False
    folded_on: tuple[Page[Any], ...] = ()
    """Pages on which it starts folded, although it is open on the others."""


@dataclass(frozen=True)
class Assignment(Generic[M]):
    """How a lab makes its variants: an object from uniform numbers, and the sums and readouts of the marking key."""

    draw: Callable[[Floats], Values]
    key: Callable[[M], Iterable[Reading]]
    readouts: tuple[str, ...]
    secret: tuple[Parameter[Any], ...]
    """What describes the object. A student may change all the rest."""


LabModel = TypeVar("LabModel", bound=Model)


@dataclass(frozen=True, eq=False, kw_only=True)
class Lab(Generic[LabModel]):
    module: str
    """The module in which it is declared as LAB. That is how a study's processes find it."""
    id: str
    number: int
    """Fixed for good, as its variants' seeds follow from it."""
    title: Text
    model: Callable[[Any], LabModel]
    groups: tuple[Group, ...]
    pages: tuple[Page[LabModel], ...]
    main_figure: Exhibit[LabModel]
    """The probe and the pinned curves go on it."""
    readouts: tuple[Readout[LabModel], ...]
    state_type: type[LabState] = LabState
    needs: Needs | None = None
    """What it takes from a table, if it takes any."""
    examples: tuple[Example, ...] = ()
    assignment: Assignment[LabModel] | None = None
    probe: Callable[[LabModel, float], Overlay | None] | None = None
    worksheets: Mapping[str, Callable[[LabModel], Worksheet]] = field(default_factory=dict)
    """Hand calculations that a lesson's step can set."""
    studies: Mapping[str, tuple[Text, Study]] = field(default_factory=dict)
    """Ready-made studies with their titles. Their `values` list only what differs from the defaults."""

    def __reduce__(self) -> tuple[object, ...]:
        return resolve_name, (f"{self.module}:LAB",)

    @property
    def controls(self) -> tuple[Control, ...]:
        in_groups = (control for group in self.groups for control in group.controls)
        on_cards = {switch.name: switch for exhibit in self.exhibits().values() for switch in exhibit.switches}
        return *in_groups, *on_cards.values(), HIDE

    @memo
    def parameters(self) -> dict[str, Parameter[Any]]:
        return {control.name: control for control in self.controls if isinstance(control, Parameter)}

    @memo
    def exhibits(self) -> dict[str, Exhibit[LabModel]]:
        on_pages = (exhibit for page in self.pages for exhibit in (*page.main, *page.companions))
        return {exhibit.id: exhibit for exhibit in (self.main_figure, *on_pages)}

    def parameter(self, name: str) -> Parameter[Any]:
        if name not in self.parameters():
            known = tuple(self.parameters())
            raise InputError(_("This lab has no parameter “{name}”. It has: {known}.", name=name, known=known))
        return self.parameters()[name]

    def readout(self, name: str) -> Readout[LabModel]:
        return next(readout for readout in self.readouts if readout.name == name)

    @property
    def has_seed(self) -> bool:
        return SEED.name in self.parameters()

    def table_needs(self) -> Needs:
        if self.needs is None:
            raise InputError(_("This lab takes no tables."))
        return self.needs

    def initial_state(self) -> LabState:
        return self.state_type({name: parameter.default for name, parameter in self.parameters().items()})

    def variant_values(self, number: int) -> Values:
        """What a variant's first sample is drawn with, where that is not the default."""
        if self.assignment is None:
            raise InputError(_("This lab has no variants."))
        if not 1 <= number <= MOST_VARIANTS:
            raise InputError(_("A variant is a number from 1 to {limit}.", limit=MOST_VARIANTS))
        seed = 1000 * self.number + number
        return self.assignment.draw(uniforms(seed, Stream.VARIANT, 16)) | SEED.to(seed)

    @memo
    def variant(self, number: int) -> Variant:
        drawn, secret = self.variant_values(number), self.assignment.secret if self.assignment else ()
        return Variant(number, {each.name: drawn.get(each.name, self.parameter(each.name).default) for each in secret})

    def make(self, model: LabModel, exhibit: Exhibit[LabModel], view: View = None) -> Content:
        checkpoint()
        try:
            with np.errstate(all="ignore"):
                content = exhibit.make.make(model, view) if isinstance(exhibit.make, ForView) else exhibit.make(model)
        except Undefined as error:
            return Absent(error.message)
        if isinstance(content, Figure) and exhibit is self.main_figure:
            pins = (self._pinned_curve(index, pin) for index, pin in enumerate(model.state.pins))
            content = replace(content, layers=(*content.layers, *pins))
        return without_hidden(content, exhibit.id, model.settings) if isinstance(content, Figure) else content

    def make_or_explain(self, model: LabModel, exhibit: Exhibit[LabModel], view: View = None) -> Content:
        try:
            return self.make(model, exhibit, view)
        except InputError as error:
            return Absent(error.message)

    def readings(self, model: LabModel, readouts: Iterable[Readout[LabModel]] | None = None) -> tuple[Reading, ...]:
        """Of these readouts, or else all that the lab and its model have."""
        if readouts is None:
            return (*self.readings(model, self.readouts), *model.own_readings())
        return tuple(readout.reading(model) for readout in readouts if readout.when(model.settings))

    def notices(self, model: LabModel, *, brief: bool = False) -> tuple[Notice, ...]:
        """What became of the data's rows comes first, as only a few lines are on view."""
        with np.errstate(all="ignore"):
            data, method = model.state.data, filter(None, [model.method()])
            rows, origin = (row_notices(data), data_notices(data)) if data else ((), ())
            return (*map(Notice, (*rows, *method)), *(() if brief else model.notices()), *map(Notice, origin))

    def overlay(self, model: LabModel, x: float) -> Overlay | None:
        with np.errstate(all="ignore"):
            return self.probe(model, x) if self.probe else None

    def first_scene(self, model: LabModel, page: Page[LabModel], views: Views) -> Scene:
        """The page's main exhibits, which the window draws without waiting for the rest."""
        exhibits = {each.id: self.make(model, each, views.get(each.id)) for each in shown(page.main, model.state)}
        return Scene(exhibits, slider_ranges={} if page.own_notices else model.slider_ranges())

    def second_scene(self, model: LabModel, page: Page[LabModel], views: Views) -> Scene:
        companions = shown((*page.companions, *page.spare), model.state)
        exhibits = {each.id: self.make_or_explain(model, each, views.get(each.id)) for each in companions}
        notices = tuple(page.own_notices(model)) if page.own_notices else self.notices(model)
        return Scene(exhibits, self.readings(model, page.readouts), notices)

    def whole_scene(self, state: LabState) -> Scene:
        """Everything that the lab can show of this state."""
        model, (first, *others) = self.model(state), shown(self.exhibits().values(), state)
        exhibits = {first.id: self.make(model, first)} | {each.id: self.make_or_explain(model, each) for each in others}
        return Scene(exhibits, self.readings(model), self.notices(model), model.slider_ranges())

    def essential_settings(self, settings: Settings) -> Values:
        """The values that the numbers depend on. One that a rule overrides, or that is off or blank, is left out."""
        return {
            name: value
            for name, parameter in self.parameters().items()
            if parameter.affects_numbers
            and parameter.takes_effect(settings)
            and (value := settings[parameter]) is not False
            and value != ""
        }

    def describe(self, values: Mapping[str, Value]) -> Text:
        """Settings in a few words, such as “h = 0.4; Kernel: Parabolic”."""
        return join(*(self._describe(self.parameter(name), value) for name, value in values.items()), separator="; ")

    def in_words(self, values: Mapping[str, Value]) -> Text:
        """Settings as part of a sentence, such as: h = 0.4, kernel “Parabolic”."""

        def phrase(parameter: Parameter[Any], value: Value) -> Text:
            if isinstance(parameter, Number):
                return join(parameter.symbol or Lowered(parameter.label), "\u00a0=\u00a0", value)
            if isinstance(parameter, Choice):
                return _("{label} “{value}”", label=Lowered(parameter.label), value=parameter.describe(value))
            return Lowered(parameter.label) if value is True else join(Lowered(parameter.label), " ", value)

        return join(tuple(phrase(self.parameter(name), value) for name, value in values.items()))

    @staticmethod
    def _describe(parameter: Parameter[Any], value: Value) -> Text:
        if isinstance(parameter, Number):
            return join(parameter.symbol or parameter.label, " = ", value)
        return parameter.label if value is True else join(parameter.label, ": ", parameter.describe(value))

    def _pinned_curve(self, index: int, pin: Pin) -> Curve:
        return Curve(f"pin-{index}", Role.SERIES, pin.x, pin.y, series=index + 2, label=self.describe(pin.settings))


def shown(exhibits: Iterable[Exhibit[M]], state: LabState) -> list[Exhibit[M]]:
    settings = state.settings
    return [exhibit for exhibit in exhibits if exhibit.when(settings) and exhibit.offered(settings)]
