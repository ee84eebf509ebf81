"""What kind of plan an opened experiment has. The lab offers only the controls and exhibits that suit it."""

from enum import StrEnum, auto

import numpy as np

from practilab.core import doe
from practilab.core.base.arrays import Floats, Mask
from practilab.core.base.memo import memo
from practilab.core.data.dataset import Dataset
from practilab.core.doe.plans import two_level_runs


class Trait(StrEnum):
    TABLE = auto()
    TWO_LEVEL = auto()
    CORNERS_ONCE = auto()
    NO_REPEATS = auto()
    ALIASED = auto()


@memo
def coding_of(data: Dataset) -> tuple[Floats, Floats]:
    return doe.infer_coding(data.x, data.blocks)


@memo
def two_levels_of(data: Dataset) -> tuple[Floats, Mask] | None:
    centre, step = coding_of(data)
    return two_level_runs((data.x - centre) / step)


@memo
def aliasing_of(data: Dataset) -> doe.Aliasing | None:
    if (found := two_levels_of(data)) is None:
        return None
    levels, centre = found
    return doe.aliasing(levels[~centre], None if data.blocks is None else data.blocks[~centre])


@memo
def traits_of(data: Dataset) -> frozenset[str]:
    holds = {Trait.TABLE: data.table is not None}
    if found := two_levels_of(data):
        levels, centre = found
        holds |= {
            Trait.TWO_LEVEL: True,
            Trait.CORNERS_ONCE: len(np.unique(levels[~centre], axis=0)) == (~centre).sum(),
            Trait.NO_REPEATS: len(np.unique(levels, axis=0)) == len(levels),
            Trait.ALIASED: bool(aliasing_of(data)),
        }
    return frozenset(trait for trait, is_so in holds.items() if is_so)
