"""One exhibit on the screen: its title, its content and its menu."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QStackedLayout, QWidget

from practilab.app.plot.style import Style
from practilab.app.system.fonts import SMALL
from practilab.app.system.language import language, tr
from practilab.app.system.theme import is_dark
from practilab.app.tab.legend import Heading
from practilab.app.widgets.basic import (
    Caption,
    Label,
    as_markup,
    column,
    menu_tool,
    row,
    set_font,
    set_shown,
    set_tip,
    tool,
)
from practilab.app.widgets.look import icon
from practilab.app.widgets.prose_view import ProseView
from practilab.app.widgets.table_view import TableView
from practilab.core.base.text import Text, _, join
from practilab.core.framework.hiding import toggled
from practilab.core.framework.lab import Lab
from practilab.core.framework.model import Exhibit
from practilab.core.framework.parameters import Switch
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
    values_wanted = Signal(object)
    """A layer or a scale is switched: these are the settings that do it."""
    enlarged = Signal()

    def __init__(self, lab: Lab[Any], exhibit: Exhibit[Any], footer_lines: int, scale: float) -> None:
        """With a `scale` above 1 it is for a lecture: it has no frame or buttons, and the figure explains itself."""
        super().__init__()
        self.lab, self.exhibit, self.title = lab, exhibit, exhibit.title
        self.state: LabState | None = None
        """What made the content. After a refused edit it is older than the document's."""
        self.content: Content | None = None
        self.canvas: Canvas | None = None
        self.table: TableView | None = None
        self.prose: ProseView | None = None
        self.reason: Label | None = None
        self._scale, self.is_enlarged = scale, False
        self.setObjectName(exhibit.id)
        self.setProperty("bare", scale > 1)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(120, 80)
        self.footer = Caption(footer_lines, muted=True)
        set_font(self.footer, SMALL * scale)
        self.layers_menu = QMenu(self)
        self.layers_menu.aboutToShow.connect(self._list_switches)
        self.layers_button = menu_tool(
            _("+ Layers"), _("More layers, and the scales of the axes"), self.layers_menu, "layers"
        )
        self.fit_button = tool(_("Fit"), _("Go back to the fitted view"), lambda: self._canvas().fit(), "fit")
        self.enlarge_button = tool(
            "", _("Fill the page with this card, or go back"), self.enlarged.emit, "enlarge", picture="enlarge"
        )
        self.menu_button = tool("", _("Save or copy"), self._open_menu, "menu", picture="more")
        for part in (self.layers_button, self.fit_button):
            set_font(part, SMALL)
        self.heading = Heading(
            tr(self.title), (self.layers_button, self.fit_button, self.enlarge_button, self.menu_button)
        )
        self.heading.layer_toggled.connect(self._toggle_layer)
        self._views = QStackedLayout()
        above, below = row(self.heading), row(self.footer)
        for text in (above, below):
            text.setContentsMargins(5, 0, 3, 0)
        self.setLayout(column(above, (self._views, 1), below, spacing=0, margin=3))
        set_shown(self.heading, scale == 1)
        set_shown(self.footer, footer_lines > 0)
        self.layers_button.hide()
        self.fit_button.hide()
        self.veil = QWidget(self, autoFillBackground=True, visible=False)
        self.veil.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(lambda point: self.menu_wanted.emit(self.mapToGlobal(point)))

    def wanted_height(self) -> int | None:
        """That of a table or a text. A figure takes any."""
        if self.content is None or isinstance(self.content, Figure) or self.exhibit.grows:
            return None
        view = self._views.currentWidget()
        body = view.wanted_height() if isinstance(view, TableView | ProseView) else 4 * self.fontMetrics().height()
        heading = 0 if self.heading.isHidden() else self.heading.height()
        footer = 0 if self.footer.isHidden() else self.footer.sizeHint().height()
        return heading + body + footer + 12

    def show_enlarged(self, enlarged: bool) -> None:
        if enlarged != self.is_enlarged:
            self.is_enlarged = enlarged
            self.enlarge_button.setIcon(icon("shrink" if enlarged else "enlarge"))

    def switches(self) -> list[Switch]:
        return [each for each in self.exhibit.switches if self.state and each.when(self.state.controlled)]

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
                    self.reason = Label(wrap=True, tone="muted")
                    self.reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
                    self.reason.setMargin(12)
                    self._adopt(self.reason)
                view = self.reason
                self.reason.setText(tr(content.reason))
        self._views.setCurrentWidget(view)
        self._show_heading()
        self.set_stale(False)
        if new_hint:
            set_tip(self.heading.title, join(self.title, _hint(content), separator="\n"))
            self.show_overlay(None)

    def show_overlay(self, overlay: Overlay | None) -> None:
        if self.canvas:
            self.canvas.show_overlay(overlay.layers if overlay else ())
        self.footer.muted = overlay is None
        hint = _hint(self.content) if self._scale == 1 else ""
        self.footer.setText(tr(overlay.text if overlay else hint))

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
        return Style(language(), dark=is_dark(), scale=self._scale, legend=self._scale > 1)

    def _show_heading(self) -> None:
        figure = self.content if isinstance(self.content, Figure) else None
        if self.state and self.exhibit.retitle and (title := self.exhibit.title_for(self.state.settings)) != self.title:
            self.title = title
            self.heading.title.setText(tr(title))
            self.heading.arrange()
        layers = [layer for layer in figure.all_layers or figure.layers if layer.label] if figure else []
        self.heading.show_legend(layers, {layer.id for layer in figure.layers} if figure else set(), self._look())
        for part, wanted in (
            (self.layers_button, bool(figure and self.switches())),
            (self.fit_button, bool(figure and self._canvas().is_zoomed)),
        ):
            if part.isHidden() == wanted:
                part.setVisible(wanted)
                self.heading.arrange()

    def _toggle_layer(self, layer_id: str) -> None:
        if self.state:
            self.values_wanted.emit(toggled(self.state.settings, self.exhibit.id, layer_id))

    def _list_switches(self) -> None:
        self.layers_menu.clear()
        self.layers_menu.setToolTipsVisible(True)
        for switch in self.switches():
            action = self.layers_menu.addAction(tr(switch.label))
            action.setObjectName(switch.name)
            action.setToolTip(as_markup(switch.help))
            action.setCheckable(True)
            action.setChecked(bool(self.state and self.state[switch]))
            action.triggered.connect(lambda on, switch=switch: self.values_wanted.emit(switch.to(on)))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.canvas and self.canvas.look != self._look():
            self.canvas.set_look(self._look())
            self._show_heading()
        super().changeEvent(event)

    def _canvas(self) -> "Canvas":
        if self.canvas is None:
            from practilab.app.plot.canvas import Canvas  # pyqtgraph is slow to load, so the window opens first.

            self.canvas = Canvas(self._look())
            for name in ("edited", "dragged", "drag_changed", "hovered", "zoomed"):
                getattr(self.canvas, name).connect(getattr(self, name))
            self.canvas.zoomed.connect(self._show_heading)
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
