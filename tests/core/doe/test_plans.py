import numpy as np
import pytest

from practilab.core import doe
from practilab.core.base.text import InputError


def centred_matrix(plan):
    k = plan.shape[1]
    matrix = doe.model_matrix(plan, doe.model_terms(k, "quadratic"))
    matrix[:, -k:] -= matrix[:, -k:].mean(axis=0)
    return matrix


def test_terms_and_their_names():
    terms = doe.model_terms(2, "quadratic")
    assert [doe.term_symbol(term, "β") for term in terms] == ["β₀", "β₁", "β₂", "β₁₂", "β₁₁", "β₂₂"]
    assert [doe.term_column(term) for term in terms] == ["x₀", "x₁", "x₂", "x₁x₂", "x₁²", "x₂²"]
    assert doe.model_matrix([[2, 3]], terms).tolist() == [[1, 2, 3, 6, 4, 9]]


def test_the_practicums_plan_and_divisors():
    plan = doe.orthogonal_composite(2)
    assert plan.T.tolist() == [[1, -1, 1, -1, 1, -1, 0, 0, 0], [1, 1, -1, -1, 0, 0, 1, -1, 0]]
    matrix = centred_matrix(plan)
    assert matrix.T @ matrix == pytest.approx(np.diag([9, 6, 6, 4, 2, 2]))


@pytest.mark.parametrize(("k", "orthogonal", "rotatable"), [(2, 1, 1.4142), (3, 1.2154, 1.6818), (4, 1.4142, 2)])
def test_star_arms(k, orthogonal, rotatable):
    assert doe.orthogonal_composite(k).max() == pytest.approx(orthogonal, abs=5e-5)
    assert doe.rotatable_composite(k).max() == pytest.approx(rotatable, abs=5e-5)


@pytest.mark.parametrize("centre_runs", [0, 1, 4])
@pytest.mark.parametrize("k", range(2, 8))
def test_orthogonal_plans_are_orthogonal(k, centre_runs):
    cube = doe.fractional_factorial(k, doe.default_generators(k)) if k >= 5 else None
    matrix = centred_matrix(doe.orthogonal_composite(k, centre_runs, cube))
    assert np.abs(np.triu(matrix.T @ matrix, 1)).max() < 1e-10


def test_prediction_variance():
    terms = doe.model_terms(2, "quadratic")
    assert doe.prediction_variance(doe.orthogonal_composite(2), terms, [[0, 0]]) == pytest.approx([5 / 9])
    circle = np.column_stack([np.cos(np.arange(7)), np.sin(np.arange(7))])
    assert np.ptp(doe.prediction_variance(doe.rotatable_composite(2), terms, circle)) < 1e-12


@pytest.mark.parametrize("k", range(1, 24))
def test_plackett_burman_is_the_smallest_orthogonal_plan(k):
    matrix = doe.model_matrix(doe.plackett_burman(k), doe.model_terms(k, "linear"))
    assert np.array_equal(matrix.T @ matrix, (k // 4 + 1) * 4 * np.eye(k + 1))


def test_plackett_burman_of_a_chosen_size():
    assert doe.plackett_burman(5, runs=12).shape == (12, 5)


@pytest.mark.parametrize("text", ["x4 = x1*x2*x3; x5 = -x1x2", "X4=X1 X2 X3,\nх₅ = −х₁·х₂;"])
def test_fractional_plan(text):
    x1, x2, x3 = doe.full_factorial(3).T
    assert np.array_equal(doe.fractional_factorial(5, text).T, [x1, x2, x3, x1 * x2 * x3, -x1 * x2])
    aliases = doe.aliasing(doe.fractional_factorial(5, text))
    assert aliases.resolution == 3
    assert aliases.defining_relation == "1 = −x₁x₂x₅ = −x₃x₄x₅ = x₁x₂x₃x₄"
    assert aliases.chains[4] == "x₅ = −x₁x₂ = −x₃x₄ = x₁x₂x₃x₄x₅"
    assert len(aliases.chains) == 7


@pytest.mark.parametrize("k", range(3, 8))
def test_the_half_fraction_has_resolution_k(k):
    assert doe.aliasing(doe.fractional_factorial(k, doe.default_generators(k))).resolution == k


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Type a generator"),
        ("x4 = x1 + x2", "not a generator"),
        ("x6 = x1x2", "no factor x6"),
        ("x4 = x1", "at least two"),
        ("x4 = x1x1x2", "once"),
        ("x4 = x1x2; x4 = x1x3", "more than one"),
        ("x4 = x1x2; x5 = x3x4", "x₄ is generated"),
        ("x4 = x1x2; x5 = -x2x1", "told apart"),
    ],
)
def test_bad_generators(text, cause):
    with pytest.raises(InputError, match=cause):
        doe.fractional_factorial(5, text)


@pytest.mark.parametrize(
    "call",
    [
        lambda: doe.full_factorial(100),
        lambda: doe.orthogonal_composite(2.5),
        lambda: doe.orthogonal_composite(2, centre_runs=-1),
        lambda: doe.rotatable_composite(3, cube=doe.full_factorial(2)),
        lambda: doe.plackett_burman(8, runs=8),
        lambda: doe.default_generators(2),
        lambda: doe.model_terms(2, "cubic"),
    ],
)
def test_impossible_requests(call):
    with pytest.raises(InputError):
        call()


@pytest.mark.parametrize(("k", "runs", "varied"), [(3, 12, 2), (4, 24, 2), (5, 40, 2), (6, 48, 3), (7, 56, 3)])
def test_box_behnken_plans_have_their_published_sizes_and_fit_a_quadratic(k, runs, varied):
    plan = doe.box_behnken(k, centre_runs=3)
    assert np.count_nonzero(plan, axis=1).tolist() == [varied] * runs + [0] * 3
    assert plan.T @ plan == pytest.approx(np.eye(k) * runs * varied / k)
    matrix = doe.model_matrix(plan, doe.model_terms(k, "quadratic"))
    assert np.linalg.matrix_rank(matrix) == matrix.shape[1]


def test_a_face_centred_plan_stays_in_the_cube():
    plan = doe.face_centred_composite(3, centre_runs=2)
    assert (len(plan), set(plan.ravel())) == (8 + 6 + 2, {-1, 0, 1})


def test_aliases_are_found_from_the_runs_in_any_order():
    corners = np.random.default_rng(1).permutation(doe.full_factorial(4))
    assert not doe.aliasing(corners)
    blocks = corners[:, :3].prod(axis=1) + 2 * corners[:, 1:].prod(axis=1)
    assert doe.aliasing(corners, blocks).in_blocks == ((0, 3), (0, 1, 2), (1, 2, 3))
    assert doe.aliasing(doe.plackett_burman(7, 12)).overlap == pytest.approx(1 / 3)
