"""What can be done with one exhibit."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from practilab.app import asking
from practilab.app.card import Card
from practilab.app.files import write_file
from practilab.app.language import tr
from practilab.core.scene import Figure, Table
from practilab.core.text import _

if TYPE_CHECKING:
    from practilab.app.window import Window


def open_card_menu(window: "Window", card: Card, point: QPoint) -> None:
    from practilab.app import exporting
    from practilab.app.plot.export import Sheet, figure_bytes

    content = card.canvas.visible_figure() if card.canvas and isinstance(card.content, Figure) else card.content
    name = f"{window.tab.lab.id}-{card.exhibit_id}"
    menu = QMenu(window)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def save(suffix: str, make: Callable[[], bytes]) -> None:
        with window.telling():
            if path := asking.file_to_save(window, card.title, name + suffix):
                write_file(path, make())

    if isinstance(content, Figure):
        menu.addAction(
            tr(_("Save as PNG…")),
            lambda: save(".png", lambda: figure_bytes(content, tr(card.title), Sheet(), "png")),
        )
    if isinstance(content, Figure | Table):
        menu.addAction(tr(_("Copy")), lambda: exporting.copy(content, card.title))
        menu.addAction(tr(_("Save the numbers as CSV…")), lambda: save(".csv", lambda: exporting.numbers_csv(content)))
    menu.popup(point)
