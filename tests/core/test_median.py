"""The plain formulas against R and numpy. kernel/test_smoother.py holds the fast ones to them."""

import direct_formulas as direct
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from practilab.core.kernel.kernels import KERNELS
from practilab.core.median import conditional_median, weighted_median


@pytest.mark.parametrize("case", direct.REFERENCE["regression"], ids=lambda case: case["data"])
def test_agreement_with_r(case):
    table = direct.example(case["data"])
    x, y, h = table[case["x"]], table[case["y"]], case["h"]
    for kernel, expected in case["median"].items():
        found = [conditional_median(x, y, at, h, KERNELS[kernel]) for at in case["at"]]
        assert found == pytest.approx(expected, rel=1e-9)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(-9, 9), st.integers(0, 3))).filter(lambda pairs: any(n for _y, n in pairs)))
def test_a_weight_counts_like_that_many_copies(pairs):
    y, copies = np.array(pairs).T
    # Tenths do not add up exactly, so this also needs the tolerance at one half.
    assert weighted_median(y, copies / 10) == np.median(y.repeat(copies))


def test_an_empty_window_has_no_median():
    assert np.isnan(conditional_median(np.array([0, 4]), np.array([1, 2]), at=2, h=2))
