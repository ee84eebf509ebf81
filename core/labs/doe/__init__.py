"""Lab 1: planning an experiment, testing its model, and climbing to the optimum."""

from collections.abc import Iterator

from practilab.core.base.arrays import MOST_INPUTS
from practilab.core.base.text import _
from practilab.core.data.dataset import Needs
from practilab.core.framework.lab import Exhibit, Group, Lab, Page
from practilab.core.framework.parameters import knows_truth
from practilab.core.framework.scene import Notice
from practilab.core.labs.doe import coefficients, effects, parameters, search, surfaces, tables, verdicts
from practilab.core.labs.doe.assignment import ASSIGNMENT
from practilab.core.labs.doe.follow_up import follow_up
from practilab.core.labs.doe.model import DoeModel
from practilab.core.labs.doe.parameters import is_fractional, planned
from practilab.core.labs.doe.readouts import READOUTS
from practilab.core.labs.doe.studies import STUDIES


class _Model(DoeModel):
    def notices(self) -> Iterator[Notice]:
        return verdicts.notices(self)


_VERDICT = ("verdict", "lack_of_fit_f", "lack_of_fit_critical", "stationary_kind", "sigma")
_SIZE = ("points", "n", "arm", "sigma")

LAB: Lab[DoeModel] = Lab(
    "doe",
    _("Design of experiments"),
    _Model,
    groups=(
        Group(_("Search"), (*search.ACTIONS, *parameters.GOAL), pages=("search",)),
        Group(_("Matrix"), (parameters.UNITS,), pages=("plan",)),
        Group(_("Viewpoint"), parameters.VIEWPOINT, pages=("solid",)),
        Group(_("Object"), parameters.OBJECT),
        Group(_("Plan and model"), (*parameters.PLAN, parameters.MODEL)),
        Group(_("Slice on the maps"), parameters.SLICE, pages=("surface", "plan", "effects", "solid", "search")),
        Group(_("Centre and steps"), parameters.POSITION),
        Group(_("Fit and tests"), parameters.FITTING),
        Group(_("Names and ranges"), parameters.DESCRIPTION, folded=True),
    ),
    exhibits=(
        Exhibit("fitted-map", _("The fitted model"), surfaces.fitted_map, footer_lines=1),
        Exhibit("true-map", _("The true surface"), surfaces.true_map, knows_truth, footer_lines=1),
        Exhibit("summary", _("Runs"), tables.summary, in_report=False),
        Exhibit("brief", _("Coefficients and standard errors"), coefficients.brief, in_report=False),
        Exhibit("matrix", _("The design matrix"), tables.matrix, footer_lines=1),
        Exhibit("gram", _("Orthogonality: XᵀX"), effects.gram),
        Exhibit("variance-map", _("Variance of the prediction"), surfaces.variance_map),
        Exhibit("aliases", _("Aliases"), effects.aliases, is_fractional, width=2),
        Exhibit("coefficients", _("Coefficients with their errors"), coefficients.full, footer_lines=1),
        Exhibit("equations", _("The model's equation"), coefficients.equations, width=4),
        Exhibit("tests", _("Statistical tests"), verdicts.tests),
        Exhibit("ranked", _("Ranked effects"), effects.ranked),
        Exhibit("residuals", _("Residuals"), effects.residuals),
        Exhibit("main-effects", _("Main effects"), effects.main_effects),
        Exhibit("interaction", _("Interaction"), effects.interaction),
        Exhibit("solid", _("The model in three dimensions"), surfaces.solid, footer_lines=1),
        Exhibit("search-map", _("The way to the optimum"), surfaces.search_map, width=4, footer_lines=1),
        Exhibit("profile", _("Along the path"), search.profile, footer_lines=1),
        Exhibit("journal", _("Journal of runs"), tables.journal_table, planned),
        Exhibit("run-sheet", _("Run sheet"), tables.run_sheet, planned, footer_lines=2, in_report=False),
    ),
    readouts=READOUTS,
    pages=(
        Page(
            "surface",
            _("Surface"),
            ("true-map", "fitted-map"),
            ("summary", "brief"),
            _VERDICT,
            companions_height=4,
            lecture_controls=("noise", "step_1", "step_2"),
        ),
        Page(
            "plan",
            _("Plan"),
            ("matrix",),
            ("gram", "variance-map", "aliases"),
            _SIZE,
            companions_height=4,
            lecture_controls=("plan", "factors"),
        ),
        Page(
            "model",
            _("Model"),
            ("coefficients",),
            ("equations", "tests"),
            _VERDICT,
            companions_height=6,
            lecture_controls=("model", "noise"),
        ),
        Page(
            "effects",
            _("Effects"),
            ("ranked", "residuals"),
            ("main-effects", "interaction"),
            _VERDICT,
            companions_height=5,
            lecture_controls=("model", "noise"),
        ),
        Page("solid", _("3-D"), ("solid",), (), _VERDICT, lecture_controls=("azimuth", "elevation", "noise")),
        Page(
            "search",
            _("Search"),
            ("search-map", "profile"),
            ("journal",),
            ("verdict", "stationary_kind", "stationary_1", "stationary_2"),
            companions_height=2,
            lecture_controls=("step", "recentre", "add-stars", "go-to-optimum"),
        ),
        Page("runs", _("Runs"), ("run-sheet",), (), _SIZE, planned),
    ),
    assignment=ASSIGNMENT,
    studies=STUDIES,
    needs=Needs(inputs=(2, MOST_INPUTS), most_rows=5000, experiment=True),
    gestures={
        "move-plan": search.move_plan,
        "turn": surfaces.turn,
        "switch-term": coefficients.switch_term,
        "type-plan": tables.type_in_plan,
        "type-sheet": tables.type_in_sheet,
        "type-journal": tables.type_in_journal,
    },
    follow_up=follow_up,
    count_inputs=lambda values: int(values["factors"]),
    is_real=lambda values: values["object"] == "real",
)
