import math
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from practilab.core.base.text import InputError
from practilab.core.characteristics import estimate_characteristics


def numbers(characteristics):
    return {name: value for name, value in asdict(characteristics).items() if name != "reasons"}


def test_an_example_worked_by_hand():
    # Two groups, (0, 1, 5) and (4, 6, 8): m = 4.5 and m̄ = 4.
    curves = np.repeat([[1, 6], [2, 6], [0, 7], [3, 7]], 3, axis=1)
    found = estimate_characteristics([0, 1, 5, 4, 6, 8], *curves)
    assert found.reasons == {}
    assert numbers(found) == pytest.approx(
        {
            "delta_y": 7 / 3,
            "delta_1": 3 / 2,
            "delta_2": 5 / 2,
            "modular_ratio": 15 / 14,
            "delta_1p": 11 / 6,
            "delta_2p": 7 / 2,
            "parametric_ratio": 3 / 2,
            "closeness": 7 / 5,
            "correlation": 19.5 / math.sqrt(26.5 * 14.5),
            "fit_ratio": 9 / 11,
            "identity_ratio": 8.5 * 9 / 49,
            "parametric_identity_ratio": (11**2 + 21**2) / 14**2,
            "d_y": 23 / 3,
            "d_1": 11 / 3,
            "d_2": 4,
            "dispersion_ratio": math.sqrt(12 / 23),
            "variance_ratio": 1,
            "d_1p": 14 / 3,
            "d_2p": 5,
            "parametric_dispersion_ratio": math.sqrt(15 / 23),
            "parametric_variance_ratio": 29 / 23,
            "dispersion_closeness": math.sqrt(5 / 4),
            "dispersion_correlation": 4 / math.sqrt(20),
        }
    )


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.tuples(*[st.integers(0, 2)] * 5), min_size=1, max_size=4), st.sampled_from([1e-90, 1e140]))
def test_units_change_no_ratio_and_every_gap_has_a_reason(rows, unit):
    columns = np.transpose(rows)
    plain, moved = estimate_characteristics(*columns), estimate_characteristics(*(columns + 7) * unit)
    assert plain.reasons == moved.reasons
    for name, value in numbers(plain).items():
        assert math.isfinite(value) != bool(plain.reasons.get(name))
        if not name.startswith(("delta_", "d_")):
            assert getattr(moved, name) == pytest.approx(value, nan_ok=True, abs=1e-9)


def test_a_denominator_of_rounding_errors_is_zero():
    y = np.array([0.1, 0.3, 0.5])
    found = estimate_characteristics(y, [0.1 + 0.2] * 3, y, y * (1 + 2e-16), y)
    assert set(found.reasons) == {"closeness", "correlation", "fit_ratio"}
    assert "Δ₂ is zero" in str(found.reasons["closeness"])
    assert "Δ₁ᵖ is zero" in str(found.reasons["fit_ratio"])


def test_without_a_least_squares_model():
    found = estimate_characteristics([0, 1, 5], [0, 2, 4], [0, 2, 4], [1, 2, 3])
    assert [str(reason) for reason in found.reasons.values()] == ["No least-squares model was fitted."] * 6


def test_curves_must_match_the_sample():
    with pytest.raises(InputError, match="model must have one value"):
        estimate_characteristics([1, 2], [1, 2], [1, 2], [1])
