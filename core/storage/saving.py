"""Saved work: a zip of one JSON file and .npy arrays. Nothing in it can run code."""

import io
import json
import math
import zipfile
from contextlib import suppress
from pathlib import Path
from tokenize import TokenError
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from practilab.core.base.arrays import Floats
from practilab.core.base.file_errors import unreadable
from practilab.core.base.text import InputError, Text, _
from practilab.core.framework.document import Document
from practilab.core.storage.conversion import from_saved, to_saved
from practilab.core.storage.migrations import VERSION, upgraded

_FORMAT = "practilab"
_MAIN = "work.json"
_MOST_BYTES = 2_000_000_000
_MOST_INFLATION = 50_000_000
"""Arrays are stored as they are, so only the JSON is larger unpacked than packed."""
_TABLE_OR_OTHER = (b"[Content_Types].xml", b"META-INF/manifest.xml")
"""Workbooks and documents are zips too. These names are in their tables of contents."""


class _Envelope(msgspec.Struct):
    format: str
    version: int
    document: object = None


class _Arrays(dict[str, Floats]):
    """Each is read from the archive when it is first asked for."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def __missing__(self, name: str) -> Floats:
        return self.setdefault(name, _array(self._archive, name))


def document_bytes(document: Document) -> bytes:
    names: dict[int, str] = {}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:

        def store(value: NDArray[Any]) -> str:
            """An array that several scenes share is stored once."""
            if id(value) not in names:
                names[id(value)] = f"arrays/{len(names)}.npy"
                with archive.open(names[id(value)], "w") as member:
                    np.save(member, np.asarray(value, dtype="<f8"), allow_pickle=False)
            return names[id(value)]

        content = {"format": _FORMAT, "version": VERSION, "document": to_saved(document, store)}
        text = msgspec.json.format(msgspec.json.encode(content, enc_hook=lambda number: number.item()), indent=1)
        # Opening distrusts a file that unpacks to much more than its size, so a huge text is left unpacked.
        packing = zipfile.ZIP_DEFLATED if len(text) < _MOST_INFLATION else zipfile.ZIP_STORED
        archive.writestr(zipfile.ZipInfo(_MAIN), text, packing)
    if packed.tell() > _MOST_BYTES:
        raise InputError(_("The work is larger than the limit of 2 GB. Remove some report items or scenes."))
    return packed.getvalue()


def open_document(path: Path) -> Document:
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise InputError(_("{path} is larger than the limit of 2 GB for saved work.", path=str(path)))
        content = path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from None
    return document_from_bytes(content, path.name)


def document_from_bytes(content: bytes, name: str) -> Document:
    if not content.startswith(b"PK") or any(part in content[-100_000:] for part in _TABLE_OR_OTHER):
        raise InputError(_("{name} is not saved Practilab work. If it is a table, open it as one (--data).", name=name))
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > len(content) + _MOST_INFLATION:
                raise InputError(_("It unpacks to far more than saved work can."))
            envelope = _envelope(_member(archive, _MAIN))
            if envelope.version <= VERSION:
                if envelope.format != _FORMAT or envelope.version < 1:
                    raise InputError(_("Its format is unknown."))
                arrays = _Arrays(archive)
                return from_saved(upgraded(envelope.document, envelope.version, arrays), arrays.__getitem__)
    except Exception as error:  # zipfile and numpy have no one error for damaged bytes.
        raise InputError(
            _("{name} is damaged, so it was not opened. {reason}", name=name, reason=_reason(error))
        ) from error
    raise InputError(
        _(
            "{name} was saved by a newer Practilab (format {found}). Update this one to open it.",
            name=name,
            found=envelope.version,
        )
    )


def _reason(error: Exception) -> Text:
    if isinstance(error, InputError):
        return error.message
    if isinstance(error, msgspec.ValidationError):
        return str(error)[:200]  # It names the field.
    return _("It may not have been copied in full. Try another copy.")


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    if name not in archive.namelist():
        raise InputError(_("Its part “{part}” is missing.", part=name[:80]))
    return archive.read(name)


def _envelope(text: bytes) -> _Envelope:
    """The zip's checksum has passed, so a fault here was made by editing the text, not by copying it."""
    try:
        content = json.loads(text, parse_constant=str, parse_float=_finite)
        msgspec.json.encode(content)  # Half of a surrogate pair could not be saved again.
    except (ValueError, RecursionError) as error:  # Unlike msgspec's, its message gives the line and the column.
        raise InputError(_("{name} has a mistake: {problem}.", name=_MAIN, problem=str(error))) from None
    return msgspec.convert(content, _Envelope)


def _finite(number: str) -> float | str:
    """As a text, 1e999 is refused with the name of its field."""
    return value if math.isfinite(value := float(number)) else number


def _array(archive: zipfile.ZipFile, name: str) -> Floats:
    """Unlike np.load, it takes no memory on the header's word."""
    content = io.BytesIO(_member(archive, name))
    with suppress(ValueError, TypeError, SyntaxError, RecursionError, TokenError):  # The header is a Python literal.
        np.lib.format.read_magic(content)
        shape, by_columns, kind = np.lib.format.read_array_header_1_0(content)
        if kind == "<f8":
            values = np.frombuffer(content.getvalue(), np.dtype("<f8"), offset=content.tell())
            return values.astype(np.float64).reshape(shape, order="F" if by_columns else "C")
    raise InputError(_("Its part “{part}” is not valid.", part=name))
