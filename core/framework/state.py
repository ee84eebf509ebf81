"""The state of one lab, frozen."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import ClassVar, Self, cast

from practilab.core.base.arrays import Floats
from practilab.core.base.text import Text, _
from practilab.core.data.dataset import Dataset
from practilab.core.data.examples import data_title, is_own
from practilab.core.framework.parameters import Parameter, Settings, V, Value, Values


@dataclass(frozen=True, eq=False)
class Pin:
    """A curve kept for comparison, with the settings that label it."""

    x: Floats
    y: Floats
    settings: Values


@dataclass(frozen=True)
class Variant:
    """A student's object. Its `secret` values follow from the number, and are never shown or saved."""

    number: int
    secret: Values


@dataclass(frozen=True)
class Study:
    """How `readouts` depend on the parameter `sweep`, for each of the `options` of `compare`.

    `values` are the lab's other settings. `also` names parameters that move with the swept one. `theory` and
    `tuned` are empty, or have an entry for each readout: the readout that predicts it, and the parameter that
    is set to minimise its mean. With `show_tuned`, that parameter's best value is the result.
    Without `compare`, `options` limit a swept choice.
    """

    values: Values
    sweep: str
    readouts: tuple[str, ...]
    low: float = 0.0
    high: float = 1.0
    points: int = 8
    log_x: bool = False
    log_y: bool = False
    compare: str = ""
    options: tuple[Value, ...] = ()
    repeats: int = 100
    seed: int = 1
    also: tuple[str, ...] = ()
    theory: tuple[str, ...] = ()
    tuned: tuple[str, ...] = ()
    show_tuned: bool = False
    variance: bool = False
    slope: float | None = None
    name: str = ""
    variant: int = 0
    """With one, its object takes the place of the one in `values`."""


@dataclass(frozen=True, eq=False)
class StudyResult:
    """`outcomes` is indexed [repeat, option, point, readout, trial], and `trials` likewise but for the repeat.

    The trials are the values that a tuned parameter was given. With nothing tuned there is one, NaN.
    """

    study: Study
    trials: Floats
    outcomes: Floats


@dataclass(frozen=True)
class LabState:
    """What every lab holds. A lab that holds more, or whose values depend on each other, has a subclass."""

    values: Values
    data: Dataset | None = None
    pins: tuple[Pin, ...] = ()
    study: StudyResult | None = None
    serial: int = 0
    """The document numbers the user's own sources as they appear. Edits keep the number."""
    variant: Variant | None = None

    REAL: ClassVar[Values] = {}
    """The values with which the outputs are typed in rather than simulated, if the lab has such."""

    def __getitem__(self, parameter: Parameter[V]) -> V:
        return cast(V, self._secret.get(parameter.name, self.values[parameter.name]))

    def with_values(self, values: Values) -> Self:
        return replace(self, values=self.values | values)

    @property
    def is_real(self) -> bool:
        return bool(self.REAL) and self.data is None and self.REAL.items() <= self.values.items()

    @property
    def _secret(self) -> Values:
        return self.variant.secret if self.variant else {}

    @property
    def settings(self) -> Settings:
        values, secret, is_open = self.values | self._secret, frozenset(self._secret), self.variant is None
        if data := self.data:
            return Settings(values, False, data.keeps_truth and is_open, data.x.shape[1], True, secret)
        return Settings(values, not self.is_real, not self.is_real and is_open, self.object_inputs(), False, secret)

    def revealed(self) -> Self:
        """The same simulation with nothing hidden."""
        return replace(self, values=self.values | self._secret, variant=None)

    @property
    def controlled(self) -> Settings:
        """The settings that decide which controls are on view. An edited sample keeps those of its simulation."""
        return replace(self, data=None).settings if self.data and self.data.keeps_truth else self.settings

    def object_inputs(self) -> int:
        return 1

    def why_medians(self) -> Text:
        """Why a study must summarise its repeats by medians, if it must."""
        return ""

    def following(self, before: Self) -> Self:
        """Brought in line with the edit that led to it, as when a new object resets the factors."""
        return self

    def own_work(self) -> Hashable:
        """What the user has opened or typed here, or None. It is equal in states that hold the same work."""
        data = self.data
        return (data.table or data) if data and is_own(data) else None

    def title(self) -> Text:
        """Names the source of the numbers."""
        if self.data:
            return data_title(self.data)
        return _("Variant {number}", number=self.variant.number) if self.variant else _("Simulation")

    def with_work_of(self, later: Self) -> Self:
        """With whatever was typed since, in a later state of the same experiment."""
        return self

    def gives_way_to(self, experiment: Self) -> bool:
        """Whether that experiment can take this simulation's place with no loss of what was set up here."""
        return True
