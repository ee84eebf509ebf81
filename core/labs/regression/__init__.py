"""Lab 3: the nonparametric estimate of a regression."""

from dataclasses import replace

from practilab.core.base.text import Text, _
from practilab.core.data.dataset import Needs
from practilab.core.framework.document import LabState
from practilab.core.framework.lab import Action, Exhibit, Gesture, Group, Lab, Page, Readout
from practilab.core.framework.parameters import (
    SEED,
    Number,
    Switch,
    Value,
    knows_truth,
    noise_level,
    simulated,
    view_only,
)
from practilab.core.labs.common import FAN, KERNEL_PICTURE, MOST_POINTS, sample_size
from practilab.core.labs.regression import figures, search
from practilab.core.labs.regression.assignment import ASSIGNMENT
from practilab.core.labs.regression.model import RegressionModel
from practilab.core.labs.regression.studies import STUDIES
from practilab.core.labs.smoothing import parameters as shared
from practilab.core.labs.smoothing.editing import GESTURES
from practilab.core.labs.smoothing.figures import criteria


def _pick_point(model: RegressionModel, gesture: Gesture) -> LabState:
    number = 0 if model.picked == gesture.index else gesture.index + 1
    return replace(model.state, values=model.state.values | {"picked": number})


def _figure_6_1(name: str, label: Text, help_text: Text, noise: float) -> Action[RegressionModel]:
    scene: dict[str, Value] = {"object": "sine", "n": 30, "noise": noise, "log_axis": False}
    return Action(
        name,
        label,
        help_text,
        lambda m: replace(m.state, values=LAB.initial_state().values | scene),
        simulated,
    )


LAB: Lab[RegressionModel] = Lab(
    "regression",
    _("Regression"),
    RegressionModel,
    groups=(
        search.GROUP,
        Group(_("Estimate"), shared.BANDWIDTH),
        Group(
            _("Sample"),
            (
                sample_size(100),
                noise_level(0.4),
                *shared.object_controls("sine", two_inputs=False),
                shared.INPUTS,
                shared.NOISE_LAW,
                shared.GROWING,
                SEED,
            ),
        ),
        Group(
            _("Layers"),
            view_only(
                Switch("show_band", _("Band [min y, max y]"), _("The estimate never leaves it."), False),
                Switch("show_residuals", _("Residuals"), _("A line from each point to the estimate."), False),
                Switch(
                    "show_halves",
                    _("Halves of the sample"),
                    _("How the criterion I₃ splits the points."),
                    False,
                ),
                FAN,
                shared.LOG_AXIS,
                Number(
                    "picked",
                    _("Picked point"),
                    _("Shows how the other points predict this one. Click a point to pick it; 0 picks none."),
                    0,
                    1,
                    MOST_POINTS,
                    "log0",
                ),
            ),
        ),
        Group(
            _("The practicum's figure 6.1"),
            (
                _figure_6_1(
                    "plateau",
                    _("Curve 1: hidden minimum"),
                    _("With little noise the best β hides in the plateau"),
                    0.05,
                ),
                _figure_6_1("inside", _("Curve 2: clear minimum"), _("With more noise the best β lies below 0.5"), 0.6),
            ),
        ),
    ),
    exhibits=(
        Exhibit("estimate", _("Estimate of the regression"), figures.estimate, footer_lines=2),
        Exhibit("criteria", _("Criteria against β"), criteria, width=6),
        KERNEL_PICTURE,
        Exhibit("search", _("The search for the best β"), search.bracket, footer_lines=1),
        Exhibit("iterations", _("Iterations"), search.iterations),
    ),
    readouts=(
        Readout("n", _("Sample size n"), lambda m: m.sample.n),
        Readout("step", _("Step Δ"), lambda m: m.smoother.step),
        Readout("beta", "β", lambda m: m.beta),
        Readout("h", "h", lambda m: m.h),
        Readout("c", "c", lambda m: m.c),
        Readout("rule", _("Choice of h"), lambda m: shared.RULE.option(m.settings.word("rule")), numeric=False),
        Readout("loo", _("Leave-one-out I₁"), lambda m: m.score("loo")),
        Readout("split", _("Split sample I₃"), lambda m: m.score("split")),
        Readout("error", _("True error"), lambda m: m.error(m.kind), knows_truth),
        Readout("error_loo", _("Error with β from I₁"), lambda m: m.tuned_error("loo"), knows_truth),
        Readout("error_split", _("Error with β from I₃"), lambda m: m.tuned_error("split"), knows_truth),
        Readout("error_best", _("Error with the best possible β"), lambda m: m.least_error(), knows_truth),
        Readout("sigma", _("Noise σ"), lambda m: m.sample.known_channel().sigma, knows_truth),
        Readout("search_beta", _("β of this iteration"), search.found_beta),
        Readout(
            "tuned_beta",
            _("β with the lowest score"),
            lambda m: m.sample.tuning(m.kind, m.kernel, m.criterion).beta,
        ),
    ),
    pages=(
        Page(
            "estimate",
            _("Estimate"),
            ("estimate",),
            ("criteria", "kernel"),
            ("beta", "h", "c", "loo", "split", "error", "sigma"),
            lecture_controls=("beta", "n", "noise"),
        ),
        Page(
            "search",
            _("Search for β"),
            ("search",),
            ("iterations",),
            ("search_beta", "tuned_beta", "beta"),
            lecture_controls=("method", "iteration"),
        ),
    ),
    has_no_means=shared.has_cauchy_noise,
    assignment=ASSIGNMENT,
    studies=STUDIES,
    needs=Needs(),
    gestures={**GESTURES, "pick-point": _pick_point},
    probe=figures.probe,
)
