"""Bring the Russian catalogue up to date with the code, and compile it.

Run `python .ci/translations.py`, fill in each empty msgstr in the .po file, and run it again.
"""

import ast
import io
import sys
from pathlib import Path

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).resolve().parent.parent
PO = ROOT / "resources/translations/ru/LC_MESSAGES/practilab.po"
MO = PO.with_suffix(".mo")


class Undated(Catalog):
    """A catalogue whose header has no dates or names, so that only a change of wording changes its files."""

    @property
    def mime_headers(self):
        return [("Language", "ru"), ("Content-Type", "text/plain; charset=utf-8")]

    @mime_headers.setter
    def mime_headers(self, headers):
        pass


def marked() -> set[str]:
    """Every message id in the code. Babel's own extractor misses a call inside an f-string."""
    ids = set()
    for file in (*ROOT.glob("app/**/*.py"), *ROOT.glob("core/**/*.py")):
        for node in ast.walk(ast.parse(file.read_bytes(), file)):
            match node:
                case ast.Call(func=ast.Name("_"), args=[ast.Constant(str(message_id))]):
                    ids.add(message_id)
                case ast.Call(func=ast.Name("_")):
                    raise SystemExit(f"{file}:{node.lineno}: _() needs a plain string, or it cannot be translated.")
    return ids


def read() -> Catalog:
    with PO.open("rb") as file:
        return read_po(file, abort_invalid=True)


def updated(old: Catalog, ids: set[str]) -> Catalog:
    new = Undated("ru", header_comment="# After editing, run .ci/translations.py.", fuzzy=False)
    for message_id in sorted(ids):
        known = old.get(message_id)
        message = new.add(message_id, known.string if known else "", user_comments=known.user_comments if known else ())
        # Babel guesses format flags, and takes "5% of" for a placeholder.
        message.flags = {"fuzzy"} if known and known.fuzzy else set()
    return new


def compiled(catalogue: Catalog) -> bytes:
    buffer = io.BytesIO()
    write_mo(buffer, catalogue)
    return buffer.getvalue()


def main() -> int:
    catalogue = updated(read(), marked())
    with PO.open("wb") as file:
        write_po(file, catalogue, width=0, no_location=True)
    MO.write_bytes(compiled(catalogue))
    missing = [message.id for message in catalogue if message.id and (message.fuzzy or not message.string)]
    for message_id in missing:
        print(f"To translate: {message_id!r}")
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
