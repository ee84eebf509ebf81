"""Ready-made studies of the density estimates."""

from dataclasses import replace

from practilab.core.base.text import Text, _
from practilab.core.framework.state import Study
from practilab.core.kernel.kernels import TRUNCATED
from practilab.core.labs.common import ESTIMATORS

_ERROR = ("parzen_error",)
_BY_H = Study({"n": 100}, "h", _ERROR, 0.1, 4, points=12, log_x=True, log_y=True, repeats=400)
_BY_N = Study({}, "n", _ERROR, 30, 10_000, points=6, log_x=True, log_y=True, tuned=("h",), repeats=350)

STUDIES: dict[str, tuple[Text, Study]] = {
    "bias-and-variance": (
        _("Bias and variance against h"),
        replace(_BY_H, readouts=(*_ERROR, "squared_bias", "variance")),
    ),
    "error-by-k": (
        _("Error against k"),
        Study({}, "k", ("knn_error",), 4, 200, points=12, log_x=True, log_y=True, repeats=400),
    ),
    "error-by-n": (_("Error against n, at the best h"), replace(_BY_N, slope=-0.8)),
    "kernels": (
        _("Kernels, each at its best h"),
        Study({"n": 100}, "kernel", _ERROR, options=TRUNCATED, tuned=("h",), repeats=1000),
    ),
    "parzen-or-neighbours": (
        _("The two estimates compared"),
        replace(_BY_N, readouts=(*_ERROR, "knn_error"), tuned=("h", "k"), repeats=150),
    ),
    "error-by-h-and-n": (
        _("Error against h for several n"),
        replace(_BY_H, compare="n", options=(30, 300, 3000), repeats=300),
    ),
    "estimators": (
        _("The practicum's and the recommended estimate"),
        replace(
            _BY_N,
            values={"law": "exponential"},
            readouts=("error",),
            tuned=(),
            high=3000,
            points=5,
            compare="estimator",
            options=ESTIMATORS,
            repeats=60,
        ),
    ),
    "best-h-by-n": (_("The best h against n"), replace(_BY_N, show_tuned=True, slope=-0.2)),
}
