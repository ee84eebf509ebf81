"""Lab 4: median models, their modular characteristics, and the choice of a structure."""

from dataclasses import replace

from practilab.core.base.arrays import MOST_INPUTS
from practilab.core.base.text import _
from practilab.core.data.examples import PAIRS
from practilab.core.data.selection import Needs
from practilab.core.framework.lab import Group, Lab, Page
from practilab.core.framework.model import Exhibit, ForView
from practilab.core.framework.parameters import view_only
from practilab.core.labs.common import FAN, LOG_X, LOG_Y, NOISE, N, recommended
from practilab.core.labs.maps import ACROSS, UP
from practilab.core.labs.median import conditional, decomposition, fit, robustness, structure
from practilab.core.labs.median import parameters as p
from practilab.core.labs.median import readouts as r
from practilab.core.labs.median.assignment import ASSIGNMENT
from practilab.core.labs.median.model import MedianModel
from practilab.core.labs.median.several import SeveralInputsModel
from practilab.core.labs.median.studies import STUDIES
from practilab.core.labs.median.worksheets import WORKSHEETS
from practilab.core.labs.predictions import AT, GRID_POINTS
from practilab.core.labs.smoothing.figures import criteria
from practilab.core.labs.smoothing.parameters import (
    CRITERION,
    ESTIMATE_CONTROLS,
    LEVEL,
    LOG_AXIS,
    NOISE_LAW,
    OBJECT,
    SAMPLE_DETAILS,
    TYPED_OBJECT,
    one_input,
    practicum_curve,
    several_inputs,
)
from practilab.core.labs.smoothing.readouts import LOCAL_DEGREE
from practilab.core.labs.smoothing.residuals import prediction_page

_FAN = replace(FAN, when=lambda settings: settings.simulated and one_input(settings))
_LAYERS = view_only(p.SHOW_REGRESSION, p.SHOW_SPREAD, p.SHOW_MODEL, p.SHOW_SHIFTED, _FAN, LOG_X, LOG_Y)
_ESTIMATES = Exhibit(
    "estimates",
    _("The conditional median"),
    ForView(robustness.estimates),
    footer_lines=2,
    switches=_LAYERS,
    retitle=lambda s: _("The conditional quantile") if recommended(s) and s[p.QUANTILE] != 0.5 else "",
)
_SPREADS = Exhibit("spreads", _("Conditional spread"), ForView(robustness.spreads), one_input)
_OF_THE_MODEL = (
    *(r.ESTIMATED[name] for name in ("closeness", "correlation", "delta_1p", "fit_ratio")),
    r.EXACT["closeness"],
)
_ROBUSTNESS = Page(
    "robustness",
    _("Robustness"),
    (
        _ESTIMATES,
        Exhibit(
            "regression-map", _("The regression estimate"), robustness.regression_map, several_inputs, footer_lines=2
        ),
    ),
    (
        Exhibit("criteria", _("The median's criteria against β"), criteria, practicum_curve, switches=(LOG_AXIS,)),
        replace(_SPREADS, when=recommended),
        Exhibit("conditional", _("Conditional density"), conditional.figure, one_input),
        Exhibit("signal-map", _("The clean signal"), robustness.signal_map, lambda s: s.inputs > 1 and s.knows_truth),
        Exhibit("section", _("A cut through the middle"), robustness.section, several_inputs),
    ),
    (r.MEDIAN_H, r.REGRESSION_H, r.MEDIAN_ERROR, r.REGRESSION_ERROR, r.ESTIMATED["closeness"], r.SIGMA),
    (p.SHARE, p.SHIFT, N),
)
_MODEL = Page(
    "model",
    _("Model"),
    (
        Exhibit("fits", _("The parametric model"), ForView(fit.fits), footer_lines=1),
        Exhibit("squares-map", _("The least-squares model"), fit.squares_map, several_inputs, footer_lines=1),
    ),
    (
        Exhibit("coefficients", _("The model's parameters"), fit.coefficients, width=6, footer_lines=1),
        Exhibit("equation", _("The model's equation"), fit.equations),
    ),
    (*_OF_THE_MODEL, r.ESTIMATED["parametric_identity_ratio"], r.EXACT["parametric_identity_ratio"]),
    (p.DEGREE, p.SHARE, p.SHIFT),
    companions_height=3,
)
_CHARACTERISTICS = Page(
    "characteristics",
    _("Characteristics"),
    (Exhibit("characteristics", _("Modular and dispersion characteristics"), decomposition.table, footer_lines=2),),
    (_SPREADS,),
    tuple(r.ESTIMATED[name] for name in ("delta_y", "delta_1", "delta_2", "closeness")),
    (p.DEGREE, N, NOISE_LAW),
    companions_height=3,
)
_DECOMPOSITION = Page(
    "decomposition",
    _("Decomposition"),
    (
        Exhibit("triangle", _("The triangle of deviations"), decomposition.triangle, width=4),
        Exhibit("identity", _("Do the parts add up to the whole?"), decomposition.bars),
    ),
    (),
    (
        r.ESTIMATED["identity_ratio"],
        r.EXACT["identity_ratio"],
        r.ESTIMATED["variance_ratio"],
        r.ESTIMATED["closeness"],
        r.EXACT["closeness"],
    ),
    (NOISE, NOISE_LAW, N),
)
_STRUCTURE = Page(
    "structure",
    _("Structure"),
    (
        Exhibit("candidates", _("Candidate models"), ForView(structure.candidate_curves), one_input),
        Exhibit("comparison", _("Quality against the structure"), structure.comparison_figure, slow=True),
    ),
    (Exhibit("comparison-table", _("The candidates compared"), structure.comparison_table, footer_lines=2),),
    (r.HELD_OUT, *_OF_THE_MODEL),
    (p.DEGREE, N),
    companions_height=4,
)
_PREDICTION = prediction_page(_ESTIMATES, (r.MEDIAN_H, LOCAL_DEGREE))
_PARAMETRIC_PAGES = _MODEL, _CHARACTERISTICS, _DECOMPOSITION, _STRUCTURE

