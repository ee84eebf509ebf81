import numpy as np
import pytest

from practilab.core.base.arrays import median, ranked, stable_order


@pytest.mark.parametrize("digits", [0, 2, 15])
@pytest.mark.parametrize("n", [1, 2, 7, 5000])
def test_order_statistics_are_numpys(n, digits):
    rows = np.random.default_rng(n).standard_cauchy((3, n)).round(digits)
    assert stable_order(rows[0]).tolist() == np.argsort(rows[0], kind="stable").tolist()
    assert median(rows).tolist() == np.median(rows, axis=1).tolist()
    assert ranked(rows, n // 3).tolist() == np.sort(rows)[:, n // 3].tolist()
