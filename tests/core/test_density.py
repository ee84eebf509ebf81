import direct_formulas as direct
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from practilab.core.base.text import InputError
from practilab.core.density import DensityEstimator, nearest_neighbours
from practilab.core.kernel.kernels import KERNELS, TRUNCATED

each_kernel = pytest.mark.parametrize("kernel", KERNELS)


@each_kernel
@pytest.mark.parametrize("sample", direct.AWKWARD)
@pytest.mark.parametrize("n", [256, 70_001])
def test_parzen_equals_the_direct_sum(kernel, sample, n):
    rng = np.random.default_rng(1)
    x = direct.AWKWARD[sample](rng, n)
    density = DensityEstimator(x)
    for h in (0.003, 0.1, 5.0):
        at = rng.choice(x, 600) + h * rng.normal(size=600) * rng.integers(2, size=600)
        found = density.parzen(at, h=h, kernel=kernel)
        tolerance = (1e-5 if kernel == "gaussian" else 1e-9) * found.max()
        assert_allclose(found[:8], direct.parzen(x, at[:8], h, kernel), rtol=0, atol=tolerance)
        assert found.min() >= 0


@pytest.mark.parametrize("kernel", TRUNCATED)
def test_a_million_heavy_tailed_points(kernel):
    x = np.random.default_rng(2).standard_cauchy(10**6)
    at = [0.1, -300.0, x.max() + 0.2]
    expected = direct.parzen(x, at, 0.25, kernel)
    assert_allclose(DensityEstimator(x).parzen(at, h=0.25, kernel=kernel), expected, rtol=1e-9)


def test_the_binned_gaussian_at_its_worst():
    # All the points sit at one end of a bin.
    at = np.linspace(-7, 7, 1001)
    found = DensityEstimator(np.zeros(1000)).parzen(at, h=1, kernel="gaussian")
    assert_allclose(found, direct.kernel_weights(at, "gaussian"), rtol=0, atol=1e-5 * found.max())


@pytest.mark.parametrize("kernel", TRUNCATED)
def test_a_window_that_ends_between_neighbouring_floats(kernel):
    ulp = np.spacing(1e9)
    x = 1e9 + ulp * np.arange(9)
    found = DensityEstimator(x).parzen(x, h=2.7 * ulp, kernel=kernel)
    assert_allclose(found, direct.parzen(x, x, 2.7 * ulp, kernel), rtol=1e-9)


@pytest.mark.parametrize("case", direct.REFERENCE["density"], ids=lambda case: case["data"])
def test_agreement_with_scikit_learn(case):
    x = direct.example(case["data"])[case["x"]]
    density = DensityEstimator(x)
    for kernel, expected in case["parzen"].items():
        assert_allclose(density.parzen(case["at"], h=case["h"], kernel=kernel), expected, rtol=1e-9)
        assert_allclose(direct.parzen(x, case["at"], case["h"], kernel), expected, rtol=1e-9)
    assert_allclose(density.knn(case["at"], k=case["k"]), case["knn"], rtol=1e-9)
    assert_allclose([nearest_neighbours(x, at, case["k"]) for at in case["at"]], case["knn"], rtol=1e-9)


@pytest.mark.parametrize("sample", direct.AWKWARD)
@pytest.mark.parametrize("k", [2, 17, 300])
def test_knn_equals_the_plain_formula(sample, k):
    x = direct.AWKWARD[sample](np.random.default_rng(5), 300)
    at = np.concatenate([x[:20], x[:20] + 0.03])
    assert_allclose(DensityEstimator(x).knn(at, k=k), [nearest_neighbours(x, point, k) for point in at], rtol=1e-12)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(x=st.lists(st.integers(-9, 9) | st.floats(-9, 9), min_size=2, max_size=40), data=st.data())
def test_radius_is_the_kth_smallest_distance(x, data):
    k = data.draw(st.integers(2, len(x)))
    at = np.arange(-11, 11, 0.5)
    expected = np.sort(np.abs(at[:, None] - np.array(x)))[:, k - 1]
    assert_array_equal(DensityEstimator(x).radius(at, k=k), expected)


def test_knn_is_infinite_where_k_points_coincide():
    assert DensityEstimator([1, 1, 1, 4]).knn([1, 2], k=3).tolist() == [np.inf, 0.25]


@pytest.mark.parametrize(
    ("x", "spread"),
    [([0, 0, 1, 1], np.sqrt(1 / 3)), ([0, 1, 2, 3, 1000], 2 / 1.349), ([0, 0, 0, 0, 5], np.sqrt(5))],
)
def test_reference_h_takes_the_smaller_nonzero_spread(x, spread):
    assert DensityEstimator(x).reference_h() == pytest.approx(2.345 * spread * len(x) ** -0.2, rel=1e-4)


