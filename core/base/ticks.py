"""The spacing of the ticks along an axis."""

import math


def round_step(wanted: float, *, at_least: float = 1.0) -> float:
    """The smallest of 1, 2 and 5 times a power of ten that reaches the share `at_least` of the wanted step.

    >>> round_step(23), round_step(23, at_least=0.8)
    (50.0, 20.0)
    """
    power = 10.0 ** math.floor(math.log10(max(wanted, 1e-300)))
    return next(size * power for size in (1, 2, 5, 10) if size * power >= wanted * at_least)
