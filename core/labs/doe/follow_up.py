"""What else must change when one control does. Only simulated runs are ever dropped, never typed ones."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from practilab.core.base.text import InputError
from practilab.core.doe import default_generators, fit_surface, model_terms
from practilab.core.framework.document import NO_RUNS, LabState
from practilab.core.framework.parameters import Value
from practilab.core.labs.doe.objects import PRESETS
from practilab.core.labs.doe.parameters import COMPOSITE


def follow_up(before: LabState, after: LabState) -> LabState:
    changed = {name for name, value in after.values.items() if before.values[name] != value}
    new_data = after.data is not before.data
    values: dict[str, Value] = {}
    if "factors" in changed:
        factors = int(after.values["factors"])
        values["generators"] = default_generators(factors) if factors > 2 else ""
        if factors == 2:
            values["cube"] = "factorial"
    if "object" in changed or new_data:
        preset = None if after.data else PRESETS.get(str(after.values["object"]))
        values["goal"] = preset.goal if preset else "maximum"
    if new_data or (after.values["plan"] in COMPOSITE) != (before.values["plan"] in COMPOSITE):
        values |= {"dropped": "", "model": _natural_model(after)}
    if changed & {"factors", "model"}:
        values["dropped"] = ""
    if new_data or "factors" in changed:
        values |= {"across": "1", "up": "2"}
    elif after.values["across"] == after.values["up"]:
        values |= {"across": before.values["up"], "up": before.values["across"]}
    if after.values["object"] == "real":
        values |= _ranges_around_plan(after.values, changed)
    if changed & {"object", "formula", "factors"}:
        after = replace(after, journal=NO_RUNS)
    if changed & {"factors", "across", "up"}:
        after = replace(after, pins=())
    return replace(after, values=after.values | values)


def _ranges_around_plan(values: Mapping[str, Value], changed: set[str]) -> dict[str, Value]:
    """A real factor's range only bounds its sliders, so it follows a centre or step typed beyond them."""
    ranges: dict[str, Value] = {}
    for j in range(1, int(values["factors"]) + 1):
        centre, step, low, high = (float(values[f"{name}_{j}"]) for name in ("centre", "step", "low", "high"))
        if changed & {f"centre_{j}", f"step_{j}"} and not (low <= centre <= high and step <= (high - low) / 2):
            ranges |= {f"low_{j}": max(centre - 5 * step, -1e12), f"high_{j}": min(centre + 5 * step, 1e12)}
    return ranges


def _natural_model(state: LabState) -> str:
    """The model that the plan is meant for or, for runs just opened, the fullest that they can estimate."""
    data = state.data
    if data is None or data.y is None:
        return "quadratic" if state.values["plan"] in COMPOSITE else "linear"
    for model in ("quadratic", "interactions"):
        with suppress(InputError):
            fit_surface(data.x, data.y, blocks=data.blocks, terms=model_terms(data.x.shape[1], model))
            return model
    return "linear"
