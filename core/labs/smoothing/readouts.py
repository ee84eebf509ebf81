"""The readouts that the regression and median labs share."""

from practilab.core.base.text import _
from practilab.core.framework.model import Readout
from practilab.core.labs.common import recommended
from practilab.core.labs.smoothing.model import SmoothingModel

LOCAL_DEGREE = Readout[SmoothingModel](
    "local_degree", _("Local degree"), lambda m: m.curve(m.quantile).degree, recommended
)
