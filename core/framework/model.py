"""What a lab can show or do, each as a function of its model: exhibits, readouts and actions."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Generic, Literal, Self, TypeVar

import numpy as np

from practilab.core.base.text import InputError, Text, _, join
from practilab.core.data.dataset import Dataset
from practilab.core.data.scales import Clock
from practilab.core.framework.parameters import Condition, Option, Settings, SliderRange, Switch, Values, always
from practilab.core.framework.scene import Content, Notice, Range, Reading, Role
from practilab.core.framework.state import LabState


class Undefined(InputError):
    """A value that does not exist for these data. The message says why."""


class Model:
    """The lazy computations behind one state of a lab. Subclasses cache theirs with @memo."""

    def __init__(self, state: LabState) -> None:
        self.state, self.settings = state, state.settings

    def draft(self, state: LabState) -> Self | None:
        """A rough model of a nearby state that borrows this one's slow searches, for use while a slider moves."""
        return None

    def slider_ranges(self) -> dict[str, SliderRange]:
        return {}

    def notices(self) -> Iterable[Notice]:
        return ()

    def own_readings(self) -> Iterable[Reading]:
        """Numbers that no lab can declare ahead, as their names come from the state: a typed formula's parameters."""
        return ()

    def method(self) -> Text:
        """What the estimate chose for itself, where the settings do not tell."""
        return ""

    def pinned_settings(self) -> Values:
        """What tells the present estimate from the next one."""
        return {}

    def with_data(self, data: Dataset) -> LabState:
        """The state with a new version of the data on view."""
        return replace(self.state, data=data)

    def dataset(self) -> Dataset:
        """The numbers on view, as a table."""
        if self.state.data is None:
            raise InputError(_("This lab has no sample to save."))
        return self.state.data


M = TypeVar("M", bound=Model, contravariant=True)
View = Range | None
"""The range of x on the screen, or None in the fitted view."""


@dataclass(frozen=True)
class ForView(Generic[M]):
    """Marks a figure whose curves are computed for the range on the screen, so that a zoom shows more detail."""

    make: Callable[[M, View], Content]


@dataclass(frozen=True, eq=False)
class Exhibit(Generic[M]):
    """A figure, table or piece of prose. `width` is its share of a row; a footer shows its hint."""

    id: str
    title: Text
    make: Callable[[M], Content] | ForView[M]
    when: Condition = always
    width: int = 3
    footer_lines: int = 0
    in_report: Condition = always
    offered: Condition = always
    """False while it exists but would only clutter its page."""
    grows: bool = False
    """It gains rows as the user works, so its card keeps its size rather than fit them."""
    slow: bool = False
    """It is too slow to follow a moving slider, and so comes with the companions, even if it is a main exhibit."""
    switches: tuple[Switch, ...] = ()
    """Its optional layers and scales. They are offered on its card, not among the lab's controls."""
    retitle: Callable[[Settings], Text] | None = None
    """Gives another title, or nothing, where the settings change what it shows."""

    def title_for(self, settings: Settings) -> Text:
        return (self.retitle and self.retitle(settings)) or self.title


@dataclass(frozen=True, eq=False)
class Readout(Generic[M]):
    name: str
    label: Text
    read: Callable[[M], float | int | bool | Option]
    when: Condition = always
    numeric: bool = True
    on_x: Literal["", "length", "place"] = ""
    """If the input is time, a length is shown with its unit, and a place as a date."""
    role: Role | None = None
    """That of the curve which it describes, and whose colour it takes."""

    def reading(self, model: M) -> Reading:
        try:
            with np.errstate(all="ignore"):
                value = self.read(model)
        except Undefined as error:
            return Reading(self.name, self.label, None, error.message)
        value = value.item() if isinstance(value, np.generic) else value
        scale = model.state.data.scale() if self.on_x and model.state.data and model.settings.inputs == 1 else None
        if isinstance(scale, Clock) and isinstance(value, float):
            text = scale.show(value, exact=False) if self.on_x == "place" else join(value, " ", scale.unit_name)
            return Reading(self.name, self.label, value, text=text, role=self.role)
        return Reading(self.name, self.label, value, role=self.role)


@dataclass(frozen=True, eq=False)
class Action(Generic[M]):
    """A button."""

    name: str
    label: Text
    help: Text
    apply: Callable[[M], LabState]
    when: Condition = always
