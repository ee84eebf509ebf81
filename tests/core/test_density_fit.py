"""The recommended density estimate."""

import sys
from pathlib import Path

import numpy as np
import pytest
from direct_formulas import example
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import signal, stats

from practilab.core.base.text import InputError, show
from practilab.core.density import fit_density

TESTS = Path(__file__).parents[1]
sys.path.append(str(TESTS / "benchmarks"))
from accuracy_density import DESIGN_LAWS, OTHER_LAWS, error_ratio, sheather_jones  # noqa: E402


def case(name):
    return np.loadtxt(TESTS / "data" / "cases" / name, skiprows=1)


def modes(fit, low, high):
    x = np.linspace(low, high, 4001)
    return x[signal.find_peaks(y := fit.predict(x), prominence=1e-3 * y.max())[0]]


def test_the_benchmarks_rule_gives_the_h_that_r_gives():
    """R's bw.SJ(faithful$eruptions) is 0.14. It bins the distances and solves roughly."""
    assert sheather_jones(np.asarray(example("faithful.csv")["eruptions"])) == pytest.approx(0.14, rel=0.01)


@pytest.mark.parametrize("name", ["exponential", "uniform", "“kurtotic”", "Pareto, 2", "two peaks far apart"])
def test_it_beats_sheather_and_jones_where_a_refinement_applies(name):
    assert error_ratio((DESIGN_LAWS | OTHER_LAWS)[name], sizes=(150,), repeats=10) < 0.8


@pytest.mark.parametrize("side", [1, -1])
def test_waiting_times_have_their_peak_at_zero_and_nothing_beyond(side):
    fit = fit_density(side * case("positive.csv"))
    assert fit.predict(0) == pytest.approx(0.1, rel=0.1)
    assert not fit.predict(-side * np.geomspace(1e-9, 100)).any()
    assert str(fit) == repr(fit) == show(fit.description, "en")
    assert "the bound 0." in str(fit)


def test_six_decades_are_all_estimated():
    x = case("decades.csv")
    law, fit = stats.lognorm(2.5), fit_density(x)
    at = law.ppf(np.linspace(0.02, 0.98, 49))
    assert fit.predict(at) == pytest.approx(law.pdf(at), rel=0.2)
    assert fit.predict(-1e-9) == 0


def test_whole_marks_have_one_mode():
    assert modes(fit_density(case("marks.csv")), -1, 8) == pytest.approx([4], abs=0.15)


@pytest.mark.parametrize(("name", "expected"), [("eruptions", [1.9, 4.4]), ("waiting", [54, 80])])
def test_old_faithful_has_two_modes(name, expected):
    x = example("faithful.csv")[name]
    assert modes(fit_density(x), 0, 1.2 * max(x)) == pytest.approx(expected, rel=0.05)


def test_zero_amounts_are_set_aside():
    x, at = np.append(np.zeros(700), np.random.default_rng(6).normal(50, 5, 300)), np.linspace(0, 70, 71)
    fit = fit_density(x)
    assert fit.atoms == {0: 0.7}
    assert fit.predict(at) == pytest.approx(0.3 * stats.norm(50, 5).pdf(at), abs=0.003)
    assert fit.contributions(50, x).sum() == pytest.approx(fit.predict(50), rel=1e-3)
    assert "0 (70%)" in str(fit)


def test_atoms_are_found_at_both_ends_and_inside():
    x = np.append(np.random.default_rng(7).normal(size=1900).clip(-1, 1.5), np.full(100, 0.25))
    fit, at = fit_density(x), np.linspace(-0.9, 1.4)
    shares = {-1: 0.95 * stats.norm.cdf(-1), 0.25: 0.05, 1.5: 0.95 * stats.norm.sf(1.5)}
    assert fit.atoms == pytest.approx(shares, abs=0.02)
    assert fit.predict(at) == pytest.approx(0.95 * stats.norm.pdf(at), abs=0.06)
    assert fit.bounds == (-1, 1.5)
    assert not fit.contributions(0.25, x)[x == 0.25].any()


