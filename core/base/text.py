"""Text that stays an English message id with arguments until it is shown in some language."""

import gettext
import math
import re
import string
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from numbers import Integral, Real

from practilab.resources import FOLDER

LANGUAGES = {"en": "English", "ru": "Русский"}
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class Message:
    id: str
    arguments: tuple[tuple[str, object], ...] = ()

    def __str__(self) -> str:
        return show(self, "en")


@dataclass(frozen=True)
class Joined:
    """Pieces shown one after another, each in the reader's language."""

    parts: tuple[object, ...]
    separator: str = ""

    def __bool__(self) -> bool:
        return any(part != "" for part in self.parts)


class Instruction(Joined):
    """Tells the user what to do in the window, and so is left out on paper."""


@dataclass(frozen=True)
class Lowered:
    """A label within a sentence, where it has no capital."""

    text: object


Text = Message | Joined | Lowered | str
"""A plain str is a symbol or the user's own text: it is never translated or read as markup."""


def _(message_id: str, /, **arguments: object) -> Message:
    """Mark a string for translation. A {name} in it takes a number, a text or a tuple of them."""
    return Message(message_id, tuple(arguments.items()))


def join(*parts: object, separator: str = "") -> Joined:
    return Joined(parts, separator)


def instructing(fact: Text, instruction: Text) -> Joined:
    return join(fact, Instruction((" ", instruction)))


def on_paper(text: Text) -> Text:
    """Without its instructions."""
    if not isinstance(text, Joined):
        return text
    kept = (part for part in text.parts if not isinstance(part, Instruction))
    return Joined(tuple(on_paper(part) if isinstance(part, Joined) else part for part in kept), text.separator)


class InputError(ValueError):
    """Bad input, with a sentence that names the cause and, if known, the parameter to blame."""

    def __init__(self, message: Text, parameter: str = "") -> None:
        super().__init__(message, parameter)
        self.message = message
        self.parameter = parameter

    def __str__(self) -> str:
        return show(self.message, "en")


@contextmanager
def blaming(parameter: str) -> Iterator[None]:
    """Lay any InputError raised inside at this parameter's door."""
    try:
        yield
    except InputError as error:
        raise InputError(error.message, parameter) from None


@contextmanager
def located(place: Text) -> Iterator[None]:
    """Put the name of a place, such as a field, before any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(_("{label}: {problem}", label=place, problem=error.message)) from None


def printable(text: str) -> str:
    """Control characters would break XML, a Word file or a terminal, so they become spaces."""
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)


def decimal_mark(language: str) -> str:
    return "," if language == "ru" else "."


def subscript(number: int | str) -> str:
    return str(number).translate(_SUBSCRIPTS)


def superscript(number: int) -> str:
    return str(number).translate(_SUPERSCRIPTS)


@lru_cache(maxsize=4096)
def show_number(value: float, language: str, digits: int = 4) -> str:
    """A number as a textbook prints it. Digits before the decimal mark are never rounded away."""
    if math.isnan(value):
        return "—"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if 1 <= abs(value) < 1e12:
        digits = max(digits, len(f"{abs(value):.0f}"))
    mantissa, _e, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    text = f"{mantissa}·10{superscript(int(exponent))}" if exponent else mantissa
    return text.replace("-", "−").replace(".", decimal_mark(language))


def show(value: object, language: str, digits: int = 4) -> str:
    """A message, number or tuple of them, in the given language."""
    match value:
        case str():
            return printable(value)
        case Message() if not value.arguments:
            return _catalogue(language).gettext(value.id)
        case Message():
            return fill(_catalogue(language).gettext(value.id), dict(value.arguments), language)
        case Joined():
            return value.separator.join(show(part, language, digits) for part in value.parts)
        case Lowered():
            text = show(value.text, language, digits)
            is_name = text.partition(" ")[0].endswith("'s")  # As in “Fisher's F”.
            return text[:1].lower() + text[1:] if text[1:3].isalpha() and text[1:3].islower() and not is_name else text
        case bool():
            return show(_("yes") if value else _("no"), language)
        case float():
            return show_number(value, language, digits)
        case Integral():
            return str(value).replace("-", "−")
        case Real():
            return show_number(float(value), language, digits)
        case tuple() | list():
            separator = "; " if decimal_mark(language) == "," else ", "
            return separator.join(show(item, language, digits) for item in value)
    return "" if value is None else str(value)


def fill(template: str, arguments: dict[str, object], language: str) -> str:
    """Put arguments in place of {name}, or of {name:6} for six significant digits."""
    return "".join(
        literal + ("" if name is None else show(arguments[name], language, int(digits or 4)))
        for literal, name, digits, _conversion in string.Formatter().parse(template)
    )


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    return gettext.translation("practilab", FOLDER / "translations", [language], fallback=True)
