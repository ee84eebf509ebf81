"""The top of the window: the labs, and the buttons for what can be done in any of them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame

from practilab.app.system.language import tr
from practilab.app.tab.page_bar import tab_bar
from practilab.app.widgets.basic import button, row, tool
from practilab.app.widgets.look import switch_theme
from practilab.core.base.text import _, join
from practilab.core.labs import LABS

_BUTTONS = {
    "open-table": (_("Open data"), _("A table of your own: CSV, text or a workbook")),
    "export-figure": (_("Export"), _("Save figures as PNG, SVG or PDF")),
    "report": (_("Report"), _("Put the report together and save it")),
    "lecture": (_("Present"), _("Fill the screen with this page, or with your scenes")),
    "guide": (_("Guide"), _("A lesson that leads through this lab")),
}


class Header(QFrame):
    def __init__(self, command: Callable[[str], None]) -> None:
        """Each button does what the menu's item of the same name does."""
        super().__init__()
        self.labs = tab_bar(_("Labs"), [join(lab.number, "  ", lab.title) for lab in LABS.values()])
        self.buttons = {
            name: button(label, tip, partial(command, name), name) for name, (label, tip) in _BUTTONS.items()
        }
        self.buttons["guide"].setCheckable(True)
        theme = tool("", _("Light or dark theme"), switch_theme, "theme", picture="theme")
        parts = row(self.labs, None, *self.buttons.values(), theme, spacing=6)
        parts.setContentsMargins(8, 2, 8, 6)
        self.setLayout(parts)

    def display(self, report_items: int, has_lesson: bool, guide_shown: bool) -> None:
        self.buttons["report"].setText(tr(_("Report ({count})", count=report_items) if report_items else _("Report")))
        self.buttons["guide"].setVisible(has_lesson)
        self.buttons["guide"].setChecked(guide_shown)
