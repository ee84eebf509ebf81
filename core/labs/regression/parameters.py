"""The controls that only the regression lab has."""

from practilab.core.base.text import _
from practilab.core.framework.parameters import Choice, Number, Option, Switch
from practilab.core.kernel.tuning import golden_section, halving
from practilab.core.labs.common import MOST_POINTS, practicum

METHODS = {"golden": golden_section, "halving": halving}
ITERATIONS = {name: len(method(lambda beta: 0.0)) for name, method in METHODS.items()}
"""Each method narrows the bracket at a fixed rate, whatever the scores."""

METHOD = Choice(
    "method",
    _("Method"),
    _("Both narrow the interval [0, 1] until it is shorter than 0.01."),
    "golden",
    (Option("golden", _("Golden section")), Option("halving", _("Interval halving"))),
)
ITERATION = Number("iteration", _("Iteration"), _("How far the search has gone."), 1, 1, max(ITERATIONS.values()))
SHOW_BAND = Switch("show_band", _("Band [min y, max y]"), _("The practicum's estimate never leaves it."), False)
SHOW_RESIDUALS = Switch("show_residuals", _("Residuals"), _("A line from each point to the estimate."), False)
SHOW_HALVES = Switch(
    "show_halves", _("Halves of the sample"), _("How the criterion I₃ splits the points."), False, when=practicum
)
_PICKED_HELP = _("Shows how the other points predict this one. Click a point to pick it; 0 picks none.")
PICKED = Number("picked", _("Picked point"), _PICKED_HELP, 0, 1, MOST_POINTS, "log0", when=practicum)
