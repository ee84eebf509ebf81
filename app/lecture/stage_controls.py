"""A scene's controls: the usual ones, large and plain."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QSizePolicy, QSlider, QToolButton, QWidget

from practilab.app.lecture.arrangement import TEXT_TYPE, Arrangement
from practilab.app.lecture.stage_board import set_pixels
from practilab.app.widgets.basic import row, set_font
from practilab.app.widgets.controls import Control
from practilab.app.widgets.panel import Declared, Panel
from practilab.core.base.text import InputError
from practilab.core.framework.lab import Group

_ORDER = (QLabel, QSlider, QLineEdit, QComboBox, QToolButton, QWidget)


class StageControls(Panel):
    typed = Signal()

    def __init__(self, places: Arrangement, unit: float) -> None:
        super().__init__(tuple(Group("", tuple(controls)) for controls in places.control_rows), across=True)
        self._labels_above = places.labels_above
        self._row_height, self._type = round(unit * places.row_height) - 3, round(unit * TEXT_TYPE)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def blame(self, error: InputError | None) -> bool:
        """There is no room under a control, so every problem goes to the stage's own line."""
        return False

    def _make(self, declared: Declared, group: Group) -> QWidget:
        made = super()._make(declared, group)
        made.setFixedHeight(self._row_height if isinstance(made, Control) else 2 * self._type)
        made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)  # Equal shares of the row.
        if isinstance(made, Control):
            self._rearrange(made)
        set_pixels(made, self._type)
        return made

    def _rearrange(self, control: Control) -> None:
        parts = [part for part in control.children() if isinstance(part, QWidget) and part is not control.problem]
        parts.sort(key=lambda part: [isinstance(part, kind) for kind in _ORDER].index(True))
        upper, lower = row(spacing=self._type // 3), row()
        for part in parts:
            line = lower if self._labels_above and isinstance(part, QSlider | QToolButton) else upper
            line.addWidget(part, int(isinstance(part, QSlider | QLineEdit)))
            self._restyle(part)
        upper.addStretch()
        control.body.insertLayout(0, upper)
        control.body.insertLayout(1, lower)

    def _restyle(self, part: QWidget) -> None:
        match part:
            case QLabel():
                part.setWordWrap(False)
            case QSlider():
                part.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # After a drag, the arrows must still turn the scenes.
            case QToolButton():
                part.setFixedSize(3 * self._type // 2, 3 * self._type // 2)
                part.setIconSize(part.size())
            case QComboBox():
                set_font(part, bold=True)
                part.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
                part.setMinimumWidth(4 * self._type)
            case QLineEdit():
                set_font(part, bold=True)
                part.setAlignment(Qt.AlignmentFlag.AlignLeft)
                part.returnPressed.connect(self.typed)
