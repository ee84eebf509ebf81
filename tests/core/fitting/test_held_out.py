from itertools import combinations

import numpy as np
import pytest
from scipy.interpolate import BarycentricInterpolator

from practilab.core.fitting.held_out import held_out_loss
from practilab.core.fitting.parametric import fit_polynomial, fit_typed


def test_ten_points_are_left_out_one_at_a_time():
    x, y = np.random.default_rng(0).normal(size=(2, 10))
    misses = [y[i] - np.polyval(np.polyfit(np.delete(x, i), np.delete(y, i), 2), x[i]) for i in range(10)]
    for fit in (fit_polynomial(x, y, 2, "squared"), fit_typed("a + b*x + c*x^2", x, y, loss="squared")):
        assert held_out_loss(fit, x[:, None], y) == pytest.approx(np.abs(misses).mean())


@pytest.mark.parametrize("degree", [1, 2, 5])
@pytest.mark.parametrize("law", ["standard_normal", "standard_cauchy"])
def test_least_deviations_match_the_best_polynomial_through_the_other_points(law, degree):
    x, y = getattr(np.random.default_rng(1), law)(size=(2, 10))
    misses = []
    for i in range(10):
        others = np.delete(np.arange(10), i)
        curves = [BarycentricInterpolator(x[[*some]], y[[*some]]) for some in combinations(others, degree + 1)]
        misses.append(y[i] - min(curves, key=lambda curve: np.abs(y[others] - curve(x[others])).sum())(x[i]))
    assert held_out_loss(fit_polynomial(x, y, degree), x[:, None], y) == pytest.approx(np.abs(misses).mean())


def test_an_even_number_of_points_is_predicted_by_the_midpoint_of_the_middle_two():
    x, y = np.random.default_rng(0).normal(size=(2, 9))
    misses = [y[i] - np.median(np.delete(y, i)) for i in range(9)]
    assert held_out_loss(fit_polynomial(x, y, 0), x[:, None], y) == pytest.approx(np.abs(misses).mean())


def test_a_fold_with_too_few_distinct_inputs_gets_a_lower_degree():
    x, y = np.array([[0.0], [0], [0], [1]]), np.array([2.0, 2, 2, 6])
    assert held_out_loss(fit_polynomial(x, y, 1), x, y) == pytest.approx(4 / 4)


def test_the_true_model_of_a_large_sample_scores_the_mean_size_of_the_noise():
    random = np.random.default_rng(0)
    x = random.uniform(0, 6, (50_000, 1))
    y = np.sin(2 * x[:, 0]) + random.laplace(0, 0.3, len(x))
    assert held_out_loss(fit_typed("a*sin(b*x)", x, y), x, y) == pytest.approx(0.3, rel=0.02)