@each_kernel
def test_without_ties_the_criterion_is_the_textbook_one(kernel):
    x = np.random.default_rng(3).normal(size=60)
    hs, expected = [0.4, 1.0, 2.0, 30.0], []
    for h in hs:
        grid = np.linspace(-4 - 5 * h, 4 + 5 * h, 20_001)
        estimate = direct.kernel_weights((grid[:, None] - x) / h, kernel).mean(axis=1) / h
        weights = direct.kernel_weights((x[:, None] - x) / h, kernel)
        expected.append(np.trapezoid(estimate**2, grid) - 2 * weights[~np.eye(60, dtype=bool)].mean() / h)
    tolerance = 0.02 if kernel == "rectangular" else 0.001
    assert_allclose(DensityEstimator(x).cv_scores(hs, kernel=kernel), expected, rtol=tolerance)


@each_kernel
@pytest.mark.parametrize(("column", "sheather_jones"), [("eruptions", 0.14), ("waiting", 2.5)])
def test_cross_validation_on_old_faithful(kernel, column, sheather_jones):
    x = direct.example("faithful.csv")[column]
    density = DensityEstimator(x)
    h = density.cross_validated_h(kernel=kernel)
    assert 0.6 < h * np.sqrt(KERNELS[kernel].mu2) / sheather_jones < 1.6
    others = density.cv_scores(h * np.geomspace(0.3, 10, 60), kernel=kernel)
    assert density.cv_scores([h], kernel=kernel)[0] <= others.min() + 2e-3 * abs(others.min())
    for unit in (1e-100, 60):
        moved = DensityEstimator((x + 1000) * unit)
        assert moved.cross_validated_h(kernel=kernel) == pytest.approx(h * unit, rel=1e-6)


@pytest.mark.parametrize("n", [1000, 100_000])
@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(lambda x: x, id="untouched"),
        pytest.param(lambda x: np.round(x, 1), id="rounded"),
        pytest.param(lambda x: np.round(x, 3), id="finely rounded"),
        pytest.param(lambda x: np.repeat(x[::2], 2), id="doubled"),
        pytest.param(lambda x: np.where(np.arange(len(x)) % 5, x, 0), id="an atom"),
        pytest.param(lambda x: x + 1e9 * (np.arange(len(x)) % 2), id="far clusters"),
        pytest.param(lambda x: x / x[::-1], id="heavy tails"),
    ],
)
def test_cross_validation_stays_near_the_best_h_of_a_normal_law(n, spoil):
    h = DensityEstimator(spoil(np.random.default_rng(4).normal(size=n))).cross_validated_h()
    assert 0.35 < h / (2.345 * n**-0.2) < 2.5


@each_kernel
@pytest.mark.parametrize("x", [[0, 1], [0, 0, 1], [0, 1] * 500, [0] * 99 + [1], [0, 1e-9, 1]])
def test_cross_validation_of_degenerate_samples(kernel, x):
    assert 0 < DensityEstimator(x).cross_validated_h(kernel=kernel) < 10


def test_the_result_has_the_shape_of_the_argument():
    density = DensityEstimator([0, 1])
    for at in (0.5, [], np.zeros((2, 3))):
        assert density.parzen(at, h=1).shape == density.knn(at, k=2).shape == np.shape(at)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: DensityEstimator([]), "x is empty"),
        (lambda: DensityEstimator([[1, 2]]), "dimensions"),
        (lambda: DensityEstimator([1, 2]).parzen([np.nan], h=1), "at holds NaN"),
        (lambda: DensityEstimator([1, 2]).parzen([1], h=-1), "h must be a positive"),
        (lambda: DensityEstimator([1, 2]).parzen([1], h=np.inf), "h must be finite"),
        (lambda: DensityEstimator([1, 2]).parzen([1], h=1, kernel="tricube"), "kernel must be one of"),
        (lambda: DensityEstimator([1, 2]).knn([1], k=1), "from 2 to n = 2"),
        (lambda: DensityEstimator([1, 2]).knn([1], k=3), "from 2 to n = 2"),
        (lambda: DensityEstimator([1, 2, 3]).knn([1], k=2.5), "whole number"),
        (lambda: DensityEstimator([1]).knn([1], k=2), "at least two points"),
        (lambda: DensityEstimator([0.1] * 3).reference_h(), "are equal"),
        (lambda: DensityEstimator([0.1] * 3).cross_validated_h(), "are equal"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
