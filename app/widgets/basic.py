"""Small widgets that the rest of the window shares."""

import html
from collections.abc import Callable

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QColor, QFontDatabase, QGuiApplication, QPainter, QPaintEvent, QPalette, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDialog,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from practilab.app.system.language import tr
from practilab.core.base.text import Text


def is_dark() -> bool:
    return QGuiApplication.palette().color(QPalette.ColorRole.Window).lightness() < 128


def muted_colour() -> QColor:
    return QColor("#a9b0b9" if is_dark() else "#59616b")


def problem_colour() -> QColor:
    return QColor("#ff9a8a" if is_dark() else "#b3261e")


def as_markup(text: Text) -> str:
    """For places that Qt may read as markup, such as tooltips. It also makes a long text wrap."""
    return f"<qt>{html.escape(tr(text))}</qt>".replace("\n", "<br>")


def set_tip(widget: QWidget, text: Text) -> None:
    widget.setToolTip(as_markup(text) if text else "")
    widget.setAccessibleDescription(tr(text))


class Label(QLabel):
    """Shows its text as it is, never as markup. `colour` is asked again when the theme changes."""

    def __init__(
        self, text: Text = "", *, wrap: bool = False, bold: bool = False, colour: Callable[[], QColor] | None = None
    ) -> None:
        super().__init__()
        self._colour = colour
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        self.setText(tr(text))
        if bold:
            embolden(self)
        self._tint()

    def _tint(self) -> None:
        if self._colour and self.palette().color(QPalette.ColorRole.WindowText) != self._colour():
            palette = QPalette()
            for role in (QPalette.ColorRole.WindowText, QPalette.ColorRole.Text):
                palette.setColor(role, self._colour())
            self.setPalette(palette)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._tint()
        super().changeEvent(event)


def embolden(widget: QWidget) -> None:
    font = widget.font()
    font.setBold(True)
    widget.setFont(font)


class Caption(QWidget):
    """Text on a fixed number of lines. Changing it lays nothing out again, so it can change every frame."""

    def __init__(self, lines: int = 1, *, muted: bool = False) -> None:
        super().__init__()
        self._text, self._lines, self.muted = "", lines, muted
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
            if self.muted:
                painter.setPen(muted_colour())
            painter.drawText(self.rect(), Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignTop, text)


class Combo(QComboBox):
    """Takes the width that it is given, and leaves the wheel to the panel that scrolls behind it."""

    def __init__(self, name: Text) -> None:
        super().__init__()
        self.setAccessibleName(tr(name))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.setMaxVisibleItems(20)
        self._offered: list[tuple[Text, object]] = []
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def offer(self, items: list[tuple[Text, object]], current: object) -> None:
        if items != self._offered:
            self._offered = items
            self.clear()
            for label, key in items:
                self.addItem(tr(label), key)
        self.setCurrentIndex(self.findData(current))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def button(label: Text, tip: Text, pressed: Callable[[], object], name: str = "") -> QPushButton:
    made = QPushButton(tr(label))
    made.setObjectName(name)
    made.setAutoDefault(False)
    set_tip(made, tip)
    made.clicked.connect(lambda: pressed())
    return made


def tool(label: Text, tip: Text, pressed: Callable[[], object], name: str = "") -> QToolButton:
    made = QToolButton()
    made.setObjectName(name)
    made.setText(tr(label))
    made.setAutoRaise(True)
    set_tip(made, tip)
    made.setAccessibleName(tr(label if len(tr(label)) > 2 else tip))
    made.clicked.connect(lambda: pressed())
    return made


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
    usual = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    usual.setPointSizeF(usual.pointSizeF())  # Set explicitly, so that it overrides the large type of a lecture.
    dialog.setFont(usual)
    dialog.finished.connect(dialog.deleteLater)
    dialog.show()
