"""The file dialogs. Each starts in the folder that the last one ended in."""

import sys
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from practilab.app.system.language import tr
from practilab.core.base.text import Text, _

_folder: Path | None = None


def start_in(folder: Path) -> None:
    global _folder
    _folder = folder


def first_folder() -> Path:
    """From a terminal, the working folder. From a shortcut that would be the program's own."""
    documents = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
    return Path.cwd() if (sys.stdin and sys.stdin.isatty()) or not documents.is_dir() else documents


def _ask(dialog: QFileDialog, title: Text) -> Path | None:
    dialog.setWindowTitle(tr(title))
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr(_("Folder:")))  # Qt's catalogue lacks these two.
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr(_("File type:")))
    dialog.setDirectory(str((_folder or first_folder()).absolute()))
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if path:
        start_in(path if path.is_dir() else path.parent)
    return path


def file_to_open(parent: QWidget, title: Text, *kinds: tuple[Text, str]) -> Path | None:
    dialog = QFileDialog(parent)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters([f"{tr(kind)} ({patterns})" for kind, patterns in kinds])
    return _ask(dialog, title)


def file_to_save(parent: QWidget, title: Text, name: str, *other_suffixes: str) -> Path | None:
    """The answer has the same suffix as `name`, or one of the others."""
    suffixes = {f"{each[1:].upper()} (*{each})": each for each in (Path(name).suffix, *other_suffixes)}
    dialog = QFileDialog(parent)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(suffixes[kind]))
    dialog.selectFile(name)
    path = _ask(dialog, title)
    if path and path.suffix.lower() not in suffixes.values():
        # Qt adds no suffix to a name with a dot in it, like "lab 2.1". Ask again rather than overwrite unasked.
        path = path.with_name(path.name + Path(name).suffix)
        if path.exists():
            return file_to_save(parent, title, path.name, *other_suffixes)
    return path


def choose_folder(parent: QWidget, title: Text) -> Path | None:
    dialog = QFileDialog(parent)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return _ask(dialog, title)
