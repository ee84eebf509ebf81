import csv
import io
from xml.etree import ElementTree

import numpy as np
import pypdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QMenu, QPushButton

from practilab.app.export import exhibits
from practilab.app.export.figure_dialog import ExportDialog
from practilab.app.plot.export import Sheet, figure_bytes, figure_image
from practilab.app.plot.ticks import axis_ticks
from practilab.app.widgets import file_dialogs
from practilab.core.base.text import InputError
from practilab.core.framework import scene
from practilab.core.framework.scene import Axis, Curve, Figure, HeatMap, Points, Role, Table, floats
from practilab.core.framework.table_text import plain_cell

LINE = Figure(Axis("x <&>", (0, 1)), Axis("y", (0, 1)), (Curve("line", Role.ESTIMATE, floats(0, 1), floats(0.5, 0.5)),))


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def blue(image):
    colours = pixels(image)
    return colours[..., 2] - colours[..., 0] > 90


def test_lines_scale_with_the_resolution(qapp):
    thin, thick = (blue(figure_image(LINE, "", Sheet(dpi=dpi))) for dpi in (150, 600))
    assert thick[:, thick.shape[1] // 2].sum() == pytest.approx(2.4 / 96 * 600, abs=1)
    assert thin[:, thin.shape[1] // 2].sum() == pytest.approx(2.4 / 96 * 150, abs=1)


def test_a_heat_map_is_neither_flipped_nor_transposed(qapp):
    heat = HeatMap("heat", Role.GUIDE, np.array([[0.0, 1], [0, 0]]), (0, 1), (0, 1), smooth=False)
    figure = Figure(Axis("", (0, 1)), Axis("", (0, 1)), (heat,), Axis("", (0, 1)))
    light = pixels(figure_image(figure, "", Sheet(100, 100, 100, mono=True)))[..., 0]
    assert [light[row, column] < 200 for row in (100, 280) for column in (120, 250)] == [False, False, False, True]


def test_a_lone_point_survives_in_a_cloud_of_a_million(qapp):
    x = floats(np.random.default_rng(0).uniform(0, 0.2, 10**6), 0.8)
    figure = Figure(Axis("", (0, 1)), Axis("", (0, 1)), (Points("cloud", Role.ESTIMATE, x, x),))
    colours = pixels(figure_image(figure, "", Sheet(dpi=96)))
    assert (colours[:150, 400:, 2] - colours[:150, 400:, 0] > 40).any()


def test_each_format_has_the_size_asked_for(qapp):
    sheet = Sheet(123.4, 56.7, 254)
    assert QImage.fromData(figure_bytes(LINE, "", sheet, "png")).size().toTuple() == (1234, 567)
    svg = ElementTree.fromstring(figure_bytes(LINE, "a < b & c", sheet, "svg"))
    assert (svg.get("width"), svg.get("height")) == ("123.4mm", "56.7mm")
    assert "x <&>" in "".join(svg.itertext())
    box = pypdf.PdfReader(io.BytesIO(figure_bytes(LINE, "", sheet, "pdf"))).pages[0].mediabox
    assert (box.width, box.height) == pytest.approx((123.4 / 25.4 * 72, 56.7 / 25.4 * 72), abs=0.5)


def test_black_and_white_has_no_colour(qapp):
    assert np.ptp(pixels(figure_image(LINE, "Title", Sheet(mono=True))), axis=2).max() == 0


@pytest.mark.parametrize("sizes", [(0, 100, 300), (100, float("nan"), 300), (100, 100, 0), (2000, 2000, 2400)])
def test_impossible_sizes_are_refused(qapp, sizes):
    with pytest.raises(InputError):
        figure_image(LINE, "", Sheet(*sizes))


@given(st.floats(-1e12, 1e12), st.floats(1e-9, 1e3), st.floats(3, 20), st.sampled_from(["en", "ru"]))
def test_ticks_are_in_view_and_tell_their_values_apart(low, width, room, language):
    high = low + width * max(abs(low), 1e-6)
    ticks = axis_ticks(Axis("", (low, high)), (low, high), room, language)
    assert ticks
    assert len({text for _value, text in ticks}) == len(ticks)
    assert all(low - (high - low) * 1e-3 <= value <= high + (high - low) * 1e-3 for value, _text in ticks)


@pytest.mark.parametrize("text", ["=1+1", "+7", "-x", "@SUM(A1)", " =A1", "\t=A1"])
def test_no_text_becomes_a_spreadsheet_formula(text):
    assert plain_cell(text, "en") == "'" + text


def test_a_table_is_copied_as_a_table_with_the_users_decimal_mark(qapp):
    from practilab.app.system.language import set_language

    set_language("ru")
    exhibits.copy(Table(("<a>", "=b"), ((-1.5, None), (2, 1e-7))), "")
    content = QGuiApplication.clipboard().mimeData()
    assert content.text().splitlines() == ["<a>\t'=b", "-1,5\t", "2\t1e-07"]
    assert "<td>&lt;a&gt;</td>" in content.html()
    exhibits.copy(Table(("y", "mean"), ((1234567.5, 1 / 3),)), "")
    assert "<td>1234567,5</td><td>0,333333</td>" in QGuiApplication.clipboard().mimeData().html()
    QGuiApplication.clipboard().clear()


def choose(student, card, name):
    student.card(card).menu_button.click()
    menu = next(menu for menu in student.window.findChildren(QMenu) if menu.isVisible())
    next(action for action in menu.actions() if action.objectName() == name).trigger()
    menu.close()


def test_a_plot_saves_copies_and_gives_its_numbers(student, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(file_dialogs, "file_to_save", lambda _parent, _title, name: tmp_path / name)
    student.open("density")
    for name, file in (("save-png", "density-estimates.png"), ("save-csv", "density-estimates.csv")):
        choose(student, "estimates", name)
        qtbot.waitUntil((tmp_path / file).exists)
    assert QImage(str(tmp_path / "density-estimates.png")).width() >= 1200
    rows = csv.DictReader(io.StringIO((tmp_path / "density-estimates.csv").read_text("utf-8-sig")))
    saved = [float(row["Rosenblatt–Parzen: y"]) for row in rows if row["Rosenblatt–Parzen: y"]]
    assert saved == pytest.approx(student.layer("estimates", "estimate").y)
    choose(student, "estimates", "copy")
    assert QGuiApplication.clipboard().image().width() == 2008
    QGuiApplication.clipboard().clear()


def test_the_dialog_exports_a_slide_with_edited_labels_and_limits(student, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(file_dialogs, "file_to_save", lambda _parent, _title, name: tmp_path / name)
    monkeypatch.setattr(file_dialogs, "choose_folder", lambda *_: tmp_path)
    student.open("regression")
    student.command("export-figure")
    dialog = student.window.findChild(ExportDialog)
    student.pick(dialog.preset, "slide")
    dialog.fields["x_low"].setText("9")
    qtbot.waitUntil(lambda: "upper end" in dialog.status.text())
    dialog.fields["x_low"].setText("1,5")
    dialog.fields["x_label"].setText("time")
    qtbot.waitUntil(lambda: "1920 × 1080" in dialog.status.text())
    assert (dialog.edited_figure().x.label, dialog.edited_figure().x.range[0]) == ("time", 1.5)
    dialog.findChild(QPushButton, "save").click()
    qtbot.waitUntil(lambda: "Saved" in dialog.status.text())
    edited = (tmp_path / "regression-estimate.png").read_bytes()
    assert QImage.fromData(edited).size().toTuple() == (1920, 1080)
    dialog.findChild(QPushButton, "save-all").click()
    qtbot.waitUntil(lambda: dialog.status.text().endswith("2."), timeout=30_000)
    assert (tmp_path / "2" / "regression-criteria.png").exists()
    assert (tmp_path / "regression-estimate.png").read_bytes() == edited


def test_an_exported_quantile_is_not_titled_as_a_median(student, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(file_dialogs, "choose_folder", lambda *_: tmp_path)
    student.open("median")
    student.set(estimator="recommended", quantile=0.9)
    student.command("export-figure")
    dialog = student.window.findChild(ExportDialog)
    assert dialog.fields["title"].text() == "The conditional quantile"
    student.pick(dialog.format, "svg")
    dialog.findChild(QPushButton, "save-all").click()
    qtbot.waitUntil(lambda: "Saved" in dialog.status.text(), timeout=60_000)
    assert "<title>The conditional quantile</title>" in (tmp_path / "median-estimates.svg").read_text("utf-8")


@given(st.lists(st.floats(), max_size=4))
def test_every_kind_of_layer_survives_no_points_and_wild_ones(qapp, values):
    v = np.array(values, dtype=float)
    layers = (
        *(Points(marker, Role.SAMPLE, v, v, marker) for marker in ("dot", "star")),
        *(Curve(str(role), role, v, v[::-1], faint=faint) for role, faint in ((Role.TRUTH, False), (Role.MARK, True))),
        scene.Rug("rug", Role.SAMPLE, v),
        scene.Band("band", Role.ESTIMATE, v, v, v[::-1]),
        scene.Bars("bars", Role.ESTIMATE, v, v[::-1], v, v[::-1]),
        scene.Labels("labels", Role.GUIDE, v, v, tuple(values)),
        scene.Polygons("polygons", Role.MARK, np.column_stack([v, v])[None]),
    )
    for log in (False, True):
        figure = Figure(Axis("", (1, 9), log), Axis("", (1, 9), log), layers)
        assert figure_image(figure, "", Sheet(dpi=30)).pixelColor(0, 0).name() == "#ffffff"
