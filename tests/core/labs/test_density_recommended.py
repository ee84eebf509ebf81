"""The recommended estimate in the density lab, the fitted view, and the rule for k."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lab_states import Case, english, table_of
from scipy import stats

from practilab.core.base.text import InputError
from practilab.core.course import variants
from practilab.core.data.examples import EXAMPLES
from practilab.core.framework import edits
from practilab.core.labs import LABS
from practilab.core.studies import design

LAB = LABS["density"]
CASES = Path(__file__).parents[2] / "data" / "cases"


def opened(data, **values):
    return Case("density", state=edits.with_table(LAB, LAB.initial_state(), data), **values)


def decades():
    return table_of(np.loadtxt(CASES / "decades.csv", skiprows=1))


def test_a_table_opens_with_the_recommended_estimate_alone():
    case = opened(EXAMPLES["waiting"].load())
    assert [layer.id for layer in case.exhibit("estimates").layers] == ["sample", "estimate"]
    assert "The recommended estimate" in case.notices
    assert "what each point adds" in english(case.probe(70.0).text)


@pytest.mark.parametrize("values", [{"h": 3}, {"rule": "cv"}, {"kernel": "cubic"}, {"k": 9}, {"show_knn": True}])
def test_a_control_of_the_practicums_estimate_turns_to_it(values):
    data = EXAMPLES["waiting"].load()
    assert opened(data, **values).state.values == Case("density", data, **values).state.values


def test_an_atom_is_marked_and_the_view_holds_it_with_the_rest():
    case = opened(table_of(np.append(np.zeros(900), np.random.default_rng(1).normal(50, 5, 100))))
    layers = {layer.id: layer for layer in case.exhibit("estimates").layers}
    assert english(layers["atom-0"].label) == "90% of the sample at 0"
    assert layers["estimate"].x[0] < 0 < 60 < layers["estimate"].x[-1]
    assert "what each point adds" in english(case.probe(50.0).text)


def test_the_error_is_that_of_the_estimate_in_use():
    assert Case("density")["error"] == Case("density")["parzen_error"]
    case, x = (
        Case("density", law="exponential", estimator="recommended"),
        np.linspace(*stats.expon.ppf([0.005, 0.995]), 999),
    )
    assert case["error"] == pytest.approx(np.trapezoid((case.model.predict(x) - np.exp(-x)) ** 2, x), rel=0.01)


def test_other_samples_get_the_recommended_estimate_too():
    fan = Case("density", law="exponential", n=50, estimator="recommended", fan=True).layer("fan-estimate")
    assert not fan.y[fan.x < 0].any()


def test_areas_on_a_logarithmic_axis_are_probabilities():
    figure = opened(decades(), show_histogram=True).exhibit("estimates")
    curve, bars = figure.layer("estimate"), figure.layer("histogram")
    assert figure.x.log
    assert curve.y == pytest.approx(stats.norm(0, 2.5).pdf(np.log(curve.x)), abs=0.01)
    assert (np.log(bars.right / bars.left) * bars.top).sum() == pytest.approx(1)


def test_a_logarithmic_axis_needs_positive_values():
    assert opened(table_of([-3, -1, 0])).layer("estimate").y.any()
    with pytest.raises(InputError, match="positive"):
        opened(table_of([-3, -1, 0]), log_x=True).exhibit("estimates")


def test_a_pinned_curve_follows_a_change_of_axis():
    pinned = edits.pin(LAB, opened(decades()).state)
    case = Case("density", state=pinned, log_x=False)
    pin = case.layer("pin-0")
    assert pin.y == pytest.approx(case.model.predict(pin.x))


def test_k_follows_n_until_it_is_set():
    assert [Case("density", n=n)["k"] for n in (2, 200, 32 * 200)] == [2, 40, 16 * 40]
    assert Case("density", state=Case("density", k=40).state, n=6400)["k"] == 40


def test_a_study_may_vary_two_controls_of_one_estimate():
    assert not design.clash(LAB, "h", "k")
    assert design.clash(LAB, "h", "rule")
    assert design.clash(LAB, "estimator", "h")


def assert_in_view(case):
    figure = case.exhibit("estimates")
    estimate, rival, top = figure.layer("estimate"), figure.layer("rival"), figure.y.range[1]
    finer = (np.geomspace if figure.x.log else np.linspace)(*figure.x.range, 5000)
    assert (case.model.predict(finer) * (finer if figure.x.log else 1)).max() < top
    assert estimate.y.max() < top
    assert rival is None or rival.y.max() < top or "spike" in case.notices or "coincide" in case.notices
    return estimate.y[[0, -1]].max() / top


@pytest.mark.parametrize("values", [{}, {"rule": "reference"}, {"rule": "cv"}, {"h": 30}])
@pytest.mark.parametrize("name", ["eruptions", "waiting", "variant"])
def test_the_view_holds_the_peak_and_the_ends(name, values):
    data = variants.sample_of(LAB, 7) if name == "variant" else EXAMPLES[name].load()
    assert assert_in_view(opened(data, **values)) < 0.005


@settings(max_examples=60)
@given(
    st.sampled_from(["normal", "uniform", "exponential", "lognormal", "mixture", "cauchy"]),
    st.integers(3, 300),
    st.integers(0, 99),
    st.sampled_from([{"estimator": "recommended"}, {"rule": "cv"}, {"h": 0.03}, {"h": 20}, {"kernel": "gaussian"}]),
    st.booleans(),
)
def test_no_view_cuts_an_estimate_off(law, n, seed, values, as_table):
    case = Case("density", law=law, n=n, seed=seed, **values)
    assert assert_in_view(opened(case.model.dataset(), **values) if as_table else case) < 0.005