LAB = Lab[MedianModel](
    module=__name__,
    id="median",
    number=4,
    title=_("Median models"),
    model=lambda state: (SeveralInputsModel if state.settings.inputs > 1 else MedianModel)(state),
    groups=(
        Group(_("Parametric model"), (p.MODEL, p.DEGREE, p.MODEL_FORMULA, p.START), _PARAMETRIC_PAGES),
        Group(_("Prediction"), (AT, GRID_POINTS), (_PREDICTION,)),
        Group(_("Candidates"), view_only(p.MOST_DEGREE), (_STRUCTURE,)),
        Group(_("Outliers"), (p.SHARE, p.SHIFT), folded_on=(_CHARACTERISTICS, _DECOMPOSITION, _STRUCTURE, _PREDICTION)),
        Group(_("Estimates"), ESTIMATE_CONTROLS, folded_on=_PARAMETRIC_PAGES),
        Group(_("Quantile and band"), (p.QUANTILE, LEVEL), (_ROBUSTNESS, _PREDICTION)),
        Group(
            _("Sample"),
            (OBJECT, *TYPED_OBJECT, replace(N, default=150), replace(NOISE, default=0.25)),
            folded_on=(_ROBUSTNESS, _PREDICTION),
        ),
        Group(_("Axes of the maps"), view_only(ACROSS, UP), (_ROBUSTNESS, _MODEL, _PREDICTION)),
        Group(_("Inputs, noise law, seed"), (*SAMPLE_DETAILS, p.BOTH_SIDES), folded=True),
        Group(
            _("Criterion, section, one outlier"),
            (CRITERION, *view_only(p.SECTION), p.FEW_POINTS),
            (_ROBUSTNESS,),
            folded=True,
        ),
    ),
    pages=(_ROBUSTNESS, *_PARAMETRIC_PAGES, _PREDICTION),
    main_figure=_ESTIMATES,
    readouts=r.READOUTS,
    state_type=p.MedianState,
    needs=Needs(inputs=(1, MOST_INPUTS)),
    examples=PAIRS,
    assignment=ASSIGNMENT,
    probe=conditional.probe,
    studies=STUDIES,
    worksheets=WORKSHEETS,
)
