"""The state of the design-of-experiments lab. Besides its values it has a journal of runs."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

from practilab.core.base.text import Text, _, join, subscript
from practilab.core.doe import default_generators
from practilab.core.framework.parameters import Parameter, Settings, Values
from practilab.core.framework.state import LabState
from practilab.core.labs.doe import parameters as p
from practilab.core.labs.doe.journal import NO_RUNS, Runs
from practilab.core.labs.doe.opening import starting_model
from practilab.core.labs.doe.presets import PRESETS
from practilab.core.labs.doe.traits import traits_of
from practilab.core.labs.maps import ACROSS, UP

_PLAN: tuple[Parameter[Any], ...] = (p.FACTORS, *p.PLAN_CONTROLS, *p.POSITION)
_USUAL_TERMS = p.DROPPED.to("") | p.ADDED.to("")


@dataclass(frozen=True)
class DoeState(LabState):
    journal: Runs = NO_RUNS
    """It belongs to the object: simulated runs, or those of a real one with the y that the user typed."""
    continued: Mapping[tuple[str, ...], Runs] = field(default_factory=dict)
    """The runs added to the table on view, for each choice of its columns."""
    stated: frozenset[str] = frozenset()
    """The ends of the factors' ranges that the user has set. A real object's others only bound the sliders."""

    REAL: ClassVar[Values] = p.OBJECT.to("real")

    @property
    def settings(self) -> Settings:
        return replace(super().settings, traits=traits_of(self.data)) if self.data else super().settings

    @property
    def runs(self) -> Runs:
        """The journal of the table on view, or else that of the object."""
        return self.continued.get(self.data.selection.names, NO_RUNS) if self.data else self.journal

    def with_runs(self, runs: Runs) -> Self:
        if self.data is None:
            return replace(self, journal=runs)
        continued = {**self.continued, self.data.selection.names: runs}
        return replace(self, continued={columns: added for columns, added in continued.items() if len(added.y)})

    def object_inputs(self) -> int:
        return self[p.FACTORS]

    def own_work(self) -> Hashable:
        """An experiment is listed once for each plan that it was left on. Its plans share the measurements."""
        if self.is_real and (len(self.journal.y) or self._is_set_up()):
            return self.serial, *(self[each] for each in _PLAN)
        return self.data.table if self.data and self.continued else super().own_work()

    def title(self) -> Text:
        if not self.is_real:
            return super().title()
        factors = range(self[p.FACTORS])
        centre = tuple(join(self[p.NAMES[j]] or "u" + subscript(j + 1), " = ", self[p.CENTRES[j]]) for j in factors)
        return _("My experiment {number}: {centre}", number=self.serial, centre=centre)

    def with_work_of(self, later: Self) -> Self:
        if self.data:
            return replace(self, continued=later.continued)
        names: Values = {each.name: later[each] for each in p.DESCRIPTION}
        return replace(self.with_values(names), journal=later.journal, stated=later.stated)

    def gives_way_to(self, experiment: Self) -> bool:
        return not self._is_set_up() or all(self[each] == experiment[each] for each in (*_PLAN, *p.DESCRIPTION))

    def following(self, before: Self) -> Self:
        def changed(*parameters: Parameter[Any]) -> bool:
            return any(self[each] != before[each] for each in parameters)

        new_data = self.data is not before.data
        state = replace(self, stated=self.stated | {end.name for end in (*p.LOWS, *p.HIGHS) if changed(end)})
        values: Values = {}
        if changed(p.FACTORS):
            factors = self[p.FACTORS]
            values |= p.GENERATORS.to(default_generators(factors) if factors > 2 else "")
            values |= p.CUBE.to("factorial") if factors == 2 else {}
        if changed(p.OBJECT) or new_data:
            preset = None if self.data else PRESETS.get(self[p.OBJECT])
            values |= p.GOAL.to(preset.goal if preset else "maximum")
        if new_data or changed(p.FACTORS, p.MODEL):
            values |= _USUAL_TERMS
        if new_data and self.data:
            values |= p.STARS.to("none") | starting_model(self.data)
        elif new_data or (self[p.PLAN] in p.SECOND_ORDER) != (before[p.PLAN] in p.SECOND_ORDER):
            values |= _USUAL_TERMS | p.MODEL.to("quadratic" if self[p.PLAN] in p.SECOND_ORDER else "linear")
        elif changed(p.STARS) and before[p.STARS] == "none":
            values |= p.MODEL.to("quadratic")
        if (self.data and self.data.table) is not (before.data and before.data.table):
            state = replace(state, continued={})
        if new_data or changed(p.FACTORS):
            values = ACROSS.to("1") | UP.to("2") | values
        elif self[ACROSS] == self[UP]:
            values |= ACROSS.to(before[UP]) | UP.to(before[ACROSS])
        for j in range(self[p.FACTORS]):
            if self.is_real and changed(p.CENTRES[j], p.STEPS[j]):
                values |= {end: value for end, value in self._range_around_plan(j).items() if end not in state.stated}
        if changed(p.OBJECT) or (changed(p.FORMULA, p.FACTORS) and not self.is_real):
            state = replace(state, journal=NO_RUNS)
        if changed(p.FACTORS, ACROSS, UP):
            state = replace(state, pins=())
        return state.with_values(values)

    def _is_set_up(self) -> bool:
        return any(self[each] != each.default for each in (*_PLAN, *p.DESCRIPTION))

    def _range_around_plan(self, j: int) -> Values:
        """A real factor's sliders follow a centre or step typed beyond them."""
        centre, step, low, high = (self[each[j]] for each in (p.CENTRES, p.STEPS, p.LOWS, p.HIGHS))
        if low <= centre <= high and step <= (high - low) / 2:
            return {}
        return p.LOWS[j].to(max(centre - 5 * step, -1e12)) | p.HIGHS[j].to(min(centre + 5 * step, 1e12))
