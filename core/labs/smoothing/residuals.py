"""Fitted values and residuals, and the page that shows them beside the predictions."""

from typing import Any

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.text import _
from practilab.core.framework.lab import Page
from practilab.core.framework.model import Exhibit, Readout
from practilab.core.framework.parameters import never
from practilab.core.framework.ranges import fenced
from practilab.core.framework.scene import Axis, Figure, Points, Role, Rule, Table
from practilab.core.labs.predictions import AT, PREDICTIONS, columns_table
from practilab.core.labs.smoothing.model import SmoothingModel
from practilab.core.labs.smoothing.parameters import one_input


def _fitted(model: SmoothingModel) -> Floats:
    return model.curve(model.quantile).fitted if model.is_recommended else model.fitted(model.kind)


def _table(model: SmoothingModel) -> Table:
    sample, fitted = model.sample, _fitted(model)
    headings = "y", _("fitted"), _("residual")
    return columns_table(headings, sample.inputs, model.dataset(), sample.y, fitted, sample.y - fitted)


def _figure(model: SmoothingModel) -> Figure:
    residuals = model.sample.y - _fitted(model)
    reach = 1.1 * float(np.abs(fenced(residuals, 3)).max()) or 1.0
    return Figure(
        model.x_axis,
        Axis(_("Residual"), (-reach, reach)),
        (Rule("zero", Role.GUIDE, 0, vertical=False), Points("residuals", Role.SAMPLE, model.sample.x, residuals)),
        hint=_("A good curve leaves no pattern in its residuals."),
    )


RESIDUALS = Exhibit("residuals", _("Fitted values and residuals"), _table, in_report=never)
RESIDUAL_PLOT = Exhibit("residual-plot", _("Residuals"), _figure, one_input, in_report=never)


def prediction_page(figure: Exhibit[Any], readouts: tuple[Readout[Any], ...]) -> Page[Any]:
    return Page(
        "prediction",
        _("Prediction"),
        (figure, PREDICTIONS),
        (RESIDUAL_PLOT, RESIDUALS),
        readouts,
        (AT,),
        companions_height=3,
    )
