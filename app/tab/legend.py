"""A card's heading: its title, a legend whose entries switch the layers, and its buttons."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QToolButton, QWidget

from practilab.app.plot.style import Style
from practilab.app.system.fonts import SMALL
from practilab.app.widgets.basic import Caption, button_text, set_font, set_tip
from practilab.core.base.text import _
from practilab.core.framework.scene import Layer

_SWATCH = QSize(18, 12)
_ROW, _GAP = 22, 4


def _swatch(layer: Layer, look: Style, shown: bool) -> QIcon:
    from practilab.app.plot.frame import paint_swatch  # It loads pyqtgraph, and the window opens first.

    picture = QPixmap(_SWATCH * 3)
    picture.setDevicePixelRatio(3)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(1 if shown else 0.25)
        paint_swatch(painter, layer, QRectF(0, 0, _SWATCH.width(), _SWATCH.height()), look)
    return QIcon(picture)


class Heading(QWidget):
    """The legend stands between the title and the buttons if it fits there, and otherwise in rows below."""

    layer_toggled = Signal(str)

    def __init__(self, title: str, buttons: Sequence[QWidget]) -> None:
        super().__init__()
        self.title, self._buttons = Caption(), buttons
        self.title.setText(title)
        set_font(self.title, bold=True)
        self.chips: dict[str, QToolButton] = {}
        self.peers: Sequence[Heading] = ()
        """The headings of the figures beside this one's. All take one height, so that the plots do too."""
        self._listed: object = None
        for part in (self.title, *buttons):
            part.setParent(self)
        self.setFixedHeight(_ROW)

    def show_legend(self, layers: Sequence[Layer], shown: set[str], look: Style) -> None:
        listed = look, [(each.id, each.label, each.role, each.series, each.id in shown) for each in layers]
        if listed == self._listed:
            return
        self._listed, old = listed, self.chips
        self.chips = {layer.id: old.pop(layer.id) if layer.id in old else self._chip(layer.id) for layer in layers}
        for chip in old.values():
            chip.hide()
            chip.deleteLater()
        for layer in layers:
            chip = self.chips[layer.id]
            chip.setText(button_text(layer.label))
            chip.setIcon(_swatch(layer, look, layer.id in shown))
            chip.setChecked(layer.id in shown)
            chip.show()
        self.arrange()

    def _chip(self, layer_id: str) -> QToolButton:
        chip = QToolButton(self)
        chip.setCheckable(True)
        chip.setProperty("chip", True)
        chip.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        chip.setIconSize(_SWATCH)
        set_font(chip, SMALL)
        set_tip(chip, _("Hide or show this layer"))
        chip.clicked.connect(lambda: self.layer_toggled.emit(layer_id))
        return chip

    def set_peers(self, peers: Sequence["Heading"]) -> None:
        if list(peers) != list(self.peers):
            self.peers = peers
            self.arrange()

    def arrange(self) -> None:
        headings = (self, *self.peers)
        height = max(each._place_parts(try_beside=True) for each in headings)
        for each in headings:
            if height > _ROW:
                each._place_parts(try_beside=False)
            each.setFixedHeight(height)

    def _place_parts(self, *, try_beside: bool) -> int:
        """Returns the height that they take."""
        right = self.width()
        for part in reversed([each for each in self._buttons if not each.isHidden()]):
            right -= part.sizeHint().width()
            part.setGeometry(right, 1, part.sizeHint().width(), _ROW - 2)
        widths = [min(chip.sizeHint().width() - 8, self.width()) for chip in self.chips.values()]
        left = right - sum(widths) - _GAP * len(widths)
        beside = try_beside and left >= self.title.fontMetrics().horizontalAdvance(self.title.text()) + 2 * _GAP
        line = self.title.sizeHint().height()
        self.title.setGeometry(0, (_ROW - line) // 2 + 1, max(left if beside else right, 0), line)
        x, y = (left, 0) if beside or not widths else (0, _ROW)
        for chip, width in zip(self.chips.values(), widths, strict=True):
            if x + width > self.width():
                x, y = 0, y + _ROW
            chip.setGeometry(x, y + 1, width, _ROW - 2)
            x += width + _GAP
        return y + _ROW

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.arrange()
