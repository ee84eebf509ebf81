import numpy as np
import pytest

from practilab.core.fitting.held_out import held_out_loss
from practilab.core.fitting.parametric import fit_polynomial, fit_typed


def test_ten_points_are_left_out_one_at_a_time():
    x, y = np.random.default_rng(0).normal(size=(2, 10))
    misses = [y[i] - np.polyval(np.polyfit(np.delete(x, i), np.delete(y, i), 2), x[i]) for i in range(10)]
    for fit in (fit_polynomial(x, y, 2, "squared"), fit_typed("a + b*x + c*x^2", x, y, loss="squared")):
        assert held_out_loss(fit, x[:, None], y) == pytest.approx(np.abs(misses).mean())


def test_the_true_model_of_a_large_sample_scores_the_mean_size_of_the_noise():
    random = np.random.default_rng(0)
    x = random.uniform(0, 6, (50_000, 1))
    y = np.sin(2 * x[:, 0]) + random.laplace(0, 0.3, len(x))
    assert held_out_loss(fit_typed("a*sin(b*x)", x, y), x, y) == pytest.approx(0.3, rel=0.02)
