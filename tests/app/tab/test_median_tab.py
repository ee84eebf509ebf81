import numpy as np
import pytest
from direct_formulas import smooth, weighted_mean, weighted_median


def test_both_estimates_and_the_characteristics_follow_their_definitions(student):
    student.open("median")
    student.set(n=60, share=0.2, h=0.8)
    sample = student.layer("estimates", "sample")
    for name, average in (("estimate", weighted_median), ("rival", weighted_mean)):
        curve = student.layer("estimates", name)
        assert curve.y[::16] == pytest.approx(smooth(average, sample.x, sample.y, curve.x[::16], 0.8, "parabolic"))
    student.open("median", "characteristics")
    median, middle = smooth(weighted_median, sample.x, sample.y, sample.x, 0.8, "parabolic"), np.median(sample.y)
    for name, gaps in (("delta_y", sample.y - middle), ("delta_1", sample.y - median), ("delta_2", median - middle)):
        assert float(student.readout(name)) == pytest.approx(np.abs(gaps).mean(), rel=1e-3)


def test_a_point_dragged_far_away_pulls_the_regression_while_the_median_stays(student):
    student.open("median")
    student.press("few-points")
    sample = student.layer("estimates", "sample")
    x, y = sample.x[22], sample.y[22]

    def levels():
        curves = (student.layer("estimates", name) for name in ("rival", "estimate"))
        return np.array([np.interp(x, curve.x, curve.y) for curve in curves])

    before = levels()
    student.drag("estimates", (x, y), (x, 3))
    regression, median = levels() - before
    assert regression > 1
    assert abs(median) < regression / 5
    assert student.card("estimates").content.y.range[1] > 3


def test_the_probe_shows_the_conditional_law(student):
    student.open("median")
    student.hover("estimates", (2, 0))
    x = student.layer("estimates", "probe-mean-line").x[0]
    sigma = 0.25 / np.sqrt(2)
    assert student.layer("estimates", "probe-mean").y == pytest.approx(np.sin(x) + 0.1 * 8 * sigma)
    assert student.layer("estimates", "probe-median").y == pytest.approx(np.sin(x) + 0.1397 * sigma, abs=1e-4)


def test_a_structure_is_chosen_by_a_click_and_a_formula_by_typing(student):
    student.open("median", "structure")
    student.click("comparison", (2, 0.45))
    assert student.values["degree"] == 3
    student.open("median", "model")
    sample, squares = student.layer("fits", "sample"), student.layer("fits", "squares")
    assert squares.y == pytest.approx(np.polyval(np.polyfit(sample.x, sample.y, 3), squares.x))
    student.set(model="formula")
    model = student.layer("fits", "model")
    assert model.y == pytest.approx(np.sin(model.x), abs=0.15)
    student.set(start="a9 = 1")
    assert "a9" in student.control("start").problem.text()


def test_two_inputs_are_shown_as_maps(student):
    student.open("median")
    student.set(object="hill")
    x1, x2 = np.meshgrid(*[np.linspace(-1, 1, 40)] * 2)
    signal = np.exp(-2 * (x1**2 + x2**2)) + 0.4 * x1
    assert student.layer("signal-map", "heat").values == pytest.approx(signal)
    median, mean = (np.nanmean(student.layer(name, "heat").values - signal) for name in ("estimates", "regression-map"))
    assert abs(median) < mean
    assert student.control("n").span.high == 10_000


def test_the_confidence_level_is_offered_only_where_a_band_is_drawn(student):
    student.open("median")
    student.set(estimator="recommended", level=0.8)
    assert student.layer("estimates", "confidence") is not None
    student.open("median", "model")
    assert student.tab.panel.reveal("level") is None


def test_a_slider_moves_the_candidates_at_once_and_their_comparison_at_a_pause(student):
    student.open("median", "structure")
    board, slider, drawn = student.tab.board, student.control("n").slider, []
    board.drawn.connect(lambda scene: drawn.append([*scene.exhibits]))
    student.slide("n", 0.3, release=False)
    assert {*map(tuple, drawn)} == {("candidates",)}
    held = student.layer("comparison", "held-out").y
    slider.setSliderDown(False)
    student.wait()
    assert drawn[-1] == ["candidates", "comparison"]
    assert np.array_equal(held, student.layer("comparison", "held-out").y)
