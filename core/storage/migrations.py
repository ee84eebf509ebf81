"""From each format version to the next. A migration rewrites plain JSON that its version's schema has passed."""

from collections.abc import Callable
from typing import Any

import msgspec

from practilab.core.base.arrays import Floats
from practilab.core.storage import version_1, version_2

Json = dict[str, Any]
Arrays = Callable[[str], Floats]


def _from_1(work: Json, arrays: Arrays) -> None:
    """Every state had a journal and measurements. Now only an experiment has runs: those of its own object."""

    def filled(runs: Json) -> Json | None:
        return runs if runs["y"] and arrays(runs["y"]).size else None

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
        journal, measured = state.pop("journal"), state.pop("measured")
        if lab == "density":  # k did not follow n.
            for each in filter(None, (state, state["study"] and state["study"]["study"])):
                each["values"]["k_rule"] = "manual"
        if lab == "doe":
            state["serial"] = int(is_real(state))
            state["journal"] = filled(measured if is_real(state) else journal)
            if state["data"] and state["values"].get("object") == "real":
                state["values"]["object"] = "bowl"
    # Three lessons have gained a step just before their last.
    for lab, last in (("density", 11), ("regression", 12), ("median", 11)):
        if (progress := work["progress"].get(lab)) and not progress["lesson"] and progress["step"] == last:
            progress["step"] += 1


_EARLIER = {1: (version_1.Work, _from_1)}
VERSION = len(_EARLIER) + 1


def upgraded(work: object, version: int, arrays: Arrays) -> version_2.Work:
    for earlier in range(version, VERSION):
        schema, migrate = _EARLIER[earlier]
        work = checked = msgspec.to_builtins(msgspec.convert(work, schema))
        migrate(checked, arrays)
    return msgspec.convert(work, version_2.Work)
