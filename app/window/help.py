"""The shortcuts, and the credits for the sources and the data."""

from importlib.metadata import version

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QMainWindow

from practilab.app.system.language import tr
from practilab.app.widgets.basic import button, column, native_keys, row, show_dialog
from practilab.app.widgets.prose_view import ProseView
from practilab.app.widgets.table_view import TableView
from practilab.core.base.text import _, join
from practilab.core.data.examples import CREDITS
from practilab.core.framework.scene import Prose, Strong, Table

_ON_A_PLOT = (
    (_("On a plot: move the probe"), "← →"),
    (_("On a plot: zoom"), "+ −"),
    (_("On a plot: pan"), native_keys("Shift+← → ↑ ↓")),
    (_("On a plot: the fitted view"), "Home"),
    (_("On a plot: choose a point"), native_keys("Ctrl+← →")),
    (_("On a plot: move the chosen point"), "← → ↑ ↓"),
    (_("On a plot: add or remove a point"), "Insert, Delete"),
    (_("In a table: copy, paste"), native_keys("Ctrl+C, Ctrl+V")),
    (_("In a table: switch or choose a row"), _("Space")),
    (_("In the guide: back, next"), native_keys("Alt+← →")),
    (_("Go to the next control"), "Tab"),
)


def show_help(window: QMainWindow) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    keys = [(action.data().rstrip("…"), action.shortcut().toString(native)) for action in window.actions()]
    shortcuts = TableView()
    shortcuts.setAccessibleName(tr(_("Shortcuts")))
    shortcuts.show_table(Table((_("Action"), _("Keys")), (*(pair for pair in keys if pair[1]), *_ON_A_PLOT)))
    credits = ProseView()
    credits.setAccessibleName(tr(_("Credits")))
    credits.show_prose(
        Prose(
            (
                (Strong(f"Practilab {version('practilab')}"),),
                (_("The labs follow two works by A. I. Ruban:"),),
                ("Рубан А. И. Методы анализа данных. Практикум. С. 31–40.",),
                ("Рубан А. И. Модульные характеристики нелинейных статических моделей стохастических объектов.",),
                (Strong(_("Example data")),),
                *((join(file, ": ", credit, "."),) for file, credit in CREDITS.items()),
            )
        )
    )
    dialog = QDialog(window)
    dialog.setWindowTitle(tr(_("Shortcuts and credits")))
    dialog.setLayout(
        column(row((shortcuts, 5), (credits, 4)), row(None, button(_("Close"), "", dialog.accept)), margin=12)
    )
    dialog.resize(900, 600)
    show_dialog(dialog)
