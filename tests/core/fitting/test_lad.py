import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from practilab.core.base.cancelling import Cancelled, cancelled_when
from practilab.core.base.text import InputError
from practilab.core.fitting.lad import fit_lad
from practilab.resources import FOLDER

REFERENCES = json.loads((Path(__file__).parents[2] / "data/reference.json").read_bytes())["regression"]
KINDS = ("normal", "heavy tails", "ties", "dependent", "mostly exact", "rare column")


def least_loss(matrix, y):
    """By duality, the largest yᵀd with Xᵀd = 0 and |d| ≤ 1."""
    return -linprog(-y, A_eq=matrix.T, b_eq=np.zeros(matrix.shape[1]), bounds=(-1, 1)).fun / len(y)


def problem(kind, n, size, seed):
    random = np.random.default_rng(seed)
    matrix, y = random.normal(size=(n, size)), random.normal(size=n)
    if kind == "heavy tails":
        matrix, y = random.standard_cauchy((n, size)), random.standard_cauchy(n)
    elif kind == "ties":
        matrix, y = matrix.round(), y.round()
    elif kind == "dependent":
        matrix = matrix.round() @ random.integers(-1, 2, (size, size + 2))
    elif kind == "mostly exact":
        matrix = np.vander(matrix[:, 0].round(1), size)
        y = matrix.sum(axis=1) + 10 * (y > 0.5)
    elif kind == "rare column":
        matrix[2:, 0] = 0
    return matrix, y


@pytest.mark.parametrize("degree", [1, 3])
@pytest.mark.parametrize("reference", REFERENCES, ids=lambda reference: reference["data"])
def test_raw_powers_match_quantreg(reference, degree):
    table = np.genfromtxt(FOLDER / "data" / reference["data"], delimiter=",", names=True)
    matrix, y = np.vander(table[reference["x"]], degree + 1), table[reference["y"]]
    fit = fit_lad(matrix, y)
    assert fit.loss == pytest.approx(reference["lad"][f"degree {degree} mean absolute residual"], rel=1e-11)
    assert fit.loss == pytest.approx(np.abs(y - matrix @ fit.coefficients).mean(), rel=1e-12)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from(KINDS), st.integers(1, 80), st.integers(1, 6), st.integers(0, 1000))
def test_reaches_the_optimum(kind, n, size, seed):
    matrix, y = problem(kind, n, size, seed)
    assert fit_lad(matrix, y).loss == pytest.approx(least_loss(matrix, y), rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("kind", KINDS)
def test_merging_points_keeps_the_optimum(kind):
    matrix, y = problem(kind, 5000, 3, seed=0)
    assert fit_lad(matrix, y).loss == pytest.approx(least_loss(matrix, y), rel=1e-9)


@pytest.mark.parametrize("n", [101, 20001])
def test_a_constant_is_the_median_however_far_the_outlier(n):
    y = np.random.default_rng(0).normal(size=n)
    y[0] = 1e30
    assert fit_lad(np.ones((n, 1)), y).coefficients == pytest.approx([np.median(y)], abs=1e-13)


def test_units_do_not_matter():
    matrix, y = problem("normal", 50, 3, seed=0)
    units = np.array([1e-150, 1, 1e200])
    expected = fit_lad(matrix, y).coefficients * 1e100 / units
    assert fit_lad(matrix * units, y * 1e100).coefficients == pytest.approx(expected, rel=1e-10, abs=0)


def test_zeros():
    assert fit_lad(np.zeros((2, 2)), [1, -3]).loss == 2
    assert fit_lad(np.vander(np.arange(9), 3), np.zeros(9)).loss == 0


def test_can_be_cancelled():
    with cancelled_when(lambda: True), pytest.raises(Cancelled):
        fit_lad(*problem("normal", 50, 2, seed=0))


@pytest.mark.parametrize(("matrix", "y"), [([1], [1]), ([[1]], [1, 2]), ([[1]], [np.nan]), ([[]], [1])])
def test_bad_input(matrix, y):
    with pytest.raises(InputError):
        fit_lad(matrix, y)
