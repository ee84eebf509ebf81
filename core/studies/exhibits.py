"""A study's plot, table and notices, and the page that a lab gets for them."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.text import Text, _, join
from practilab.core.framework.lab import STUDY_PAGE, Lab, Page
from practilab.core.framework.model import Exhibit, Model, Undefined
from practilab.core.framework.parameters import SEED, Choice, Parameter, Value
from practilab.core.framework.ranges import extent, log_extent, padded
from practilab.core.framework.scene import (
    Axis,
    Band,
    Cell,
    Curve,
    Figure,
    Layer,
    Marker,
    Notice,
    Points,
    Role,
    Rule,
    Table,
    floats,
    strokes,
)
from practilab.core.framework.state import Study, StudyResult
from practilab.core.studies.design import cells, secret_of, varied_names
from practilab.core.studies.summary import Estimate, Series, Summary, summarise

_MARKERS: tuple[Marker, ...] = ("dot", "diamond", "square", "cross")
_VERDICTS: dict[str, Text] = {
    "": "",
    "higher": _("higher"),
    "lower": _("lower"),
    "within the noise": _("within the noise"),
}


def with_study_page(lab: Lab[Any]) -> Lab[Any]:
    def result_of(model: Model) -> StudyResult:
        if model.state.study is None:
            raise Undefined(_("Choose a ready-made study, or set up your own and press Run."))
        return model.state.study

    def notices(model: Model) -> Iterable[Notice]:
        return study_notices(lab, model.state.study) if model.state.study else ()

    figure = Exhibit[Model](STUDY_PAGE, _("The study's result"), lambda model: study_figure(lab, result_of(model)))
    table = Exhibit[Model]("study-table", _("The study in numbers"), lambda model: study_table(lab, result_of(model)))
    page = Page(STUDY_PAGE, _("Study"), (figure,), (table,), companions_height=2, own_notices=notices)
    return replace(lab, pages=(*lab.pages, page)) if lab.studies else lab


def series_name(lab: Lab[Any], study: Study, series: Series) -> Text:
    parts = []
    if series.option is not None:
        parts.append(lab.describe({study.compare: series.option}))
    if len(study.readouts) > 1 or not parts:
        parts.append(lab.readout(series.readout).label)
    return join(*parts, separator=": ")


def _quantity(lab: Lab[Any], study: Study, summary: Summary) -> Text:
    if study.variance:
        return _("Variance over the repeats")
    if len(study.readouts) == 1:
        return lab.readout(study.readouts[0]).label
    return _("Median over the repeats") if summary.why_medians else _("Mean over the repeats")


def _statistic(study: Study, summary: Summary) -> Text:
    return _("Variance") if study.variance else _("Median") if summary.why_medians else _("Mean")


def tuned_symbols(lab: Lab[Any], study: Study) -> tuple[Text, ...]:
    return tuple(each.symbol or each.label for each in map(lab.parameter, dict.fromkeys(study.tuned)))


def _best_label(lab: Lab[Any], study: Study) -> Text:
    return _("Best {names}", names=tuned_symbols(lab, study))


def plotted_name(lab: Lab[Any], study: Study, series: Series) -> Text:
    return _best_label(lab, study) if study.show_tuned and not study.compare else series_name(lab, study, series)


def _shows_ratios(study: Study, summary: Summary) -> bool:
    """Paired ratios are far sharper than the values themselves. A ratio needs a base clear of zero."""
    point = summary.reference_point
    if point is None or study.show_tuned or study.theory:
        return False
    return bool(summary.series[0].estimate.low[point] > 0)


def _plotted(study: Study, summary: Summary, series: Series) -> Estimate:
    if study.show_tuned and series.tuned:
        return series.tuned
    return series.ratio if _shows_ratios(study, summary) else series.estimate


def _interval(number: int, found: Estimate) -> Text:
    """The first series explains the bands or whiskers of all."""
    return _("95% interval") if number == 0 and np.isfinite(found.high).any() else ""


def _curve_layers(number: int, x: Floats, found: Estimate, name: Text, slope: float) -> list[Layer]:
    label = _("{name}, slope {slope:2}", name=name, slope=slope) if math.isfinite(slope) else name
    return [
        Band(
            f"curve-{number}-band", Role.SERIES, x, found.low, found.high, series=number, label=_interval(number, found)
        ),
        Curve(f"curve-{number}", Role.SERIES, x, found.value, series=number, label=label),
        Points(f"curve-{number}-points", Role.SERIES, x, found.value, series=number),
    ]


def _category_layers(number: int, x: Floats, found: Estimate, name: Text) -> list[Layer]:
    """A marker for each option, on a bar that spans its confidence interval."""
    left, right = x - 0.03, x + 0.03
    across = floats(strokes(x, x), strokes(left, right), strokes(left, right))
    up = floats(strokes(found.low, found.high), strokes(found.low, found.low), strokes(found.high, found.high))
    marker = _MARKERS[number % len(_MARKERS)]
    return [
        Curve(
            f"points-{number}-interval", Role.SERIES, across, up, True, series=number, label=_interval(number, found)
        ),
        Points(f"points-{number}", Role.SERIES, x, found.value, marker, 1.4, series=number, label=name),
    ]


def _theory_curves(lab: Lab[Any], study: Study, summary: Summary, x: Floats, first: Estimate) -> list[Curve]:
    """Among several series, each theory is a thin line in the ink of its own."""
    curves, alone = [], len(summary.series) == 1
    for number, series in enumerate(summary.series):
        if series.theory is not None:
            label = _("Theory") if alone else _("{name}, theory", name=series_name(lab, study, series))
            role = Role.TRUTH if alone else Role.SERIES
            curves.append(Curve(f"theory-{number}", role, x, series.theory, True, series=number, label=label))
    if study.slope is not None and math.isfinite(summary.series[0].slope):
        line = first.value[-1] * (x / x[-1]) ** study.slope
        curves.append(Curve("limit", Role.TRUTH, x, line, True, label=_("Limiting slope {slope:2}", slope=study.slope)))
    return curves


def _x_axis(parameter: Parameter[Any], study: Study, values: list[Value]) -> Axis:
    if isinstance(parameter, Choice):
        names = tuple(join(parameter.describe(value)) for value in values)
        return Axis(parameter.label, (-0.5, len(values) - 0.5), names=names)
    low, high = float(values[0]), float(values[-1])
    return Axis(parameter.label, (low / 1.1, high * 1.1) if study.log_x else padded(low, high, 0.02), study.log_x)


def study_figure(lab: Lab[Any], result: StudyResult) -> Figure:
    study, summary = result.study, summarise(result, lab)
    parameter = lab.parameter(study.sweep)
    categories = isinstance(parameter, Choice)
    x = np.arange(len(summary.x), dtype=float) if categories else np.array(summary.x, dtype=float)
    shown = [_plotted(study, summary, series) for series in summary.series]
    layers: list[Layer] = []
    y_label = _best_label(lab, study) if study.show_tuned else _quantity(lab, study, summary)
    if _shows_ratios(study, summary):
        y_label = _("Ratio to “{name}”", name=parameter.describe(summary.x[summary.reference_point or 0]))
        layers.append(Rule("one", Role.GUIDE, 1, vertical=False))
    for number, (series, found) in enumerate(zip(summary.series, shown, strict=True)):
        name = plotted_name(lab, study, series)
        if categories:
            shift = min(0.12, 0.7 / len(shown)) * (number - (len(shown) - 1) / 2)
            layers += _category_layers(number, x + shift, found, name)
        else:
            layers += _curve_layers(number, x, found, name, series.slope)
    theory = _theory_curves(lab, study, summary, x, shown[0])
    values = [*(found.value for found in shown), *(curve.y for curve in theory)]
    ends = [end for found in shown for end in (found.low, found.high)]
    log_y = study.log_y and extent(*values)[1] > 0 and not _shows_ratios(study, summary)
    y_range = log_extent(*values, *(f.high for f in shown), decades=12) if log_y else padded(*extent(*values, *ends))
    return Figure(_x_axis(parameter, study, summary.x), Axis(y_label, y_range, log_y), (*layers, *theory))


def study_records(lab: Lab[Any], result: StudyResult) -> list[dict[str, Any]]:
    """The table under names that do not depend on the language."""
    study, summary = result.study, summarise(result, lab)
    records = []
    for point, x in enumerate(summary.x):
        for series in summary.series:
            record: dict[str, Any] = {study.sweep: x, **({study.compare: series.option} if study.compare else {})}
            found = series.estimate
            record |= {
                "readout": series.readout,
                "value": found.value[point],
                "low": found.low[point],
                "high": found.high[point],
            }
            if series.theory is not None:
                record["theory"] = series.theory[point]
            if series.tuned:
                best = series.tuned
                record |= {"best": best.value[point], "best_low": best.low[point], "best_high": best.high[point]}
            if summary.paired:
                record |= {"ratio": series.ratio.value[point], "difference": series.verdict(point)}
            records.append(record)
    return records


def study_table(lab: Lab[Any], result: StudyResult) -> Table:
    study, summary, records = result.study, summarise(result, lab), study_records(lab, result)
    titles: dict[str, Text] = {
        **{name: lab.parameter(name).label for name in (study.sweep, study.compare) if name},
        **({"readout": _("Readout")} if len(study.readouts) > 1 else {}),
        "value": _quantity(lab, study, summary) if len(study.readouts) == 1 else _statistic(study, summary),
        **({} if study.show_tuned else {"low": _("95% from"), "high": _("95% to")}),
        "theory": _("Theory"),
        "best": _best_label(lab, study),
        **({"best_low": _("95% from"), "best_high": _("95% to")} if study.show_tuned else {}),
        "ratio": _("Ratio"),
        "difference": _("In pairs"),
    }

    def cell(name: str, value: Any) -> Cell:
        if name in (study.sweep, study.compare):
            return lab.parameter(name).describe(value)
        if name == "readout":
            return lab.readout(value).label
        return _VERDICTS[value] if name == "difference" else float(value)

    names = [name for name in titles if name in records[0]]
    rows = tuple(tuple(cell(name, record[name]) for name in names) for record in records)
    return Table(tuple(titles[name] for name in names), rows)


def study_notices(lab: Lab[Any], result: StudyResult) -> Iterator[Notice]:
    """The warnings come first and the long list of settings last, since only a few lines are on view."""
    study, summary = result.study, summarise(result, lab)
    if summary.undefined:
        yield Notice(
            _("Outcomes that were undefined or infinite, and left out: {count}.", count=summary.undefined), True
        )
    if summary.cut_short:
        text = _("Best values at an end of the range tried, so perhaps beyond it: {count}.", count=summary.cut_short)
        yield Notice(text, True)
    yield Notice(join(*_method(lab, result, summary), separator=" "))
    yield from _other_settings(lab, study)


def _other_settings(lab: Lab[Any], study: Study) -> Iterator[Notice]:
    """Some settings follow the varied ones, as a model follows its plan. Only the rest may be called held."""
    states = [state for _place, state in cells(lab, study)]
    varied = varied_names(lab, study) - {*study.also} | {SEED.name, *secret_of(lab, study)}
    others = {
        name: value
        for state in states
        for name, value in lab.essential_settings(state.settings).items()
        if name not in varied
    }
    held = {name: value for name, value in others.items() if all(state.values[name] == value for state in states)}
    if following := tuple(lab.parameter(name).label for name in others if name not in held):
        yield Notice(_("Changing along with the study: {names}.", names=following))
    if study.variant:
        yield Notice(_("The object is that of variant {number}.", number=study.variant))
    # What is folded away and untouched, such as a factor's range, would bury the rest.
    minor = {control.name for group in lab.groups if group.folded for control in group.controls}
    told = {name: value for name, value in held.items() if name not in minor or value != lab.parameter(name).default}
    yield Notice(_("Held: {settings}.", settings=lab.in_words(told)))


def _method(lab: Lab[Any], result: StudyResult, summary: Summary) -> Iterator[Text]:
    study = result.study
    yield _(
        "Repeats: {done} of {wanted}, seed {seed}; 95% confidence intervals.",
        done=len(result.outcomes),
        wanted=study.repeats,
        seed=study.seed,
    )
    if study.tuned:
        yield _("Tuned at each point for the lowest mean: {names}.", names=tuned_symbols(lab, study))
    if summary.paired:
        yield _(
            "The table compares with “{name}” in pairs, on the same samples.", name=reference_of(lab, study, summary)
        )
    if summary.why_medians:
        yield summary.why_medians


def reference_of(lab: Lab[Any], study: Study, summary: Summary) -> Text:
    if summary.reference_point is not None:
        return lab.describe({study.sweep: summary.x[summary.reference_point]})
    if study.compare and len(study.options) > 1:
        return lab.describe({study.compare: study.options[0]})
    return lab.readout(study.readouts[0]).label
