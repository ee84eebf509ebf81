"""The widget for each kind of parameter."""

import math
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from practilab.app.system.language import language, tr
from practilab.app.widgets.basic import Combo, Label, column, row, set_shown, set_tip, tool
from practilab.app.widgets.look import icon
from practilab.app.widgets.segments import Segments
from practilab.app.widgets.slider import Slider
from practilab.core.base.text import Text, _, decimal_mark
from practilab.core.framework.parameters import Choice, Line, Number, Parameter, Settings, SliderRange, Switch, Value

_STEPS = 1000


def field_text(value: float, digits: int = 10) -> str:
    """A number in a form that can be typed back."""
    if math.isinf(value):
        return "∞"
    return f"{value:.{max(digits, len(f'{abs(value):.0f}'))}g}".replace(".", decimal_mark(language()))


class Control(QWidget):
    """One parameter, with room under it for a sentence on what is wrong with its value."""

    changed = Signal(object)
    drag_changed = Signal(bool)

    def __init__(self, parameter: Parameter[Any]) -> None:
        super().__init__()
        self.setObjectName(parameter.name)
        set_tip(self, parameter.help)
        self.problem = Label(wrap=True, tone="problem")
        self.body = column(self.problem, spacing=0)
        self.body.setContentsMargins(2, 1, 2, 1)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setLayout(self.body)
        self.problem.hide()

    def display(self, value: Value, settings: Settings, span: SliderRange | None) -> None:
        raise NotImplementedError


class Field(QLineEdit):
    """Reports its text when the user has finished changing it, and is left alone until then."""

    entered = Signal(object)

    def __init__(self, name: Text) -> None:
        super().__init__()
        self.setAccessibleName(tr(name))
        self.editingFinished.connect(self._finish)

    def display(self, text: str) -> None:
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.entered.emit(self.text())


