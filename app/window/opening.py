"""Bringing in a table or a lesson: from a file dialog, the clipboard or a drop."""

from pathlib import Path

from PySide6.QtCore import QMimeData

from practilab.app.widgets import file_dialogs
from practilab.app.widgets.basic import show_dialog
from practilab.app.window.lesson_file import LessonFile
from practilab.app.window.work_file import WorkFile
from practilab.app.window.workspace import Workspace
from practilab.core.base.text import _
from practilab.core.data.table import DataTable
from practilab.core.framework.sources import selection_in
from practilab.core.storage.writing import SUFFIX


def ask_for_table(workspace: Workspace) -> None:
    kinds = (_("Tables"), "*.csv *.tsv *.txt *.dat *.xlsx *.xls *.ods"), (_("All files"), "*")
    if path := file_dialogs.file_to_open(workspace.window, _("Open a table"), *kinds):
        import_table(workspace, path)


def import_table(workspace: Workspace, source: Path | str) -> None:
    from practilab.app.window.import_dialog import ImportDialog

    tab = workspace.tab
    with workspace.notifier.showing_errors():
        show_dialog(ImportDialog(workspace.window, source, tab.lab.table_needs(), tab.set_data))


def show_sheet(workspace: Workspace, table: DataTable | None) -> None:
    from practilab.app.window.sheet_dialog import SheetDialog

    tab = workspace.tab
    if table is None:
        workspace.notifier.post(_("The data sheet shows a table or an example. Choose one in the list of sources."))
        return
    dialog = SheetDialog(workspace.window, tab.lab.table_needs(), tab.set_data, _("Apply"))
    dialog.show_table(table, selection_in(workspace.session.document, tab.lab.id, table))
    show_dialog(dialog)


def open_content(workspace: Workspace, work_file: WorkFile, lesson_file: LessonFile, content: QMimeData | None) -> None:
    """Whatever was pasted or dropped."""
    path = next((Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()), None) if content else None
    if path and path.suffix.lower() == SUFFIX:
        work_file.open(path)
    elif path and path.suffix.lower() == ".toml":
        lesson_file.open(path)
    elif content and (path or content.text().strip()):
        import_table(workspace, path or content.text())
    else:
        workspace.notifier.post(_("There is no table to take. Copy some cells first."))
