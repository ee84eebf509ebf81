"""The interface's typeface."""

import sys
from functools import cache

from PySide6.QtGui import QFont, QFontDatabase, QFontInfo

from practilab.resources import FOLDER

_BODY_PIXELS = 13
SMALL, LARGE = 11 / 13, 17 / 13
"""The other two sizes of type, as shares of the usual one."""


@cache
def interface_font() -> QFont:
    """The system's own. Linux often has only DejaVu, too wide for Russian on a laptop, so there it is Inter."""
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    if sys.platform == "linux":
        for path in sorted((FOLDER / "fonts").glob("*.otf")):
            QFontDatabase.addApplicationFont(str(path))
        font.setFamily("Inter")
        font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    font.setPixelSize(max(_BODY_PIXELS, QFontInfo(font).pixelSize()))
    return font
