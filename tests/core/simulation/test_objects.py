import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from practilab.core.base.text import InputError
from practilab.core.formula.evaluation import Formula
from practilab.core.simulation.objects import Channel, Object


def simulated(text, *box):
    return Object(Formula(text, tuple(f"u{j + 1}" for j in range(len(box)))), box)


LINE = simulated("u1", (2, 14))
PLANE = simulated("u1 - u2", (2, 14), (2, 14))
SPREAD = math.sqrt(12)


def noise_of(channel, n=5000):
    x, y, outliers = channel.draw(n, seed=3)
    return x, (y - channel.object.signal(x)) / channel.sigma, outliers


@pytest.mark.parametrize(
    ("signal", "spread"),
    [
        (LINE, SPREAD),
        (simulated("1e9 + sin(u1)", (0, 20 * math.pi)), math.sqrt(1 / 2)),
        (simulated("sqrt(u1)", (-1, 1)), math.sqrt(1 / 18)),
        (simulated("u1^2 + u2", (0, 1), (0, 6)), math.sqrt(4 / 45 + 3)),
        (simulated("u1*u2*u3*u4*u5", *[(-1, 1)] * 5), 3**-2.5),
        (simulated("0", (0, 1)), 1),
        (simulated("sin(u1)^2 + cos(u1)^2", (0, 1)), 1),
    ],
)
def test_the_noise_level_is_relative_to_the_spread_of_the_signal(signal, spread):
    assert signal.noise_sigma(0.3) == pytest.approx(0.3 * spread, rel=1e-5)


@pytest.mark.parametrize(
    ("name", "law"),
    [
        ("normal", stats.norm()),
        ("uniform", stats.uniform(-math.sqrt(3), math.sqrt(12))),
        ("laplace", stats.laplace(0, math.sqrt(1 / 2))),
        ("cauchy", stats.cauchy()),
    ],
)
def test_noise_follows_its_law(name, law):
    assert stats.kstest(noise_of(Channel(LINE, noise_law=name))[1], law.cdf).pvalue > 0.001


@pytest.mark.parametrize(("name", "law"), [("uniform", stats.uniform(2, 12)), ("normal", stats.truncnorm(-3, 3, 8, 2))])
def test_inputs_follow_their_law(name, law):
    channel, p = Channel(PLANE, inputs=name), np.linspace(0, 1, 10).reshape(5, 2)
    assert channel.sigma == pytest.approx(0.3 * math.sqrt(24))
    assert channel.input_quantile(p) == pytest.approx(law.ppf(p))
    assert channel.input_density(p) == pytest.approx((12 * law.pdf(2 + 12 * p)).prod(axis=1))
    x = channel.draw(5000, seed=3)[0]
    assert stats.kstest(x.ravel(), law.cdf).pvalue > 0.001
    assert abs(np.corrcoef(x.T)[0, 1]) < 0.05


def test_a_grid_ends_exactly_at_the_ends_of_the_range():
    # 0.3 + (0.9 − 0.3) rounds to more than 0.9.
    x = Channel(simulated("sqrt(0.9 - u1)", (0.3, 0.9))).draw(4, seed=0)[0]
    assert x.ravel() == pytest.approx([0.3, 0.5, 0.7, 0.9])


@pytest.mark.parametrize("signal", [LINE, PLANE])
def test_raising_n_keeps_the_earlier_points(signal):
    channel = Channel(signal, inputs="uniform", growing=True, share=0.3, shift=5, both_sides=True)
    for few, many in zip(channel.draw(50, seed=1), channel.draw(80, seed=1), strict=True):
        assert (few == many[:50]).all()


def test_level_law_and_growth_move_the_same_points():
    channel = Channel(LINE)
    noise = noise_of(channel, 99)[1]
    assert noise_of(replace(channel, level=2), 99)[1] == pytest.approx(noise)
    assert (noise_of(replace(channel, noise_law="cauchy"), 99)[1].argsort() == noise.argsort()).all()
    assert noise_of(replace(channel, growing=True), 99)[1] == pytest.approx(noise * np.linspace(0.2, 1.8, 99))


@pytest.mark.parametrize("both_sides", [False, True])
def test_outliers_are_the_same_points_shifted(both_sides):
    channel = Channel(LINE, share=0.2, shift=7, both_sides=both_sides)
    _x, noise, outliers = noise_of(channel)
    shifts = noise - noise_of(Channel(LINE))[1]
    assert np.abs(shifts) == pytest.approx(7 * outliers, abs=1e-9)
    for share, shift in channel.components():
        assert np.isclose(shifts, shift / channel.sigma).mean() == pytest.approx(share, abs=0.02)
    assert noise_of(replace(channel, share=0.3))[2][outliers].all()


def test_points_where_the_signal_is_undefined_are_left_out():
    x, y, outliers = Channel(simulated("sqrt(u1)", (-4, 4)), level=0).draw(3, seed=0)
    assert (x.tolist(), y.tolist(), outliers.tolist()) == ([[0], [4]], [0, 2], [False, False])


def test_a_signal_must_be_defined_somewhere():
    with pytest.raises(InputError, match="undefined over the whole range"):
        simulated("ln(u1)", (-2, -1)).noise_sigma(1)


@pytest.mark.parametrize("ends", [(1, 1), (2, 1), (0, math.inf), (math.nan, 1)])
def test_a_range_must_rise(ends):
    with pytest.raises(InputError, match="upper end"):
        simulated("u1", ends)
