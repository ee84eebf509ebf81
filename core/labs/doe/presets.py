"""The ready-made objects that an experiment can be run on."""

from collections.abc import Callable
from dataclasses import dataclass

from practilab.core.base.text import Text, _


@dataclass(frozen=True)
class Preset:
    """A formula in the first two factors, and what each further factor adds to it."""

    title: Text
    formula: str
    further: Callable[[int], str]
    goal: str = "maximum"


PRESETS = {
    "bowl": Preset(_("Bowl u₁² + u₂²"), "u1^2 + u2^2", lambda j: f"+ u{j}^2", "minimum"),
    "plane": Preset(_("Plane"), "10 + 3*u1 - 2*u2", lambda j: f"+ {(-1) ** j * 6}/{j}^2*u{j}"),
    "peak": Preset(
        _("Tilted peak"),
        "90 - 1.4*(u1 - 2)^2 - 1.1*(u2 - 1.5)^2 + 1.2*(u1 - 2)*(u2 - 1.5)",
        lambda j: f"- 3/{j}*(u{j} - 0.5)^2",
    ),
    "saddle": Preset(_("Saddle"), "20 + u1^2 - u2^2 + 0.5*u1*u2", lambda j: f"+ {(-1) ** j}*u{j}^2/2"),
    "ridge": Preset(_("Ridge"), "50 - 0.5*(u1 - u2)^2 + 1.5*(u1 + u2)", lambda j: f"- u{j}^2/2"),
    "waves": Preset(_("Waves: no quadratic fits"), "10*sin(0.9*u1)*cos(0.8*u2) + u1", lambda j: f"+ 3*sin(u{j})"),
}