def test_rounded_and_whole_numbers_have_no_atoms():
    rng, faithful = np.random.default_rng(8), example("faithful.csv")
    counts = [rng.poisson(mean, 500) for mean in (0.1, 1, 30)] + [rng.negative_binomial(0.1, 0.02, 2000)]
    for x in (case("marks.csv"), faithful["eruptions"], faithful["waiting"], *counts):
        assert not fit_density(x).atoms
    assert not fit_density([1, 2, 5, 10, 20, 50, 100], [9, 12, 8, 400, 11, 7, 5]).atoms


def test_copies_of_a_sample_add_nothing_to_it():
    x, at = np.random.default_rng(1).gamma(3, size=80), np.linspace(0, 10)
    assert fit_density(np.repeat(x, 5)).predict(at) == pytest.approx(fit_density(x).predict(at), abs=0.02)


def test_only_the_ratios_of_fractional_weights_count():
    rng = np.random.default_rng(2)
    x, at = rng.normal(size=3000), np.linspace(-1, 2)
    weights = np.exp(x / 2)  # They shift the standard normal law by ½.
    found = fit_density(x, weights).predict(at)
    assert found == pytest.approx(stats.norm(0.5).pdf(at), abs=0.03)
    assert fit_density(x, weights / weights.sum()).predict(at) == pytest.approx(found, rel=1e-3)


@pytest.mark.parametrize("far", [1e3, 1e9, 1e90])
def test_a_wild_value_does_not_spoil_the_rest(far):
    x, at = np.random.default_rng(3).normal(size=300), np.linspace(-3, 3)
    assert fit_density([*x, far]).predict(at) == pytest.approx(stats.norm.pdf(at), abs=0.07)


def test_a_large_sample_gives_the_law():
    law = DESIGN_LAWS["“claw”"]
    x, at = law.rvs(200_000, np.random.default_rng(4)), np.linspace(-3, 3, 200)
    assert fit_density(x).predict(at) == pytest.approx(law.pdf(at), abs=0.025)


def test_the_points_contributions_add_up_to_the_estimate():
    x = np.random.default_rng(5).exponential(size=60)
    fit = fit_density(x)
    for at in (0, 0.5, 3):
        assert fit.contributions(at, x).sum() == pytest.approx(fit.predict(at))


@pytest.mark.parametrize(
    ("x", "weights"),
    [([1], None), ([2, 2], None), ([1, 2], [1]), ([1, 2], [1, -1]), ([1, 2], [0, 0]), ([1, 2], [0, 3])],
)
def test_what_cannot_be_estimated_is_refused(x, weights):
    with pytest.raises(InputError):
        fit_density(x, weights)


@settings(max_examples=80)
@given(
    st.lists(
        st.tuples(st.integers(-3, 9) | st.floats(-1e6, 1e6).map(lambda v: round(v, 4)), st.integers(0, 30)), max_size=40
    ),
    st.sampled_from([(1, 0), (1e-90, 0), (1e90, 0), (1, 1e9)]),
)
def test_any_frequencies_give_a_density_and_equal_repeats(rows, units):
    assume(len({value for value, count in rows if count}) > 1)
    values, counts = np.array(rows).T
    values = units[1] + units[0] * values
    fit = fit_density(values, counts)
    y = fit.predict(fit.knots)
    assert (y >= 0).all()
    assert np.trapezoid(y, fit.knots) == pytest.approx(1 - sum(fit.atoms.values()), rel=1e-3)
    assert np.array_equal(fit_density(np.repeat(values, counts.astype(int))).predict(fit.knots), y)


@pytest.mark.parametrize(("most", "stray"), [(1e-250, 1e99), (1e-200, 1e99), (1e-320, 1e-318), (1e-300, 1)])
def test_a_density_beyond_floating_point_is_refused(most, stray):
    with pytest.raises(ValueError, match="too close together"):
        fit_density([*np.random.default_rng(0).normal(size=100) * most, stray, 2 * stray])
