"""The numbers of the median lab."""

from functools import partial

from practilab.core.base.text import Text, _
from practilab.core.framework.model import Readout
from practilab.core.framework.parameters import knows_truth
from practilab.core.framework.scene import Role
from practilab.core.labs.common import ESTIMATOR_READOUT
from practilab.core.labs.median.model import MedianModel
from practilab.core.labs.smoothing.parameters import practicum_curve
from practilab.core.labs.smoothing.readouts import LOCAL_DEGREE
from practilab.core.regression import KernelRegression

_CHARACTERISTICS: dict[str, Text] = {
    "delta_y": "Δy",
    "delta_1": "Δ₁",
    "delta_2": "Δ₂",
    "modular_ratio": _("Modular ratio"),
    "delta_1p": "Δ₁ᵖ",
    "delta_2p": "Δ₂ᵖ",
    "parametric_ratio": _("Parametric ratio"),
    "closeness": _("Closeness"),
    "correlation": "R",
    "fit_ratio": "Δ₁/Δ₁ᵖ",
    "identity_ratio": "(Δ₁²+Δ₂²)/Δy²",
    "parametric_identity_ratio": "(Δ₁ᵖ²+Δ₂ᵖ²)/Δy²",
    "d_y": "Dy",
    "d_1": "D₁",
    "d_2": "D₂",
    "dispersion_ratio": _("Dispersion ratio"),
    "variance_ratio": "(D₁+D₂)/Dy",
}


_Readout = Readout[MedianModel]


def _characteristic(name: str, *, exact: bool) -> _Readout:
    read, label = partial(MedianModel.characteristic, name=name, exact=exact), _CHARACTERISTICS[name]
    if exact:
        return Readout(f"exact_{name}", _("{name} exact", name=label), read, knows_truth)
    return Readout(name, label, read)


ESTIMATED, EXACT = ({name: _characteristic(name, exact=exact) for name in _CHARACTERISTICS} for exact in (False, True))
READOUTS: tuple[_Readout, ...] = (
    _Readout("n", _("Sample size n"), lambda m: m.sample.n),
    MEDIAN_H := _Readout("h", _("Median's h"), lambda m: m.h, on_x="length", role=Role.ESTIMATE),
    _Readout("beta", "β", lambda m: m.beta, practicum_curve),
    _Readout("c", "c", lambda m: m.c, practicum_curve),
    ESTIMATOR_READOUT,
    LOCAL_DEGREE,
    REGRESSION_H := _Readout(
        "regression_h", _("Regression's h"), lambda m: m.bandwidth(KernelRegression), on_x="length", role=Role.RIVAL
    ),
    SIGMA := _Readout("sigma", _("Noise σ"), lambda m: m.sample.known_channel().sigma, knows_truth),
    MEDIAN_ERROR := _Readout(
        "median_error", _("Median's error"), lambda m: m.error(m.kind), knows_truth, role=Role.ESTIMATE
    ),
    REGRESSION_ERROR := _Readout(
        "regression_error", _("Regression's error"), lambda m: m.error(KernelRegression), knows_truth, role=Role.RIVAL
    ),
    _Readout("delta_1_loo", _("Δ₁ by leave-one-out"), lambda m: m.score("loo")),
    _Readout("converged", _("The fit converged"), lambda m: m.fit(m.structure).converged),
    HELD_OUT := _Readout("held_out", _("Held-out Δ₁ᵖ"), lambda m: m.held_out(m.structure)),
    _Readout("fits_gap", _("Gap between the two fits"), lambda m: m.fits_gap()),
    *ESTIMATED.values(),
    *EXACT.values(),
)
