"""Lab 2: the Rosenblatt–Parzen and nearest-neighbour estimates of a density."""

from practilab.core.base.text import _
from practilab.core.data.examples import SAMPLES
from practilab.core.data.selection import Needs
from practilab.core.framework.lab import Lab, Page
from practilab.core.framework.model import Exhibit, ForView, Readout
from practilab.core.framework.parameters import knows_truth, lacks_truth
from practilab.core.labs.common import KERNEL_PICTURE, N
from practilab.core.labs.density import figures
from practilab.core.labs.density.assignment import ASSIGNMENT
from practilab.core.labs.density.model import DensityModel
from practilab.core.labs.density.parameters import GROUPS, RULE, H, K
from practilab.core.labs.density.probe import probe
from practilab.core.labs.density.studies import STUDIES

_Readout = Readout[DensityModel]
_READOUTS = (
    _n := _Readout("n", _("Sample size n"), lambda m: m.sample.n),
    _Readout("mean", _("Mean"), lambda m: m.sample.moments()[0], on_x="place"),
    _Readout("deviation", _("Standard deviation"), lambda m: m.sample.moments()[1], on_x="length"),
    _h := _Readout("h", _("Bandwidth h"), lambda m: m.h, on_x="length"),
    _rule := _Readout("rule", _("Choice of h"), lambda m: RULE.option(m.settings[RULE]), numeric=False),
    _Readout("k", _("Neighbours k"), lambda m: m.k),
    _parzen_error := _Readout(
        "parzen_error", _("Error of Rosenblatt–Parzen"), lambda m: m.sample.parzen_error(m.h, m.kernel), knows_truth
    ),
    _Readout("squared_bias", _("Squared bias"), lambda m: m.sample.error_parts(m.h, m.kernel)[0], knows_truth),
    _Readout("variance", _("Variance"), lambda m: m.sample.error_parts(m.h, m.kernel)[1], knows_truth),
    _knn_error := _Readout(
        "knn_error", _("Error of nearest neighbours"), lambda m: m.sample.knn_error(m.k), knows_truth
    ),
)
_ESTIMATES = Exhibit("estimates", _("Estimates of the density"), ForView(figures.estimates), footer_lines=2)
_COMPANIONS = (
    Exhibit("error-by-h", _("Error against h"), figures.error_by_h, knows_truth),
    Exhibit("error-by-k", _("Error against k"), figures.error_by_k, knows_truth),
    Exhibit("cv-by-h", _("Cross-validation against h"), figures.cv_by_h, lacks_truth, width=5),
    KERNEL_PICTURE,
)
_PAGE = Page(
    "estimates", _("Estimates"), (_ESTIMATES,), _COMPANIONS, (_n, _h, _rule, _parzen_error, _knn_error), (H, K, N)
)

LAB = Lab(
    module=__name__,
    id="density",
    number=2,
    title=_("Density"),
    model=DensityModel,
    groups=GROUPS,
    pages=(_PAGE,),
    main_figure=_ESTIMATES,
    readouts=_READOUTS,
    needs=Needs(output=False),
    examples=SAMPLES,
    assignment=ASSIGNMENT,
    probe=probe,
    studies=STUDIES,
)
