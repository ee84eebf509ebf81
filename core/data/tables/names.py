"""Names of columns and sheets."""

import unicodedata
from collections.abc import Sequence


def find_name(wanted: str, names: Sequence[str]) -> str | None:
    """The name as written, or regardless of case and padding, or at this position counted from 1."""
    if wanted in names:
        return wanted
    by_position = {str(position): name for position, name in enumerate(names, 1)}
    by_spelling = {_folded(name): name for name in reversed(names)}
    return (by_position | by_spelling).get(_folded(wanted))


def column_names(header: Sequence[str]) -> list[str]:
    """Distinct names: an empty one becomes the column's number, and a repeated one gains it."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or str(position)
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())
