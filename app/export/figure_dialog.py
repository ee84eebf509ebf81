"""Saving figures: format, size, colour, labels and limits, with a preview."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QLabel, QLineEdit, QWidget

from practilab.app.export.exhibits import figure_file_name, figure_files
from practilab.app.plot.export import MM_PER_INCH, SLIDE, Sheet, figure_bytes, figure_image
from practilab.app.system.language import tr
from practilab.app.system.worker import Worker
from practilab.app.widgets import file_dialogs
from practilab.app.widgets.basic import Combo, Label, button, column, row
from practilab.app.widgets.controls import field_text
from practilab.app.widgets.waiting import Waiting
from practilab.core.base.numbers import parse_number
from practilab.core.base.text import InputError, Text, _, located
from practilab.core.framework.lab import Lab
from practilab.core.framework.model import Exhibit
from practilab.core.framework.scene import Axis, Figure
from practilab.core.framework.state import LabState
from practilab.core.storage.writing import write_all, write_file

_PREVIEW = 560, 420
_PRESETS = {"report": (_("Report, 170 mm wide"), Sheet(), "mm"), "slide": (_("Slide, 16:9"), SLIDE, "px")}
_FIELDS = {
    "width": _("Width"),
    "height": _("Height"),
    "dpi": _("Dots per inch"),
    "type": _("Type size, points"),
    "title": _("Title"),
    "x_label": _("Label across"),
    "y_label": _("Label up"),
    "x_low": _("Across from"),
    "x_high": _("Across to"),
    "y_low": _("Up from"),
    "y_high": _("Up to"),
}
_SHEET = ("width", "height", "dpi", "type")
_USUAL_TYPE = 9


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, lab: Lab[Any], state: LabState, exhibit: Exhibit[Any], figure: Figure) -> None:
        super().__init__(parent)
        self.lab, self.state, self.exhibit, self.figure = lab, state, exhibit, figure
        self.setWindowTitle(tr(_("Export a figure")))
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self._worker = Worker(self, 0)
        self._timer = QTimer(self, singleShot=True, interval=120)
        self._timer.timeout.connect(lambda: self._attempt(self._start_preview))
        self._unit = "mm"
        form = QFormLayout()
        self.format = self._combo(form, _("Format"), [(name.upper(), name) for name in ("png", "svg", "pdf")])
        self.preset = self._combo(form, _("Preset"), [(title, name) for name, (title, *_rest) in _PRESETS.items()])
        self.unit = self._combo(form, _("Size in"), [(_("Millimetres"), "mm"), (_("Pixels"), "px")])
        self.preset.activated.connect(lambda: self._show_sheet(*_PRESETS[self.preset.currentData()][1:]))
        self.unit.activated.connect(
            lambda: self._attempt(lambda: self._show_sheet(self.sheet(), self.unit.currentData()))
        )
        self.fields = {name: QLineEdit() for name in _FIELDS}
        for name, field in self.fields.items():
            field.setAccessibleName(tr(_FIELDS[name]))
            field.textChanged.connect(lambda: self._timer.start())
            form.addRow(Label(_FIELDS[name]), field)
            form.setRowVisible(field, not (figure.drawing and name[:2] in ("x_", "y_")))
        self.mono = QCheckBox(tr(_("Black and white")))
        self.mono.toggled.connect(lambda: self._timer.start())
        form.addRow(self.mono)
        self.preview = QLabel()
        self.preview.setAccessibleName(tr(_("Preview")))
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setMinimumSize(*_PREVIEW)
        self.status = Label(wrap=True)
        buttons = row(
            (self.status, 1),
            button(_("Save…"), "", lambda: self._attempt(self._save), "save", primary=True),
            button(
                _("Save all…"),
                _("Every figure of this lab, in this format and size"),
                lambda: self._attempt(self._save_all),
                "save-all",
            ),
            button(_("Close"), "", self.accept),
        )
        self.setLayout(column(row(form, (self.preview, 1), spacing=14), buttons, margin=12))
        self.fields["title"].setText(tr(exhibit.title_for(state.settings)))
        for name, axis in (("x", figure.x), ("y", figure.y)):
            self.fields[f"{name}_label"].setText(tr(axis.label))
            for end, value in zip(("low", "high"), axis.range, strict=True):
                self.fields[f"{name}_{end}"].setPlaceholderText(field_text(value, 4))
        self._show_sheet(Sheet(), "mm")
        self.finished.connect(self._timer.stop)
        self.finished.connect(self._worker.close)

    def sheet(self) -> Sheet:
        width, height, dpi, points = map(self._number, _SHEET)
        per_unit = MM_PER_INCH / dpi if self._unit == "px" and dpi else 1
        return Sheet(width * per_unit, height * per_unit, dpi, self.mono.isChecked(), points / _USUAL_TYPE)

    def edited_figure(self) -> Figure:
        return replace(self.figure, x=self._axis("x", self.figure.x), y=self._axis("y", self.figure.y))

    def _axis(self, name: str, axis: Axis) -> Axis:
        ends = zip((f"{name}_low", f"{name}_high"), axis.range, strict=True)
        low, high = (self._number(end) if self.fields[end].text().strip() else usual for end, usual in ends)
        if not low < high or max(-low, high) > 1e150:
            raise InputError(_("The upper end of a range must be above its lower end."))
        if axis.log and low <= 0:
            raise InputError(_("A log scale must start above zero."))
        return replace(axis, label=self.fields[f"{name}_label"].text(), range=(low, high))

    def _number(self, name: str) -> float:
        with located(_FIELDS[name]):
            return parse_number(self.fields[name].text(), whole=self._unit == "px" and name in ("width", "height"))

    def _combo(self, form: QFormLayout, label: Text, items: list[tuple[Text, object]]) -> Combo:
        combo = Combo(label)
        combo.setMinimumContentsLength(20)
        combo.offer(items, items[0][1])
        form.addRow(Label(label), combo)
        return combo

    def _show_sheet(self, sheet: Sheet, unit: str) -> None:
        self._unit = unit
        self.unit.setCurrentIndex(self.unit.findData(unit))
        size = (sheet.pixels.width(), sheet.pixels.height()) if unit == "px" else (sheet.width, sheet.height)
        for name, value in zip(_SHEET, (*size, sheet.dpi, sheet.scale * _USUAL_TYPE), strict=True):
            self.fields[name].setText(field_text(value, 5))

    def _attempt(self, action: Callable[[], None]) -> None:
        try:
            action()
        except InputError as error:
            self.unit.setCurrentIndex(self.unit.findData(self._unit))
            self._say(error.message)

    def _say(self, text: Text) -> None:
        self.status.setText(tr(text))

    def _start_preview(self) -> None:
        sheet, figure, title = self.sheet(), self.edited_figure(), self.fields["title"].text()
        ratio = self.devicePixelRatioF()
        dpi = ratio * MM_PER_INCH * min(_PREVIEW[0] / sheet.width, _PREVIEW[1] / sheet.height)

        def show(image: QImage) -> None:
            image.setDevicePixelRatio(ratio)
            self.preview.setPixmap(QPixmap.fromImage(image))
            size = sheet.pixels
            self._say(
                _(
                    "{width} × {height} mm; {across} × {up} pixels",
                    width=sheet.width,
                    height=sheet.height,
                    across=size.width(),
                    up=size.height(),
                )
            )

        small = replace(sheet, dpi=dpi)
        self._worker.submit(lambda: figure_image(figure, title, small), show, lambda error: self._say(error.message))

    def _save(self) -> None:
        sheet, figure, title = self.sheet(), self.edited_figure(), self.fields["title"].text()
        kind = self.format.currentData()
        name = figure_file_name(self.lab, self.exhibit.id, kind)
        if path := file_dialogs.file_to_save(self, _("Export a figure"), name):
            self._write(path, lambda: write_file(path, figure_bytes(figure, title, sheet, kind)))

    def _save_all(self) -> None:
        sheet, kind, lab, state = self.sheet(), self.format.currentData(), self.lab, self.state
        if chosen := file_dialogs.choose_folder(self, _("Choose a folder for the figures")):
            folder = _unused_folder(chosen, figure_file_name(lab, "*", kind))
            self._write(
                folder,
                lambda: write_all(folder, figure_files(lab, lab.whole_scene(state).exhibits, sheet, kind, state)),
            )

    def _write(self, path: Path, work: Callable[[], object]) -> None:
        Waiting(self, _("Saving…"), work, self._say, _("Saved {path}.", path=str(path)))


def _unused_folder(folder: Path, pattern: str) -> Path:
    """Figures saved earlier are not overwritten: the new ones go in a numbered folder beside them."""
    choices = chain([folder], (folder / str(number) for number in count(2)))
    return next(choice for choice in choices if not any(choice.glob(pattern)))
