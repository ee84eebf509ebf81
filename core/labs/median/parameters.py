"""The median lab's controls."""

from dataclasses import replace

from practilab.core.base.text import Text, _
from practilab.core.framework.document import LabState
from practilab.core.framework.lab import Action, Group, Model
from practilab.core.framework.parameters import (
    SEED,
    Choice,
    Line,
    Number,
    Option,
    Settings,
    Switch,
    Value,
    chosen,
    knows_truth,
    noise_level,
    simulated,
    view_only,
)
from practilab.core.labs.common import FAN, sample_size
from practilab.core.labs.maps import AXIS_CHOICES
from practilab.core.labs.smoothing import parameters as shared

_TYPED = chosen("model", "formula")


def _curves_are_known(settings: Settings) -> bool:
    return knows_truth(settings) and shared.one_input(settings)


def _layer(name: str, label: Text, help_text: Text, default: bool) -> Switch:
    return Switch(name, label, help_text, default, when=shared.one_input)


def _few_points(model: Model) -> LabState:
    """Among many points one has little weight, and tuning would answer a far one by widening the window."""
    sample: dict[str, Value] = {"object": "sine", "inputs": "grid", "n": 30, "noise": 0.15, "share": 0.0}
    return replace(model.state, values=model.state.values | sample | {"rule": "h", "h": 0.55})


GROUPS = (
    Group(
        _("Parametric model"),
        (
            Choice(
                "model",
                _("Model"),
                _("It is fitted by least absolute deviations, and by least squares for comparison."),
                "polynomial",
                (Option("polynomial", _("Polynomial")), Option("formula", _("Typed formula"))),
            ),
            Number(
                "degree",
                _("Degree"),
                _("Degree 1 is a straight line."),
                1,
                0,
                8,
                when=chosen("model", "polynomial"),
            ),
            Line(
                "model_formula",
                "Ŷ(x)",
                _("Every name but x is a free parameter. With several inputs, write x1, x2 and so on."),
                "a0 + a1*sin(a2*x)",
                when=_TYPED,
                implies={"model": "formula"},
            ),
            Line("start", _("Starting values"), _("Optional. For example: a2 = 1.5; a3 = 0"), "", when=_TYPED),
        ),
        pages=("model", "characteristics", "decomposition", "structure"),
    ),
    Group(
        _("Candidates"),
        view_only(
            Number("most_degree", _("Highest degree"), _("Polynomials up to this degree are compared."), 6, 1, 8),
        ),
        pages=("structure",),
    ),
    Group(
        _("Outliers"),
        (
            Number(
                "share",
                _("Share a"),
                _("The probability that a point is an outlier."),
                0.1,
                0,
                0.45,
                when=simulated,
            ),
            Number(
                "shift",
                _("Shift δ, in σ"),
                _("How far an outlier is moved, in units of the noise's σ."),
                8.0,
                0,
                30,
                limits=(-1e6, 1e6),
                when=simulated,
            ),
            Switch(
                "both_sides",
                _("On both sides"),
                _("Half of the outliers move down instead."),
                False,
                when=simulated,
            ),
            Action(
                "few-points",
                _("Make one by hand"),
                _("A small clean sample: drag one of its points far away and watch both estimates"),
                _few_points,
                simulated,
            ),
        ),
    ),
    Group(
        _("Sample"),
        (
            sample_size(150),
            noise_level(0.25),
            *shared.object_controls("sine", two_inputs=True),
            shared.INPUTS,
            shared.NOISE_LAW,
            shared.GROWING,
            SEED,
        ),
    ),
    Group(_("Estimates"), shared.BANDWIDTH),
    Group(
        _("Layers"),
        view_only(
            *AXIS_CHOICES,
            _layer("show_regression", _("Regression"), _("The kernel estimate of the conditional mean."), True),
            _layer("show_spread", _("Band ±Δ₁(x)"), _("The mean distance of y from the median at each x."), True),
            _layer("show_model", _("Parametric model"), _("The fit by least absolute deviations."), True),
            Switch(
                "show_shifted",
                _("True mean and median"),
                _("Where the outliers move the true curves."),
                False,
                when=_curves_are_known,
            ),
            replace(FAN, when=lambda settings: simulated(settings) and shared.one_input(settings)),
            shared.LOG_AXIS,
        ),
        pages=("robustness",),
    ),
)