class NumberControl(Control):
    scale_wanted = Signal(object)

    def __init__(self, parameter: Number[Any], scales: Sequence[Number[Any]] = ()) -> None:
        """`scales` are the numbers that stand for the same quantity, this one among them."""
        super().__init__(parameter)
        self.parameter = parameter
        self.span: SliderRange | None = None
        self._shown: object = None
        self.field = Field(parameter.label)
        self._fit_field()
        self.field.textChanged.connect(self._fit_field)
        self.field.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.field.entered.connect(self._offer)
        self.slider = Slider()
        self.slider.setAccessibleName(tr(parameter.label))
        counted = self._counted = parameter.whole and parameter.scale == "linear"
        self.slider.setRange(0, int(parameter.high - parameter.low) if counted else _STEPS)
        self.slider.setSingleStep(1 if counted else _STEPS // 100)
        self.slider.setPageStep(max(1, self.slider.maximum() // 10))
        self.slider.valueChanged.connect(lambda: self._offer(self._slid()))
        self.slider.sliderPressed.connect(lambda: self.drag_changed.emit(True))
        self.slider.sliderReleased.connect(lambda: self.drag_changed.emit(False))
        self.play_button = tool("", _("Play: the slider moves by itself"), self.toggle_play, "play", picture="play")
        self.play_button.setFixedSize(20, 18)
        self._player = QTimer(self, interval=500 if counted and self.slider.maximum() < 20 else 30)
        self._player.timeout.connect(self._advance)
        self._direction = 1
        self.scales = Segments([(each.name, each.label, each.symbol, ()) for each in scales])
        self.scales.chosen.connect(self.scale_wanted)
        self._scales = scales
        self.label = Label(parameter.quantity if scales else parameter.label, wrap=True)
        self.body.insertLayout(0, row((self.label, 1), self.scales, self.field, spacing=4))
        self.body.insertLayout(1, row((self.slider, 1), self.play_button, spacing=0))
        for part in (self.slider, self.play_button):
            set_shown(part, parameter.slides)
        set_shown(self.scales, bool(scales))

    def display(self, value: Value, settings: Settings, span: SliderRange | None) -> None:
        for scale in self._scales:
            set_shown(self.scales.buttons[scale.name], scale.when(settings))
            self.scales.buttons[scale.name].setChecked(scale.name == self.parameter.name)
        shown = (value, span, self.slider.isSliderDown(), [settings.values[name] for name in self.parameter.implies])
        if shown == self._shown:
            return
        self._shown = shown
        if not self.slider.isSliderDown():
            self.span = span
            if self._counted:
                reach = span or self.parameter
                with QSignalBlocker(self.slider):
                    self.slider.setMaximum(max(1, int(reach.high - reach.low)))
        chosen = None if span is None or self.slider.isSliderDown() else span.value
        ruled = chosen is not None and any(settings.values[n] != v for n, v in self.parameter.implies.items())
        number = chosen if ruled and chosen is not None else float(value)
        computed = ruled or float(f"{number:.10g}") != number
        self.field.display(field_text(number, 4 if computed else 10))
        # A slider that already means this value stays put, or small steps of the keyboard would be undone.
        if not self.slider.isSliderDown() and self._slid() != number:
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(self.parameter.position(number, self.span) * self.slider.maximum()))

    def toggle_play(self) -> None:
        """A count of steps plays once. Anything else goes to and fro until it is stopped."""
        playing = not self._player.isActive()
        self._direction = 1 if self.slider.value() < self.slider.maximum() else -1
        self.play_button.setIcon(icon("stop" if playing else "play"))
        self._player.start() if playing else self._player.stop()
        self.slider.setSliderDown(playing)

    def stop_playing(self) -> None:
        if self._player.isActive():
            self.toggle_play()

    def hideEvent(self, event: QHideEvent) -> None:
        self.stop_playing()

    def _offer(self, value: Value) -> None:
        self._shown = None  # The value may be refused, and then the old one must be shown again.
        self.changed.emit(value)

    def _fit_field(self) -> None:
        """Widen the field for a long number, which would read as another with a digit cut off."""
        digits = min(max(6, len(self.field.text())), 14)
        self.field.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * digits) + 14)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit_field()

    def _advance(self) -> None:
        position = self.slider.value()
        if self.slider.isSliderDown():
            self.slider.setValue(position + self._direction * max(1, self.slider.maximum() // 250))
        if self.slider.value() == position:
            self._direction = -self._direction
            if self._counted or not self.slider.isSliderDown():
                self.stop_playing()

    def _slid(self) -> float:
        return self.parameter.at(self.slider.value() / self.slider.maximum(), self.span)


class ChoiceControl(Control):
    def __init__(self, parameter: Choice) -> None:
        super().__init__(parameter)
        self.parameter = parameter
        self.combo = Combo(parameter.label, uncut=True)
        self.combo.activated.connect(lambda: self.changed.emit(self.combo.currentData()))
        label = self.label = Label(parameter.label)
        widest = max(self.fontMetrics().horizontalAdvance(tr(option.label)) for option in parameter.options)
        side_by_side = widest + label.sizeHint().width() < self.fontMetrics().horizontalAdvance("0" * 23)
        self.body.insertLayout(
            0, row(label, (self.combo, 1), spacing=8) if side_by_side else column(label, self.combo, spacing=2)
        )

    def display(self, value: Value, settings: Settings, span: SliderRange | None) -> None:
        options = [option for option in self.parameter.options if option.when(settings) or option.id == value]
        self.combo.offer([(option.label, option.id) for option in options], value)


class ShapeControl(Control):
    def __init__(self, parameter: Choice) -> None:
        super().__init__(parameter)
        self.shapes = Segments([(option.id, option.label, "", option.shape) for option in parameter.options])
        self.shapes.chosen.connect(self.changed)
        self.body.insertLayout(0, row((Label(parameter.label), 1), self.shapes, spacing=4))

    def display(self, value: Value, settings: Settings, span: SliderRange | None) -> None:
        self.shapes.buttons[str(value)].setChecked(True)


class SwitchControl(Control):
    def __init__(self, parameter: Switch) -> None:
        super().__init__(parameter)
        self.box = QCheckBox(tr(parameter.label))
        self.box.clicked.connect(lambda: self.changed.emit(self.box.isChecked()))
        self.body.insertWidget(0, self.box)

    def display(self, value: Value, settings: Settings, span: SliderRange | None) -> None:
        self.box.setChecked(bool(value))


class LineControl(Control):
    def __init__(self, parameter: Line) -> None:
        super().__init__(parameter)
        self.field = Field(parameter.label)
        self.field.entered.connect(self.changed)
        self.body.insertLayout(0, column(Label(parameter.label, wrap=True), self.field, spacing=2))

    def display(self, value: Value, settings: Settings, span: SliderRange | None) -> None:
        self.field.display(str(value))


def make_control(parameter: Parameter[Any], scales: Sequence[Number[Any]] = ()) -> Control:
    match parameter:
        case Number():
            return NumberControl(parameter, scales)
        case Choice():
            return (ShapeControl if all(option.shape for option in parameter.options) else ChoiceControl)(parameter)
        case Switch():
            return SwitchControl(parameter)
    assert isinstance(parameter, Line)
    return LineControl(parameter)
