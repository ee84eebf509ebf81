"""The language that the program is speaking now."""

from practilab.core.text import LANGUAGES, show

_current = "en"


def language() -> str:
    return _current


def set_language(code: str) -> None:
    global _current
    _current = code


def tr(text: object, digits: int = 4) -> str:
    return show(text, _current, digits)


def usual_language(*, window: bool) -> str:
    """The system's language, or for the window the one last chosen in its menu."""
    from PySide6.QtCore import QLocale

    from practilab.app.files import preferences

    wanted = [str(preferences().value("language", ""))] if window else []
    wanted += [name[:2] for name in QLocale.system().uiLanguages()]
    return next((code for code in wanted if code in LANGUAGES), "en")
