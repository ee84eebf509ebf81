"""Atoms: values with a probability of their own among continuous data, such as zero amounts or a detection limit."""

import numpy as np

from practilab.core.base.arrays import Mask
from practilab.core.kernel.adaptive.tally import Tally
from practilab.core.kernel.bandwidth import rounding_step
from practilab.core.kernel.density_cv import ATOM

_LEAST_SHARE = 0.02
_NEIGHBOURS = np.array([-3, -2, -1, 1, 2, 3])
_FEW_VALUES = 5
"""Fewer distinct values than this are no continuous part."""
_MANY_VALUES = 15
"""Nor are fewer than this, if they are much repeated: they are a table of frequencies."""
_COARSE = 0.15
"""If so much of the rest is within three rounding steps of a value, that value is only the peak of rounded data."""


def find_atoms(tally: Tally) -> Mask:
    """Which of the values are repeated far more than rounding or copying explains."""
    values, counts = tally.values, tally.counts
    atoms = (counts > ATOM) & (tally.weights >= _LEAST_SHARE * tally.n)
    if not atoms.any():
        return atoms
    padded = np.pad(counts, 3, constant_values=1)
    for index in np.flatnonzero(atoms):
        # The second commonest neighbour is the measure, as the commonest may be another atom.
        atoms[index] = counts[index] > ATOM * np.sort(padded[index + 3 + _NEIGHBOURS])[-2]
    rest, repeats = values[~atoms], counts[~atoms]
    if not atoms.any() or len(rest) < (_MANY_VALUES if repeats.sum() > 2 * len(rest) else _FEW_VALUES):
        return np.zeros_like(atoms)
    # Neighbours may be rare by chance, so an atom must also stand out from the ties of the whole sample.
    atoms &= counts > ATOM * np.average(repeats, weights=repeats)
    reach = 3.4 * rounding_step(rest)
    # Counts often fall steeply from their commonest value, so among whole numbers an atom must stand apart.
    allowed = 0 if (values == values.round()).all() and reach < 4 else max(_COARSE * repeats.sum(), 1)
    for index in np.flatnonzero(atoms):
        near = repeats[np.abs(rest - values[index]) < reach].sum()
        atoms[index] = near <= allowed
    return atoms
