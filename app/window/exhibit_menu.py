"""What can be done with one exhibit: add it to the report, export it, or copy it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from practilab.app.system.language import tr
from practilab.app.tab.card import Card
from practilab.app.widgets import file_dialogs
from practilab.app.widgets.basic import show_dialog
from practilab.app.widgets.waiting import Waiting
from practilab.app.window.workspace import Workspace
from practilab.core.base.text import Text, _
from practilab.core.course.report.parts import add_item
from practilab.core.framework.document import ReportItem
from practilab.core.framework.scene import Absent, Figure, Table
from practilab.core.storage.writing import write_file


def open_exhibit_menu(workspace: Workspace, card: Card, point: QPoint) -> None:
    from practilab.app.export import exhibits
    from practilab.app.plot.export import Sheet, figure_bytes

    content, stem = card.visible_content(), f"{card.lab.id}-{card.exhibit.id}"
    menu = QMenu(workspace.window)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def item(name: str, label: Text, run: Callable[[], object]) -> None:
        action = menu.addAction(tr(label))
        action.setObjectName(name)
        action.setEnabled(content is not None and not isinstance(content, Absent))
        action.triggered.connect(lambda: run())

    def save(suffix: str, make: Callable[[], bytes]) -> None:
        export_file(workspace, card.title, stem + suffix, make)

    item("add-to-report", _("Add to report"), lambda: add_to_report(workspace, card))
    if isinstance(content, Figure):
        make_png = partial(figure_bytes, content, tr(card.title), Sheet(), "png")
        item("save-png", _("Save as PNG…"), lambda: save(".png", make_png))
        item("export", _("Export…"), lambda: export_figure(workspace, card))
    if isinstance(content, Figure | Table):
        item("copy", _("Copy"), lambda: exhibits.copy(content, card.title))
        item("save-csv", _("Save the numbers as CSV…"), lambda: save(".csv", lambda: exhibits.numbers_csv(content)))
    menu.popup(point)


def export_file(workspace: Workspace, title: Text, name: str, make: Callable[[], bytes]) -> None:
    if path := file_dialogs.file_to_save(workspace.window, title, name):
        Waiting(workspace.window, _("Saving…"), lambda: write_file(path, make()), workspace.notifier.post)


def add_to_report(workspace: Workspace, card: Card) -> None:
    state, content = card.state, card.visible_content()
    if state is None or isinstance(content, Absent):
        return
    zoom = (content.x.range, content.y.range) if isinstance(content, Figure) and content is not card.content else None
    workspace.change(lambda document: add_item(document, card.lab.id, ReportItem(card.exhibit.id, state, view=zoom)))


def export_figure(workspace: Workspace, card: Card) -> None:
    from practilab.app.export.figure_dialog import ExportDialog

    if card.state and isinstance(figure := card.visible_content(), Figure):
        show_dialog(ExportDialog(workspace.window, card.lab, card.state, card.exhibit, figure))
    else:
        workspace.notifier.post(_("There is no figure here to export."))
