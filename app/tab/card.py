"""One exhibit on the screen: its title, its content and its menu."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedLayout, QWidget

from practilab.app.plot.style import Style
from practilab.app.system.language import language, tr
from practilab.app.widgets.basic import Caption, Label, column, embolden, is_dark, muted_colour, row, set_tip, tool
from practilab.app.widgets.prose_view import ProseView
from practilab.app.widgets.table_view import TableView
from practilab.core.base.text import Text, _, join
from practilab.core.framework.lab import Lab
from practilab.core.framework.model import Exhibit
from practilab.core.framework.scene import Absent, Content, Figure, Overlay, Prose, Table
from practilab.core.framework.state import LabState

if TYPE_CHECKING:
    from practilab.app.plot.canvas import Canvas


class Card(QFrame):
    edited = Signal(object, object)
    dragged = Signal(object, object)
    drag_changed = Signal(bool)
    hovered = Signal(object)
    zoomed = Signal()
    menu_wanted = Signal(QPoint)

    def __init__(self, lab: Lab[Any], exhibit: Exhibit[Any], footer_lines: int, scale: float) -> None:
        super().__init__()
        self.lab, self.exhibit, self.title = lab, exhibit, exhibit.title
        self.state: LabState | None = None
        """What made the content. After a refused edit it is older than the document's."""
        self.content: Content | None = None
        self.canvas: Canvas | None = None
        self.table: TableView | None = None
        self.prose: ProseView | None = None
        self.reason: Label | None = None
        self._scale = scale
        self.setObjectName(exhibit.id)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setAutoFillBackground(True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.heading = Caption()
        embolden(self.heading)
        self.footer = Caption(footer_lines, muted=True)
        self.fit_button = tool(_("Fit"), _("Go back to the fitted view"), lambda: self._canvas().fit(), "fit")
        self.menu_button = tool("⋯", _("Save or copy"), self._open_menu, "menu")
        self.fit_button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self._views = QStackedLayout()
        header = row((self.heading, 1), self.fit_button, self.menu_button, spacing=0)
        header.setContentsMargins(5, 0, 0, 0)
        footer = row(self.footer)
        footer.setContentsMargins(5, 0, 5, 0)
        self.setLayout(column(header, (self._views, 1), footer, spacing=0, margin=2))
        self.footer.setVisible(footer_lines > 0)
        self.fit_button.hide()
        self.veil = QWidget(self, autoFillBackground=True, visible=False)
        self.veil.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(lambda point: self.menu_wanted.emit(self.mapToGlobal(point)))
        self.heading.setText(tr(self.title))
        self._restyle()

    def visible_content(self) -> Content | None:
        """A figure comes as it is zoomed."""
        return self.canvas.visible_figure() if self.canvas and isinstance(self.content, Figure) else self.content

    def show_content(self, content: Content, *, hold_axes: bool = False) -> None:
        new_hint = self.content is None or _hint(content) != _hint(self.content)
        self.content = content
        match content:
            case Figure():
                view: QWidget = self._canvas()
                self._canvas().show_figure(content, hold_axes=hold_axes)
                self.fit_button.setVisible(self._canvas().is_zoomed)
            case Table():
                if self.table is None:
                    self.table = TableView()
                    self.table.edited.connect(self.edited)
                    self._adopt(self.table)
                view = self.table
                self.table.show_table(content)
            case Prose():
                if self.prose is None:
                    self.prose = ProseView()
                    self._adopt(self.prose)
                view = self.prose
                self.prose.show_prose(content)
            case Absent():
                if self.reason is None:
                    self.reason = Label(wrap=True, colour=muted_colour)
                    self.reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
                    self.reason.setMargin(12)
                    self._adopt(self.reason)
                view = self.reason
                self.reason.setText(tr(content.reason))
        self._views.setCurrentWidget(view)
        self.set_stale(False)
        if new_hint:
            set_tip(self.heading, join(self.title, _hint(content), separator="\n"))
            self.show_overlay(None)

    def show_overlay(self, overlay: Overlay | None) -> None:
        if self.canvas:
            self.canvas.show_overlay(overlay.layers if overlay else ())
        self.footer.muted = overlay is None
        self.footer.setText(tr(overlay.text if overlay else _hint(self.content) if self._scale == 1 else ""))

    def set_stale(self, stale: bool) -> None:
        """Dim what is out of date."""
        if stale:
            veil = self._look().paper
            veil.setAlphaF(0.55)
            self.veil.setPalette(QPalette(veil, veil))
            self.veil.setGeometry(0, 0, 10_000, 10_000)
            self.veil.raise_()
        self.veil.setVisible(stale)

    def _look(self) -> Style:
        return Style(language(), dark=is_dark(), scale=self._scale)

    def _restyle(self) -> None:
        look = self._look()
        if self.palette().color(QPalette.ColorRole.Window) != look.paper:
            palette = QPalette()
            palette.setColor(QPalette.ColorRole.Window, look.paper)
            palette.setColor(QPalette.ColorRole.Base, look.paper)
            self.setPalette(palette)
        if self.canvas and self.canvas.look != look:
            self.canvas.set_look(look)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._restyle()
        super().changeEvent(event)

    def _canvas(self) -> "Canvas":
        if self.canvas is None:
            from practilab.app.plot.canvas import Canvas  # pyqtgraph is slow to load, so the window opens first.

            self.canvas = Canvas(self._look())
            for name in ("edited", "dragged", "drag_changed", "hovered", "zoomed"):
                getattr(self.canvas, name).connect(getattr(self, name))
            self.canvas.zoomed.connect(lambda: self.fit_button.setVisible(self._canvas().is_zoomed))
            self._adopt(self.canvas)
        return self.canvas

    def _adopt(self, view: QWidget) -> None:
        view.setAccessibleName(tr(self.title))
        view.setAcceptDrops(False)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self._views.addWidget(view)
        QWidget.setTabOrder(self.menu_button, view)

    def _open_menu(self) -> None:
        self.menu_wanted.emit(self.menu_button.mapToGlobal(self.menu_button.rect().bottomLeft()))


def _hint(content: Content | None) -> Text:
    if isinstance(content, Table):
        return content.footnote or content.hint
    return content.hint if isinstance(content, Figure) else ""
