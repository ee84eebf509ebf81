"""Writing a file so that a failure leaves the earlier one whole, and an export never replaces saved work."""

import io
import os
import shutil
import stat
import uuid
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from practilab.core.base.cancelling import checkpoint
from practilab.core.base.file_errors import reason_for
from practilab.core.base.text import InputError, _

SUFFIX = ".practilab"
_WORK_MEMBERS = (b"work.json", b"arrays/0.npy")
_FIRST_NAME_AT = 30
"""Where a zip has the name of its first member."""


def write_file(path: Path, content: bytes) -> None:
    """Only saved work may replace saved work."""
    check_target(path, for_work=_is_work(io.BytesIO(content)))
    with _explaining(path):
        _replace(Path(os.path.realpath(path)), content)


def check_target(path: Path, inputs: Iterable[Path] = (), *, for_work: bool = False) -> None:
    """Refuse a path that holds saved work or one of the inputs, under whatever name or link."""
    with _explaining(path):
        try:
            found = path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return
        if not stat.S_ISREG(found.st_mode):
            raise InputError(_("{path} is not a file. Choose another name.", path=str(path)))
        with path.open("rb") as file:
            if not for_work and (path.resolve().suffix.lower() == SUFFIX or _is_work(file)):
                raise InputError(
                    _("{path} is saved work, so it was not replaced. Choose another name.", path=str(path))
                )
    for source in inputs:
        with suppress(OSError):  # Reading it will say what is wrong.
            if path.samefile(source):
                raise InputError(
                    _("{path} is this command's input, so it was not replaced. Choose another name.", path=str(path))
                )


def _is_work(file: BinaryIO) -> bool:
    """Work that is cut short counts too, since it may be the only copy, and so does work that was zipped anew."""
    start = file.read(100)
    if not start.startswith(b"PK"):
        return False
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError), zipfile.ZipFile(file) as archive:
        return any(name.encode() in _WORK_MEMBERS for name in archive.namelist())
    return start.startswith(_WORK_MEMBERS, _FIRST_NAME_AT)


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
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


def write_all(folder: Path, files: Iterator[tuple[str, bytes]]) -> list[Path]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        message = _("Cannot make the folder {path}: {reason}.", path=str(folder), reason=reason_for(error))
        raise InputError(message) from None
    paths = []
    for name, content in files:
        paths.append(folder / name)
        write_file(paths[-1], content)
    return paths
