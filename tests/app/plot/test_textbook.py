"""What an editor would ask of every figure of every lab."""

from dataclasses import replace
from functools import cache
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from lab_states import Case, english
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QColor, QImage, QPainter
from tables import CASES, EXPERIMENT, PAIRS, load

from practilab.app.plot.export import Sheet, figure_bytes
from practilab.app.plot.ink import trace, within
from practilab.app.plot.layers import paint_layer
from practilab.app.plot.layout import Layout, Title, fitted_view
from practilab.app.plot.names import name_note
from practilab.app.plot.notes import contour_notes, label_notes
from practilab.app.plot.style import Style
from practilab.app.system.fonts import interface_font
from practilab.core.framework import scene
from practilab.core.framework.scene import Axis, Curve, Figure, Labels, Points, Role, floats
from practilab.resources import FOLDER

STATES = {
    "density": lambda: Case("density", show_histogram=True, fan=True, n=40),
    "regression": lambda: Case("regression", n=30, picked=9, show_halves=True, fan=True, iteration=3),
    "mcycle": lambda: Case("regression", load(FOLDER / "data" / "mcycle.csv", PAIRS)),
    "median": lambda: Case("median", show_spread=True, show_model=True, show_shifted=True),
    "hill": lambda: Case("median", object="hill"),
    "doe": lambda: Case("doe"),
    "filtration": lambda: Case("doe", load(CASES / "filtration.csv", EXPERIMENT)),
}
SMALL, USUAL, CARD = (302, 227), (643, 397), (270, 105)
every_state = pytest.mark.parametrize("state", STATES)


@pytest.fixture(autouse=True)
def _own_font(qapp):
    usual = qapp.font()
    qapp.setFont(interface_font())
    yield
    qapp.setFont(usual)


@cache
def figures(state):
    case = STATES[state]()
    exhibits = case.lab.whole_scene(case.state).exhibits
    return {name: content for name, content in exhibits.items() if isinstance(content, Figure)}


def laid_out(figure, size=USUAL, **style):
    return Layout(figure, QSizeF(*size), fitted_view(figure), Style(**style))


def of_kind(figure, *kinds):
    return [layer for layer in figure.layers if isinstance(layer, kinds)]


@every_state
def test_every_marker_is_explained(state):
    for name, figure in figures(state).items():
        named = {layer.id for layer in figure.layers if layer.label}
        named |= {layer.id.removesuffix("-name") for layer in of_kind(figure, Labels)}
        shapes = {layer.marker for layer in of_kind(figure, Points) if layer.id in named}
        for layer in of_kind(figure, Points):
            if layer.marker != "dot":
                assert layer.id in named or (layer.id.endswith("-minimum") and layer.marker in shapes), (name, layer.id)
            elif layer.id != "residuals":  # The axes name those.
                assert any(f"{layer.id}-".startswith(f"{owner}-") for owner in named), (name, layer.id)


@every_state
def test_no_two_lines_or_areas_look_alike_in_black_and_white(state):
    style = Style(mono=True)
    for name, figure in figures(state).items():
        for first, second in combinations(of_kind(figure, Curve, scene.Rule), 2):
            a, b = style.pen(first), style.pen(second)
            if (first.label or second.label) and getattr(first, "vertical", 0) == getattr(second, "vertical", 0):
                assert (
                    a.dashPattern() != b.dashPattern()
                    or abs(a.widthF() - b.widthF()) >= 0.35
                    or abs(a.color().lightness() - b.color().lightness()) > 60
                ), (name, first.id, second.id)
        for first, second in combinations([bars for bars in of_kind(figure, scene.Bars) if bars.label], 2):
            assert abs(style.fill(first).alphaF() - style.fill(second).alphaF()) >= 0.04, (name, first.id, second.id)


@every_state
@pytest.mark.parametrize("size", [SMALL, USUAL])
def test_each_label_is_shown_once_and_no_text_covers_another(state, size):
    for name, figure in figures(state).items():
        layout = laid_out(figure, size, language="ru", vector=True)
        shown = [*layout.spots, *(layer.id for layer, _text, _box in layout.legend)]
        assert sorted(shown) == sorted(layer.id for layer in figure.layers if layer.label), name
        assert all(box.bottom() <= layout.plot.top() for _layer, _text, box in layout.legend), name
        notes = [note for layer in of_kind(figure, Labels) for note in label_notes(layer, layout)]
        notes += [note for layer in of_kind(figure, scene.Contours) for note in contour_notes(layer, layout)]
        for layer_id, spot in layout.spots.items():
            layer = figure.layer(layer_id)
            notes.append(name_note(layer, trace(layer, layout), spot, layout))
            assert not any(within(notes[-1].box, *trace(each, layout)).any() for each in figure.layers), name
        if not figure.drawing:
            assert not [(a.text, b.text) for a, b in combinations(notes, 2) if a.box.intersects(b.box)], name


@every_state
def test_a_short_card_is_still_a_plot_with_scales(state):
    for name, figure in figures(state).items():
        layout = laid_out(figure, CARD, language="ru", legend=False)
        assert not layout.legend
        assert not layout.spots
        assert layout.plot.height() >= 45, name
        assert figure.drawing or min(len(layout.x_ticks), len(layout.y_ticks)) >= 2, name


