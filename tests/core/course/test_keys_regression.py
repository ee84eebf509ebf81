"""The regression lesson's keys, each against a separate calculation from the sample's numbers."""

from functools import cache

import numpy as np
import pytest
from smoothing_keys import Keys, means, sample, weights

from practilab.core.regression import fit_regression

KEYS = Keys("regression")


def gap(x):
    return np.median(np.diff(np.sort(x)))


def loo(x, y, beta):
    if beta == 0:
        return np.mean((y - (y.sum() - y) / (len(y) - 1)) ** 2)
    others = ~np.eye(len(x), dtype=bool)
    w, distances = weights(x, x, gap(x) / beta) * others, np.where(others, np.abs(x[:, None] - x), np.inf)
    empty = ~w.any(axis=1)
    w[empty] = (distances <= distances.min(axis=1, keepdims=True) * (1 + 1e-9))[empty]
    return np.mean((y - means(w, y)) ** 2)


def split(x, y, beta):
    return np.mean((y[1::2] - means(weights(x[::2], x[1::2], gap(x) / beta), y[::2])) ** 2)


def tuned(x, y, criterion=loo):
    coarse = np.geomspace(0.02, 0.6, 120)
    best = min(coarse, key=lambda beta: round(criterion(x, y, beta), 12))
    return min(best * np.linspace(0.97, 1.03, 61), key=lambda beta: round(criterion(x, y, beta), 12))


def tuned_h(x, y):
    return gap(x) / tuned(x, y)


def least_loo(x, y):
    return loo(x, y, tuned(x, y))


def golden(x, y, cuts):
    low, high, share = 0, 1, (5**0.5 - 1) / 2
    for _cut in range(cuts):
        left, right = high - share * (high - low), low + share * (high - low)
        low, high = (low, right) if loo(x, y, left) <= loo(x, y, right) * (1 + 1e-9) else (left, high)
    return (low + high) / 2


def halving(scene):
    (x, y), middle, quarter = sample(scene), 0.5, 0.25
    for _cut in range(7):
        middle, quarter = min(middle + quarter * np.array([-1, 0, 1]), key=lambda b: loo(x, y, b)), quarter / 2
    assert golden(x, y, 10) == pytest.approx(0.40, abs=0.01)
    return "At the lowest score" if abs(middle - tuned(x, y)) < 0.01 else "Elsewhere"


def points_in_window(scene):
    x = sample(scene)[0]
    return float(np.count_nonzero(weights(x, x[15], gap(x) / 0.3)))


def plateau(scene):
    ratio = loo(*sample(scene), 0.9) / loo(*sample(scene), 0.55)
    return "It stays the same" if ratio == pytest.approx(1) else "It changes"


def right_end(scene):
    """The recommended estimate is the library's, which has tests of its own."""
    x, y = sample(scene)
    return fit_regression(x, y).predict(x[-1:])[0] - means(weights(x, x[-1], tuned_h(x, y)), y)[0]


@cache
def kernel_errors():
    kernels, outcomes = KEYS.repeats("kernels", 120)
    return dict(zip(kernels, outcomes.mean(axis=0)[0, :, 0].min(axis=1), strict=True))


@cache
def errors_by_c():
    c, outcomes = KEYS.repeats("constant", 20)
    return np.array(c), outcomes.mean(axis=0)[:, :, 0, 0]


def best_c(_scene):
    c, errors = errors_by_c()
    best = c[errors.argmin(axis=1)]
    return "It changes little" if best.max() < 1.5 * best.min() else "It changes"


ANSWERS = {
    "beta": points_in_window,
    "tuning": lambda scene: loo(*sample(scene), 0) / least_loo(*sample(scene)),
    "plateau": plateau,
    "split-choice": lambda scene: tuned(*sample(scene), split),
    "bracket": lambda scene: golden(*sample(scene), 7),
    "halving": halving,
    "stronger-noise": lambda scene: tuned_h(*sample(scene, noise=1)) / tuned_h(*sample(scene)),
    "kernels": lambda scene: 100 * (kernel_errors()["rectangular"] / kernel_errors()["parabolic"] - 1),
    "constant": best_c,
    "carry": lambda scene: tuned_h(*sample(scene)) * (scene.values["n"] / 2000) ** 0.2,
    "right-end": right_end,
    "report": lambda scene: least_loo(*sample(scene)) ** 0.5,
}


