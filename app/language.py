"""The language that the program is speaking now."""

from practilab.core.text import show

_current = "en"


def language() -> str:
    return _current


def set_language(code: str) -> None:
    global _current
    _current = code


def tr(text: object, digits: int = 4) -> str:
    return show(text, _current, digits)
