"""The plain formulas against R and against values worked out on paper. The fast ones are held to them."""

import direct_formulas as direct
import numpy as np
import pytest

from practilab.core.kernel.kernels import KERNELS, TRIANGULAR, TRUNCATED
from practilab.core.regression import KernelRegression, nadaraya_watson, sliding_exam


@pytest.mark.parametrize("case", direct.REFERENCE["regression"], ids=lambda case: case["data"])
def test_agreement_with_r(case):
    table = direct.example(case["data"])
    x, y, h = table[case["x"]], table[case["y"]], case["h"]
    for kernel, expected in case["mean"].items():
        assert [nadaraya_watson(x, y, at, h, KERNELS[kernel]) for at in case["at"]] == pytest.approx(expected, rel=1e-9)
    for kernel, expected in case["loo"].items():
        assert sliding_exam(x, y, h, KERNELS[kernel]) == pytest.approx(expected, rel=1e-9)


def test_the_estimate_weighs_the_points_in_its_window():
    x, y = np.array([0, 1, 5]), np.array([4, 8, 100])
    assert nadaraya_watson(x, y, 0.25, 1, TRIANGULAR) == 3 / 4 * 4 + 1 / 4 * 8
    assert np.isnan(nadaraya_watson(x, y, 3, 2, TRIANGULAR))


def test_the_exam_predicts_a_lonely_point_from_its_nearest_neighbours():
    # The middle point's two distances differ by rounding, and still tie.
    x, y = np.array([0.1, 0.2, 0.3]), np.array([0, 6, 18])
    assert sliding_exam(x, y, 0.01) == (6**2 + 3**2 + 12**2) / 3


@pytest.mark.parametrize("kernel", TRUNCATED)
@pytest.mark.parametrize("sample", direct.AWKWARD)
@pytest.mark.parametrize("h", [0.01, 0.4, np.inf])
def test_the_score_is_the_sliding_exam(kernel, sample, h):
    rng = np.random.default_rng(1)
    x, y = direct.AWKWARD[sample](rng, 51), rng.normal(size=51)
    expected = sliding_exam(x, y, h, KERNELS[kernel])
    assert KernelRegression(x, y).score(h=h, kernel=kernel) == pytest.approx(expected, rel=1e-9)
