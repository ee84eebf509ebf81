import numpy as np
import pytest
from direct_formulas import exam, example, smooth, weighted_mean


def assert_follows_the_points(student, h):
    sample, curve = student.layer("estimate", "sample"), student.layer("estimate", "estimate")
    direct = smooth(weighted_mean, sample.x, sample.y, curve.x[::16], h, "parabolic")
    assert curve.y[::16] == pytest.approx(direct, nan_ok=True)


def point(student, index):
    sample = student.layer("estimate", "sample")
    return sample.x[index], sample.y[index]


def test_beta_is_tuned_until_the_slider_is_taken_and_reaches_both_ends(student):
    student.open("regression")
    step = 2 * np.pi / 99
    tuned = student.layer("criteria", "loo-minimum").x[0]
    assert float(student.control("beta").field.text()) == pytest.approx(tuned, rel=1e-3)
    assert_follows_the_points(student, step / tuned)
    student.slide("beta", 0.5, 0)
    assert (student.readout("beta"), student.readout("h")) == ("0", "∞")
    assert_follows_the_points(student, np.inf)
    student.slide("beta", 1)
    assert student.values["beta"] == 1
    assert_follows_the_points(student, step)
    student.click("criteria", (0.2, 0.05))
    assert student.values["beta"] == pytest.approx(0.2, rel=0.03)


def test_holding_c_carries_h_to_another_n(student):
    student.open("regression")
    student.set(n=32, h=1, rule="c")
    student.set(n=243)
    assert_follows_the_points(student, 2 / 3)


def test_points_are_picked_dragged_added_and_removed(student):
    student.open("regression")
    student.set(n=15, h=1)
    x, y = point(student, 3)
    student.click("estimate", (x, y))
    sample = student.layer("estimate", "sample")
    predicted = exam(weighted_mean, sample.x, sample.y, 1, "parabolic", "loo")[1]
    assert student.layer("estimate", "left-out-prediction").y == pytest.approx(predicted[3])

    student.drag("estimate", (x, y), (x, -1.5))
    assert point(student, 3) == pytest.approx((x, -1.5), abs=0.05)
    assert_follows_the_points(student, 1)
    student.click("estimate", (5, 1.5), double=True)
    assert point(student, 15) == pytest.approx((5, 1.5), abs=0.05)
    student.click("estimate", point(student, 7), double=True)
    assert len(student.layer("estimate", "sample").x) == 15
    assert_follows_the_points(student, 1)

    for _edit in range(3):
        student.command("undo")
    assert student.tab.state.data is None


def test_the_presets_and_both_searches(student, qtbot):
    student.open("regression")
    student.press("plateau")
    assert "plateau" in student.messages
    student.press("inside")
    assert 0 < float(student.readout("beta")) < 0.5
    student.open("regression", "search")
    student.press("next-iteration")
    assert student.layer("search", "bracket").right == pytest.approx(0.618034)
    student.set(method="halving")
    student.slide("iteration", 1)
    assert student.values["iteration"] == len(student.card("iterations").content.rows) == 8
    student.press("take-beta")
    assert student.values["beta"] == student.layer("search", "trials").x[0]
    student.control("iteration").play_button.click()
    qtbot.waitUntil(lambda: student.values["iteration"] < 8)


def test_a_bad_formula_is_explained_beside_its_field(student):
    student.open("regression")
    student.set(object="formula", formula="sin(")
    assert student.control("formula").problem.text()
    student.set(formula="x^2")
    truth = student.layer("estimate", "truth")
    assert truth.y == pytest.approx(truth.x**2)
    assert not student.control("formula").problem.text()


def test_an_example(student):
    student.open("regression")
    student.pick(student.tab.source, "mcycle")
    student.set(estimator="practicum", h=3)
    rows = example("mcycle.csv")
    y, predicted = exam(weighted_mean, rows["times"], rows["accel"], 3, "parabolic", "loo")
    assert float(student.readout("loo")) == pytest.approx(np.mean((y - predicted) ** 2), rel=1e-3)
    assert "error" not in student.card("criteria").canvas.drawn_layers()
    assert_follows_the_points(student, 3)
