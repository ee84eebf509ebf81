"""What the variants of the regression and median labs share: a wave on a slope."""

from practilab.core.base.arrays import Floats
from practilab.core.framework.parameters import Values
from practilab.core.labs.smoothing.parameters import OBJECT, TYPED_OBJECT
from practilab.core.simulation.streams import pick, rounded

SECRET = OBJECT, *TYPED_OBJECT


def draw_object(u: Floats) -> Values:
    wave = f"{rounded(u[0], 1, 4)}*sin({rounded(u[1], 0.5, 1.1)}*x + {rounded(u[2], 0, 6)})"
    return {
        "object": "formula",
        "formula": f"{wave} {rounded(u[3], -0.6, 0.6):+}*x {round(rounded(u[4], 0, 9)):+}",
        "n": pick(u[5], (81, 101, 126, 161)),
        "noise": rounded(u[6], 0.2, 0.45, 2),
    }
