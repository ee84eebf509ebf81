"""Uniform random numbers that are the same on every machine and every numpy version."""

from collections.abc import Sequence
from enum import IntEnum
from typing import TypeVar

import numpy as np

from practilab.core.base.arrays import Floats

Item = TypeVar("Item")


class Stream(IntEnum):
    """Each use has a stream of its own, so that changing one leaves the others' numbers alone."""

    INPUTS = 0
    NOISE = 1
    OUTLIERS = 2
    SECOND_INPUT = 3
    RUN_ORDER = 4
    VARIANT = 5
    STUDY = 6


def uniforms(seed: int, stream: Stream, n: int) -> Floats:
    """The first n numbers of a stream, strictly between 0 and 1."""
    # numpy promises that the raw bits never change; its Generator methods may.
    bits = np.random.PCG64([seed, int(stream)]).random_raw(n)
    return ((bits >> np.uint64(12)) + 0.5) / 2.0**52


def derived_seeds(seed: int, count: int) -> tuple[int, ...]:
    """Seeds for further samples. Asking for more keeps the earlier ones."""
    return tuple((uniforms(seed, Stream.STUDY, count) * 2**31).astype(int).tolist())


def pick(share: float, options: Sequence[Item]) -> Item:
    """The option that a uniform number falls on."""
    return options[int(share * len(options))]


def rounded(share: float, low: float, high: float, digits: int = 1) -> float:
    """A uniform number carried into a range, and made round enough to print."""
    return round(low + float(share) * (high - low), digits)
