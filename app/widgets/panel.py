"""A lab's controls, built from its declarations. A control is made when it first applies."""

from collections.abc import Collection, Mapping
from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QFrame, QScrollArea, QToolButton, QWidget

from practilab.app.system.language import tr
from practilab.app.widgets.basic import button, column, embolden, is_dark, row
from practilab.app.widgets.controls import Control, NumberControl, make_control
from practilab.core.base.text import InputError
from practilab.core.framework.lab import Group
from practilab.core.framework.model import Action
from practilab.core.framework.parameters import Parameter, Settings, SliderRange

_LARGE_SLIDERS = """
QSlider {{ min-height: {line}px }}
QSlider::groove {{ height: {groove}px; background: #999 }}
QSlider::handle {{ width: {handle}px; margin: -{groove}px 0; border-radius: {groove}px; background: #0072b2 }}
QSlider::handle:focus {{ background: #d55e00 }}
"""


class _Section(QWidget):
    def __init__(self, group: Group, across: bool) -> None:
        super().__init__()
        self.group = group
        self.header = QToolButton()
        self.header.setText(tr(group.title))
        self.header.setAutoRaise(True)
        self.header.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        embolden(self.header)
        self.rows = row(self.header, spacing=24) if across else column(self.header, spacing=4)
        self.setLayout(self.rows)
        self.header.setVisible(not across)
        self.made: dict[int, QWidget] = {}
        self.set_open(not group.folded)

    def set_open(self, is_open: bool) -> None:
        self.is_open = is_open
        self.header.setArrowType(Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow)


class Panel(QScrollArea):
    changed = Signal(str, object)
    drag_changed = Signal(bool)
    acted = Signal(object)

    def __init__(self, groups: tuple[Group, ...], *, across: bool = False) -> None:
        super().__init__()
        self.controls: dict[str, Control] = {}
        self._sections = [_Section(group, across) for group in groups]
        self._shown: tuple[Settings, str, Mapping[str, SliderRange], Collection[str] | None] | None = None
        self._pointed: QWidget | None = None
        self._blamed: Control | None = None
        for section in self._sections:
            section.header.clicked.connect(lambda _checked, section=section: self._open(section, not section.is_open))
        inner = QWidget()
        rows = column(*self._sections, None, spacing=8)
        rows.setContentsMargins(0, 0, 6, 0)
        inner.setLayout(rows)
        self.setWidget(inner)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        if across:
            line = self.fontMetrics().height()
            self.setFixedHeight(round(2.8 * line))
            self.setStyleSheet(_LARGE_SLIDERS.format(groove=line // 4, handle=line * 3 // 4, line=line))

    def display(
        self,
        settings: Settings,
        page: str,
        slider_ranges: Mapping[str, SliderRange],
        only: Collection[str] | None = None,
    ) -> None:
        self._shown = settings, page, slider_ranges, only
        grown = False
        for section in self._sections:
            group = section.group
            on_page = not group.pages or any(each.id == page for each in group.pages)
            applies = [
                on_page and (only is None or each.name in only) and each.when(settings) for each in group.controls
            ]
            for index, declared in enumerate(group.controls):
                wanted = applies[index] and section.is_open
                if wanted and index not in section.made:
                    section.made[index] = self._make(declared)
                    section.rows.insertWidget(
                        1 + sorted(section.made).index(index), section.made[index], int(only is not None)
                    )
                    grown = True
                if (widget := section.made.get(index)) is not None:
                    if widget.isHidden() == wanted:
                        widget.setVisible(wanted)
                    if wanted and isinstance(widget, Control):
                        widget.display(settings.values[declared.name], settings, slider_ranges.get(declared.name))
            section.setVisible(any(applies))
        if grown:
            self._order_tabbing()

    def reveal(self, name: str) -> QWidget | None:
        """Unfold and scroll to a control, if it applies now."""
        for section in self._sections:
            for index, declared in enumerate(section.group.controls):
                if declared.name == name:
                    self._open(section, True)
                    widget = section.made.get(index)
                    if widget is not None and widget.isVisibleTo(self):
                        scroll = partial(self.ensureWidgetVisible, widget, 0, 40)
                        scroll()
                        QTimer.singleShot(50, widget, scroll)  # Again, once it is laid out.
                        return widget
        return None

    def point_at(self, name: str) -> None:
        """Tint the control that a lesson asks the student to move."""
        if self._pointed:
            self._pointed.setAutoFillBackground(False)
            self._pointed.setPalette(QPalette())
        pointed = self._pointed = self.reveal(name)
        if pointed:
            tint = QPalette()
            for role in (QPalette.ColorRole.Window, QPalette.ColorRole.Button):
                tint.setColor(role, QColor("#5c4a14" if is_dark() else "#ffe9a8"))
            pointed.setPalette(tint)
            pointed.setAutoFillBackground(True)

    def stop_playing(self) -> None:
        for control in self.controls.values():
            if isinstance(control, NumberControl):
                control.stop_playing()

    def blame(self, error: InputError | None) -> bool:
        """Put a problem beside the control that caused it, and tell whether there is one on view."""
        if self._blamed:
            self._blamed.show_problem("")
        control = self.controls.get(error.parameter) if error else None
        self._blamed = control if control and not control.visibleRegion().isEmpty() else None
        if self._blamed and error:
            self._blamed.show_problem(error.message)
        return self._blamed is not None

    def _open(self, section: _Section, is_open: bool) -> None:
        section.set_open(is_open)
        if self._shown:
            self.display(*self._shown)

    def _make(self, declared: Parameter[Any] | Action[Any]) -> QWidget:
        if isinstance(declared, Action):
            return button(declared.label, declared.help, lambda: self.acted.emit(declared), declared.name)
        control = self.controls[declared.name] = make_control(declared)
        control.changed.connect(lambda value: self.changed.emit(declared.name, value))
        control.drag_changed.connect(lambda held: self._change_drag(control, held))
        return control

    def _change_drag(self, control: Control, held: bool) -> None:
        """Taking a slider stops any other that is playing."""
        for other in self.controls.values() if held else ():
            if other is not control and isinstance(other, NumberControl):
                other.stop_playing()
        self.drag_changed.emit(held)

    def _order_tabbing(self) -> None:
        """Controls are made out of order, but Tab should walk down the panel."""
        stops: list[QWidget] = []
        for section in self._sections:
            stops.append(section.header)
            for _index, widget in sorted(section.made.items()):
                stops += [part for part in (widget, *widget.findChildren(QWidget)) if _takes_tab(part, self)]
        for first, second in pairwise(stops):
            QWidget.setTabOrder(first, second)


def _takes_tab(widget: QWidget, panel: QWidget) -> bool:
    return bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus) and widget.window() is panel.window()
