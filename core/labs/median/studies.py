"""Ready-made studies of the median models."""

from practilab.core.base.text import Text, _
from practilab.core.framework.state import Study
from practilab.core.labs.common import ESTIMATORS

_ERRORS = ("median_error", "regression_error")
_DEVIATIONS = ("delta_y", "delta_1", "delta_2", "closeness")
_QUALITY = ("closeness", "fit_ratio")


def _exact(readouts: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"exact_{name}" for name in readouts)


STUDIES: dict[str, tuple[Text, Study]] = {
    "error-by-shift": (_("Errors against the shift δ"), Study({}, "shift", _ERRORS, 0, 20, points=6, repeats=100)),
    "error-by-share": (_("Errors against the share a"), Study({}, "share", _ERRORS, 0, 0.3, points=7, repeats=90)),
    "noise-laws": (_("Errors across noise laws"), Study({"share": 0}, "noise_law", _ERRORS, log_y=True, repeats=150)),
    "estimators": (
        _("The practicum's and the recommended estimate"),
        Study(
            {"inputs": "uniform"},
            "n",
            ("median_error",),
            50,
            800,
            points=3,
            log_x=True,
            log_y=True,
            compare="estimator",
            options=ESTIMATORS,
            repeats=40,
        ),
    ),
    "closeness-by-degree": (
        _("Closeness against the degree"),
        Study({"share": 0}, "degree", _QUALITY, 1, 7, points=7, theory=_exact(_QUALITY), repeats=250),
    ),
    "convergence": (
        _("Estimates and exact values"),
        Study({}, "n", _DEVIATIONS, 30, 3000, points=5, log_x=True, theory=_exact(_DEVIATIONS), repeats=60),
    ),
}
