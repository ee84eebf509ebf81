"""For Wine 8 only, where Qt aborts as it asks for the desktop's colours. It is not shipped."""

import sys


class BeforeWidgets:
    """Waits for Qt's import, so that what needs no Qt still loads none."""

    def find_spec(self, name: str, *_rest: object) -> None:
        if name == "PySide6.QtWidgets":
            from PySide6.QtGui import QFont, QGuiApplication

            QGuiApplication.setDesktopSettingsAware(False)
            QFont.insertSubstitution("MS Shell Dlg", "Liberation Sans")  # Or Qt takes the first font that it finds.


sys.meta_path.insert(0, BeforeWidgets())
