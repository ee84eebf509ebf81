"""Small widgets that the rest of the window shares."""

import html
import re
from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QFont, QKeySequence, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QComboBox,
    QDialog,
    QLabel,
    QLayout,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QStyledItemDelegate,
    QToolButton,
    QWidget,
)

from practilab.app.system.fonts import SMALL
from practilab.app.system.language import tr
from practilab.app.system.theme import colours
from practilab.app.widgets.look import icon
from practilab.core.base.text import Text

_COMBO_FRAME = 30
"""The width of a combo box's border, padding and arrow in window.qss."""


def as_markup(text: Text) -> str:
    """For places that Qt may read as markup, such as tooltips. It also makes a long text wrap."""
    return f"<qt>{html.escape(tr(text))}</qt>".replace("\n", "<br>")


def button_text(text: Text) -> str:
    """For a button or a menu's item, where a single & would mark a shortcut."""
    return tr(text).replace("&", "&&")


def set_tip(widget: QWidget, text: Text) -> None:
    widget.setToolTip(as_markup(text) if text else "")
    widget.setAccessibleDescription(tr(text))


class Label(QLabel):
    """Shows its text as it is, never as markup. `tone` names a colour of the theme."""

    def __init__(
        self, text: Text = "", *, wrap: bool = False, bold: bool = False, tone: str = "", size: float = 1
    ) -> None:
        super().__init__()
        self.setProperty("tone", tone)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        self.setText(tr(text))
        set_font(self, size, bold=bold)

    def say(self, text: Text) -> None:
        """Show the text. With none, take no room."""
        self.setText(tr(text))
        self.setVisible(bool(self.text()))


def heading(text: Text) -> Label:
    """In capitals. A lone letter is a symbol, such as β, and stays as it is, unless it is a Russian word."""
    words = (word.upper() if len(word) > 1 or word in "авикосу" else word for word in tr(text).split())
    return Label(" ".join(words), tone="muted", bold=True, size=SMALL)


def set_font(widget: QWidget, size: float = 1, *, bold: bool = False) -> None:
    """`size` is a share of the usual one. What is left alone follows the widget's parent."""
    font = QFont()
    if size != 1:
        font.setPixelSize(round(size * QApplication.font().pixelSize()))
    if bold:
        font.setBold(True)
    widget.setFont(font)


def mark(widget: QWidget, name: str, value: object = True) -> None:
    """Set a property that the style sheet selects by."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)
        widget.update()


def set_shown(widget: QWidget, shown: bool) -> None:
    """Even with nothing to change, setVisible may style the widget, and hands the interpreter to a busy worker."""
    if widget.isHidden() == shown:
        widget.setVisible(shown)


class Caption(QWidget):
    """Text on a fixed number of lines. Changing it lays nothing out again, so it can change every frame."""

    def __init__(self, lines: int = 1, *, muted: bool = False) -> None:
        super().__init__()
        self._text, self._lines, self.muted = "", lines, muted
        self.ink: Callable[[], str] | None = None
        """Gives its colour in the present theme, if it has one of its own."""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(40, self._lines * self.fontMetrics().lineSpacing() + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self._text
        if self._lines == 1:
            text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            is_muted = self.muted or not self.isEnabled()
            painter.setPen(QColor(colours().muted if is_muted else self.ink() if self.ink else colours().text))
            painter.drawText(self.rect(), Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignTop, text)


class Combo(QComboBox):
    """Takes the width that it is given, and leaves the wheel to the panel that scrolls behind it."""

    def __init__(self, name: Text, *, uncut: bool = False) -> None:
        """One that is `uncut` insists on room for its present choice. A user's own names may be too long for that."""
        super().__init__()
        self._uncut = uncut
        if uncut:
            self.currentIndexChanged.connect(lambda: self.updateGeometry())
        self.setAccessibleName(tr(name))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.setMaxVisibleItems(20)
        self.setItemDelegate(QStyledItemDelegate(self))  # The usual one ignores the style sheet.
        self._offered: list[tuple[Text, object]] = []
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def offer(self, items: list[tuple[Text, object]], current: object) -> None:
        if items != self._offered:
            self._offered = items
            self.clear()
            for label, key in items:
                self.addItem(tr(label), key)
        self.setCurrentIndex(self.findData(current))

    def minimumSizeHint(self) -> QSize:
        needed = self.fontMetrics().horizontalAdvance(self.currentText()) + _COMBO_FRAME if self._uncut else 0
        return super().minimumSizeHint().expandedTo(QSize(needed, 0))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 12)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def native_keys(keys: str) -> str:
    """A Mac has ⌘ and ⌥ where we write Ctrl+ and Alt+."""
    native = QKeySequence.SequenceFormat.NativeText
    return re.sub(r"\w+\+", lambda held: QKeySequence(held[0] + "A").toString(native).removesuffix("A"), keys)


def button(
    label: Text, tip: Text, pressed: Callable[[], object], name: str = "", *, primary: bool = False, flat: bool = False
) -> QPushButton:
    made = QPushButton(tr(label), flat=flat)
    made.setProperty("primary", primary)
    made.setObjectName(name)
    made.setAutoDefault(False)
    set_tip(made, tip)
    made.clicked.connect(lambda: pressed())
    return made


def tool(label: Text, tip: Text, pressed: Callable[[], object], name: str = "", *, picture: str = "") -> QToolButton:
    made = QToolButton()
    made.setObjectName(name)
    made.setText(tr(label))
    if picture:
        made.setIcon(icon(picture))
    set_tip(made, tip)
    made.setAccessibleName(tr(label or tip))
    made.clicked.connect(lambda: pressed())
    return made


def menu_tool(label: Text, tip: Text, menu: QMenu, name: str) -> QToolButton:
    made = tool(label, tip, lambda: None, name)
    made.setMenu(menu)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return made


def show_writing(box: QPlainTextEdit, text: str) -> None:
    """It emits no signal, and the cursor stays where it is while the text is the box's own."""
    if box.toPlainText() != text:
        with QSignalBlocker(box):
            box.setPlainText(text)


Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None


def _box(direction: QBoxLayout.Direction, parts: tuple[Part, ...], spacing: int, margin: int) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, stretch)
        else:
            box.addWidget(item, stretch)
    return box


def row(*parts: Part, spacing: int = 6, margin: int = 0) -> QBoxLayout:
    """Parts side by side. None is a spring, and (part, n) stretches with weight n."""
    return _box(QBoxLayout.Direction.LeftToRight, parts, spacing, margin)


def column(*parts: Part, spacing: int = 6, margin: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, spacing, margin)


def show_dialog(dialog: QDialog) -> None:
    dialog.finished.connect(dialog.deleteLater)
    dialog.show()
