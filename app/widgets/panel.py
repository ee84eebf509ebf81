"""A lab's controls, built from its declarations. A control is made when it first applies."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QToolButton, QWidget

from practilab.app.system.language import tr
from practilab.app.widgets.basic import button, column, heading, mark, row, set_shown
from practilab.app.widgets.controls import ChoiceControl, Control, NumberControl, make_control
from practilab.app.widgets.look import icon
from practilab.app.widgets.scroll_area import ScrollArea
from practilab.core.base.text import InputError, Text
from practilab.core.framework.lab import Group
from practilab.core.framework.model import Action
from practilab.core.framework.parameters import Number, Parameter, Settings, SliderRange

Declared = Parameter[Any] | Action[Any]


class _Section(QWidget):
    """An open group has a plain heading. One that starts folded on this page has a button in its place."""

    def __init__(self, group: Group, across: bool) -> None:
        super().__init__()
        self.group, self.page = group, ""
        self.made: dict[int, QWidget] = {}
        self.unfolded = False
        self._shown: tuple[str, bool] | None = None
        self.title = heading(group.title)
        self.title.setContentsMargins(2, 8, 0, 1)
        self.header = QToolButton()
        self.header.setText(tr(group.title))
        self.header.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.rows = (row if across else column)(self.title, self.header, spacing=32 if across else 2)
        self.setLayout(self.rows)

    @property
    def folds(self) -> bool:
        return self.group.folded or any(page.id == self.page for page in self.group.folded_on)

    @property
    def is_open(self) -> bool:
        return self.unfolded or not self.folds

    def show_heading(self, page: str) -> None:
        if (page, self.unfolded) != self._shown:
            self.page, self._shown = page, (page, self.unfolded)
            self.title.setVisible(bool(self.group.title) and not self.folds)
            self.header.setVisible(self.folds)
            self.header.setIcon(icon("down" if self.unfolded else "right"))


class Panel(ScrollArea):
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
        self._scales: dict[Text, str] = {}
        """For each quantity, the name of the scale on view."""
        self._ruling: dict[Text, str] = {}
        """For each quantity, the name of the scale whose value is in effect, if any."""
        for section in self._sections:
            section.header.clicked.connect(lambda _checked, section=section: self._open(section, not section.unfolded))
        inner = QWidget()
        inner.setLayout(column(*self._sections, None, spacing=2))
        self.setWidget(inner)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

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
                on_page and (only is None or each.name in only) and _is_offered(each, settings)
                for each in group.controls
            ]
            section.show_heading(page)
            spare = self._other_scales([each for each, ok in zip(group.controls, applies, strict=True) if ok], settings)
            for index, declared in enumerate(group.controls):
                wanted = applies[index] and section.is_open and declared.name not in spare
                if wanted and index not in section.made:
                    section.made[index] = self._make(declared, group)
                    place = 2 + sorted(section.made).index(index)  # After the title and the header.
                    section.rows.insertWidget(place, section.made[index], int(only is not None))
                    grown = True
                if (widget := section.made.get(index)) is not None:
                    set_shown(widget, wanted)
                    if wanted and isinstance(widget, Control):
                        widget.display(settings.values[declared.name], settings, slider_ranges.get(declared.name))
            set_shown(section, any(applies))
        if grown:
            self._order_tabbing()

    def _other_scales(self, declared: Sequence[Declared], settings: Settings) -> set[str]:
        """A quantity shows the scale that was last chosen, or that a rule last began to hold."""
        others = set()
        for quantity in {each.quantity for each in declared if isinstance(each, Number) and each.quantity}:
            scales = [each for each in declared if isinstance(each, Number) and each.quantity == quantity]
            names = [each.name for each in scales]
            ruling = next((each.name for each in scales if each.takes_effect(settings)), "")
            if ruling != self._ruling.get(quantity, ""):
                self._ruling[quantity] = ruling
                if ruling:
                    self._scales[quantity] = ruling
            chosen = self._scales.get(quantity)
            others |= set(names) - {chosen if chosen in names else names[0]}
        return others

    def reveal(self, name: str) -> QWidget | None:
        """Unfold and scroll to a control, if it applies now."""
        for section in self._sections:
            for index, declared in enumerate(section.group.controls):
                if declared.name == name:
                    if isinstance(declared, Number) and declared.quantity:
                        self._scales[declared.quantity] = name
                    self._open(section, section.unfolded or section.folds)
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
            mark(self._pointed, "pointed", False)
        self._pointed = self.reveal(name)
        if self._pointed:
            mark(self._pointed, "pointed")

    def fold(self) -> None:
        """Back to the essential controls."""
        for section in self._sections:
            self._open(section, False)

    def stop_playing(self) -> None:
        for control in self.controls.values():
            if isinstance(control, NumberControl):
                control.stop_playing()

    def blame(self, error: InputError | None) -> bool:
        """Put a problem beside the control that caused it, and tell whether there is one on view."""
        if self._blamed:
            self._blamed.problem.say("")
        control = self.controls.get(error.parameter) if error else None
        self._blamed = control if control and not control.visibleRegion().isEmpty() else None
        if self._blamed and error:
            self._blamed.problem.say(error.message)
        return self._blamed is not None

    def _open(self, section: _Section, unfolded: bool) -> None:
        section.unfolded = unfolded
        if self._shown:
            self.display(*self._shown)

    def _make(self, declared: Declared, group: Group) -> QWidget:
        if isinstance(declared, Action):
            return button(declared.label, declared.help, lambda: self.acted.emit(declared), declared.name)
        quantity = declared.quantity if isinstance(declared, Number) else ""
        scales = [
            each for each in group.controls if isinstance(each, Number) and quantity and each.quantity == quantity
        ]
        control = self.controls[declared.name] = make_control(declared, scales if len(scales) > 1 else ())
        if isinstance(control, ChoiceControl) and declared.label == group.title:
            control.label.hide()
        if isinstance(control, NumberControl):
            control.scale_wanted.connect(self._show_scale)
        control.changed.connect(lambda value: self.changed.emit(declared.name, value))
        control.drag_changed.connect(lambda held: self._change_drag(control, held))
        return control

    def _show_scale(self, name: str) -> None:
        if isinstance(control := self.reveal(name), NumberControl):
            control.scales.buttons[name].setFocus()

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


def _is_offered(declared: Declared, settings: Settings) -> bool:
    if isinstance(declared, Action):
        return declared.when(settings)
    return declared.applies(settings) and declared.offered(settings)
