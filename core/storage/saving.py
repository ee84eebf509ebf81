"""Saved work: a zip of one JSON file and .npy arrays. Nothing in it can run code."""

import io
import zipfile
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.file_errors import unreadable
from practilab.core.base.text import InputError, Text, _
from practilab.core.framework.document import Document
from practilab.core.storage.validation import checked_document

VERSION = 1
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
    document: msgspec.Raw = msgspec.Raw(b"null")


def document_bytes(document: Document) -> bytes:
    names: dict[int, str] = {}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:

        def store(value: object) -> object:
            """An array that several scenes share is stored once."""
            if isinstance(value, np.generic):
                return value.item()
            if id(value) not in names:
                names[id(value)] = f"arrays/{len(names)}.npy"
                with archive.open(names[id(value)], "w") as member:
                    np.save(member, np.asarray(value, dtype="<f8"), allow_pickle=False)
            return names[id(value)]

        content = {"format": _FORMAT, "version": VERSION, "document": document}
        text = msgspec.json.format(msgspec.json.encode(content, enc_hook=store), indent=1)
        # Opening distrusts a file that unpacks to much more than its size, so a huge text is left unpacked.
        packing = zipfile.ZIP_DEFLATED if len(text) < _MOST_INFLATION else zipfile.ZIP_STORED
        archive.writestr(zipfile.ZipInfo(_MAIN), text, packing)
    if packed.tell() > _MOST_BYTES:
        raise InputError(_("The work is larger than the limit of 2 GB. Remove some report items or bookmarks."))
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
            envelope = msgspec.json.decode(archive.read(_MAIN), type=_Envelope)
            if envelope.version <= VERSION:
                if (envelope.format, envelope.version) != (_FORMAT, VERSION):
                    raise InputError(_("Its format is unknown."))
                return checked_document(_decoded(envelope.document, archive))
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


def _decoded(text: msgspec.Raw, archive: zipfile.ZipFile) -> Document:
    arrays: dict[str, Floats] = {}

    def fetch(_kind: type, name: Any) -> Floats:
        if str(name) not in arrays:
            array = np.lib.format.read_array(io.BytesIO(archive.read(str(name))), allow_pickle=False)
            if array.dtype != "<f8":
                raise InputError(_("An array is not made of numbers."))
            arrays[name] = array
        return arrays[name]

    return msgspec.json.decode(text, type=Document, dec_hook=fetch)
