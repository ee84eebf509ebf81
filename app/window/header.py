"""The top of the window: the labs, and the buttons for what can be done in any of them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from practilab.app.system.language import tr
from practilab.app.tab.page_bar import tab_bar
from practilab.app.widgets.basic import button, row, tool
from practilab.app.widgets.look import switch_theme
from practilab.core.base.text import _
from practilab.core.labs import LABS

_BUTTONS = {
    "open-table": (_("Open data"), _("A table of your own: CSV, text or a workbook")),
    "export-figure": (_("Export"), _("Save figures for print or for slides")),
    "report": (_("Report"), _("Put the report together and save it")),
    "lecture": (_("Present"), _("Fill the screen with this page, or with your scenes")),
    "guide": (_("Guide"), _("A lesson that leads through this lab")),
}


class Header(QFrame):
    def __init__(self, command: Callable[[str], None]) -> None:
        """Each button does what the menu's item of the same name does."""
        super().__init__()
        self.labs = tab_bar(_("Labs"), [lab.title for lab in LABS.values()])
        self.labs.currentChanged.connect(self._name_labs)
        self.buttons = {
            name: button(label, tip, partial(command, name), name) for name, (label, tip) in _BUTTONS.items()
        }
        self.buttons["guide"].setCheckable(True)
        theme = tool("", _("Light or dark theme"), switch_theme, "theme", picture="theme")
        parts = row(self.labs, None, *self.buttons.values(), theme, spacing=6)
        parts.setContentsMargins(8, 2, 8, 6)
        self.setLayout(parts)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._name_labs()

    def _name_labs(self) -> None:
        """In a narrow window the other labs keep only their numbers."""
        room = self.width() - sum(part.sizeHint().width() + 12 for part in self.buttons.values()) - 30
        for brief in (False, True):
            for index, lab in enumerate(LABS.values()):
                is_named = index == self.labs.currentIndex() or not brief
                self.labs.setTabText(index, f"{lab.number}  {tr(lab.title)}" if is_named else str(lab.number))
                self.labs.setTabToolTip(index, "" if is_named else tr(lab.title))
            if self.labs.sizeHint().width() <= room:
                break
        self.labs.setFixedWidth(self.labs.sizeHint().width())

    def display(self, report_items: int, has_lesson: bool, guide_shown: bool) -> None:
        self.buttons["report"].setText(tr(_("Report ({count})", count=report_items) if report_items else _("Report")))
        self.buttons["guide"].setVisible(has_lesson)
        self.buttons["guide"].setChecked(guide_shown)
