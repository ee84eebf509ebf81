"""A lab at its smallest: how likely is each number of heads?"""

from math import comb

import numpy as np

from practilab.core.framework.lab import Group, Lab, Page
from practilab.core.framework.model import Exhibit, Model, Readout
from practilab.core.framework.parameters import Number
from practilab.core.framework.scene import Axis, Curve, Figure, Role

TOSSES = Number("tosses", "Tosses", "How many times the coin is tossed.", 10, 1, 60, symbol="n")
CHANCE = Number("chance", "Chance of heads", "A fair coin has 0.5.", 0.5, 0, 1, symbol="p")


def law(model: Model) -> Figure:
    n, p = model.settings[TOSSES], model.settings[CHANCE]
    chances = np.array([comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)])
    curve = Curve("law", Role.ESTIMATE, np.arange(n + 1.0), chances)
    return Figure(Axis("Heads", (0, n)), Axis("Probability", (0, 1.1 * chances.max())), (curve,))


LAW = Exhibit("law", "The binomial law", law)
MEAN = Readout[Model]("mean", "Mean", lambda model: model.settings[TOSSES] * model.settings[CHANCE])

LAB = Lab(
    module=__name__,
    id="coin",
    number=5,
    title="Coin",
    model=Model,
    groups=(Group("Coin", (TOSSES, CHANCE)),),
    pages=(Page("law", "Law", (LAW,), readouts=(MEAN,), lecture_controls=(CHANCE,)),),
    main_figure=LAW,
    readouts=(MEAN,),
)
