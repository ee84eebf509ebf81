import pytest
from hypothesis import given
from hypothesis import strategies as st

from practilab.app.plot.ticks import axis_ticks
from practilab.core.data.scales import DAY, UNDATED, Clock, Levels
from practilab.core.framework.scene import Axis

NEW_YEAR = 1_704_067_200  # 2024-01-01, a Monday.


def labels(scale, low, high, language="en"):
    return [text for _x, text in axis_ticks(Axis("", (low, high), scale=scale), (low, high), 4, language)]


@pytest.mark.parametrize(
    ("unit", "span", "language", "expected"),
    [
        (DAY, (0, 25), "en", ["2024-01-01", "2024-01-08", "2024-01-15", "2024-01-22"]),
        (DAY, (0, 100), "ru", ["01.01.2024", "01.02.2024", "01.03.2024", "01.04.2024"]),
        (DAY, (0, 2500), "en", ["2024", "2026", "2028", "2030"]),
        (3600, (11, 33), "en", ["12:00", "18:00", "2024-01-02", "06:00"]),
        (60, (61, 100), "en", ["2024-01-01 01:10", "01:20", "01:30", "01:40"]),
    ],
)
def test_round_dates_and_times(unit, span, language, expected):
    assert labels(Clock(NEW_YEAR, unit), *span, language) == expected


def test_levels_keep_their_names():
    assert labels(Levels("low", "high"), -1.5, 1.5) == ["low", "high"]


@given(st.sampled_from([NEW_YEAR, UNDATED]), st.floats(-1e9, 1e9), st.floats(1e-6, 1e9))
def test_any_zoom_has_a_few_ticks_in_view(origin, low, width):
    ticks = axis_ticks(Axis("", (0, 1), scale=Clock(origin, 60)), (low, low + width), 4, "en")
    assert len(ticks) < 12
    assert all(low - 1e-6 <= x <= low + width + 1e-6 for x, _text in ticks)


@given(st.floats(-5, 5), st.floats(0.01, 12), st.booleans())
def test_the_shortest_axis_has_two_ticks(low, width, log):
    assert len(axis_ticks(Axis("", (1, 2), log), (low, low + width), 1, "en")) >= 2
