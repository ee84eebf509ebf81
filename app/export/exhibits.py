"""Taking exhibits out: to files and to the clipboard."""

from collections.abc import Iterator, Mapping
from typing import Any

from PySide6.QtGui import QGuiApplication

from practilab.app.plot.export import Sheet, figure_bytes, figure_image
from practilab.app.system.language import language, tr
from practilab.app.widgets.table_view import copy_rows
from practilab.core.base.text import Text
from practilab.core.framework.lab import Lab
from practilab.core.framework.scene import Content, Figure, Table
from practilab.core.framework.state import LabState
from practilab.core.framework.table_text import csv_bytes, dataset_rows, figure_rows


def figure_file_name(lab: Lab[Any], exhibit_id: str, file_format: str) -> str:
    return f"{lab.id}-{exhibit_id}.{file_format}"


def figure_files(
    lab: Lab[Any], exhibits: Mapping[str, Content], sheet: Sheet, file_format: str, state: LabState
) -> Iterator[tuple[str, bytes]]:
    for name, content in exhibits.items():
        if isinstance(content, Figure):
            title = tr(lab.exhibits()[name].title_for(state.settings))
            yield figure_file_name(lab, name, file_format), figure_bytes(content, title, sheet, file_format)


def numbers_csv(content: Figure | Table) -> bytes:
    rows = figure_rows(content) if isinstance(content, Figure) else (content.columns, *content.rows)
    return csv_bytes(rows, language())


def copy(content: Figure | Table, title: Text) -> None:
    if isinstance(content, Figure):
        QGuiApplication.clipboard().setImage(figure_image(content, tr(title), Sheet()))
    else:
        copy_rows([content.columns, *content.rows])


def sample_csv(lab: Lab[Any], state: LabState) -> bytes:
    return csv_bytes(dataset_rows(lab.model(state).dataset()), language())
