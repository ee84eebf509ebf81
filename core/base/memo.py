"""A cache that lives and dies with the object it describes."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
_KEPT = 4


def memo(function: Function) -> Function:
    """Keep the last few results on the first argument, so a dropped sample frees what was made from it.

    Unlike functools.cached_property it takes no lock: a slow thread never holds up a quick one.
    """
    key = f"{function.__module__}.{function.__qualname__}"

    @wraps(function)
    def remembered(owner: object, *arguments: object) -> object:
        results = vars(owner).get(key, {})
        if arguments in results:
            return results[arguments]
        result = function(owner, *arguments)
        vars(owner)[key] = dict([*results.items(), (arguments, result)][-_KEPT:])
        return result

    return cast(Function, remembered)


def forget(owner: object) -> None:
    """Drop all that @memo has kept on this object. It is worked out again if it is wanted."""
    for key in [key for key in tuple(vars(owner)) if "." in key]:
        vars(owner).pop(key, None)
