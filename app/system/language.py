"""The language that the program is speaking now."""

import os

from practilab.core.base.numbers import set_usual_mark
from practilab.core.base.text import LANGUAGES, decimal_mark, show

_current = "en"


def language() -> str:
    return _current


def set_language(code: str) -> None:
    global _current
    _current = code
    set_usual_mark(decimal_mark(code))


def tr(text: object, digits: int = 4) -> str:
    return show(text, _current, digits)


def usual_language(*, window: bool) -> str:
    """The system's language, or for the window the one last chosen in its menu."""
    from PySide6.QtCore import QLocale

    from practilab.app.system.user_folder import preferences

    wanted = [str(preferences().value("language", ""))] if window else []
    # Qt heeds the variable only on Linux.
    wanted += [name[:2] for name in (*os.environ.get("LANGUAGE", "").split(":"), *QLocale.system().uiLanguages())]
    return next((code for code in wanted if code in LANGUAGES), "en")


def translate_qt() -> None:
    """Qt's own buttons and file dialogs speak the program's language too."""
    from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

    application = QCoreApplication.instance()
    assert application is not None
    for old in application.findChildren(QTranslator):
        application.removeTranslator(old)
        old.deleteLater()
    QLocale.setDefault(QLocale(language()))
    translator = QTranslator(application)
    if translator.load(f"qtbase_{language()}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        application.installTranslator(translator)
