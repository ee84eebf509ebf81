"""Plans as coded levels, runs by factors, in the practicum's order."""

import math
from itertools import combinations
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats, Mask, finite_array
from practilab.core.base.text import InputError, _

MAX_FACTORS = 15
_MAX_CENTRE_RUNS = 1000
_LEVEL_TOLERANCE = 0.25  # In steps: a real setting is rounded, or slightly missed.
# The first run of each Plackett–Burman plan, by the number of runs.
_FIRST_RUNS = {
    4: "++-",
    8: "+++-+--",
    12: "++-+++---+-",
    16: "++++-+-++--+---",
    20: "++--++++-+-+----++-",
    24: "+++++-+-++--++--+-+----",
}
# From six factors on, a Box–Behnken plan varies three at a time.
_TRIPLES = {
    6: ((0, 1, 3), (1, 2, 4), (2, 3, 5), (0, 3, 4), (1, 4, 5), (0, 2, 5)),
    7: ((3, 4, 5), (0, 5, 6), (1, 4, 6), (0, 1, 3), (2, 3, 6), (0, 2, 4), (1, 2, 5)),
}


def check_factors(k: int, least: int = 1, most: int = MAX_FACTORS) -> None:
    if not isinstance(k, Integral) or not least <= k <= most:
        raise InputError(
            _("For this plan the number of factors must be from {least} to {most}.", least=least, most=most)
        )


def full_factorial(k: int) -> Floats:
    """All 2ᵏ corners of the cube: x₁ alternates + −, x₂ goes + + − −, and so on."""
    check_factors(k)
    bits = (np.arange(2**k)[:, None] >> np.arange(k)) & 1
    return np.where(bits, -1.0, 1.0)


def plackett_burman(k: int, runs: int | None = None) -> Floats:
    """An orthogonal two-level plan for main effects, by default the smallest that holds k factors."""
    check_factors(k, most=max(_FIRST_RUNS) - 1)
    sizes = tuple(size for size in _FIRST_RUNS if size > k)
    if runs is None:
        runs = sizes[0]
    if runs not in sizes:
        raise InputError(
            _("For these factors the number of Plackett–Burman runs must be one of: {sizes}.", sizes=sizes)
        )
    first = np.array([1.0 if sign == "+" else -1.0 for sign in _FIRST_RUNS[runs]])
    shifts = [np.roll(first, shift) for shift in range(len(first))]
    return np.vstack([*shifts, -np.ones_like(first)])[:, :k]


def orthogonal_composite(k: int, centre_runs: int = 1, cube: ArrayLike | None = None) -> Floats:
    """Cube, star and centre runs, with the arm that makes the centred squares orthogonal.

    `cube` is a two-level plan to use in place of the full factorial.
    """
    corners, centre = _checked_cube(k, cube), _centre(k, centre_runs)
    cube_runs, all_runs = len(corners), len(corners) + 2 * k + centre_runs
    arm = math.sqrt((math.sqrt(cube_runs * all_runs) - cube_runs) / 2)
    return np.vstack([corners, star_points(k, arm), centre])


def rotatable_composite(k: int, centre_runs: int = 1, cube: ArrayLike | None = None) -> Floats:
    """The composite plan whose prediction variance depends only on the distance from the centre."""
    corners = _checked_cube(k, cube)
    return np.vstack([corners, star_points(k, len(corners) ** 0.25), _centre(k, centre_runs)])


def face_centred_composite(k: int, centre_runs: int = 1, cube: ArrayLike | None = None) -> Floats:
    """The composite plan that never leaves the cube: its star points lie on the faces."""
    return np.vstack([_checked_cube(k, cube), star_points(k, 1), _centre(k, centre_runs)])


def box_behnken(k: int, centre_runs: int = 1) -> Floats:
    """A three-level plan with no corners: a few factors at a time go through ±1, and the rest stay at 0."""
    check_factors(k, least=3, most=max(_TRIPLES))
    parts = []
    for varied in _TRIPLES.get(k) or combinations(range(k), 2):
        part = np.zeros((2 ** len(varied), k))
        part[:, varied] = full_factorial(len(varied))
        parts.append(part)
    return np.vstack([*parts, _centre(k, centre_runs)])


def star_points(k: int, arm: float) -> Floats:
    star = np.zeros((2 * k, k))
    for j in range(k):
        star[2 * j : 2 * j + 2, j] = arm, -arm
    return star


def two_level_runs(coded: Floats) -> tuple[Floats, Mask] | None:
    """The levels as −1, 0 or +1, and which runs are centre runs, if this is a two-level plan with or without those.

    A factor in words has no middle, so it stays at ±1 in a centre run.
    """
    levels = coded.round()
    at_middle = levels == 0
    centre = at_middle.any(axis=1)
    is_regular = np.abs(coded - levels).max() < _LEVEL_TOLERANCE and np.abs(levels).max() == 1
    if is_regular and not centre.all() and (at_middle[centre] == at_middle.any(axis=0)).all():
        return levels, np.asarray(centre)
    return None


def _centre(k: int, centre_runs: int) -> Floats:
    if not isinstance(centre_runs, Integral) or not 0 <= centre_runs <= _MAX_CENTRE_RUNS:
        raise InputError(_("The number of centre runs must be a whole number from 0 to {most}.", most=_MAX_CENTRE_RUNS))
    return np.zeros((centre_runs, k))


def _checked_cube(k: int, cube: ArrayLike | None) -> Floats:
    check_factors(k)
    if cube is None:
        return full_factorial(k)
    corners = finite_array(cube, "cube", dimensions=(2,))
    if corners.shape[1] != k or not corners.size or (np.abs(corners) != 1).any():
        raise InputError(_("The cube must have a column of +1 and −1 for each factor."))
    return corners