def test_a_card_spends_little_on_margins_and_an_export_keeps_its_titles():
    figure = figures("regression")["estimate"]
    card, export = laid_out(figure, (800, 400), legend=False), laid_out(figure)
    assert (np.array([card.plot.left(), card.plot.top(), 400 - card.plot.bottom()]) <= [50, 6, 26]).all()
    assert (export.x_title, export.y_title) == (Title.USUAL, Title.USUAL)


def test_a_name_follows_its_line_and_lines_that_coincide_go_to_the_legend():
    line = Curve("line", Role.ESTIMATE, floats(0, 1), floats(0.5, 0.5), label="line")
    figure = Figure(Axis("x", (0, 1)), Axis("y", (0, 1)), (line,))
    layout = laid_out(figure)
    before, after = (
        name_note(each, trace(each, layout), layout.spots["line"], layout).box
        for each in (line, replace(line, y=line.y + 0.1))
    )
    assert (after.left(), before.top() - after.top()) == pytest.approx((before.left(), layout.plot.height() / 10))
    twins = laid_out(replace(figure, layers=(line, replace(line, id="twin", role=Role.RIVAL))))
    assert len(twins.legend) == 2


def test_crowded_points_all_get_their_names():
    x, y = np.linspace(0.5, 0.52, 8), np.linspace(0.5, 0.6, 8)
    names = Labels("names", Role.ESTIMATE, x, y, tuple(f"A·B·{each}" for each in range(8)), movable=True)
    layout = laid_out(Figure(Axis("", (0, 1)), Axis("", (0, 1)), (Points("points", Role.ESTIMATE, x, y), names)))
    notes = label_notes(names, layout)
    assert len(notes) == 8
    assert not any(a.box.intersects(b.box) for a, b in combinations(notes, 2))


def test_contours_are_at_round_values_that_are_written_on_them():
    figure = figures("doe")["true-map"]
    contours, layout = figure.layer("truth"), laid_out(figure)
    assert contours.level == pytest.approx(contours.x**2 + contours.y**2, abs=0.02, nan_ok=True)
    notes = contour_notes(contours, layout)
    assert {"5", "10", "15", "20"} <= {note.text for note in notes}
    for note in notes:
        assert np.hypot(*layout.data_at(note.box.center())) ** 2 == pytest.approx(float(note.text), abs=0.02)


@pytest.mark.parametrize("style", [Style(), Style(dark=True), Style(mono=True)])
def test_the_colour_scale_moves_steadily_away_from_the_paper(style):
    greys = style.shades(np.linspace(0, 1, 9))[:, :3] @ [0.3, 0.59, 0.11]
    assert (np.diff(np.abs(greys - QColor(style.paper).lightness())) > 3).all()


def test_zero_products_have_a_colour_on_the_scale():
    assert figures("doe")["gram"].layer("products").values.min() == 0


def test_the_sums_stand_at_the_tops_of_their_bars():
    figure = figures("median")["identity"]
    for labels in of_kind(figure, Labels):
        assert labels.y == pytest.approx(figure.layer("second").top[labels.x.astype(int)])


def test_the_median_lab_opens_with_few_layers():
    labels = [english(layer.label) for layer in Case("median").exhibit("estimates").layers]
    assert labels == ["Sample", "Outliers", "Signal φ", "Regression η", "Median μ"]


def test_no_gamma_stands_for_a_subscript_y():
    files = (path for kind in ("py", "md", "toml", "po") for path in FOLDER.parent.glob(f"[!.]*/**/*.{kind}"))
    assert not [path for path in files if "\N{GREEK SUBSCRIPT SMALL LETTER GAMMA}" in path.read_text("utf-8")]


def test_an_svg_names_a_generic_typeface_to_fall_back_on():
    svg = ElementTree.fromstring(figure_bytes(figures("doe")["true-map"], "Title", Sheet(), "svg"))
    families = [each.get("font-family") for each in svg.iter() if each.get("font-family")]
    assert families
    assert all(family.endswith(", sans-serif") for family in families)


@pytest.mark.parametrize("spike", [1, 1e90])
def test_a_rough_line_on_the_screen_has_no_breaks(spike):
    x, y = np.linspace(0, 1, 1000), np.random.default_rng(1).uniform(0.3, 0.7, 1000)
    y[500] = spike
    line, size = Curve(id="line", role=Role.ESTIMATE, x=x, y=y), QSizeF(800, 400)
    figure = Figure(Axis("x", (0, 1)), Axis("y", (0, 1)), (line,))
    layout, image = Layout(figure, size, fitted_view(figure), Style()), QImage(800, 400, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        paint_layer(painter, line, layout)
    across, up = (np.interp(np.arange(40, 9950) / 10, np.arange(1000), each) for each in (x, y))
    pixels = zip(layout.x_pixels(across[up < 0.9]), layout.y_pixels(up[up < 0.9]), strict=True)
    assert min(image.pixelColor(int(column), int(row)).alpha() for column, row in pixels) > 200
