"""Ready-made studies of the regression estimate."""

from dataclasses import replace

from practilab.core.base.text import Text, _
from practilab.core.framework.state import Study
from practilab.core.labs.common import ESTIMATORS

_ERROR = ("error",)
_BY_N = Study({}, "n", _ERROR, 30, 3000, points=5, log_x=True, log_y=True)

STUDIES: dict[str, tuple[Text, Study]] = {
    "error-by-beta": (_("Error against β"), replace(_BY_N, sweep="beta", low=0.01, high=1, points=14, repeats=500)),
    # A smoother's bias at the ends of the range falls more slowly than inside it, hence −3/4 and not −4/5.
    "error-by-n": (_("Error against n"), replace(_BY_N, slope=-0.75, repeats=150)),
    # The same error depends on σ²/n alone, so it grows like σ to the power 3/2.
    "error-by-noise": (
        _("Error against the noise"),
        replace(_BY_N, sweep="noise", low=0.05, high=2, points=8, repeats=200, slope=1.5),
    ),
    "error-by-c-and-n": (
        _("Error against c for several n"),
        replace(_BY_N, sweep="c", low=0.3, high=6, points=10, compare="n", options=(30, 300, 3000), repeats=250),
    ),
    "kernels": (_("Kernels, each at its best h"), Study({}, "kernel", _ERROR, tuned=("h",), repeats=600)),
    "criteria": (
        _("I₁, I₃ and the best β"),
        replace(_BY_N, readouts=("error_loo", "error_split", "error_best"), high=1000, points=4, repeats=80),
    ),
    "estimators": (
        _("The practicum's and the recommended estimate"),
        replace(
            _BY_N,
            values={"inputs": "uniform"},
            compare="estimator",
            options=ESTIMATORS,
            high=1000,
            points=4,
            repeats=60,
        ),
    ),
    "reused-c": (_("c carried to other n"), replace(_BY_N, compare="rule", options=("auto", "pilot"), repeats=120)),
}
