"""Where the program keeps its own files."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths


def private_folder() -> Path:
    usual = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation), "practilab")
    portable = Path(sys.prefix, "Settings")  # From a memory stick, no work is left on a shared computer.
    folder = Path(os.environ.get("PRACTILAB_HOME") or (portable if portable.is_dir() else usual))
    with suppress(OSError):  # A locked-down account can still do the labs.
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def preferences() -> QSettings:
    return QSettings(str(private_folder() / "preferences.ini"), QSettings.Format.IniFormat)
