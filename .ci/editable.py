"""Gives an editable install the package `practilab`, whose folder is the clone.

The usual .pth file will not do: Python 3.11 on Windows reads it in the local code page, and fails on C:\\Иван.
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Editable(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = TemporaryDirectory()
        package = Path(self._scratch.name, "__init__.py")
        package.write_text(f"__path__ = [{self.root!a}]\n", "ascii")
        build_data["force_include_editable"] = {str(package): "practilab/__init__.py"}
