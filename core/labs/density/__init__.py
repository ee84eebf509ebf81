"""Lab 2: the Rosenblatt–Parzen, nearest-neighbour and recommended estimates of a density."""

from dataclasses import replace

from practilab.core.base.text import _
from practilab.core.data.examples import SAMPLES
from practilab.core.data.selection import Needs
from practilab.core.framework.lab import Group, Lab, Page
from practilab.core.framework.model import Exhibit, ForView, Readout
from practilab.core.framework.parameters import knows_truth, lacks_truth
from practilab.core.framework.scene import Role
from practilab.core.labs.common import ESTIMATOR, ESTIMATOR_READOUT, KERNEL_PICTURE, N, practicum
from practilab.core.labs.density import figures
from practilab.core.labs.density.assignment import ASSIGNMENT
from practilab.core.labs.density.model import DensityModel
from practilab.core.labs.density.parameters import GROUPS, LAYERS, RULE, H, K, shows_neighbours
from practilab.core.labs.density.probe import probe
from practilab.core.labs.density.studies import STUDIES
from practilab.core.labs.density.view import DensityState
from practilab.core.labs.density.worksheets import WORKSHEETS
from practilab.core.labs.predictions import AT, GRID_POINTS, PREDICTIONS

_Readout = Readout[DensityModel]
_practicum_with_truth = ESTIMATOR.among("practicum", given=knows_truth)
_neighbours_are_judged = ESTIMATOR.among("practicum", given=lambda s: knows_truth(s) and shows_neighbours(s))
_READOUTS = (
    _n := _Readout("n", _("Sample size n"), lambda m: m.sample.n),
    _Readout("mean", _("Mean"), lambda m: m.sample.moments()[0], on_x="place"),
    _Readout("deviation", _("Standard deviation"), lambda m: m.sample.moments()[1], on_x="length"),
    ESTIMATOR_READOUT,
    _h := _Readout("h", _("Bandwidth h"), lambda m: m.h, on_x="length", role=Role.ESTIMATE),
    _Readout("rule", _("Choice of h"), lambda m: RULE.option(m.settings[RULE]), practicum, numeric=False),
    _Readout("k", _("Neighbours k"), lambda m: m.k, practicum),
    _Readout("parzen_peak", _("Peak of Rosenblatt–Parzen"), DensityModel.parzen_peak, practicum),
    _Readout("knn_peak", _("Peak of nearest neighbours"), DensityModel.knn_peak, practicum),
    _error := _Readout("error", _("Error of the estimate"), DensityModel.error, knows_truth, role=Role.ESTIMATE),
    _parzen_error := _Readout(
        "parzen_error",
        _("Error of Rosenblatt–Parzen"),
        lambda m: m.sample.parzen_error(m.h, m.kernel),
        _practicum_with_truth,
        role=Role.ESTIMATE,
    ),
    _Readout(
        "squared_bias", _("Squared bias"), lambda m: m.sample.error_parts(m.h, m.kernel)[0], _practicum_with_truth
    ),
    _Readout("variance", _("Variance"), lambda m: m.sample.error_parts(m.h, m.kernel)[1], _practicum_with_truth),
    _knn_error := _Readout(
        "knn_error",
        _("Error of nearest neighbours"),
        lambda m: m.sample.knn_error(m.k),
        _practicum_with_truth,
        role=Role.RIVAL,
    ),
)
_ESTIMATES = Exhibit(
    "estimates", _("Estimates of the density"), ForView(figures.estimates), footer_lines=2, switches=LAYERS
)
_COMPANIONS = (
    Exhibit("error-by-h", _("Error against h"), figures.error_by_h, _practicum_with_truth),
    Exhibit("error-by-k", _("Error against k"), figures.error_by_k, _practicum_with_truth, offered=shows_neighbours),
    Exhibit(
        "cv-by-h",
        _("Cross-validation against h"),
        figures.cv_by_h,
        ESTIMATOR.among("practicum", given=lacks_truth),
        width=5,
    ),
    replace(KERNEL_PICTURE, when=practicum),
)
_recommended_error = replace(_error, when=ESTIMATOR.among("recommended", given=knows_truth))
_ON_PAGE = (_n, _h, _parzen_error, replace(_knn_error, when=_neighbours_are_judged), _recommended_error)
_PAGE = Page("estimates", _("Estimates"), (_ESTIMATES,), _COMPANIONS, _ON_PAGE, (H, K, N))
_PREDICTION = Page("prediction", _("Prediction"), (_ESTIMATES,), (PREDICTIONS,), (_n, _h), (AT,), companions_height=3)

LAB = Lab(
    module=__name__,
    id="density",
    number=2,
    title=_("Density"),
    model=DensityModel,
    groups=(Group(_("Prediction"), (AT, GRID_POINTS), (_PREDICTION,)), *GROUPS),
    pages=(_PAGE, _PREDICTION),
    main_figure=_ESTIMATES,
    readouts=_READOUTS,
    state_type=DensityState,
    needs=Needs(output=False),
    examples=SAMPLES,
    assignment=ASSIGNMENT,
    probe=probe,
    worksheets=WORKSHEETS,
    studies=STUDIES,
)
