"""The estimates exactly as they are defined, one point at a time, and samples that are hard on fast sums."""

import json
from pathlib import Path

import numpy as np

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
    z = np.abs(z)
    if kernel == "gaussian":
        return np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    if kernel == "rectangular":
        return np.where(z <= 1 + 1e-9, 0.5, 0)
    inside = z < 1 - 1e-9
    z = z[inside]
    weights = np.zeros(inside.shape)
    formulas = {"triangular": 1 - z, "parabolic": 0.75 * (1 - z**2), "cubic": (1 + 2 * z) * (1 - z) ** 2}
    weights[inside] = formulas[kernel]
    return weights


def parzen(x, at, h, kernel):
    return np.array([kernel_weights((point - x) / h, kernel).sum() for point in at]) / (len(x) * h)


def weighted_mean(y, weights):
    return (weights * y).sum() / weights.sum()


def weighted_median(y, weights):
    order = np.argsort(y)
    share = weights[order].cumsum() / weights.sum()
    middle = np.argmax(share >= 0.5 - 1e-9)
    return y[order[middle : middle + 2]].mean() if share[middle] <= 0.5 + 1e-9 else y[order[middle]]


def smooth(average, x, y, at, h, kernel, fill=False):
    estimates = []
    for point in at:
        weights = kernel_weights((point - x) / h, kernel)
        if weights.any():
            estimates.append(average(y[weights > 0], weights[weights > 0]))
        else:
            distances = np.abs(point - x)
            estimates.append(y[distances <= distances.min() * (1 + 1e-9)].mean() if fill else np.nan)
    return np.array(estimates)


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
