"""The errors of the recommended curves against their rivals', and how often their bands hold the truth."""

from itertools import product

import numpy as np
from scipy.interpolate import make_smoothing_spline
from scipy.special import betaincinv, ndtri
from timing import print_header, print_row

from practilab.core.median import MedianRegression, fit_quantile
from practilab.core.regression import fit_regression

SIGNALS = {
    "line": lambda x: x,
    "sine": lambda x: np.sin(2 * np.pi * x),
    "three waves": lambda x: np.sin(6 * np.pi * x),
    "peak on a slope": lambda x: x + 2 * np.exp(-(((x - 0.5) / 0.08) ** 2)),
    "growth": lambda x: np.exp(4 * x),
    "soft step": lambda x: np.tanh(15 * (x - 0.4)),
    "corner": lambda x: np.abs(x - 0.45),
    "damped wave": lambda x: np.exp(-3 * x) * np.cos(4 * np.pi * x),
}
HELD_OUT = {
    "cubic": lambda x: (2 * x - 1) ** 3 - 0.5 * (2 * x - 1),
    "root": np.sqrt,
    "Runge's": lambda x: 1 / (1 + 25 * (2 * x - 1) ** 2),
    "chirp": lambda x: np.sin(12 * x**2),
    "two peaks": lambda x: np.exp(-(((x - 0.3) / 0.12) ** 2)) + 0.6 * np.exp(-(((x - 0.7) / 0.07) ** 2)),
    "saturation": lambda x: x / (0.15 + x),
}
"""Signals that played no part in setting the method's constants."""
INPUTS = {
    "even": lambda u: u,
    "bell-shaped": lambda u: betaincinv(4, 4, u),
    "skewed": lambda u: betaincinv(1.3, 4, u),
}
SIZES_AND_NOISE = ((150, 0.3), (200, 0.15), (300, 0.5), (250, 0.3))
OUTLIER_SHARE, OUTLIER_SHIFT = 0.08, 8


def samples(signal, inputs, repeats, *, growing=False, outliers=False):
    """x, y, a grid over the range of x, and the noise's deviation on that grid."""
    deviation = signal(np.linspace(0, 1, 1001)).std()
    for seed in range(repeats):
        n, level = SIZES_AND_NOISE[seed % len(SIZES_AND_NOISE)]
        random = np.random.default_rng([seed, int(1e6 * deviation)])
        x = inputs(random.random(n))
        grid = np.linspace(x.min(), x.max(), 200)
        sigma, on_grid = (level * deviation * (0.2 + 1.6 * at if growing else 1) for at in (x, grid))
        noise = random.normal(size=n) + outliers * OUTLIER_SHIFT * (random.random(n) < OUTLIER_SHARE)
        yield x, signal(x) + sigma * noise, grid, on_grid


def spline(x, y, grid):
    """scipy's spline at its best: its search often fails if x spans 1, and its cubics run wild past the data."""
    order = np.argsort(x)
    return make_smoothing_spline(10 * x[order], y[order])(10 * grid.clip(x.min(), x.max()))


def practicum(x, y, grid):
    smoother = MedianRegression(x, y)
    return smoother.predict(grid, h=smoother.tune().h, fill=True)


def error_ratios(fit, rival, signal, inputs, repeats, *, outliers):
    """Of the mean squared errors, each averaged over the samples: within the data, and over the object's range."""
    errors = []
    for x, y, grid, sigma in samples(signal, inputs, repeats, outliers=outliers):
        grids = np.array([grid, np.linspace(0, 1, len(grid))])
        estimates = np.array([fit(x, y).predict(grids), rival(x, y, grids)])
        errors.append(np.mean((estimates - signal(grids)) ** 2, axis=-1) / sigma**2)
    ours, theirs = np.mean(errors, axis=0)
    return ours / theirs


def coverage(q, signal, inputs, repeats, *, growing):
    """The share of the grid at which the 95% band holds the quantile q, or the regression if q is None."""
    held = []
    for x, y, grid, sigma in samples(signal, inputs, repeats, growing=growing):
        low, high = (fit_regression(x, y) if q is None else fit_quantile(x, y, q)).band(grid)
        truth = signal(grid) + sigma * ndtri(q or 0.5)
        held.append((low <= truth) & (truth <= high))
    return np.mean(held)


def print_ratios(title, fit, rival, repeats, *, outliers):
    def print_means(name, logarithms):
        """The logarithms have an axis each for signals, inputs and the two ranges."""
        means = (*logarithms[..., 1].mean(axis=0), *logarithms.mean(axis=(0, 1))[::-1])
        print_row(name, *(f"{ratio:.2f}" for ratio in np.exp(means)))

    print_header(title, *INPUTS, "all", "all, within the data only")
    every = []
    for group, signals in (("Geometric mean", SIGNALS), ("Geometric mean, held-out signals", HELD_OUT)):
        rows = []
        for name, signal in signals.items():
            rows.append([error_ratios(fit, rival, signal, law, repeats, outliers=outliers) for law in INPUTS.values()])
            print_means(name, np.log(rows[-1:]))
        print_means(f"**{group}**", np.log(rows))
        every += rows
    print_means("**Geometric mean, all signals**", np.log(every))
    print()


def main(repeats=20):
    print_ratios("Regression / smoothing spline", fit_regression, spline, repeats, outliers=False)
    print_ratios("Median / the practicum's, with outliers", fit_quantile, practicum, repeats, outliers=True)
    print_header("Coverage of the 95% band", *INPUTS, "lowest signal", "highest signal")
    estimates = {"Regression": None, "Median": 0.5, "Quantile 0.1": 0.1, "Quantile 0.9": 0.9}
    for (name, q), growing in product(estimates.items(), (False, True)):
        shares = np.array(
            [
                [coverage(q, signal, inputs, repeats // 2, growing=growing) for inputs in INPUTS.values()]
                for signal in (SIGNALS | HELD_OUT).values()
            ]
        )
        row = (*shares.mean(axis=0), shares.mean(axis=1).min(), shares.mean(axis=1).max())
        print_row(f"{name}, {'growing' if growing else 'constant'} noise", *(f"{share:.1%}" for share in row))


if __name__ == "__main__":
    main()
