"""The interface's typeface."""

import sys
from functools import cache

from PySide6.QtGui import QFont, QFontDatabase

from practilab.resources import FOLDER

BODY_PIXELS = 13


@cache
def interface_font() -> QFont:
    """The system's own. Linux often has only DejaVu, too wide for Russian on a laptop, so there it is Inter."""
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    if sys.platform == "linux":
        for path in sorted((FOLDER / "fonts").glob("*.otf")):
            QFontDatabase.addApplicationFont(str(path))
        font.setFamily("Inter")
        font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    font.setPixelSize(BODY_PIXELS)
    return font
