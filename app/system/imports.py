"""Spares the program two needless costs of importing its libraries."""

import builtins
import sys
from importlib.util import LazyLoader, find_spec, module_from_spec


def quicken_imports() -> None:
    """Call it once PySide is loaded, and before numpy and scipy are."""
    # PySide hooks every import and reads the module's source, for a `from __feature__ import` that we never use.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
    # scipy fetches every name in numpy. These two take longer to load than scipy.special, and nothing calls them.
    for name in ("numpy.f2py", "numpy.testing"):
        _load_on_first_use(name)


def _load_on_first_use(name: str) -> None:
    if name not in sys.modules and (spec := find_spec(name)) and spec.loader:
        spec.loader = LazyLoader(spec.loader)
        module = sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(module)
        package, _dot, attribute = name.rpartition(".")
        setattr(sys.modules[package], attribute, module)
