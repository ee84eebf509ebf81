"""Checks for inputs that come as rows × inputs."""

from numpy.typing import ArrayLike

from practilab.core.arrays import Floats, finite_array
from practilab.core.text import InputError, _
from practilab.core.windows import checked_sample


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
