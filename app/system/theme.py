"""Every colour of the window and of the figures, light and dark.

The figures' inks follow Okabe and Ito, so that colour-blind readers can tell them apart.
"""

from dataclasses import dataclass

from PySide6.QtGui import QGuiApplication, QPalette

from practilab.core.framework.parameters import Option
from practilab.core.framework.scene import Reading, Role


@dataclass(frozen=True)
class Colours:
    ground: str
    """Behind the controls and between the cards."""
    card: str
    line: str
    grid: str
    text: str
    muted: str
    accent: str
    """Marks what can be pressed."""
    on_accent: str
    tint: str
    """The accent, pale enough to stand behind text."""
    good: str
    warning: str
    problem: str
    attention: str
    """Behind what waits for the user: a cell to fill in, or the control that a lesson points at."""
    mistake: str
    """Behind a cell that is filled in wrongly."""


LIGHT = Colours(
    ground="#f3f5f8",
    card="#ffffff",
    line="#d9dee6",
    grid="#eceff3",
    text="#1b2230",
    muted="#5a6577",
    accent="#0a6cb8",
    on_accent="#ffffff",
    tint="#e2eefa",
    good="#177a43",
    warning="#8f5400",
    problem="#b3261e",
    attention="#fff0cc",
    mistake="#fbcfcf",
)
DARK = Colours(
    ground="#12161d",
    card="#1b212b",
    line="#343d4b",
    grid="#29313d",
    text="#e6e9ee",
    muted="#9ba6b6",
    accent="#5ab3f2",
    on_accent="#0c1520",
    tint="#1e3550",
    good="#5fd08f",
    warning="#ffc247",
    problem="#ff9a8a",
    attention="#4a3c14",
    mistake="#6b1f2a",
)


def is_dark() -> bool:
    return QGuiApplication.palette().color(QPalette.ColorRole.Window).lightness() < 128


def colours() -> Colours:
    """Those in use."""
    return DARK if is_dark() else LIGHT


@dataclass(frozen=True)
class Ink:
    light: str
    dark: str
    mono: str
    width: float = 2.0
    dashes: tuple[float, ...] = ()
    wash: float = 0.08
    """How dark an area of it is in black and white, from 0 to 1."""


ROLE_INKS = {
    Role.SAMPLE: Ink("#66707c", "#a5aebb", "#808080", 1.0, wash=0.05),
    Role.TRUTH: Ink("#111111", "#f2f2f2", "#000000", 1.6, (4, 2.5)),
    Role.ESTIMATE: Ink("#0072b2", "#56b4e9", "#000000", 2.4, wash=0.2),
    Role.RIVAL: Ink("#d55e00", "#f58a3c", "#444444", 1.7, (6, 1.5, 1.2, 1.5), wash=0.1),
    Role.MODEL: Ink("#009e73", "#2fd0a2", "#666666", 2.2, (8, 2)),
    Role.RIVAL_MODEL: Ink("#b8569a", "#e394c8", "#333333", 1.8, (1.2, 1.5)),
    Role.MARK: Ink("#d98e00", "#ffc247", "#777777", 1.4, wash=0.26),
    Role.GUIDE: Ink("#7b838d", "#8f98a3", "#666666", 1.0, (2, 3)),
}
SERIES_INKS = (
    ROLE_INKS[Role.ESTIMATE],
    ROLE_INKS[Role.RIVAL],
    Ink("#7a4fb5", "#b99af0", "#444444", 1.8, (2.5, 1.5)),
    Ink("#a67c00", "#e6c84f", "#777777", 1.8, (9, 1.5, 3, 1.5)),
    Ink("#2b9bd0", "#9bdcf7", "#777777", 1.8, (5, 1.5, 1, 1.5, 1, 1.5)),
    Ink("#8c564b", "#d0a193", "#222222", 1.8, (1, 3)),
    ROLE_INKS[Role.MODEL],
    ROLE_INKS[Role.RIVAL_MODEL],
)
SHADES = (
    Ink("#fffce8", "#1f2735", "#f7f7f7"),
    Ink("#e3f3cf", "#1d4254", "#e2e2e2"),
    Ink("#b2e0cb", "#206062", "#cbcbcb"),
    Ink("#7ec6d2", "#47805f", "#b0b0b0"),
)
"""A map's scale from low to high. It moves steadily away from the paper, and stays quiet enough to draw on."""


def reading_colour(reading: Reading, *, dark: bool) -> str:
    """A verdict has its tone, and a number the colour of the line that it belongs to."""
    theme = DARK if dark else LIGHT
    if isinstance(reading.value, Option) and reading.value.tone:
        return str(getattr(theme, reading.value.tone))
    if reading.role:
        return ROLE_INKS[reading.role].dark if dark else ROLE_INKS[reading.role].light
    return theme.text
