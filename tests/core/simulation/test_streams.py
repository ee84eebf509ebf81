import numpy as np
import pytest
from scipy import stats

from practilab.core.simulation.streams import Stream, uniforms


def test_first_values_never_change():
    """Saved work and answer keys hold only the seed. These are numpy's own doubles from the same bits."""
    first = [uniforms(1, stream, 2) for stream in (Stream.INPUTS, Stream.NOISE, Stream.OUTLIERS)]
    np.testing.assert_allclose(
        first,
        [[0.5118216247, 0.950463696326], [0.331872391868, 0.611895973646], [0.448415143332, 0.430881987544]],
        atol=1e-12,
        rtol=0,
    )


@pytest.mark.parametrize("stream", Stream)
def test_a_stream_is_uniform_and_keeps_its_beginning(stream):
    numbers = uniforms(7, stream, 5000)
    assert 0 < numbers.min() < numbers.max() < 1
    assert stats.kstest(numbers, "uniform").pvalue > 0.001
    assert (uniforms(7, stream, 10) == numbers[:10]).all()


def test_streams_and_seeds_are_unrelated():
    numbers = [uniforms(seed, stream, 5000) for seed in range(3) for stream in Stream]
    assert np.abs(np.triu(np.corrcoef(numbers), 1)).max() < 0.06
