"""The true and the fitted surface, as maps on one colour scale and in three dimensions."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from practilab.core import doe
from practilab.core.base.arrays import Floats
from practilab.core.base.text import _, subscript
from practilab.core.doe.terms import is_square
from practilab.core.framework.model import Undefined
from practilab.core.framework.ranges import extent, fenced, padded
from practilab.core.framework.scene import Axis, Curve, Figure, Gesture, Layer, Points, Range, Role, floats
from practilab.core.framework.state import LabState
from practilab.core.labs.doe.model import DoeModel
from practilab.core.labs.doe.objects import factor_ranges
from practilab.core.labs.doe.optimum import best_point, is_at_optimum, stationary_kind
from practilab.core.labs.doe.parameters import AZIMUTH, ELEVATION, HELD
from practilab.core.labs.doe.search import move_plan, path
from practilab.core.labs.maps import Slice, map_axes
from practilab.core.labs.solid import solid_figure
from practilab.core.simulation.objects import Object

_SIDE = 64
_MESH = 21
_DRAG_HINT = _("Drag the plan, and the model follows.")


def _held(model: DoeModel) -> Floats:
    """The coded levels of the factors that are not on the map, with zeros for the two that are."""
    axes = map_axes(model.settings)
    return floats(*(0 if j in axes else model.settings[HELD[j]] for j in range(model.factors)))


def _spans(model: DoeModel) -> tuple[Range, Range]:
    across, up = map_axes(model.settings)
    if model.settings.simulated:
        ranges = factor_ranges(model.settings)
        return ranges[across], ranges[up]
    points = np.vstack([model.results.points, model.earlier.points])
    return padded(*extent(points[:, across]), 0.25), padded(*extent(points[:, up]), 0.25)


@lru_cache(maxsize=2)
def _true_map(truth: Object, held: tuple[float, ...], axes: tuple[int, int]) -> tuple[tuple[Layer, ...], Range]:
    grid = Slice.through(np.array(held), axes, truth.box[axes[0]], truth.box[axes[1]], _SIDE)
    signal = truth.signal(grid.points)
    scale = padded(*fenced(signal.ravel(), 3), 0)
    return (grid.heat(signal), grid.contours("truth", Role.TRUTH, signal, scale, _("Signal φ"))), scale


def _truth_layers(model: DoeModel, truth: Object) -> tuple[tuple[Layer, ...], Range]:
    axes, held = map_axes(model.settings), model.natural(_held(model))
    held[list(axes)] = 0  # So that dragging the plan finds the same map in the cache.
    return _true_map(truth, tuple(held.tolist()), axes)


def _fitted_layers(model: DoeModel) -> tuple[tuple[Layer, ...], Range | None]:
    fit = model.fit_if_any()
    if fit is None:
        return (), None
    grid = Slice.through(model.natural(_held(model)), map_axes(model.settings), *_spans(model), _SIDE)
    values = fit.predict(grid.points)
    scale = _truth_layers(model, model.truth)[1] if model.truth else padded(*extent(values), 0)
    return (grid.heat(values), grid.contours("estimate", Role.ESTIMATE, values, scale, _("Model ŷ"))), scale


def _seen_on_map(model: DoeModel, points: Floats) -> Floats:
    """The two coordinates of the points. Those that fall on each other are drawn once."""
    pairs = dict.fromkeys(map(tuple, points[:, map_axes(model.settings)].tolist()))
    return np.array(list(pairs)).T


def _run_layers(model: DoeModel) -> list[Layer]:
    layers: list[Layer] = []
    if len(model.earlier.points):
        x, y = _seen_on_map(model, model.earlier.points)
        layers.append(Points("earlier", Role.SAMPLE, x, y, label=_("Earlier runs")))
    x, y = _seen_on_map(model, model.results.points)
    drag = move_plan if model.settings.simulated else None
    return [*layers, Points("plan", Role.RIVAL, x, y, "square", 1.3, label=_("Plan"), drag=drag)]


def _stationary_layers(model: DoeModel) -> list[Layer]:
    fit = model.fit_if_any()
    if fit is None or not any(map(is_square, fit.terms)):
        return []
    layers: list[Layer] = []
    if fit.stationary_point is not None and fit.stationary_kind != "ridge":
        x, y = _seen_on_map(model, fit.stationary_point[None])
        if fit.stationary_inside:
            layers.append(Points("stationary", Role.TRUTH, x, y, "star", label=stationary_kind(model).label))
        else:
            layers.append(Points("stationary", Role.TRUTH, x, y, "cross", label=_("Extrapolated")))
    if not is_at_optimum(model):
        x, y = _seen_on_map(model, best_point(model)[None])
        layers.append(Points("best", Role.TRUTH, x, y, "diamond", 1.3, label=_("Best in the plan")))
    return layers


def _map(model: DoeModel, layers: list[Layer], scale: Range | None) -> Figure:
    x, y = (model.factor_axis(j, span) for j, span in zip(map_axes(model.settings), _spans(model), strict=True))
    drag, hint = (move_plan, _DRAG_HINT) if model.settings.simulated else (None, "")
    colours = Axis(model.output_label, scale) if scale else None
    return Figure(x, y, tuple(layers), colours, square=True, drag=drag, hint=hint)


def fitted_map(model: DoeModel) -> Figure:
    surface, scale = _fitted_layers(model)
    return _map(model, [*surface, *_run_layers(model), *_stationary_layers(model)], scale)


def true_map(model: DoeModel) -> Figure:
    assert model.truth is not None
    surface, scale = _truth_layers(model, model.truth)
    return _map(model, [*surface, *_run_layers(model)], scale)


def search_map(model: DoeModel) -> Figure:
    surface, scale = _truth_layers(model, model.truth) if model.truth else _fitted_layers(model)
    layers = list(surface)
    try:
        points, taken = path(model)
    except Undefined:
        pass
    else:
        across, up = map_axes(model.settings)
        layers.append(Curve("path", Role.ESTIMATE, points[:, across], points[:, up], label=_("Path")))
        ahead = points[taken + 1 :]
        layers.append(
            Points("path-ahead", Role.ESTIMATE, ahead[:, across], ahead[:, up], "ring", label=_("Next steps"))
        )
    return _map(model, [*layers, *_run_layers(model), *_stationary_layers(model)], scale)


def variance_map(model: DoeModel) -> Figure:
    axes, plan = map_axes(model.settings), model.coded_plan
    reach = 1.15 * float(np.abs(plan[:, axes]).max()) or 1.0
    grid = Slice.through(_held(model), axes, (-reach, reach), (-reach, reach), 48)
    # While measurements are still to come, the map shows what the whole plan will give.
    variance = doe.prediction_variance(model.coded(model.sheet.u).round(12), model.terms, grid.points)
    scale = padded(float(variance.min()), float(np.quantile(variance, 0.9)), 0)
    x, y = (Axis("x" + subscript(j + 1), (-reach, reach)) for j in axes)
    runs = _seen_on_map(model, plan)
    layers = (
        grid.heat(variance),
        grid.contours("contours", Role.SAMPLE, variance, scale),
        Points("plan", Role.RIVAL, runs[0], runs[1], "square", 1.1, label=_("Plan")),
    )
    return Figure(x, y, layers, Axis("D(ŷ)/σ²", scale), square=True)


def solid(model: DoeModel) -> Figure:
    """The model over the plan's region, with the means of the runs."""
    axes, results, held = map_axes(model.settings), model.results, _held(model)
    spans = [padded(*extent(results.points[:, j]), 0.1) for j in axes]
    grid = Slice.through(model.natural(held), axes, spans[0], spans[1], _MESH)
    values = model.fit.predict(grid.points)
    # Each run is shown at its own distance from the model, whatever the other factors were.
    on_slice = np.tile(model.natural(held), (len(results.points), 1))
    on_slice[:, axes] = results.points[:, axes]
    heights = model.fit.predict(on_slice) + results.means - model.fit.predict(results.points)
    if results.blocks is not None:  # The surface is that of the average block.
        heights -= model.block_shifts(results.blocks)
    x, y = (model.factor_axis(j, span) for j, span in zip(axes, spans, strict=True))
    z = Axis(model.output_label, padded(*extent(values, heights), 0))
    runs = np.column_stack([on_slice[:, axes], heights])
    angles = model.settings[AZIMUTH], model.settings[ELEVATION]
    return replace(solid_figure((x, y, z), values, runs, *angles), drag=turn, hint=_("Drag to turn the surface."))


def turn(model: DoeModel, gesture: Gesture) -> LabState:
    azimuth = model.settings[AZIMUTH] + 70 * (gesture.x - gesture.start[0])
    elevation = model.settings[ELEVATION] - 50 * (gesture.y - gesture.start[1])
    angles = AZIMUTH.to(round((azimuth + 180) % 360 - 180, 1)) | ELEVATION.to(round(min(max(elevation, 0.0), 90.0), 1))
    return model.state.with_values(angles)
