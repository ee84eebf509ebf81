"""Writing a file so that a failure leaves the earlier one whole."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QSaveFile, QSettings, QStandardPaths

from practilab.core.text import InputError, _


def write_file(path: Path, content: bytes) -> None:
    file = QSaveFile(str(path))
    if not (file.open(QSaveFile.OpenModeFlag.WriteOnly) and file.write(content) == len(content) and file.commit()):
        raise InputError(
            _(
                "Cannot write {path}: {reason}. Check that the disk has room, that the folder exists and is "
                "writable, and that no other program has the file open. Any earlier file is unchanged.",
                path=str(path),
                reason=file.errorString(),
            )
        )


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(_("Cannot make the folder {path}: {reason}.", path=str(path), reason=error.strerror)) from None


def private_folder() -> Path:
    """Where the program keeps its own files for this user."""
    usual = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation), "practilab")
    folder = Path(os.environ.get("PRACTILAB_HOME") or usual)
    with suppress(OSError):  # A locked-down account can still do the labs.
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def preferences() -> QSettings:
    return QSettings(str(private_folder() / "preferences.ini"), QSettings.Format.IniFormat)


def write_all(folder: Path, files: Iterator[tuple[str, bytes]]) -> list[Path]:
    make_folder(folder)
    paths = []
    for name, content in files:
        paths.append(folder / name)
        write_file(paths[-1], content)
    return paths
