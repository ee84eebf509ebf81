"""Writing a file so that a failure leaves the earlier one whole."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from practilab.core.base.cancelling import checkpoint
from practilab.core.base.file_errors import reason_for
from practilab.core.base.text import InputError, _


def write_file(path: Path, content: bytes) -> None:
    try:
        if path.exists() and not path.is_file():
            raise InputError(_("{path} is not a file. Choose another name.", path=str(path)))
        _replace(path.resolve(), content)
    except OSError as error:
        raise InputError(
            _(
                "Cannot write {path}: {reason}. Any earlier file is unchanged. Put that right, or save elsewhere.",
                path=str(path),
                reason=reason_for(error),
            )
        ) from None


def _replace(path: Path, content: bytes) -> None:
    """QSaveFile does this too, but it calls a full disk an unknown error and holds up the window's thread."""
    draft = path.with_name(f".{path.name[:60]}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            path.open("r+b").close()  # A rename would get past a read-only mark.
            with suppress(OSError):  # A memory stick has no permissions to set.
                shutil.copymode(path, draft)
        checkpoint()
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            _("Cannot make the folder {path}: {reason}.", path=str(path), reason=reason_for(error))
        ) from None


def write_all(folder: Path, files: Iterator[tuple[str, bytes]]) -> list[Path]:
    make_folder(folder)
    paths = []
    for name, content in files:
        paths.append(folder / name)
        write_file(paths[-1], content)
    return paths