def place_of(scene):
    x, y = (each.round(2) for each in sample(scene))
    return round(x[1 + np.abs(y[1:-2]).argmax()] + 0.4 * gap(sample(scene)[0]), 2)


def estimate_cells(scene, sheet, rounding):
    rounded = rounding or (lambda value: round(value, 3))
    (x, y), at, cells = sample(scene), place_of(scene), {}
    h, x, y = round(2 * gap(x), 2), x.round(2), y.round(2)
    inside = np.flatnonzero(np.abs(x - at) < h)
    assert [row[:3] for row in sheet.rows] == [(i + 1, x[i], y[i]) for i in inside]
    assert len(inside) == 4
    for i in inside:
        z = cells[f"z_{i + 1}"] = rounded((at - x[i]) / h)
        k = cells[f"k_{i + 1}"] = rounded(0.75 * (1 - z * z))
        cells[f"ky_{i + 1}"] = rounded(k * y[i])
    total, weighted = (sum(cells[f"{name}_{i + 1}"] for i in inside) for name in ("k", "ky"))
    return cells | {"sum_k": total, "sum_ky": weighted, "estimate": rounded(weighted / total)}


def exam_cells(scene, sheet, rounding):
    rounded = rounding or (lambda value: round(value, 2))
    x, y, cells = sample(scene)[0], sample(scene)[1].round(2), {}
    assert [row[1] for row in sheet.rows] == y.tolist()
    for i in range(7):
        others = np.delete(x, i), np.delete(y, i)
        predicted = rounded(means(weights(others[0], x[i], gap(x) / 0.4), others[1])[0])
        cells |= {f"prediction_{i + 1}": predicted, f"square_{i + 1}": rounded((y[i] - predicted) ** 2)}
    return cells | {"loo": rounded(np.mean([cells[f"square_{i + 1}"] for i in range(7)]))}


CELLS = {"kernel-estimate": estimate_cells, "exam-round": exam_cells}


@pytest.mark.parametrize("name", KEYS.marked)
def test_a_key_agrees_with_a_separate_calculation(name):
    KEYS.check_key(name, ANSWERS[name])


@pytest.mark.parametrize("name", KEYS.sheets)
def test_every_cell_agrees_with_a_separate_calculation(name):
    KEYS.check_sheet(name, CELLS[name])


def test_most_answers_depend_on_the_variant():
    assert KEYS.varying_share() >= 0.6


def test_what_is_said_of_the_studies_is_true():
    errors = kernel_errors()
    bells = [error for kernel, error in errors.items() if kernel != "rectangular"]
    assert max(bells) < 1.02 * min(bells) < errors["rectangular"]
    assert (np.diff(errors_by_c()[1], axis=0) < 0).all()


def test_nothing_on_view_gives_the_estimate_away():
    def asking(variant):
        return {"at": str(place_of(KEYS.scene("kernel-estimate", variant)))}

    assert not KEYS.leaks("kernel-estimate", lambda variant: KEYS.key("kernel-estimate", variant), asking)
    assert "probe" in KEYS.steps["kernel-estimate"].covers


def test_nothing_on_view_gives_the_exam_away():
    assert not KEYS.leaks("exam-round", lambda variant: KEYS.key("exam-round", variant))
    assert not KEYS.leaks("exam-round", lambda v: KEYS.sheet("exam-round", v).rows[3][2].value, lambda v: {"picked": 4})


@pytest.mark.parametrize("variant", [0, 23])
def test_the_report_is_whole(variant):
    KEYS.check_report(variant)
