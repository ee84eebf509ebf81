"""Lab 3: the nonparametric estimate of a regression."""

from dataclasses import replace

from practilab.core.base.text import Text, _
from practilab.core.data.examples import PAIRS
from practilab.core.data.selection import Needs
from practilab.core.framework.lab import Group, Lab, Page
from practilab.core.framework.model import Action, Exhibit, ForView, Readout
from practilab.core.framework.parameters import knows_truth, view_only
from practilab.core.framework.scene import Role
from practilab.core.labs.common import (
    ESTIMATOR,
    ESTIMATOR_READOUT,
    FAN,
    KERNEL_PICTURE,
    LOG_X,
    LOG_Y,
    NOISE,
    N,
    practicum,
)
from practilab.core.labs.predictions import AT, GRID_POINTS
from practilab.core.labs.regression import figures, search
from practilab.core.labs.regression.assignment import ASSIGNMENT
from practilab.core.labs.regression.model import RegressionModel
from practilab.core.labs.regression.parameters import ITERATION, METHOD, PICKED, SHOW_BAND, SHOW_HALVES, SHOW_RESIDUALS
from practilab.core.labs.regression.studies import STUDIES
from practilab.core.labs.regression.worksheets import WORKSHEETS
from practilab.core.labs.smoothing.figures import criteria
from practilab.core.labs.smoothing.parameters import (
    BETA,
    CRITERION,
    ESTIMATE_CONTROLS,
    LEVEL,
    LOG_AXIS,
    OBJECT,
    ONE_INPUT_OBJECTS,
    RULE,
    SAMPLE_DETAILS,
    TYPED_OBJECT,
    SmoothingState,
)
from practilab.core.labs.smoothing.readouts import LOCAL_DEGREE
from practilab.core.labs.smoothing.residuals import prediction_page


def _figure_6_1(name: str, label: Text, help_text: Text, noise: float) -> Action[RegressionModel]:
    scene = N.to(30) | NOISE.to(noise) | LOG_AXIS.to(False)
    return Action(
        name,
        label,
        help_text,
        lambda m: m.state.with_values(LAB.initial_state().values | scene),
        lambda s: s.simulated and s.knows_truth,
    )


_tuning_is_judged = ESTIMATOR.among("practicum", given=knows_truth)
_Readout = Readout[RegressionModel]
_READOUTS = (
    _Readout("n", _("Sample size n"), lambda m: m.sample.n),
    ESTIMATOR_READOUT,
    _Readout("step", _("Step Δ"), lambda m: m.smoother.step, on_x="length"),
    _beta := _Readout("beta", "β", lambda m: m.beta, practicum, role=Role.ESTIMATE),
    _h := _Readout("h", "h", lambda m: m.h, on_x="length", role=Role.ESTIMATE),
    _c := _Readout("c", "c", lambda m: m.c, practicum, role=Role.ESTIMATE),
    LOCAL_DEGREE,
    _Readout("rule", _("Choice of h"), lambda m: RULE.option(m.settings[RULE]), practicum, numeric=False),
    _loo := _Readout("loo", _("Leave-one-out I₁"), lambda m: m.score("loo"), role=Role.ESTIMATE),
    _split := _Readout("split", _("Split sample I₃"), lambda m: m.score("split"), practicum, role=Role.RIVAL),
    _error := _Readout("error", _("True error"), lambda m: m.error(m.kind), knows_truth),
    _Readout("error_loo", _("Error with β from I₁"), lambda m: m.tuned_error("loo"), _tuning_is_judged),
    _Readout("error_split", _("Error with β from I₃"), lambda m: m.tuned_error("split"), _tuning_is_judged),
    _Readout("error_best", _("Error with the best possible β"), lambda m: m.least_error(), _tuning_is_judged),
    _sigma := _Readout("sigma", _("Noise σ"), lambda m: m.sample.known_channel().sigma, knows_truth),
    _search_beta := _Readout("search_beta", _("β of this iteration"), search.found_beta, practicum),
    _tuned_beta := _Readout(
        "tuned_beta",
        _("β with the lowest score"),
        lambda m: m.sample.tuning(m.kind, m.kernel, m.criterion).beta,
        practicum,
    ),
    _Readout("search_middle", _("Middle of the bracket"), search.middle, practicum),
    _Readout("right_end", _("Estimate at the right end"), lambda m: m.right_end()),
)
_LAYERS = view_only(SHOW_BAND, SHOW_RESIDUALS, SHOW_HALVES, FAN, LOG_X, LOG_Y)
_ESTIMATE = Exhibit(
    "estimate", _("Estimate of the regression"), ForView(figures.estimate), footer_lines=2, switches=_LAYERS
)
_ESTIMATE_PAGE = Page(
    "estimate",
    _("Estimate"),
    (_ESTIMATE,),
    (
        Exhibit("criteria", _("Criteria against β"), criteria, practicum, width=6, switches=(LOG_AXIS,)),
        replace(KERNEL_PICTURE, when=practicum),
    ),
    (_beta, _h, _c, LOCAL_DEGREE, _loo, _split, _error, _sigma),
    (BETA, N, NOISE),
)
_SEARCH_PAGE = Page(
    "search",
    _("Search for β"),
    (Exhibit("search", _("The search for the best β"), search.bracket, practicum, footer_lines=1),),
    (Exhibit("iterations", _("Iterations"), search.iterations, practicum, grows=True),),
    (_search_beta, _tuned_beta, _beta),
    (METHOD, ITERATION),
    practicum,
    companions_height=3,
)
_PREDICTION_PAGE = prediction_page(_ESTIMATE, (_h, LOCAL_DEGREE, _loo))
_CURVES = (
    _figure_6_1("plateau", _("Curve 1: hidden minimum"), _("With little noise the best β hides in the plateau"), 0.05),
    _figure_6_1("inside", _("Curve 2: clear minimum"), _("With more noise the best β lies below 0.5"), 0.6),
)

LAB: Lab[RegressionModel] = Lab(
    module=__name__,
    id="regression",
    number=3,
    title=_("Regression"),
    model=RegressionModel,
    groups=(
        Group(_("Search for β"), (*view_only(METHOD, ITERATION), *search.ACTIONS), (_SEARCH_PAGE,)),
        Group(_("Prediction"), (AT, GRID_POINTS), (_PREDICTION_PAGE,)),
        Group(_("Estimate"), (*ESTIMATE_CONTROLS, LEVEL)),
        Group(
            _("Sample"),
            (OBJECT.only(*ONE_INPUT_OBJECTS), *TYPED_OBJECT, N, replace(NOISE, default=0.4)),
            folded_on=(_SEARCH_PAGE,),
        ),
        Group(_("Inputs, noise law, seed"), SAMPLE_DETAILS, folded=True),
        Group(_("Criterion, picked point"), (CRITERION, *view_only(PICKED)), folded=True),
        Group(_("The practicum's figure 6.1"), _CURVES, (_ESTIMATE_PAGE,), folded=True),
    ),
    pages=(_ESTIMATE_PAGE, _SEARCH_PAGE, _PREDICTION_PAGE),
    main_figure=_ESTIMATE,
    readouts=_READOUTS,
    state_type=SmoothingState,
    needs=Needs(),
    examples=PAIRS,
    assignment=ASSIGNMENT,
    probe=figures.probe,
    studies=STUDIES,
    worksheets=WORKSHEETS,
)
