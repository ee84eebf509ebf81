import numpy as np
import pytest

from practilab.core.kernel.moments import RunMoments


@pytest.mark.parametrize("scale", [1e-290, 1, 1e140])
@pytest.mark.parametrize("n", [1, 50, 32_768, 100_003, 262_136])
def test_a_run_of_any_length_and_place_has_the_sums_of_its_own_points(n, scale):
    random = np.random.default_rng(n)
    x, y = np.sort(random.standard_cauchy(n)) * scale, random.standard_normal(n)
    lengths = np.concatenate([np.tile(np.arange(20), 10), np.geomspace(1, n, 40).astype(int)]).clip(max=n)
    start = np.concatenate([random.integers(0, n - lengths + 1), 0 * lengths, n - lengths])
    stop = start + np.tile(lengths, 3)
    at = x.take(start, mode="clip")
    h = np.maximum(x.take(stop - 1, mode="clip") - at, 1e-9 * scale)
    found = RunMoments(x, y, 3).over(start, stop, at, h)
    for run, inside in enumerate(map(slice, start, stop)):
        powers = np.vander((x[inside] - at[run]) / h[run], 4, increasing=True)
        expected = np.column_stack([powers.sum(axis=0), y[inside] @ powers])
        np.testing.assert_allclose(found[..., run], expected, rtol=0, atol=1e-12 * len(powers))
