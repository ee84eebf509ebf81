"""Lab 1: planning an experiment, testing its model, and climbing to the optimum."""

from collections.abc import Iterator
from dataclasses import replace

from practilab.core.base.arrays import MOST_INPUTS
from practilab.core.base.text import _
from practilab.core.data.examples import EXPERIMENTS
from practilab.core.data.selection import Needs
from practilab.core.framework.lab import Group, Lab, Page
from practilab.core.framework.model import Exhibit
from practilab.core.framework.parameters import Condition, knows_truth, never, view_only
from practilab.core.framework.scene import Notice, Reading
from practilab.core.labs.common import NOISE
from practilab.core.labs.doe import (
    anova,
    coefficients,
    effects,
    optimum,
    orthogonality,
    residuals,
    run_sheet,
    search,
    surfaces,
    tables,
    verdicts,
)
from practilab.core.labs.doe import parameters as p
from practilab.core.labs.doe import readouts as r
from practilab.core.labs.doe.assignment import ASSIGNMENT
from practilab.core.labs.doe.model import DoeModel
from practilab.core.labs.doe.state import DoeState
from practilab.core.labs.doe.studies import STUDIES
from practilab.core.labs.doe.worksheets import WORKSHEETS
from practilab.core.labs.maps import ACROSS, UP
from practilab.core.labs.predictions import AT, PREDICTIONS


class _Model(DoeModel):
    """Adds what comes from modules that import DoeModel themselves."""

    def notices(self) -> Iterator[Notice]:
        return verdicts.notices(self)

    def own_readings(self) -> Iterator[Reading]:
        return r.of_other_terms(self)


def _unless(condition: Condition) -> Condition:
    return lambda settings: not condition(settings)


_FITTED_MAP = Exhibit("fitted-map", _("The fitted model"), surfaces.fitted_map, footer_lines=1)
_RANKED = Exhibit("ranked", _("Ranked effects"), effects.ranked, footer_lines=1)
_RESIDUALS = Exhibit("residuals", _("Residuals"), residuals.against_model, footer_lines=1)
# Each kind of plan shows the numbers that it can have.
_VERDICT = (
    replace(r.ERROR_SOURCE, when=p.suits_lenth),
    r.PSEUDO_ERROR,
    r.MARGIN,
    *(replace(each, when=_unless(p.suits_lenth)) for each in (r.VERDICT, r.FISHER_F, r.CRITICAL_F)),
    r.CURVATURE_P,
    replace(r.STATIONARY_KIND, when=_unless(p.is_two_level)),
    r.SIGMA,
)
_OPTIMUM = (r.VERDICT, replace(r.STATIONARY_KIND, when=_unless(p.is_two_level)), *r.BEST[:2])
_AT = replace(
    AT, label=_("Predict at u"), help=_("A value for each factor, such as 85; 175. Further points may follow.")
)
_SIZE = (r.POINTS, r.MEASUREMENTS, r.ARM, r.SIGMA)
_MOVES = (search.STEP, search.RECENTRE, search.ADD_STARS, search.GO_TO_OPTIMUM)
_SURFACE = Page(
    "surface",
    _("Surface"),
    (Exhibit("true-map", _("The true surface"), surfaces.true_map, knows_truth, footer_lines=1), _FITTED_MAP),
    (
        Exhibit("summary", _("Runs"), tables.summary, in_report=never),
        Exhibit("brief", _("Coefficients and standard errors"), coefficients.brief, in_report=never),
    ),
    _VERDICT,
    (NOISE, *p.STEPS[:2]),
    companions_height=4,
)
_PLAN = Page(
    "plan",
    _("Plan"),
    (Exhibit("matrix", _("The design matrix"), tables.matrix, footer_lines=1),),
    (
        Exhibit("gram", _("Orthogonality: XᵀX"), orthogonality.gram),
        Exhibit("variance-map", _("Variance of the prediction"), surfaces.variance_map),
        Exhibit("aliases", _("Aliases"), orthogonality.aliases, p.has_aliases, width=2),
    ),
    _SIZE,
    (p.PLAN, p.FACTORS),
    companions_height=4,
)
_MODEL = Page(
    "model",
    _("Model"),
    (Exhibit("coefficients", _("Coefficients with their errors"), coefficients.full, footer_lines=1),),
    (
        Exhibit("equations", _("The model's equation"), coefficients.equations, width=4),
        Exhibit("tests", _("Statistical tests"), verdicts.tests),
    ),
    _VERDICT,
    (p.MODEL, NOISE),
    companions_height=6,
    spare=(_FITTED_MAP, _RANKED),
)
_EFFECTS = Page(
    "effects",
    _("Effects"),
    (
        _RANKED,
        Exhibit("half-normal", _("Half-normal plot"), effects.half_normal, p.is_unreplicated, footer_lines=1),
        replace(_RESIDUALS, when=_unless(p.is_unreplicated)),
    ),
    (
        Exhibit("main-effects", _("Main effects"), effects.main_effects),
        Exhibit("interaction", _("Interaction"), effects.interaction),
    ),
    _VERDICT,
    (p.MODEL, NOISE),
    companions_height=5,
)
_ANALYSIS = Page(
    "analysis",
    _("Analysis"),
    (Exhibit("anova", _("Analysis of variance"), anova.table, footer_lines=2),),
    (
        _RESIDUALS,
        Exhibit("run-order", _("Residuals in the order of the runs"), residuals.against_order, footer_lines=1),
        Exhibit("normal-plot", _("Normal plot of the residuals"), residuals.normal_plot, footer_lines=1),
    ),
    (r.ERROR_SOURCE, r.R_SQUARED, r.ADJUSTED, r.PREDICTED, r.VERDICT),
    (p.MODEL, NOISE),
    companions_height=4,
)
_PREDICTION = Page(
    "prediction",
    _("Prediction"),
    (_FITTED_MAP, PREDICTIONS),
    (
        Exhibit("optimum", _("The optimum"), optimum.description),
        Exhibit("eigenvalues", _("Canonical form"), optimum.eigenvalues, p.MODEL.among("quadratic"), footer_lines=2),
    ),
    _OPTIMUM,
    (_AT, p.GOAL),
    companions_height=3,
)
_SOLID = Page(
    "solid",
    _("3-D"),
    (Exhibit("solid", _("The model in three dimensions"), surfaces.solid, footer_lines=1),),
    (),
    _VERDICT,
    (p.AZIMUTH, p.ELEVATION, NOISE),
)
_SEARCH = Page(
    "search",
    _("Search"),
    (
        Exhibit("search-map", _("The way to the optimum"), surfaces.search_map, width=4, footer_lines=1),
        Exhibit("profile", _("Along the path"), search.profile, footer_lines=1),
    ),
    (Exhibit("journal", _("Journal of runs"), tables.journal_table, p.can_go_on, grows=True),),
    _OPTIMUM,
    _MOVES,
    companions_height=2,
)
_RUNS = Page(
    "runs",
    _("Runs"),
    (Exhibit("run-sheet", _("Run sheet"), run_sheet.run_sheet, p.can_go_on, footer_lines=2, in_report=never),),
    (),
    _SIZE,
    when=p.can_go_on,
)

