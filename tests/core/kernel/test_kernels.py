import numpy as np
import pytest
from numpy.polynomial.polynomial import polyval
from numpy.testing import assert_allclose

from practilab.core.kernel.kernels import KERNELS, TRUNCATED


@pytest.mark.parametrize("kernel", KERNELS.values(), ids=KERNELS)
def test_the_constants_are_the_integrals(kernel):
    z = np.linspace(-kernel.support, kernel.support, 20_001)
    integrals = [np.trapezoid(values, z) for values in (kernel(z), z**2 * kernel(z), kernel(z) ** 2)]
    assert_allclose(integrals, [1, kernel.mu2, kernel.roughness], rtol=1e-6)


@pytest.mark.parametrize("name", TRUNCATED)
def test_the_polynomial_is_the_formula(name):
    z = np.linspace(-0.99, 0.99, 23)
    assert_allclose(polyval(np.abs(z), KERNELS[name].polynomial), KERNELS[name](z))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("rectangular", [1 / 2, 1 / 2, 1 / 2, 1 / 2, 0]),
        ("triangular", [1, 3 / 4, 1 / 2, 0, 0]),
        ("parabolic", [3 / 4, 45 / 64, 9 / 16, 0, 0]),
        ("cubic", [1, 27 / 32, 1 / 2, 0, 0]),
        ("gaussian", [0.398942280, 0.386668117, 0.352065327, 0.241970725, 0.053990967]),
    ],
)
def test_the_table_of_kernels(name, values):
    z = np.array([0, 1 / 4, 1 / 2, 1, 2])
    assert_allclose(KERNELS[name]([z, -z]), [values, values], rtol=0, atol=1e-9)


def test_limiting_efficiencies():
    found = [kernel.efficiency for kernel in KERNELS.values()]
    assert_allclose(found, [0.9295, 0.9859, 1, 0.9892, 0.9512], atol=5e-5)


@pytest.mark.parametrize("name", TRUNCATED)
def test_only_the_rectangular_kernel_counts_the_edge(name):
    kernel = KERNELS[name]
    assert (kernel([-1, 1 - 5e-10, 1 + 5e-10]) == (0.5 if name == "rectangular" else 0)).all()
    assert kernel(1 - 2e-9) > 0
    assert not kernel([1 + 2e-9, -1e300, np.inf]).any()
