"""A scene's controls: large, plain, and each on one line."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QSizePolicy, QSlider, QToolButton, QWidget

from practilab.app.lecture.arrangement import ROW, TEXT_TYPE
from practilab.app.lecture.stage_board import set_pixels
from practilab.app.widgets.basic import row, set_type
from practilab.app.widgets.controls import Control
from practilab.app.widgets.panel import Declared, Panel
from practilab.core.base.text import InputError
from practilab.core.framework.lab import Group

_ORDER = (QLabel, QSlider, QLineEdit, QComboBox, QToolButton, QWidget)


class StageControls(Panel):
    typed = Signal()

    def __init__(self, rows: Sequence[Sequence[Declared]], unit: float) -> None:
        super().__init__(tuple(Group("", tuple(controls)) for controls in rows), across=True)
        self._row_height, self._type = round(unit * ROW) - 2, round(unit * TEXT_TYPE)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def blame(self, error: InputError | None) -> bool:
        """There is no room under a control, so every problem goes to the stage's own line."""
        return False

    def _make(self, declared: Declared, group: Group) -> QWidget:
        made = super()._make(declared, group)
        made.setFixedHeight(self._row_height)
        made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)  # Equal shares of the row.
        if isinstance(made, Control):
            self._straighten(made)
        set_pixels(made, self._type)
        return made

    def _straighten(self, control: Control) -> None:
        parts = [part for part in control.children() if isinstance(part, QWidget) and part is not control.problem]
        parts.sort(key=lambda part: [isinstance(part, kind) for kind in _ORDER].index(True))
        line = row(spacing=self._row_height // 6)
        for part in parts:
            line.addWidget(part, int(isinstance(part, QSlider | QLineEdit)))
            if isinstance(part, QSlider):
                part.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # After a drag, the arrows must still turn the scenes.
                part.setMinimumWidth(2 * self._row_height)
            elif isinstance(part, QToolButton):
                part.setFixedSize(self._type, self._type)
                part.setIconSize(part.size())
            elif isinstance(part, QComboBox):
                set_type(part, bold=True)
                part.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
                part.setMinimumWidth(2 * self._row_height)
            elif isinstance(part, QLineEdit):
                set_type(part, bold=True)
                part.setAlignment(Qt.AlignmentFlag.AlignLeft)
                part.returnPressed.connect(self.typed)
        line.addStretch()
        control.body.insertLayout(0, line, 1)
