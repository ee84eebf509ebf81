"""The menu bar, and with it every keyboard shortcut."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from practilab.app.language import tr
from practilab.core.labs import LABS
from practilab.core.text import Text, _

if TYPE_CHECKING:
    from practilab.app.window import Window


def fill_menus(window: "Window") -> None:
    def item(menu: QMenu, name: str, label: Text, keys: str, run: Callable[[], object]) -> QAction:
        action = QAction(tr(label), menu)
        action.setObjectName(name)
        action.setShortcuts([QKeySequence(key) for key in keys.split()])
        action.triggered.connect(lambda: run())
        menu.addAction(action)
        window.addAction(action)  # The shortcut must work while the menu bar is hidden.
        return action

    bar, session = window.menuBar(), window.session
    file = bar.addMenu(tr(_("&File")))
    item(file, "open-table", _("Open a table…"), "Ctrl+I", window.open_table)
    item(file, "paste-table", _("Paste a table"), "Ctrl+V", window.paste_table)
    file.addSeparator()
    item(file, "quit", _("Quit"), "Ctrl+Q", window.close)

    edit = bar.addMenu(tr(_("&Edit")))
    item(edit, "undo", _("Undo"), "Ctrl+Z", session.undo)
    item(edit, "redo", _("Redo"), "Ctrl+Y Ctrl+Shift+Z", session.redo)
    edit.addSeparator()
    item(edit, "new-sample", _("New sample"), "F9", lambda: window.tab.new_sample.click())
    item(edit, "pin", _("Pin the curve"), "Ctrl+P", lambda: window.tab.pin())

    view = bar.addMenu(tr(_("&View")))
    for number, lab in enumerate(LABS.values(), 1):
        item(view, f"lab-{lab.id}", lab.title, f"Ctrl+{number}", partial(window.show_lab, lab.id))
    view.addSeparator()
    item(view, "fit", _("Fit every plot"), "Ctrl+0", lambda: window.tab.board.fit_all())
