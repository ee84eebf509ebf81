"""Lab 4: median models, their modular characteristics, and the choice of a structure."""

from practilab.core.base.arrays import MOST_INPUTS
from practilab.core.base.text import Text, _
from practilab.core.data.dataset import Needs
from practilab.core.framework.document import LabState
from practilab.core.framework.lab import Exhibit, Lab, Page, Readout
from practilab.core.framework.parameters import Settings, knows_truth
from practilab.core.labs.median import decomposition, robustness, structure
from practilab.core.labs.median.assignment import ASSIGNMENT
from practilab.core.labs.median.model import MedianModel
from practilab.core.labs.median.parameters import GROUPS
from practilab.core.labs.median.several import SeveralInputsModel
from practilab.core.labs.median.studies import STUDIES
from practilab.core.labs.smoothing.editing import GESTURES
from practilab.core.labs.smoothing.figures import criteria
from practilab.core.labs.smoothing.parameters import count_inputs, has_cauchy_noise, one_input, several_inputs
from practilab.core.regression import KernelRegression

_CHARACTERISTICS: dict[str, Text] = {
    "delta_y": "Δᵧ",
    "delta_1": "Δ₁",
    "delta_2": "Δ₂",
    "modular_ratio": _("Modular ratio"),
    "delta_1p": "Δ₁ᵖ",
    "delta_2p": "Δ₂ᵖ",
    "parametric_ratio": _("Parametric ratio"),
    "closeness": _("Closeness"),
    "correlation": "R",
    "fit_ratio": "Δ₁/Δ₁ᵖ",
    "identity_ratio": "(Δ₁²+Δ₂²)/Δᵧ²",
    "d_y": "Dᵧ",
    "d_1": "D₁",
    "d_2": "D₂",
    "dispersion_ratio": _("Dispersion ratio"),
    "variance_ratio": "(D₁+D₂)/Dᵧ",
}


def _model(state: LabState, settings: Settings) -> MedianModel:
    return (SeveralInputsModel if settings.inputs > 1 else MedianModel)(state, settings)


def _characteristic(name: str, label: Text, *, exact: bool) -> Readout[MedianModel]:
    if exact:
        return Readout(
            f"exact_{name}",
            _("{name} exact", name=label),
            lambda m: m.characteristic(name, exact=True),
            knows_truth,
        )
    return Readout(name, label, lambda m: m.characteristic(name))


_OF_THE_MODEL = ("closeness", "correlation", "delta_1p", "fit_ratio", "exact_closeness")

LAB: Lab[MedianModel] = Lab(
    "median",
    _("Median models"),
    _model,
    GROUPS,
    exhibits=(
        Exhibit("estimates", _("The conditional median"), robustness.estimates, footer_lines=2),
        Exhibit(
            "regression-map", _("The regression estimate"), robustness.regression_map, several_inputs, footer_lines=2
        ),
        Exhibit(
            "signal-map",
            _("The clean signal"),
            robustness.signal_map,
            lambda s: several_inputs(s) and knows_truth(s),
        ),
        Exhibit("section", _("A cut through the middle"), robustness.section, several_inputs),
        Exhibit("criteria", _("The median's criteria against β"), criteria, one_input),
        Exhibit("spreads", _("Conditional spread"), robustness.spreads, one_input),
        Exhibit("fits", _("The parametric model"), structure.fits, footer_lines=1),
        Exhibit("squares-map", _("The least-squares model"), structure.squares_map, several_inputs, footer_lines=1),
        Exhibit("coefficients", _("The model's parameters"), structure.coefficients),
        Exhibit(
            "characteristics",
            _("Modular and dispersion characteristics"),
            decomposition.table,
            footer_lines=2,
        ),
        Exhibit("triangle", _("The triangle of deviations"), decomposition.triangle, width=4),
        Exhibit("identity", _("Do the parts add up to the whole?"), decomposition.bars),
        Exhibit("candidates", _("Candidate models"), structure.candidate_curves, one_input),
        Exhibit("comparison", _("Quality against the structure"), structure.comparison_figure),
        Exhibit("comparison-table", _("The candidates compared"), structure.comparison_table),
    ),
    readouts=(
        Readout("n", _("Sample size n"), lambda m: m.sample.n),
        Readout("h", _("Median's h"), lambda m: m.h),
        Readout("beta", "β", lambda m: m.beta, one_input),
        Readout("c", "c", lambda m: m.c, one_input),
        Readout("regression_h", _("Regression's h"), lambda m: m.bandwidth(KernelRegression)),
        Readout("sigma", _("Noise σ"), lambda m: m.sample.known_channel().sigma, knows_truth),
        Readout("median_error", _("Median's error"), lambda m: m.error(m.kind), knows_truth),
        Readout("regression_error", _("Regression's error"), lambda m: m.error(KernelRegression), knows_truth),
        Readout("delta_1_loo", _("Δ₁ by leave-one-out"), lambda m: m.score("loo")),
        Readout("converged", _("The fit converged"), lambda m: m.fit(m.structure).converged),
        *(
            _characteristic(name, label, exact=exact)
            for exact in (False, True)
            for name, label in _CHARACTERISTICS.items()
        ),
    ),
    pages=(
        Page(
            "robustness",
            _("Robustness"),
            ("estimates", "regression-map"),
            ("criteria", "spreads", "signal-map", "section"),
            ("h", "regression_h", "median_error", "regression_error", "closeness", "sigma"),
            lecture_controls=("share", "shift", "n"),
        ),
        Page(
            "model",
            _("Model"),
            ("fits", "squares-map"),
            ("coefficients",),
            _OF_THE_MODEL,
            lecture_controls=("degree", "share", "shift"),
        ),
        Page(
            "characteristics",
            _("Characteristics"),
            ("characteristics",),
            ("spreads",),
            ("delta_y", "delta_1", "delta_2", "closeness"),
            lecture_controls=("degree", "n", "noise_law"),
        ),
        Page(
            "decomposition",
            _("Decomposition"),
            ("triangle", "identity"),
            (),
            ("identity_ratio", "exact_identity_ratio", "variance_ratio", "closeness", "exact_closeness"),
            lecture_controls=("noise", "noise_law", "n"),
        ),
        Page(
            "structure",
            _("Structure"),
            ("candidates", "comparison"),
            ("comparison-table",),
            _OF_THE_MODEL,
            lecture_controls=("degree", "n"),
        ),
    ),
    has_no_means=has_cauchy_noise,
    assignment=ASSIGNMENT,
    studies=STUDIES,
    needs=Needs(inputs=(1, MOST_INPUTS)),
    gestures={**GESTURES, "choose-candidate": structure.choose_candidate},
    probe=robustness.probe,
    count_inputs=count_inputs,
)
