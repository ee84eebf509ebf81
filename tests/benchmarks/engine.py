"""The estimators beside their peers, on the same data, with a check that the answers agree."""

import warnings

import numpy as np
from KDEpy import FFTKDE
from scipy.interpolate import make_smoothing_spline
from scipy.spatial import cKDTree
from sklearn.neighbors import KernelDensity
from statsmodels.nonparametric.kernel_regression import KernelReg
from statsmodels.nonparametric.smoothers_lowess import lowess
from statsmodels.regression.quantile_regression import QuantReg
from timing import duration, median_time, print_header, print_race, print_row

from practilab.core.density import DensityEstimator, fit_density
from practilab.core.kernel.kernels import KERNELS, TRUNCATED
from practilab.core.median import MedianRegression, fit_lad, fit_quantile
from practilab.core.regression import KernelRegression, fit_regression

RANDOM = np.random.default_rng(20270102)


def pairs(n, x=None):
    x = RANDOM.uniform(0, 10, n) if x is None else x
    return x, np.sin(x) + 0.4 * RANDOM.standard_normal(n)


def new_h(turn, h):
    return h * (1 + turn % 97 / 200)


def densities():
    x, at, h = RANDOM.standard_normal(10**6), np.linspace(-6, 6, 1024), 0.15
    density = DensityEstimator(x)
    ours, exact = median_time(lambda turn: density.parzen(at, h=new_h(turn, h)))
    theirs, binned = median_time(lambda turn: FFTKDE("epa", new_h(turn, h) / 5**0.5).fit(x).evaluate(at))
    np.testing.assert_allclose(binned, exact, atol=5e-3 * exact.max())
    print_race("Rosenblatt–Parzen, 1,024 points, n = 10⁶, a new h", "KDEpy `FFTKDE`", ours, theirs, 5)

    ours, exact = median_time(lambda _turn: DensityEstimator(x).parzen(at, h=h))
    tree = KernelDensity(kernel="epanechnikov", bandwidth=h)
    theirs, logs = median_time(lambda _turn: tree.fit(x[:, None]).score_samples(at[:, None]))
    np.testing.assert_allclose(np.exp(logs), exact, atol=1e-8)
    print_race("The same from an unsorted sample", "scikit-learn `KernelDensity`", ours, theirs, 30)
    theirs, _binned = median_time(lambda _turn: FFTKDE("epa", h / 5**0.5).fit(x).evaluate(at))
    print_race("The same from an unsorted sample", "KDEpy `FFTKDE` (approximate)", ours, theirs)

    ours, exact = median_time(lambda _turn: DensityEstimator(x).knn(at, k=1000))
    theirs, rho = median_time(lambda _turn: cKDTree(x[:, None]).query(at[:, None], k=[1000])[0][:, 0])
    np.testing.assert_allclose(999 / (2e6 * rho), exact, rtol=1e-9)
    print_race("Nearest neighbours, n = 10⁶, k = 1,000, from unsorted", "scipy `cKDTree`", ours, theirs, 10)


def tuning():
    x, y = pairs(1000)
    ours, tuned = median_time(lambda _turn: KernelRegression(x, y).tune())
    theirs, peer = median_time(lambda _turn: KernelReg(y, x, "c", "lc", "cv_ls"))
    # statsmodels has only the Gaussian kernel, so the two can agree only in how low the criterion gets.
    np.testing.assert_allclose(tuned.score, peer.cv_loo(peer.bw, peer.est["lc"]), rtol=0.01)
    print_race("Tuning β by leave-one-out, n = 1,000, from unsorted", "statsmodels `KernelReg`", ours, theirs, 100)


def weighted_medians(x, y, at, h):
    """Given the same head start as ours: a sample that is already sorted, so each window is a slice."""
    medians = []
    for point, start, stop in zip(at, x.searchsorted(at - h), x.searchsorted(at + h), strict=True):
        weights = np.maximum(1 - ((x[start:stop] - point) / h) ** 2, 0)
        medians.append(np.quantile(y[start:stop], 0.5, weights=weights, method="inverted_cdf"))
    return np.array(medians)


