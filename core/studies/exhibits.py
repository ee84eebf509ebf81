"""A study's plot, table and notices, and the page that every lab gets for them."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from practilab.core.document import Study, StudyResult
from practilab.core.lab import STUDY_PAGE, Exhibit, Lab, Model, Page, Undefined
from practilab.core.labs.ranges import extent, log_extent, padded
from practilab.core.parameters import Choice
from practilab.core.scene import (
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
    strokes,
)
from practilab.core.studies.design import base_settings
from practilab.core.studies.summary import Estimate, Series, Summary, summarise
from practilab.core.text import Text, _, join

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

    exhibits: tuple[Exhibit[Model], ...] = (
        Exhibit("study", _("The study's result"), lambda model: study_figure(lab, result_of(model))),
        Exhibit("study-table", _("The study in numbers"), lambda model: study_table(lab, result_of(model))),
    )
    notices = partial(_page_notices, lab)
    page = Page(STUDY_PAGE, _("Study"), ("study",), ("study-table",), companions_height=2, own_notices=notices)
    return replace(lab, exhibits=(*lab.exhibits, *exhibits), pages=(*lab.pages, page))


def _page_notices(lab: Lab[Any], model: Model) -> Iterator[Notice]:
    return study_notices(lab, model.state.study) if model.state.study else iter(())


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
    return _("Median over the repeats") if summary.by_medians else _("Mean over the repeats")


def _best_label(lab: Lab[Any], study: Study) -> Text:
    return _("Best {names}", names=tuple(dict.fromkeys(study.tuned)))


def plotted_name(lab: Lab[Any], study: Study, series: Series) -> Text:
    return _best_label(lab, study) if study.show_tuned and not study.compare else series_name(lab, study, series)


def _plotted(study: Study, summary: Summary, series: Series) -> Estimate:
    if study.show_tuned and series.tuned:
        return series.tuned
    if summary.reference_point is None:
        return series.estimate
    # Paired differences are far sharper than the values themselves.
    base, difference = series.estimate.value[summary.reference_point], series.difference
    return Estimate(*(1 + part / base for part in (difference.value, difference.low, difference.high)))


def study_figure(lab: Lab[Any], result: StudyResult) -> Figure:
    study, summary = result.study, summarise(result, lab)
    parameter = lab.parameter(study.sweep)
    categories = isinstance(parameter, Choice)
    x = np.arange(len(summary.x), dtype=float) if categories else np.array(summary.x, dtype=float)
    layers: list[Layer] = []
    shown = [_plotted(study, summary, series) for series in summary.series]
    for number, (series, found) in enumerate(zip(summary.series, shown, strict=True)):
        name = plotted_name(lab, study, series)
        at = x + 0.1 * (number - (len(shown) - 1) / 2) if categories else x
        if categories:
            bars = strokes(at, at), strokes(found.low, found.high)
            layers.append(Curve(f"interval-{number}", Role.SERIES, *bars, series=number, faint=True))
        else:
            if math.isfinite(series.slope):
                name = _("{name}, slope {slope:2}", name=name, slope=series.slope)
            layers.append(Band(f"band-{number}", Role.SERIES, x, found.low, found.high, series=number))
            layers.append(Curve(f"curve-{number}", Role.SERIES, x, found.value, series=number, label=name))
        marker: Marker = _MARKERS[number % 4] if categories else "dot"
        label = name if categories else ""
        layers.append(
            Points(
                f"points-{number}",
                Role.SERIES,
                at,
                found.value,
                marker,
                1 + 0.4 * categories,
                series=number,
                label=label,
            )
        )
        if series.theory is not None:
            layers.append(
                Curve(f"theory-{number}", Role.TRUTH, x, series.theory, True, label="" if number else _("Theory"))
            )
    if study.slope is not None and math.isfinite(summary.series[0].slope):
        line = shown[0].value[-1] * (x / x[-1]) ** study.slope
        layers.append(Curve("limit", Role.TRUTH, x, line, True, label=_("Limiting slope {slope:2}", slope=study.slope)))
    y_label = _best_label(lab, study) if study.show_tuned else _quantity(lab, study, summary)
    if summary.reference_point is not None and not study.show_tuned:
        y_label = _("Ratio to “{name}”", name=parameter.describe(summary.x[summary.reference_point]))
        layers.insert(0, Rule("one", Role.GUIDE, 1, vertical=False))
    values = [*(found.value for found in shown), *(each.theory for each in summary.series if each.theory is not None)]
    log_y = study.log_y and extent(*values)[1] > 0
    y_range = (
        log_extent(*values, decades=12)
        if log_y
        else padded(*extent(*values, *(part for f in shown for part in (f.low, f.high))))
    )
    if categories:
        x_axis = Axis(
            parameter.label, (-0.5, len(x) - 0.5), names=tuple(join(parameter.describe(v)) for v in summary.x)
        )
    else:
        x_axis = Axis(
            parameter.label, (x[0] / 1.1, x[-1] * 1.1) if study.log_x else padded(x[0], x[-1], 0.02), study.log_x
        )
    return Figure(x_axis, Axis(y_label, y_range, log_y), tuple(layers))


def study_records(lab: Lab[Any], result: StudyResult) -> list[dict[str, Any]]:
    """The table under names that do not depend on the language."""
    study, summary = result.study, summarise(result, lab)
    compared = len(summary.series) > 1 or summary.reference_point is not None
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
                record["best"] = series.tuned.value[point]
            if compared:
                record |= {"ratio": series.ratio[point], "difference": series.verdict(point)}
            records.append(record)
    return records


def study_table(lab: Lab[Any], result: StudyResult) -> Table:
    study, summary, records = result.study, summarise(result, lab), study_records(lab, result)
    titles: dict[str, Text] = {
        **{name: lab.parameter(name).label for name in (study.sweep, study.compare) if name},
        **({"readout": _("Readout")} if len(study.readouts) > 1 else {}),
        "value": _quantity(lab, study, summary),
        "low": _("95% from"),
        "high": _("95% to"),
        "theory": _("Theory"),
        "best": _best_label(lab, study),
        "ratio": _("Ratio"),
        "difference": _("In pairs"),
    }

    def cell(name: str, value: Any) -> Cell:
        if name in (study.sweep, study.compare):
            return lab.parameter(name).describe(value)
        return (
            lab.readout(value).label
            if name == "readout"
            else _VERDICTS[value]
            if name == "difference"
            else float(value)
        )

    names = [name for name in titles if name in records[0]]
    rows = tuple(tuple(cell(name, record[name]) for name in names) for record in records)
    return Table(tuple(titles[name] for name in names), rows)


def study_notices(lab: Lab[Any], result: StudyResult) -> Iterator[Notice]:
    study, summary, settings = result.study, summarise(result, lab), base_settings(lab, result.study)
    varied = {study.sweep, study.compare, *study.also, *study.tuned}
    ruled = {name for each in varied - {""} for name in lab.parameter(each).implies}
    rules = {name: each.implies for name, each in lab.parameters().items()}
    fixed = {
        name: value
        for name, value in lab.essential_settings(settings).items()
        if name not in {*varied, *ruled, "seed"} and not ruled & rules[name].keys()
    }
    yield Notice(
        _(
            "Repeats: {done} of {wanted}, seed {seed}. The bands are 95% confidence intervals. Held: {fixed}.",
            done=len(result.outcomes),
            wanted=study.repeats,
            seed=study.seed,
            fixed=lab.describe(fixed),
        )
    )
    if len(summary.series) > 1:
        name = series_name(lab, study, summary.series[0])
        yield Notice(_("All curves see the same samples. The table compares each with “{name}”, in pairs.", name=name))
    if summary.by_medians:
        yield Notice(_("Cauchy noise has no mean, so the repeats are summarised by their medians."))
    if summary.undefined:
        yield Notice(
            _("Outcomes that were undefined or infinite, and left out: {count}.", count=summary.undefined), True
        )
