"""From each format version to the next. A migration rewrites plain JSON that its version's schema has passed."""

from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.text import _, show
from practilab.core.course import variants
from practilab.core.course.lessons.format import in_language
from practilab.core.course.lessons.loading import parse_lesson
from practilab.core.labs import LABS
from practilab.core.storage import version_1, version_2
from practilab.core.storage.validation import require

Json = dict[str, Any]
Arrays = dict[str, Floats]
"""The arrays of a file, by name. A migration may add its own."""
# The steps of the built-in lessons of release 1.0.0. A star marks those on the student's own sample.
_STEPS_OF_1 = {
    "doe": "object orthogonality slope* squares* natural* cochran* student* fisher* adequacy-study step- "
    "study search report*",
    "density": "bumps bandwidth balance kernels neighbours how-many large h-and-n contest two-peaks report*",
    "regression": "weights beta exam plateau split golden halving noise kernels constant carry* report*",
    "median": "median outliers robustness deviations counterparts triangle model closeness structure "
    "convergence report*",
}


def _from_1(work: Json, arrays: Arrays) -> None:
    """Every state had a journal and measurements. Now only an experiment has runs: those of its own object."""

    def filled(runs: Json) -> Json | None:
        return runs if runs["y"] and arrays[runs["y"]].size else None

    def is_real(state: Json) -> bool:
        return state["values"].get("object") == "real" and state["data"] is None

    # Measurements used to lie unseen behind a simulation or a table. They become an experiment that is set aside.
    shown = [*work["labs"].items(), *((mark["lab"], mark["state"]) for mark in work["bookmarks"])]
    typed = next((state for lab, state in shown if lab == "doe" and filled(state["measured"])), None)
    if typed and not is_real(typed):
        work["set_aside"] = {
            "doe": [{"values": typed["values"] | {"object": "real"}, "journal": typed["measured"], "serial": 1}]
        }
    in_reports = [(lab, item["state"]) for lab, report in work["reports"].items() for item in report["items"]]
    for lab, state in shown + in_reports:
        _variant_from_1(lab, state)
        journal, measured = state.pop("journal"), state.pop("measured")
        if lab == "density":  # k did not follow n.
            state["values"]["k_rule"] = "manual"
            if state["study"]:
                state["study"]["study"]["values"]["k_rule"] = "manual"
        if lab == "doe":
            if state["study"]:
                _plan_study_from_1(state["study"], arrays)
            state["serial"] = int(is_real(state))
            state["journal"] = None if state.get("variant") else filled(measured if is_real(state) else journal)
            if state["data"] and state["values"].get("object") == "real":
                state["values"]["object"] = "bowl"
    for lab, progress in work["progress"].items():
        _progress_from_1(lab, progress, work)


def _plan_study_from_1(result: Json, arrays: Arrays) -> None:
    """A sweep of the plan runs over all the plans, and the face-centred and Box–Behnken ones were not among them."""
    study = result["study"]
    if study["sweep"] != "plan":
        return
    plans, added = ["factorial", "fractional", "plackett", "orthogonal", "rotatable"], 2
    if study["values"].get("factors", 2) == 2:  # Neither a fraction nor the Box–Behnken plan has so few.
        plans.remove("fractional")
        added = 1
    if not study["compare"]:
        study["options"] = study["options"] or plans
        return
    # The options are those compared, so they cannot limit the sweep. The added plans come last, with no outcomes.
    trials, outcomes = arrays[result["trials"]], arrays[result["outcomes"]]
    require(trials.ndim == 4 and trials.shape[1] == len(plans) and outcomes.shape[1:] == trials.shape, "study")
    padding = (0, 0), (0, added), (0, 0), (0, 0)
    result["trials"] += f" and {added} plans"
    result["outcomes"] += f" and {added} plans"
    arrays.setdefault(result["trials"], np.pad(trials, padding, "edge"))
    arrays.setdefault(result["outcomes"], np.pad(outcomes, ((0, 0), *padding), constant_values=np.nan))


def _variant_from_1(lab_id: str, state: Json) -> None:
    """A hidden variant was its bare sample. Now it is a simulation, and only a sample that was edited stays data."""
    data = state["data"]
    if not (data and (number := data.pop("variant")) and lab_id in LABS):
        return
    if data["edited"]:
        data["name"] = show(_("Variant {number}", number=number), "en")
        return
    lab = LABS[lab_id]
    start = variants.start_of(lab, number)
    as_data = replace(start, data=variants.sample_of(lab, number)).settings
    state["values"] |= {name: start.values[name] for name, each in lab.parameters().items() if not each.when(as_data)}
    state |= {"data": None, "variant": number}


def _progress_from_1(lab_id: str, progress: Json, work: Json) -> None:
    """A step was known by its number, and an answer on the student's own sample did not say on which variant."""
    steps, prefix = [(name.rstrip("*"), name.endswith("*")) for name in _STEPS_OF_1.get(lab_id, "").split()], ""
    if progress["lesson"]:
        lesson = parse_lesson(progress["lesson"])
        steps, prefix = [(step.id, step.own) for step in lesson.steps], in_language(lesson.title, "en") + "/"
    number = min(progress["step"], len(steps))
    progress["step"] = steps[number - 1][0] if number > 0 else ""
    for name in (prefix + name for name, is_own in steps if is_own and work["variant"]):
        if name in progress["answers"]:
            progress["answers"][f"{name}@{work['variant']}"] = progress["answers"].pop(name)
    if progress["seed"] is None and number > 0 and lab_id in work["labs"] and not work["variant"]:
        progress["seed"] = work["labs"][lab_id]["values"].get("seed")


_EARLIER = {1: (version_1.Work, _from_1)}
VERSION = len(_EARLIER) + 1


def upgraded(work: object, version: int, arrays: Arrays) -> version_2.Work:
    for earlier in range(version, VERSION):
        schema, migrate = _EARLIER[earlier]
        work = checked = msgspec.to_builtins(msgspec.convert(work, schema))
        migrate(checked, arrays)
    return msgspec.convert(work, version_2.Work)
