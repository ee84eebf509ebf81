"""Dresses the application in the light or the dark theme."""

from dataclasses import asdict
from functools import cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from practilab.app.system.fonts import interface_font
from practilab.app.system.theme import DARK, LIGHT, Colours, is_dark
from practilab.app.system.user_folder import preferences
from practilab.core.base.text import _
from practilab.resources import FOLDER

THEMES = {"system": _("Theme of the system"), "light": _("Light theme"), "dark": _("Dark theme")}
_Role = QPalette.ColorRole


def chosen_theme() -> str:
    return name if (name := str(preferences().value("theme"))) in THEMES else "system"


def choose_theme(name: str) -> None:
    preferences().setValue("theme", name)
    apply_theme()


def switch_theme() -> None:
    choose_theme("light" if is_dark() else "dark")


def apply_theme() -> None:
    application, name = QApplication.instance(), chosen_theme()
    assert isinstance(application, QApplication)
    dark = name == "dark" or (name == "system" and application.styleHints().colorScheme() == Qt.ColorScheme.Dark)
    theme = DARK if dark else LIGHT
    names = asdict(theme) | {"icons": (FOLDER / "icons").as_posix(), "tick": "tick-dark" if dark else "tick"}
    sheet = Template((FOLDER / "window.qss").read_text("utf-8")).substitute(names)
    if sheet != application.styleSheet():
        application.setAttribute(Qt.ApplicationAttribute.AA_UseStyleSheetPropagationInWidgetStyles)
        application.setFont(interface_font())
        application.setPalette(_palette(theme))
        application.setStyleSheet(sheet)


def _palette(theme: Colours) -> QPalette:
    palette = QPalette(QColor(theme.card), QColor(theme.ground))
    for colour, roles in (
        (theme.ground, (_Role.Window, _Role.AlternateBase)),
        (theme.card, (_Role.Base, _Role.Button, _Role.ToolTipBase)),
        (theme.text, (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText)),
        (theme.muted, (_Role.PlaceholderText,)),
        (theme.accent, (_Role.Highlight, _Role.Accent, _Role.Link)),
        (theme.on_accent, (_Role.HighlightedText,)),
    ):
        for role in roles:
            palette.setColor(role, QColor(colour))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(theme.muted))
    return palette


@cache
def icon(name: str) -> QIcon:
    return QIcon(str(FOLDER / "icons" / f"{name}.svg"))
