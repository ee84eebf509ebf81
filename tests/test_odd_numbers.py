"""Inputs at the ends of what is allowed, which the fuzzer has found."""

import tracemalloc

import pytest
from lab_states import Case, assert_readable, table_of

from practilab.core.base.text import InputError


def test_a_logarithmic_axis_holds_the_smallest_numbers():
    assert_readable("density", table_of([1e-320, 1e-320, 0.002]), {"log_x": True})


def test_too_many_grids_are_refused_before_they_are_made():
    case = Case("density", at="0..1;" * 199 + "0..1", grid_points=100_000)
    tracemalloc.start()
    with pytest.raises(InputError, match="the limits are"):
        case.exhibit("predictions")
    _now, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100e6
