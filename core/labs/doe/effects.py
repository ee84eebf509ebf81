"""Pictures of the effects: which stand out from the noise, and what they do to y."""

import math

import numpy as np

from practilab.core import doe
from practilab.core.base.arrays import Floats, Mask
from practilab.core.base.text import Text, _, join, subscript
from practilab.core.data.scales import Levels
from practilab.core.framework.model import Undefined
from practilab.core.framework.ranges import extent, padded
from practilab.core.framework.scene import (
    Axis,
    Bars,
    Curve,
    Edit,
    Figure,
    Labels,
    Layer,
    Marker,
    Points,
    Role,
    Rule,
    floats,
)
from practilab.core.labs.doe.model import DoeModel
from practilab.core.labs.doe.terms import switched
from practilab.core.labs.maps import map_axes

_MOST_RANKED = 15
_CLICK = _("Click an effect to put it in the model or take it out.")
_REACH = (-1.05, 1.05)
_LEVELS = np.linspace(-1, 1, 21)


def effect_scale(fit: doe.SurfaceFit) -> float:
    """Turns a standardised coefficient of a two-level plan into an effect, 2β: the change from −1 to +1."""
    return float(2 / np.sqrt((np.abs(fit.coded) > 0.5).all(axis=1).sum() or len(fit.coded)))


def pseudo_error(model: DoeModel) -> float:
    """Lenth's standard error of an effect."""
    if model.fit.error_source != "lenth":
        raise Undefined(_("Lenth's method does not apply to these runs."))
    return effect_scale(model.fit) * math.sqrt(model.fit.errors.judging.variance)


def _sizes(model: DoeModel) -> tuple[Floats, Text, list[Layer]]:
    """What the effects are compared by, its name, and the line beyond which they are significant."""
    fit, test = model.fit, model.fit.effects_test
    if not fit.effects.terms:
        raise Undefined(_("Every term is switched off."))
    if fit.error_source == "none":
        return np.abs(fit.effects.beta), "|β|", []
    if fit.error_source == "lenth":
        margin = Rule("critical", Role.TRUTH, test.critical * pseudo_error(model), label=_("Lenth's margin"))
        return np.abs(test.t) * pseudo_error(model), _("Size of the effect, 2|β|"), [margin]
    return np.abs(test.t), "|t|", [Rule("critical", Role.TRUTH, test.critical, label=_("Significance line"))]


def _switch_among(terms: list[doe.Term]) -> Edit:
    return lambda model, gesture: model.state.with_values(switched(model.settings, terms[gesture.index]))


def _reach(sizes: Floats, line: list[Layer]) -> float:
    return max([float(sizes.max()), *(each.at for each in line if isinstance(each, Rule))]) or 1.0


def ranked(model: DoeModel) -> Figure:
    effects, (sizes, name, line) = model.fit.effects, _sizes(model)
    order = np.argsort(sizes, kind="stable")[-_MOST_RANKED:]
    sizes, rising, in_model = sizes[order], effects.beta[order] >= 0, effects.in_model[order]
    layers: list[Layer] = []
    for key, role, label, kept in (
        ("estimate", Role.ESTIMATE, "β > 0", in_model & rising),
        ("rival", Role.RIVAL, "β < 0", in_model & ~rising),
        ("outside", Role.SAMPLE, _("Not in the model"), ~in_model),
    ):
        if len(at := np.flatnonzero(kept).astype(float)):
            layers.append(Bars(f"bars-{key}", role, 0 * at, sizes[kept], at - 0.35, at + 0.35, label=label))
    return Figure(
        Axis(name, (0, 1.05 * _reach(sizes, line))),
        Axis(_("Term"), (-0.6, len(order) - 0.4), names=tuple(model.term_label(effects.terms[i]) for i in order)),
        (*layers, *line),
        hint=_("The largest effects, at most {count}.", count=_MOST_RANKED),
    )


def half_normal(model: DoeModel) -> Figure:
    """Daniel's plot. Effects that are only noise lie along a line from the origin, and real ones fall to its right."""
    from scipy.special import ndtri

    fit, (sizes, name, line) = model.fit, _sizes(model)
    order = np.argsort(sizes, kind="stable")
    sizes, active = sizes[order], fit.effects_test.significant[order]
    scores, terms = ndtri(0.5 + (np.arange(len(sizes)) + 0.5) / (2 * len(sizes))), [fit.effects.terms[i] for i in order]
    top, layers = 1.12 * float(scores[-1]), list(line)
    if line:
        unit = pseudo_error(model) if fit.error_source == "lenth" else 1.0
        layers.append(Curve("noise", Role.GUIDE, floats(0, top * unit), floats(0, top), label=_("Noise alone")))
    kinds: tuple[tuple[str, Role, Marker, Text, Mask], ...] = (
        ("inactive", Role.SAMPLE, "ring", _("Not significant"), ~active),
        ("active", Role.ESTIMATE, "dot", _("Significant"), active),
    )
    for key, role, marker, label, kept in kinds:
        if kept.any():
            click = _switch_among([term for term, is_kept in zip(terms, kept, strict=True) if is_kept])
            layers.append(Points(key, role, sizes[kept], scores[kept], marker, 1.2, label=label, click=click))
    reach, named = _reach(sizes, line), np.flatnonzero(active)[::-1][:_MOST_RANKED]
    labels = tuple(model.term_label(terms[i]) for i in named)
    layers.append(Labels("active-names", Role.ESTIMATE, sizes[named], scores[named], labels, movable=True))
    return Figure(Axis(name, (0, 1.06 * reach)), Axis(_("Half-normal score"), (0, top)), tuple(layers), hint=_CLICK)


def _lines(model: DoeModel, axis: Axis, lines: list[tuple[Text, int, dict[int, float]]]) -> Figure:
    """Each line moves one factor from −1 to 1, with some others at given levels and the rest at 0."""
    curves = []
    for series, (name, moved, fixed) in enumerate(lines):
        coded = np.zeros((len(_LEVELS), model.factors))
        coded[:, list(fixed)], coded[:, moved] = list(fixed.values()), _LEVELS
        y = model.fit.predict(model.natural(coded))
        curves.append(Curve(f"line-{series}", Role.SERIES, _LEVELS, y, series=series, label=name))
    y_axis = Axis(model.output_label, padded(*extent(*(curve.y for curve in curves))))
    return Figure(axis, y_axis, tuple(curves))


def main_effects(model: DoeModel) -> Figure:
    def name(j: int) -> Text:
        if isinstance(scale := model.scale(j), Levels):
            return join(model.level_name(j, -1), " → ", scale.high)
        return model.term_label((j,)) if model.has_names else "x" + subscript(j + 1)

    return _lines(model, Axis(_("Coded level"), _REACH), [(name(j), j, {}) for j in range(model.factors)])


def interaction(model: DoeModel) -> Figure:
    across, up = map_axes(model.settings)
    in_words = isinstance(model.scale(across), Levels)
    name = _("{name}, coded", name=model.term_label((across,))) if model.has_names else "x" + subscript(across + 1)
    axis = model.factor_axis(across, _REACH) if in_words else Axis(name, _REACH)
    return _lines(model, axis, [(model.level_name(up, level), across, {up: level}) for level in (-1, 1)])
