"""What the user can tell the reader, and the question it asks when it cannot work that out."""

import io
from dataclasses import dataclass
from typing import Any

from practilab.core.base.text import InputError, Text, _

SEPARATOR_WORDS = {"tab": "\t", "semicolon": ";", "comma": ",", "space": " ", "none": ""}
DECIMAL_WORDS = {"point": ".", "comma": ","}


@dataclass(frozen=True)
class ReadOptions:
    """None means "work it out". The separator " " means runs of blanks, and "" means one column."""

    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header: bool | None = None

    def __post_init__(self) -> None:
        if self.separator is not None:
            object.__setattr__(self, "separator", _separator(self.separator))
        if self.decimal is not None:
            object.__setattr__(self, "decimal", _decimal(self.decimal))
        if self.encoding is not None:
            _check_encoding(self.encoding)
        if self.header not in (None, True, False):
            raise InputError(_("The header option must be on or off."), "header")


class AmbiguousTable(InputError):
    """The table can be read in several ways. Each reading has a label and the options or selection that give it.

    The message is the `question` and then the `flags` that answer it on the command line. The window asks only
    the question, beside the `lines` that raised it, each with its number.
    """

    def __init__(
        self,
        question: Text,
        parameter: str = "",
        readings: tuple[tuple[Text, Any], ...] = (),
        flags: tuple[str, ...] = (),
        lines: tuple[tuple[int, str], ...] = (),
    ) -> None:
        super().__init__(_("{question} Choose one of: {flags}.", question=question, flags=flags), parameter)
        self.question, self.readings, self.lines = question, readings, lines


def _separator(given: str) -> str:
    # A shell hands over \t as two characters.
    separator = "\t" if given == r"\t" else SEPARATOR_WORDS.get(given.lower(), given)
    if len(separator) > 1 or separator.isalnum() or separator in ('"', "\n", "\r", "\0"):
        raise InputError(
            _(
                "'{given}' cannot be a separator. Give one sign or one of these words: {words}.",
                given=given,
                words=tuple(SEPARATOR_WORDS),
            ),
            "separator",
        )
    return separator


def _decimal(given: str) -> str:
    decimal = DECIMAL_WORDS.get(given.lower(), given)
    if decimal not in DECIMAL_WORDS.values():
        raise InputError(_("'{given}' cannot be a decimal mark. Give point or comma.", given=given), "decimal")
    return decimal


def _check_encoding(name: str) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except (LookupError, ValueError):
        raise InputError(
            _("The encoding '{name}' is unknown. Usual ones are utf-8, cp1251 and utf-16.", name=name),
            "encoding",
        ) from None
