"""Lab 2: the Rosenblatt–Parzen and nearest-neighbour estimates of a density."""

from practilab.core.base.text import _
from practilab.core.data.dataset import Needs
from practilab.core.framework.lab import Exhibit, Lab, Page, Readout
from practilab.core.framework.parameters import knows_truth, lacks_truth
from practilab.core.labs.common import KERNEL_PICTURE
from practilab.core.labs.density import figures
from practilab.core.labs.density.assignment import ASSIGNMENT
from practilab.core.labs.density.model import DensityModel
from practilab.core.labs.density.parameters import GROUPS, RULE
from practilab.core.labs.density.probe import probe
from practilab.core.labs.density.studies import STUDIES

LAB: Lab[DensityModel] = Lab(
    "density",
    _("Density"),
    DensityModel,
    GROUPS,
    exhibits=(
        Exhibit("estimates", _("Estimates of the density"), figures.estimates, footer_lines=2),
        Exhibit("error-by-h", _("Error against h"), figures.error_by_h, knows_truth),
        Exhibit("error-by-k", _("Error against k"), figures.error_by_k, knows_truth),
        Exhibit("cv-by-h", _("Cross-validation against h"), figures.cv_by_h, lacks_truth, width=5),
        KERNEL_PICTURE,
    ),
    readouts=(
        Readout("n", _("Sample size n"), lambda m: m.sample.n),
        Readout("mean", _("Mean"), lambda m: m.sample.moments()[0]),
        Readout("deviation", _("Standard deviation"), lambda m: m.sample.moments()[1]),
        Readout("h", _("Bandwidth h"), lambda m: m.h),
        Readout("rule", _("Choice of h"), lambda m: RULE.option(m.settings.word("rule")), numeric=False),
        Readout("k", _("Neighbours k"), lambda m: m.k),
        Readout(
            "parzen_error",
            _("Error of Rosenblatt–Parzen"),
            lambda m: m.sample.parzen_error(m.h, m.kernel),
            knows_truth,
        ),
        Readout("squared_bias", _("Squared bias"), lambda m: m.sample.error_parts(m.h, m.kernel)[0], knows_truth),
        Readout("variance", _("Variance"), lambda m: m.sample.error_parts(m.h, m.kernel)[1], knows_truth),
        Readout("knn_error", _("Error of nearest neighbours"), lambda m: m.sample.knn_error(m.k), knows_truth),
    ),
    pages=(
        Page(
            "estimates",
            _("Estimates"),
            ("estimates",),
            ("error-by-h", "error-by-k", "cv-by-h", "kernel"),
            ("n", "h", "rule", "parzen_error", "knn_error"),
            lecture_controls=("h", "k", "n"),
        ),
    ),
    assignment=ASSIGNMENT,
    studies=STUDIES,
    needs=Needs(output=False),
    probe=probe,
)
