import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

from practilab.core.simulation import laws

P = np.concatenate([[2.0**-53, 1e-9], np.linspace(0.001, 0.999, 200), [1 - 1e-9, 1 - 2.0**-53]])
NOISES = [
    (laws.Normal(1, 2), stats.norm(1, 2)),
    (laws.Uniform(1, 2), stats.uniform(-1, 4)),
    (laws.Laplace(1, 2), stats.laplace(1, 2)),
    (laws.Cauchy(1, 2), stats.cauchy(1, 2)),
]
OTHERS = [
    (laws.Exponential(1, 2), stats.expon(1, 2)),
    (laws.Lognormal(1, 2, 0.7), stats.lognorm(0.7, 1, 2)),
    (laws.Student(1, 2, 2.5), stats.t(2.5, 1, 2)),
    (laws.Gamma(1, 2, 0.4), stats.gamma(0.4, 1, 2)),
    (laws.Gamma(1, 2, 30), stats.gamma(30, 1, 2)),
    (laws.Beta(1, 2, 0.5, 3), stats.beta(0.5, 3, 1, 2)),
]


@pytest.mark.parametrize(("law", "reference"), NOISES + OTHERS)
def test_density_and_quantile_match_scipy(law, reference):
    x = np.append(np.linspace(-9.01, 70, 500), [-1e200, 1e200])
    with np.errstate(all="ignore"):
        assert law.density(x) == pytest.approx(reference.pdf(x), rel=1e-9)
    assert law.quantile(P[2:-2]) == pytest.approx(reference.ppf(P[2:-2]), rel=1e-6)
    assert np.isfinite(law.quantile(P)).all()


@pytest.mark.parametrize(("law", "reference"), NOISES)
def test_cdf_and_distances(law, reference):
    x = np.array([-4, 0.5, 1, 2, 7])
    assert law.cdf(x) == pytest.approx(reference.cdf(x))
    # The slope of E|X − x| is 2F(x) − 1.
    grid = np.linspace(1, x, 2001)
    added = integrate.trapezoid(2 * reference.cdf(grid) - 1, grid, axis=0)
    assert law.added_distance(x) == pytest.approx(added, rel=1e-5)
    assert law.has_mean == math.isfinite(reference.mean())
    least = 2 * reference.expect(lambda t: t - 1, lb=1) if law.has_mean else math.inf
    assert law.mean_distance(x) == pytest.approx(least + added, rel=1e-5)


@pytest.mark.parametrize("name", ["normal", "uniform", "laplace"])
def test_noise_has_unit_variance(name):
    noise = laws.NOISE_LAWS[name].quantile((np.arange(100_000) + 0.5) / 100_000)
    assert (noise.mean(), noise.var()) == pytest.approx((0, 1), abs=1e-3)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.floats(-100, 100), st.floats(0.01, 100), st.floats(0, 1))
def test_a_mixture_inverts_its_cdf(location, scale, weight):
    law = laws.NormalMixture(first=laws.Normal(), second=laws.Normal(location, scale), weight=weight)
    x = law.quantile(P)
    cdf, density = (
        (1 - weight) * function(x) + weight * function(x, location, scale)
        for function in (stats.norm.cdf, stats.norm.pdf)
    )
    assert cdf == pytest.approx(P, abs=1e-10)
    assert law.density(x) == pytest.approx(density)


def test_a_pole_of_order_one_half_is_not_square_integrable():
    assert not any(law.square_integrable for law in (laws.Gamma(shape=0.5), laws.Beta(a=3, b=0.5)))
    assert all(law.square_integrable for law in (laws.Gamma(shape=0.6), laws.Beta(a=0.6), laws.Cauchy()))
