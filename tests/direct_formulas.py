"""The lectures' plain formulas applied to many points, and samples that are hard on fast sums."""

import json
from pathlib import Path

import numpy as np

from practilab.core.density import rosenblatt_parzen
from practilab.core.kernel.kernels import KERNELS
from practilab.core.median import conditional_median, weighted_median
from practilab.core.regression import nadaraya_watson
from practilab.resources import FOLDER

REFERENCE = json.loads((Path(__file__).parent / "data" / "reference.json").read_text(encoding="utf-8"))

AWKWARD = {
    "normal": lambda rng, n: rng.normal(size=n),
    "heavy tails": lambda rng, n: rng.standard_cauchy(n) ** 3,
    "near a billion": lambda rng, n: 1e9 + rng.normal(size=n),
    "far clusters": lambda rng, n: rng.normal(size=n) + 1e8 * rng.integers(2, size=n),
    "ties": lambda rng, n: np.round(rng.normal(size=n), 1),
    "regular grid": lambda rng, n: rng.permutation(np.linspace(-3, 7, n)),
}


def example(name):
    return np.genfromtxt(FOLDER / "data" / name, delimiter=",", names=True)


def kernel_weights(z, kernel):
    return KERNELS[kernel](z)


def parzen(x, at, h, kernel):
    return np.array([rosenblatt_parzen(x, point, h, KERNELS[kernel]) for point in at])


def weighted_mean(y, weights):
    return np.average(y, weights=weights)


def smooth(average, x, y, at, h, kernel, fill=False):
    formula = {weighted_mean: nadaraya_watson, weighted_median: conditional_median}[average]
    estimates = np.array([formula(x, y, point, h, KERNELS[kernel]) for point in at])
    for i in np.flatnonzero(np.isnan(estimates) & fill):
        distances = np.abs(at[i] - x)
        estimates[i] = y[distances <= distances.min() * (1 + 1e-9)].mean()
    return estimates


def exam(average, x, y, h, kernel, criterion, every=1):
    """The examined y and their predictions."""
    order = np.argsort(x, kind="stable")
    x, y = x[order], y[order]
    if criterion == "split":
        return y[1::2][::every], smooth(average, x[::2], y[::2], x[1::2][::every], h, kernel, fill=True)
    predictions = [
        smooth(average, np.delete(x, i), np.delete(y, i), [x[i]], h, kernel, fill=True)[0]
        for i in range(0, len(x), every)
    ]
    return y[::every], np.array(predictions)
