"""Array types, and the check that every public function applies to its input."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from practilab.core.text import InputError, _

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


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
