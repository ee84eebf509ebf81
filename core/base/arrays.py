"""Array types, the checks that every public function applies to its input, and quick order statistics."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from practilab.core.base.text import InputError, _

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

HUGE = 1e100
"""The limit on what a lab takes in: a table's cells, a formula's values, a typed number."""
LARGEST = 1e150
"""The limit on what an estimator takes in: its square, and a sum of 10⁸ such squares, are still finite.

It is far above HUGE, so that a sample is not refused once a lab has added noise and outliers to it.
"""
MOST_INPUTS = 7


def finite_array(values: ArrayLike, name: str, *, dimensions: tuple[int, ...] | None = None) -> Floats:
    """The values as floats, or an InputError that says what is wrong with the argument called `name`."""
    try:
        if np.iscomplexobj(values):
            raise TypeError
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InputError(_("{name} must be an array of real numbers.", name=name)) from None
    if dimensions is not None and array.ndim not in dimensions:
        raise InputError(
            _(
                "{name} has the wrong number of dimensions: {found} instead of {wanted}.",
                name=name,
                found=array.ndim,
                wanted=dimensions[0],
            )
        )
    if not np.isfinite(array).all():
        place = int(np.flatnonzero(~np.isfinite(array))[0])
        raise InputError(_("{name} holds NaN or infinity at position {place}.", name=name, place=place))
    return array


def checked_sample(values: ArrayLike, name: str) -> Floats:
    sample = finite_array(values, name, dimensions=(1,))
    if sample.size == 0:
        raise InputError(_("{name} is empty.", name=name))
    if max(sample.max(), -sample.min()) > LARGEST:
        raise InputError(_("{name} holds a value beyond ±{limit}: change its units.", name=name, limit=LARGEST))
    return sample


def checked_rows(x: ArrayLike, name: str, inputs: int | None = None) -> Floats:
    """x as rows × inputs. A flat array is a single input."""
    rows = finite_array(x, name, dimensions=(2, 1))
    if rows.ndim == 1:
        rows = rows[:, None]
    if inputs is not None and rows.shape[1] != inputs:
        raise InputError(
            _(
                "{name} has the wrong number of columns: {found} instead of {wanted}.",
                name=name,
                found=rows.shape[1],
                wanted=inputs,
            )
        )
    return rows


def checked_observations(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    x, y = checked_rows(x, "x"), checked_sample(y, "y")
    checked_sample(x.ravel(), "x")
    if len(x) != len(y):
        raise InputError(_("x and y differ in length: {x} and {y}.", x=len(x), y=len(y)))
    return x, y


def checked_pairs(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Observations of a single input, as two flat arrays."""
    rows, y = checked_observations(checked_sample(x, "x"), y)
    return rows[:, 0], y


def stable_order(values: Floats) -> Indices:
    """np.argsort with ties left in their order. On a large array it is several times quicker than kind="stable"."""
    order = np.argsort(values)
    if (rises := np.diff(values[order]) > 0).all():
        return order
    groups = np.append(0, rises.cumsum()) * len(values)
    return np.asarray(np.sort(groups + order) - groups)


def ranked(values: Floats, rank: int) -> Floats:
    """The value of this rank along the last axis. It is several times quicker than np.quantile."""
    return np.partition(values, rank)[..., rank]


def median(values: Floats) -> Floats:
    """np.median along the last axis, for values with no NaN, and several times quicker."""
    count = values.shape[-1]
    parted = np.partition(values, count // 2)
    return np.asarray((parted[..., : (count + 1) // 2].max(axis=-1) + parted[..., count // 2]) / 2)
