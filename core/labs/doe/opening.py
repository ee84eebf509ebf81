"""The model that an opened experiment starts with, and the plans that can continue it."""

import math
from itertools import product

import numpy as np

from practilab.core import doe
from practilab.core.base.arrays import Floats, Mask
from practilab.core.base.memo import memo
from practilab.core.base.text import InputError
from practilab.core.data.dataset import Dataset
from practilab.core.data.scales import Levels
from practilab.core.data.taking import excluded_rows
from practilab.core.doe.fractions import generators_of
from practilab.core.doe.plans import star_points, two_level_runs
from practilab.core.doe.terms import is_square
from practilab.core.framework.parameters import Values
from practilab.core.labs.doe.parameters import ADDED, GENERATORS, MODEL, MOST_REPLICATES, PLACKETT_RUNS, PLAN
from practilab.core.labs.doe.terms import listed
from practilab.core.labs.doe.traits import coding_of, two_levels_of
from practilab.core.labs.maps import ACROSS, UP

_FEWEST_CENTRE_RUNS = 2


def starting_model(data: Dataset) -> Values:
    """The fullest one that the runs can estimate, with any longer interaction that Lenth's method finds active."""
    assert data.y is not None
    for model in ("quadratic", "interactions", "linear"):
        try:
            fit = doe.fit_surface(data.x, data.y, blocks=data.blocks, terms=doe.model_terms(data.x.shape[1], model))
        except InputError:
            break
        # An alias of one term costs only itself. One that is spread over several would distort them all.
        distorts = any(len(alias.others) > 1 and not is_square(alias.term) for alias in fit.aliased)
        if model == "linear" or not (distorts or (model == "quadratic" and not any(map(is_square, fit.terms)))):
            return MODEL.to(model) | ADDED.to(listed(_active_outside(fit))) | _telling_axes(fit)
    return MODEL.to("linear")


def _telling_axes(fit: doe.SurfaceFit) -> Values:
    """The maps show the strongest significant pair, or else the two strongest factors."""
    effects, test = fit.effects, fit.effects_test
    ranked = np.argsort(-np.abs(effects.standardised), kind="stable").tolist()
    significant = (effects.terms[i] for i in ranked if test.significant[i])
    pairs = [term for term in significant if len(term) == 2 and not is_square(term)]
    factors = [effects.terms[i][0] for i in ranked if len(effects.terms[i]) == 1]
    across, up = sorted(pairs[0] if pairs else factors[:2] if len(factors) > 1 else (0, 1))
    return ACROSS.to(str(across + 1)) | UP.to(str(up + 1))


def _active_outside(fit: doe.SurfaceFit) -> set[doe.Term]:
    if fit.error_source != "lenth":
        return set()
    effects = fit.effects
    # A column that other terms largely explain names no one interaction.
    is_distinct = effects.unit_errors**2 * len(fit.coded) < 1.2
    found = fit.effects_test.significant & ~effects.in_model & is_distinct
    return {term for term, is_found in zip(effects.terms, found, strict=True) if is_found}


def in_words(data: Dataset) -> list[int]:
    return [j for j in range(data.x.shape[1]) if isinstance(data.scale(j), Levels)]


@memo
def _as_planned(data: Dataset) -> tuple[Floats, Mask] | None:
    """A two-level plan with its excluded rows, as excluding one must not move the star points that were measured."""
    (centre, step), excluded = coding_of(data), excluded_rows(data)
    whole = two_level_runs((np.vstack([data.x, excluded.x]) - centre) / step) if excluded else None
    return whole or two_levels_of(data)


def replicates_of(data: Dataset) -> int:
    """How many times a point was usually run."""
    runs = found[0] if (found := _as_planned(data)) else data.x
    return min(int(np.median(np.unique(runs, axis=0, return_counts=True)[1])), MOST_REPLICATES)


def like_plan(data: Dataset) -> Values:
    """A two-level plan no larger than the table's."""
    factors, found = data.x.shape[1], _as_planned(data)
    corners = np.unique(found[0][~found[1]], axis=0) if found else np.empty((0, factors))
    generators = generators_of(corners) if found else doe.default_generators(factors) if factors > 4 else ""
    fraction_runs = 2 ** (factors - generators.count("="))
    if len(corners) >= 4 and fraction_runs > 1.25 * len(corners):
        return PLAN.to("plackett") | PLACKETT_RUNS.to("12" if len(corners) <= 12 else "20")
    return PLAN.to("fractional") | GENERATORS.to(generators) if generators else PLAN.to("factorial")


def star_block(data: Dataset, kind: str) -> Floats:
    """Coded star points and centre runs, at each level of the factors in words. The centre ties the two blocks."""
    factors, words, found = data.x.shape[1], in_words(data), _as_planned(data)
    numeric = [j for j in range(factors) if j not in words]
    if kind == "none" or found is None or not numeric:
        return np.empty((0, factors))
    (levels, centre), settings = found, list(product((-1.0, 1.0), repeat=len(words)))
    corners = len(np.unique(levels[~centre], axis=0)) / len(settings)
    centre_runs = math.ceil(max(centre.sum(), _FEWEST_CENTRE_RUNS) / len(settings) / replicates_of(data))
    star = star_points(len(numeric), max(corners**0.25, 1) if kind == "rotatable" else 1)
    block = np.zeros((len(settings), len(star) + centre_runs, factors))
    block[:, : len(star), numeric] = star
    block[:, :, words] = np.array(settings)[:, None]
    return block.reshape(-1, factors)
