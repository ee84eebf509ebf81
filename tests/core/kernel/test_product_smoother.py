import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from practilab.core.base.cancelling import Cancelled, cancelled_when
from practilab.core.base.text import InputError
from practilab.core.kernel.kernels import KERNELS, TRUNCATED
from practilab.core.kernel.product_smoother import MOST_ROWS, ProductMedian, ProductRegression

SMOOTHERS = [ProductRegression, ProductMedian]
GRID = np.array([(i, j) for i in range(5) for j in range(5)], dtype=float)


def by_definition(smoother, z, y, kernel, h):
    """z holds the offsets of the sample from the point, in spreads."""
    weights = KERNELS[kernel](z / h).prod(axis=1)
    if not weights.any():
        distances = np.linalg.norm(z, axis=1)
        return y[distances <= distances.min() * (1 + 1e-9)].mean()
    if smoother is ProductRegression:
        return np.average(y, weights=weights)
    return np.quantile(y, [0.5 - 1e-9, 0.5 + 1e-9], weights=weights, method="inverted_cdf").mean()


def sample(n):
    random = np.random.default_rng(0)
    x = random.random((n, 2))
    return x, np.sin(5 * x[:, 0]) * x[:, 1] + 0.1 * random.normal(size=n)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.sampled_from(SMOOTHERS),
    st.sampled_from(TRUNCATED),
    st.sampled_from([1e-300, 0.3, 1, 2.5, math.inf]),
    st.integers(2, 7),
    st.booleans(),
    st.integers(0, 999),
)
def test_estimates_follow_the_definition(smoother, kernel, h, inputs, tied, seed):
    random = np.random.default_rng(seed)
    x = random.integers(0, 3, (24, inputs)) if tied else random.standard_cauchy((24, inputs))
    x, at = np.split(x * np.geomspace(1, 1e4, inputs), [20])
    y = random.integers(0, 9, 20).astype(float)
    model = smoother(x, y)
    expected = [by_definition(smoother, (x - point) / model.spreads, y, kernel, h) for point in at]
    assert model.predict(at, h=h, kernel=kernel, fill=True) == pytest.approx(expected)
    exam = [
        by_definition(smoother, np.delete(x - x[i], i, 0) / model.spreads, np.delete(y, i), kernel, h)
        for i in range(20)
    ]
    power = 2 if smoother is ProductRegression else 1
    assert model.score(h=h, kernel=kernel) == pytest.approx(np.mean(np.abs(y - exam) ** power))
    some = model.order[2::5]
    assert model.scores([h], kernel=kernel, most=4) == pytest.approx([np.mean(np.abs(y - exam)[some] ** power)])


@pytest.mark.parametrize("smoother", SMOOTHERS)
def test_only_the_rectangular_kernel_counts_the_edge(smoother):
    model = smoother(GRID / 10 + 0.7, (GRID != 2).any(axis=1) * 9.0)
    step = 0.1 / model.spreads[0]
    assert model.predict([[0.9, 0.9]], h=step) == 0
    expected = 8 if smoother is ProductRegression else 9
    assert model.predict([[0.9, 0.9]], h=step, kernel="rectangular") == pytest.approx([expected])


@pytest.mark.parametrize("smoother", SMOOTHERS)
def test_an_empty_window_is_a_gap_unless_filled(smoother):
    model = smoother(GRID + 1e9, GRID[:, 0] ** 2)
    assert np.isnan(model.predict([[1e9 + 1.5, 1e9 + 1.5], [1e300, 0]], h=0.1)).all()
    assert model.predict([[1e9 + 1.5, 1e9 + 1.5]], h=0.1, fill=True) == 2.5


def test_a_far_point_does_not_decide_the_spread():
    x, y = sample(50)
    x[0, 1] = 1e6
    assert ProductMedian(x, y).spreads == pytest.approx([x[:, 0].std(ddof=1), stats.iqr(x[:, 1]) / 1.349])


@pytest.mark.parametrize("smoother", SMOOTHERS)
@pytest.mark.parametrize("n", [200, 1500])
def test_tuning_nears_the_best_of_a_fine_scan(smoother, n):
    model = smoother(*sample(n))
    tuned = model.tune()
    assert tuned.score == pytest.approx(model.score(h=tuned.h))
    assert tuned.score <= model.scores(np.geomspace(0.1, 1, 15)).min() * 1.01
    assert model.scores([tuned.h], most=n // 2) == pytest.approx([tuned.score], rel=0.2)


@pytest.mark.parametrize("smoother", SMOOTHERS)
def test_ties_go_to_the_widest_window(smoother):
    assert smoother(GRID, np.full(25, 0.1)).tune().h == math.inf


@pytest.mark.parametrize("kernel", TRUNCATED)
@pytest.mark.parametrize("wild", [[1], [-1], [1, -1, 0.3]], ids=str)
def test_the_size_of_wild_y_does_not_change_the_h_of_the_median(kernel, wild):
    x, y = sample(120)
    models = [ProductMedian(x, np.append(size * np.array(wild), y[len(wild) :])) for size in (1e4, 1e12, 1e37)]
    tuned = [model.tune(kernel=kernel) for model in models]
    assert tuned[0].h == tuned[1].h == tuned[2].h < math.inf
    assert tuned[2].score == models[2].score(h=tuned[2].h, kernel=kernel)


def test_work_can_be_cancelled():
    with cancelled_when(lambda: True), pytest.raises(Cancelled):
        ProductMedian(*sample(20)).tune()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ProductMedian(*sample(MOST_ROWS + 1)), "rows is limited"),
        (lambda: ProductMedian([[1, 5], [2, 5]], [1, 2]), "input 2 are equal"),
        (lambda: ProductMedian(np.eye(8), np.ones(8)), "from 2 to 7"),
        (lambda: ProductMedian(*sample(9)).predict([[1, 2, 3]], h=1), "3 instead of 2"),
        (lambda: ProductMedian(*sample(9)).score(h=0), "positive"),
        (lambda: ProductMedian(*sample(9)).scores([1], most=0), "whole number"),
        (lambda: ProductMedian(*sample(9)).tune(criterion="split"), "criterion must be one of loo,"),
        (lambda: ProductMedian(*sample(9)).tune(kernel="gaussian"), "kernel must be"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