def medians():
    (x, y), at, h = pairs(10**5), np.linspace(0, 10, 512), 0.3
    median = MedianRegression(x, y)
    ours, exact = median_time(lambda turn: median.predict(at, h=new_h(turn, h)))
    theirs, peer = median_time(lambda turn: weighted_medians(median.x, median.y, at, new_h(turn, h)))
    np.testing.assert_allclose(peer, exact, atol=1e-12)
    print_race("Conditional median, 512 points, n = 10⁵, a new h", "`numpy.quantile` per point", ours, theirs, 100)

    matrix = np.vander(x, 4)
    ours, fit = median_time(lambda _turn: fit_lad(matrix, y))
    theirs, peer = median_time(lambda _turn: QuantReg(y, matrix).fit())
    assert np.abs(y - matrix @ fit.coefficients).mean() <= np.abs(y - matrix @ peer.params).mean() * (1 + 1e-12)
    print_race("Cubic least absolute deviations, n = 10⁵", "statsmodels `QuantReg`", ours, theirs, 2)


def recommended():
    """The peers do the same job by other methods, so the check is that each comes near the truth."""
    (x, y), at = pairs(1000, np.sort(RANDOM.uniform(0, 10, 1000))), np.linspace(0.5, 9.5, 512)
    for work, peer, own, other in (
        ("regression", "scipy `make_smoothing_spline`", fit_regression, lambda: make_smoothing_spline(x, y)(at)),
        ("median", "statsmodels `lowess`, given its span", fit_quantile, lambda: lowess(y, x, 0.12, xvals=at)),
    ):
        ours, curve = median_time(lambda _turn: own(x, y).predict(at))  # noqa: B023
        theirs, rival = median_time(lambda _turn: other())  # noqa: B023
        np.testing.assert_allclose([curve, rival], [np.sin(at)] * 2, atol=0.3)
        print_race(f"The recommended {work}, n = 1,000", peer, ours, theirs, 2)

    x, at = RANDOM.standard_normal(10**5), np.linspace(-6, 6, 1024)
    ours, density = median_time(lambda _turn: fit_density(x).predict(at))
    theirs, rival = median_time(lambda _turn: FFTKDE(bw="ISJ").fit(x).evaluate(at))
    np.testing.assert_allclose([density, rival], [np.exp(-(at**2) / 2) / np.sqrt(2 * np.pi)] * 2, atol=0.02)
    print_race("The recommended density, n = 10⁵", "KDEpy `FFTKDE` with its ISJ rule", ours, theirs, 2)


def samples(n):
    normal = RANDOM.standard_normal(n)
    return {
        "normal": normal,
        "Cauchy": RANDOM.standard_cauchy(n),
        "two far clusters": normal + 1e6 * (RANDOM.random(n) < 0.5),
        "tied": normal.round(1),
    }


def variety():
    print()
    print_header("Kernel", "Sample", "Density, a new h, n = 10⁶", "Tuning, n = 1,000", "Median, a new h, n = 10⁵")
    large = samples(10**6)
    for kernel, name in [
        *((kernel, "normal") for kernel in KERNELS),
        *(("parabolic", name) for name in list(large)[1:]),
    ]:
        x, at = large[name], np.quantile(large[name], np.linspace(0.001, 0.999, 1024))
        density, median, small = DensityEstimator(x), MedianRegression(*pairs(10**5, x[: 10**5])), pairs(1000, x[:1000])
        works = [lambda turn: density.parzen(at, h=new_h(turn, 0.15), kernel=kernel)]  # noqa: B023 (called at once)
        if kernel in TRUNCATED:
            works.append(lambda _turn: KernelRegression(*small).tune(kernel=kernel))  # noqa: B023
            works.append(lambda turn: median.predict(at[::2], h=new_h(turn, 0.3), kernel=kernel))  # noqa: B023
        print_row(kernel, name, *(duration(median_time(work, 0.3)[0]) for work in works), *["—"] * (3 - len(works)))


def main():
    warnings.simplefilter("ignore")
    print_header("Work", "Peer", "Ours", "Peer's", "Faster", "Target")
    densities()
    tuning()
    medians()
    recommended()
    variety()
