"""The state of the design-of-experiments lab. Besides its values it has a journal of runs."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from practilab.core.base.text import InputError, Text, _, join, subscript
from practilab.core.doe import default_generators, fit_surface, model_terms
from practilab.core.framework.parameters import Parameter, Values
from practilab.core.framework.state import LabState
from practilab.core.labs.doe import parameters as p
from practilab.core.labs.doe.journal import NO_RUNS, Runs
from practilab.core.labs.doe.presets import PRESETS
from practilab.core.labs.maps import ACROSS, UP

_PLAN: tuple[Parameter[Any], ...] = (p.FACTORS, *p.PLAN_CONTROLS, *p.POSITION)


@dataclass(frozen=True)
class DoeState(LabState):
    """The journal belongs to the object: simulated runs, or those of a real one with the y that the user typed."""

    journal: Runs = NO_RUNS

    REAL: ClassVar[Values] = p.OBJECT.to("real")

    def object_inputs(self) -> int:
        return self[p.FACTORS]

    def own_work(self) -> Hashable:
        """An experiment is listed once for each plan that it was left on. Its plans share the measurements."""
        if self.is_real and (len(self.journal.y) or self._is_set_up()):
            return self.serial, *(self[each] for each in _PLAN)
        return super().own_work()

    def title(self) -> Text:
        if not self.is_real:
            return super().title()
        factors = range(self[p.FACTORS])
        centre = tuple(join(self[p.NAMES[j]] or "u" + subscript(j + 1), " = ", self[p.CENTRES[j]]) for j in factors)
        return _("My experiment {number}: {centre}", number=self.serial, centre=centre)

    def with_work_of(self, later: Self) -> Self:
        names: Values = {each.name: later[each] for each in p.DESCRIPTION}
        return replace(self.with_values(names), journal=later.journal)

    def gives_way_to(self, experiment: Self) -> bool:
        return not self._is_set_up() or all(self[each] == experiment[each] for each in (*_PLAN, *p.DESCRIPTION))

    def following(self, before: Self) -> Self:
        def changed(*parameters: Parameter[Any]) -> bool:
            return any(self[each] != before[each] for each in parameters)

        new_data, state = self.data is not before.data, self
        values: Values = {}
        if changed(p.FACTORS):
            factors = self[p.FACTORS]
            values |= p.GENERATORS.to(default_generators(factors) if factors > 2 else "")
            values |= p.CUBE.to("factorial") if factors == 2 else {}
        if changed(p.OBJECT) or new_data:
            preset = None if self.data else PRESETS.get(self[p.OBJECT])
            values |= p.GOAL.to(preset.goal if preset else "maximum")
        if new_data or (self[p.PLAN] in p.COMPOSITE) != (before[p.PLAN] in p.COMPOSITE):
            values |= p.DROPPED.to("") | p.MODEL.to(self._natural_model())
        if changed(p.FACTORS, p.MODEL):
            values |= p.DROPPED.to("")
        if new_data or changed(p.FACTORS):
            values |= ACROSS.to("1") | UP.to("2")
        elif self[ACROSS] == self[UP]:
            values |= ACROSS.to(before[UP]) | UP.to(before[ACROSS])
        for j in range(self[p.FACTORS]):
            if self.is_real and changed(p.CENTRES[j], p.STEPS[j]):
                values |= self._range_around_plan(j)
        if changed(p.OBJECT) or (changed(p.FORMULA, p.FACTORS) and not self.is_real):
            state = replace(state, journal=NO_RUNS)
        if changed(p.FACTORS, ACROSS, UP):
            state = replace(state, pins=())
        return state.with_values(values)

    def _is_set_up(self) -> bool:
        return any(self[each] != each.default for each in (*_PLAN, *p.DESCRIPTION))

    def _range_around_plan(self, j: int) -> Values:
        """A real factor's range only bounds its sliders, so it follows a centre or step typed beyond them."""
        centre, step, low, high = (self[each[j]] for each in (p.CENTRES, p.STEPS, p.LOWS, p.HIGHS))
        if low <= centre <= high and step <= (high - low) / 2:
            return {}
        return p.LOWS[j].to(max(centre - 5 * step, -1e12)) | p.HIGHS[j].to(min(centre + 5 * step, 1e12))

    def _natural_model(self) -> str:
        """The model that the plan is meant for or, for runs just opened, the fullest that they can estimate."""
        data = self.data
        if data is None or data.y is None:
            return "quadratic" if self[p.PLAN] in p.COMPOSITE else "linear"
        for model in ("quadratic", "interactions"):
            with suppress(InputError):
                fit_surface(data.x, data.y, blocks=data.blocks, terms=model_terms(data.x.shape[1], model))
                return model
        return "linear"
