"""Fractional factorial plans, from their generators."""

import re
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.text import InputError, _
from practilab.core.doe.plans import check_factors, full_factorial
from practilab.core.doe.terms import term_column
from practilab.core.formula.syntax import plain_spelling

_GENERATOR = re.compile(r"[xu](\d{1,3})=([-+]?)((?:[xu]\d{1,3})+)")


@dataclass(frozen=True)
class _Word:
    """A product of two-level columns, with a sign."""

    factors: frozenset[int]
    sign: int


def default_generators(k: int) -> str:
    """The half fraction of the highest resolution."""
    check_factors(k, least=3)
    return f"x{k} = " + "*".join(f"x{j}" for j in range(1, k))


def fractional_factorial(k: int, generators: str) -> Floats:
    """A full factorial in the basic factors, with the others set as in "x4 = x1*x2*x3; x5 = -x1x2"."""
    generated = _read_generators(k, generators)
    basic = [j for j in range(k) if j not in generated]
    plan = np.empty((2 ** len(basic), k))
    plan[:, basic] = full_factorial(len(basic))
    for j, word in generated.items():
        plan[:, j] = word.sign * plan[:, sorted(word.factors)].prod(axis=1)
    return plan


def generators_of(corners: Floats) -> str:
    """Those of a fraction's runs, all at ±1. A full factorial has none."""
    basic: list[int] = []
    generators = []
    for j, column in enumerate(corners.T):
        words = (word for size in range(2, len(basic) + 1) for word in combinations(basic, size))
        signs = ((word, column * corners[:, word].prod(axis=1)) for word in words)
        if found := next(((word, sign[0]) for word, sign in signs if not np.ptp(sign)), None):
            generators.append(f"x{j + 1} = " + "-" * int(found[1] < 0) + "*".join(f"x{i + 1}" for i in found[0]))
        else:
            basic.append(j)
    return "; ".join(generators)


def _read_generators(k: int, generators: str) -> dict[int, _Word]:
    """The product that each generated factor equals."""
    check_factors(k, least=3)
    generated: dict[int, _Word] = {}
    for text in filter(str.strip, re.split(r"[;,\n]", generators)):
        j, word = _read_generator(k, text.strip())
        if j in generated:
            raise InputError(_("{name} has more than one generator.", name=term_column((j,))))
        generated[j] = word
    if not generated:
        raise InputError(_("Type a generator, such as {example}.", example=default_generators(k)))
    for word in generated.values():
        if clash := word.factors & generated.keys():
            raise InputError(
                _(
                    "{name} is generated, so it cannot stand on the right of a generator.",
                    name=term_column((min(clash),)),
                )
            )
    for i, j in combinations(generated, 2):
        if generated[i].factors == generated[j].factors:
            raise InputError(
                _(
                    "{first} and {second} have the same product, so their effects cannot be told apart.",
                    first=term_column((i,)),
                    second=term_column((j,)),
                )
            )
    return generated


def _read_generator(k: int, text: str) -> tuple[int, _Word]:
    parts = _GENERATOR.fullmatch(re.sub(r"[\s*_]", "", plain_spelling(text.lower())))
    if not parts:
        raise InputError(
            _("“{text}” is not a generator. Write it like {example}.", text=text, example=default_generators(k))
        )
    target, *product = (int(number) - 1 for number in (parts[1], *re.findall(r"\d+", parts[3])))
    for j in (target, *product):
        if not 0 <= j < k:
            raise InputError(_("There is no factor {name}: the last is {last}.", name=f"x{j + 1}", last=f"x{k}"))
    if len(product) < 2 or len(set(product)) < len(product):
        raise InputError(_("“{text}” must multiply at least two factors, each of them once.", text=text))
    return target, _Word(frozenset(product), -1 if parts[2] == "-" else 1)
