"""The estimators beside their peers, on the same data, with a check that the answers agree."""

import math
import warnings
from functools import partial

import numpy as np
from KDEpy import FFTKDE
from scipy.interpolate import make_smoothing_spline
from scipy.spatial import cKDTree
from sklearn.neighbors import KernelDensity
from statsmodels.nonparametric.kernel_regression import KernelReg
from statsmodels.nonparametric.smoothers_lowess import lowess
from statsmodels.regression.quantile_regression import QuantReg
from timing import duration, median_time, print_header, print_race, print_row, race, verdict

from practilab.core.density import DensityEstimator, fit_density
from practilab.core.fitting.held_out import held_out_loss
from practilab.core.fitting.parametric import fit_polynomial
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
    density, tree = DensityEstimator(x), KernelDensity(kernel="epanechnikov", bandwidth=h)
    (ours, binning), (exact, binned) = race(
        lambda turn: density.parzen(at, h=new_h(turn, h)),
        lambda turn: FFTKDE("epa", new_h(turn, h) / 5**0.5).fit(x).evaluate(at),
    )
    np.testing.assert_allclose(binned, exact, atol=5e-3 * exact.max())
    print_race("Rosenblatt–Parzen, 1,024 points, n = 10⁶, a new h", "KDEpy `FFTKDE`", ours, binning, 10)

    (ours, sorting), (exact, _sorted) = race(
        lambda _turn: DensityEstimator(x).parzen(at, h=h), lambda _turn: np.sort(x)
    )
    (theirs,), (logs,) = race(lambda _turn: tree.fit(x[:, None]).score_samples(at[:, None]))
    np.testing.assert_allclose(np.exp(logs), exact, atol=1e-8)
    print_race("The same from an unsorted sample", "`numpy.sort` alone", ours, sorting, 1 / 3)
    print_race("The same from an unsorted sample", "scikit-learn `KernelDensity`", ours, theirs, 30)
    print_race("The same from an unsorted sample", "KDEpy `FFTKDE` (approximate)", ours, binning)

    times, (exact, rho) = race(
        lambda _turn: DensityEstimator(x).knn(at, k=1000),
        lambda _turn: cKDTree(x[:, None]).query(at[:, None], k=[1000])[0][:, 0],
    )
    np.testing.assert_allclose(999 / (2e6 * rho), exact, rtol=1e-9)
    print_race("Nearest neighbours, n = 10⁶, k = 1,000, from unsorted", "scipy `cKDTree`", *times, 10)


def tuning():
    x, y = pairs(1000)
    times, (tuned, peer) = race(
        lambda _turn: KernelRegression(x, y).tune(), lambda _turn: KernelReg(y, x, "c", "lc", "cv_ls")
    )
    # statsmodels has only the Gaussian kernel, so the two can agree only in how low the criterion gets.
    np.testing.assert_allclose(tuned.score, peer.cv_loo(peer.bw, peer.est["lc"]), rtol=0.01)
    print_race("Tuning β by leave-one-out, n = 1,000, from unsorted", "statsmodels `KernelReg`", *times, 100)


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
    times, (exact, peer) = race(
        lambda turn: median.predict(at, h=new_h(turn, h)),
        lambda turn: weighted_medians(median.x, median.y, at, new_h(turn, h)),
    )
    np.testing.assert_allclose(peer, exact, atol=1e-12)
    print_race("Conditional median, 512 points, n = 10⁵, a new h", "`numpy.quantile` per point", *times, 100)

    matrix = np.vander(x, 4)
    times, (fit, peer) = race(lambda _turn: fit_lad(matrix, y), lambda _turn: QuantReg(y, matrix).fit())
    assert np.abs(y - matrix @ fit.coefficients).mean() <= np.abs(y - matrix @ peer.params).mean() * (1 + 1e-12)
    print_race("Cubic least absolute deviations, n = 10⁵", "statsmodels `QuantReg`", *times, 2)