LAB = Lab[DoeModel](
    module=__name__,
    id="doe",
    number=1,
    title=_("Design of experiments"),
    model=_Model,
    groups=(
        Group(_("Search"), (*_MOVES, p.STRIDE), (_SEARCH,)),
        Group(_("Prediction"), (_AT,), (_PREDICTION,)),
        Group(_("Optimum"), (p.GOAL,), (_SEARCH, _PREDICTION)),
        Group(_("Matrix"), (p.UNITS,), (_PLAN,)),
        Group(_("Viewpoint"), p.VIEWPOINT, (_SOLID,)),
        Group(_("Object"), (p.OBJECT, p.FORMULA, NOISE, p.FACTORS), folded_on=(_SEARCH, _SOLID)),
        Group(_("Plan and model"), (*p.PLAN_CONTROLS, p.STARS, p.MODEL), folded_on=(_SEARCH, _PREDICTION)),
        Group(
            _("Slice on the maps"),
            view_only(ACROSS, UP, *p.HELD),
            (_SURFACE, _PLAN, _EFFECTS, _PREDICTION, _SOLID, _SEARCH),
            folded=True,
        ),
        Group(_("Centre and steps"), p.POSITION, folded=True),
        Group(_("Terms, tests, seed"), (*p.FITTING, p.ORDER_SEED), folded=True),
        Group(_("Names and ranges"), p.DESCRIPTION, folded=True),
        Group(_("Journal"), (search.CLEAR_JOURNAL, search.ERASE_MEASUREMENTS), (_SEARCH, _RUNS), folded=True),
    ),
    pages=(_SURFACE, _PLAN, _MODEL, _EFFECTS, _ANALYSIS, _PREDICTION, _SOLID, _SEARCH, _RUNS),
    main_figure=_FITTED_MAP,
    readouts=r.READOUTS,
    state_type=DoeState,
    needs=Needs(inputs=(2, MOST_INPUTS), most_rows=5000, experiment=True),
    examples=EXPERIMENTS,
    assignment=ASSIGNMENT,
    worksheets=WORKSHEETS,
    studies=STUDIES,
)