def structures():
    """What the median lab's Structure page redoes in each frame, beside fitting each of ten folds on its own."""
    (x, y), degrees = pairs(150), range(1, 7)
    folds = np.arange(150) % 10

    def afresh(degree):
        matrix, misses = np.vander(x / 5 - 1, degree + 1), np.empty(150)
        for held in folds == np.arange(10)[:, None]:
            misses[held] = y[held] - matrix[held] @ QuantReg(y[~held], matrix[~held]).fit().params
        return np.abs(misses).mean()

    times, scores = race(
        lambda _turn: [held_out_loss(fit_polynomial(x, y, degree), x[:, None], y) for degree in degrees],
        lambda _turn: [afresh(degree) for degree in degrees],
    )
    np.testing.assert_allclose(*scores, rtol=0.15)  # The folds are dealt differently.
    print_race("Cross-validating six polynomials, n = 150", "statsmodels `QuantReg`", *times)


def race_regression(n, target):
    """On a grid, because nearly equal x derail the spline's search."""
    (x, y), at = pairs(n, np.linspace(0, 10, n)), np.linspace(0.5, 9.5, 512)
    times, (band, spline) = race(
        lambda _turn: fit_regression(x, y).band(at), lambda _turn: make_smoothing_spline(x, y)(at)
    )
    np.testing.assert_allclose([np.mean(band, axis=0), spline], [np.sin(at)] * 2, atol=0.3)
    print_race(f"Regression with its band, n = {n:,}", "scipy `make_smoothing_spline`, no band", *times, target)


def race_median(n, target=None):
    """lowess fits at points 1% of the range apart, as its manual advises for large samples, and joins them."""
    (x, y), at = pairs(n), np.linspace(0.5, 9.5, 512)

    def peer(_turn):
        return lowess(y, x, 0.12, xvals=at) if n <= 1000 else np.interp(at, *lowess(y, x, 0.12, delta=0.1).T)

    times, curves = race(lambda _turn: fit_quantile(x, y).predict(at), peer)
    np.testing.assert_allclose(curves, [np.sin(at)] * 2, atol=0.3)
    print_race(f"Median, n = {n:,}", "statsmodels `lowess`, given its span", *times, target)
    return times[0]


def race_density(n):
    x, at = RANDOM.standard_normal(n), np.linspace(-6, 6, 1024)
    times, densities = race(
        lambda _turn: fit_density(x).predict(at), lambda _turn: FFTKDE(bw="ISJ").fit(x).evaluate(at)
    )
    np.testing.assert_allclose(densities, [np.exp(-(at**2) / 2) / np.sqrt(2 * np.pi)] * 2, atol=1.5 * n**-0.3)
    print_race(f"Density, n = {n:,}", "KDEpy `FFTKDE` with its ISJ rule", *times)
    return times[0]


def recommended():
    """The peers do the same job by other methods, so the check is that each comes near the truth."""
    warnings.simplefilter("ignore")
    print_header("The recommended estimate", "Peer", "Ours", "Peer's", "Faster", "Target")
    race_regression(1000, 2)
    race_regression(10**4, 10)
    race_median(1000, 2)
    times = {"Median": [race_median(n) for n in (10**4, 10**6)]}
    race_density(200)
    times["Density"] = [race_density(n) for n in (10**4, 10**6)]

    print()
    print_header("From n = 10⁴ to 10⁶", "Its time grows", "n log n grows")
    limit = 100 * math.log(10**6) / math.log(10**4)
    for name, (small, large) in times.items():
        print_row(name, f"{large / small:.3g}×", verdict(f"{limit:.0f}×", large / small <= limit))

    print()
    print_header("Sample", "Density, n = 200", "n = 10⁴", "n = 10⁶", "Median, n = 200", "n = 10⁴", "n = 10⁶")
    for name, x in samples(10**6).items():
        y = pairs(len(x), x.clip(-5, 5))[1]
        fits = (lambda n, _turn: fit_density(x[:n]), lambda n, _turn: fit_quantile(x[:n], y[:n]))  # noqa: B023
        works = [partial(fit, n) for fit in fits for n in (200, 10**4, 10**6)]
        print_row(name, *map(duration, race(*works, seconds=1)[0]))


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
    structures()
    variety()
