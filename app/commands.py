"""The commands that need no display."""

import json
import math
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from practilab.app.launch import start_qt
from practilab.app.system.language import language, tr
from practilab.core.base.text import InputError, _, join
from practilab.core.course import variants
from practilab.core.data.dataset import Dataset
from practilab.core.data.examples import EXAMPLES
from practilab.core.data.options import ReadOptions
from practilab.core.data.roles import dataset_from, remarks
from practilab.core.data.selection import Selection
from practilab.core.data.table import DataTable
from practilab.core.framework import edits, sources
from practilab.core.framework.document import Document
from practilab.core.framework.lab import Lab
from practilab.core.framework.parameters import Option
from practilab.core.framework.scene import Absent, Notice, Table
from practilab.core.framework.table_text import csv_bytes, dataset_rows, separated
from practilab.core.labs import LABS, new_document
from practilab.core.labs.predictions import AT, PREDICTIONS
from practilab.core.labs.smoothing.residuals import RESIDUALS
from practilab.core.storage.writing import check_target, write_all, write_file
from practilab.core.studies import design, summary
from practilab.core.studies.exhibits import plotted_name, study_notices, study_records, study_table
from practilab.resources import FOLDER

_SELECTING = ("x", "y", "block", "count", "dates", "exclude", "include")
_READING = ("sheet", "separator", "decimal", "encoding", "header")


def run(options: Namespace) -> None:
    lab = LABS[options.lab]
    model = lab.model(_document(lab, options).labs[lab.id])
    readings = lab.readings(model)
    if options.json:
        print(json.dumps({reading.name: _json_value(reading.value) for reading in readings}, indent=1))
    else:
        print(_aligned(((reading.label, join(reading.shown, " ", reading.reason)) for reading in readings), "<"))
    _print_notices(lab.notices(model))


def predict(options: Namespace) -> None:
    lab, wanted = LABS[options.lab], RESIDUALS if options.residuals else PREDICTIONS
    if wanted.id not in lab.exhibits():
        raise InputError(_("This lab has no table “{title}”.", title=wanted.title))
    if options.at and options.residuals:
        raise InputError(_("Residuals exist only at the sample's points. Give --at or --residuals, not both."))
    state = _document(lab, options).labs[lab.id]
    model = lab.model(edits.set_values(lab, state, AT.to(";".join(options.at))) if options.at else state)
    table = lab.make(model, wanted)
    if not isinstance(table, Table):
        raise InputError(table.reason if isinstance(table, Absent) else wanted.title)
    _print_csv(table)
    _print_notices((*lab.notices(model, brief=True), *map(Notice, filter(None, [table.footnote]))))


def export(options: Namespace) -> None:
    lab = LABS[options.lab]
    start_qt(window=False)
    from practilab.app.export.exhibits import figure_file_name, figure_files
    from practilab.app.plot.export import Sheet

    for exhibit in lab.exhibits().values():
        check_target(options.output / figure_file_name(lab, exhibit.id, options.format), _inputs(options))
    sheet = Sheet(options.size[0], options.size[1], options.dpi, options.mono)
    scene = lab.whole_scene(state := _document(lab, options).labs[lab.id])
    for path in write_all(options.output, figure_files(lab, scene.exhibits, sheet, options.format, state)):
        print(path)
    _print_notices(scene.notices)


def report(options: Namespace) -> None:
    lab = LABS[options.lab]
    start_qt(window=False)
    from practilab.app.export.report_file import write_report
    from practilab.core.course.report.answers import omissions
    from practilab.core.course.report.parts import of_view, parts_of

    check_target(options.output, _inputs(options))
    document = _document(lab, options)
    state, collected = document.labs[lab.id], parts_of(document, lab)
    if options.collected and not collected:
        raise InputError(_("No items were collected for this lab's report."))
    notices = lab.notices(model := lab.model(state))
    lab.readings(model)  # Settings that the lab refuses must not pass as an empty report.
    write_report(options.output, document, lab, collected if options.collected else of_view(document, lab))
    print(options.output)
    if collected and not options.collected:
        notices += (Notice(_("The file has items collected for the report. --collected writes those instead.")),)
    _print_notices((*notices, *map(Notice, omissions(document, lab))))


def slides(options: Namespace) -> None:
    start_qt(window=False)
    from practilab.app.lecture.slides import write_slides
    from practilab.core.storage.saving import open_document

    output, suffix = options.output, options.output.suffix.lower()
    if suffix[1:].isalpha() and suffix != ".pdf" and not output.is_dir():
        raise InputError(_("Slides go to a .pdf file or to a folder, not to {path}.", path=str(output)))
    document = open_document(options.file)
    for path in write_slides(output, document, as_pdf=suffix == ".pdf", dark=options.dark, inputs=[options.file]):
        print(path)


def answers(options: Namespace) -> None:
    lab, numbers = LABS[options.lab], variants.parse_variants(options.variants)
    files = {number: f"{lab.id}-{number}.csv" for number in numbers if options.samples}
    for name in files.values():
        check_target(options.samples / name)
    if options.questions:
        from practilab.core.course.grading.tasks import key_table
        from practilab.core.storage.class_folder import open_assignment

        table = key_table(open_assignment(options.assignment), lab, numbers, language())
    elif options.assignment:
        raise InputError(_("--assignment gives the questions, so it needs --questions."))
    else:
        table = variants.key_table(lab, numbers, language())
    _print_csv(table)
    if options.samples:
        samples = ((number, dataset_rows(variants.sample_of(lab, number))) for number in numbers)
        write_all(options.samples, ((files[number], csv_bytes(rows, language())) for number, rows in samples))


def mark(options: Namespace) -> None:
    from practilab.core.storage.class_folder import mark_folder, remembered_assignment
    from practilab.core.storage.spreadsheets import check_spreadsheet, write_spreadsheet

    check_spreadsheet(options.output)
    assignment = options.assignment or remembered_assignment(options.folder)
    with _progress_bar() as show_share:
        book = mark_folder(options.folder, assignment, language(), show_share)
    write_spreadsheet(options.output, book.sheets(language()), language())
    print(options.output)
    _print_notices(Notice(join(row.file, ": ", row.facts[0])) for row in book.rows if not row.marks)


def study(options: Namespace) -> None:
    from tqdm import tqdm

    from practilab.core.studies.running import run_study

    lab = LABS[options.lab]
    if options.name is None:
        titles = {name: tr(title) for name, (title, _study) in lab.studies.items()}
        print(json.dumps(list(titles)) if options.json else _aligned(titles.items(), "<"))
        return
    if options.output:
        check_target(options.output)
    chosen = design.adjusted(lab, design.ready_made(lab, options.name), _assignments(options), options.repeats)
    with tqdm(total=chosen.repeats, unit="", leave=False) as bar:
        for result in run_study(lab, chosen):
            bar.update(len(result.outcomes) - bar.n)
    table, series = study_table(lab, result), summary.summarise(result, lab).series
    sloped = [each for each in series if math.isfinite(each.slope)]
    if options.json:
        records = [{key: _json_value(value) for key, value in row.items()} for row in study_records(lab, result)]
        slopes = {"slope": sloped[0].slope, "slopes": [_json_value(each.slope) for each in series]} if sloped else {}
        theory = {} if chosen.slope is None else {"theoretical_slope": chosen.slope}
        print(
            json.dumps({"table": records, "repeats": chosen.repeats, "seed": chosen.seed, **slopes, **theory}, indent=1)
        )
    else:
        print(_aligned((table.columns, *table.rows), ">"))
        for each in sloped:
            print(tr(_("{name}, slope {slope:2}", name=plotted_name(lab, chosen, each), slope=each.slope)))
        if chosen.slope is not None:
            print(tr(_("Limiting slope {slope:2}", slope=chosen.slope)))
    if options.output:
        write_file(options.output, csv_bytes((table.columns, *table.rows), language()))
    _print_notices(study_notices(lab, result))


@contextmanager
def _progress_bar() -> Iterator[Callable[[float], None]]:
    """It appears only in a terminal, and only if the work lasts."""
    from tqdm import tqdm

    with tqdm(total=1, bar_format="{l_bar}{bar}|", delay=1, leave=False, disable=None) as bar:
        yield lambda share: bar.update(share - bar.n)


def _print_csv(table: Table) -> None:
    print(separated([table.columns, *table.rows], language(), digits=10).replace("\r", ""), end="")


def _aligned(rows: Iterable[Sequence[object]], side: str) -> str:
    texts = [[tr(cell, 6) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    return "\n".join(
        "  ".join(f"{text:{side}{width}}" for text, width in zip(row, widths, strict=True)).rstrip() for row in texts
    )


def _assignments(options: Namespace) -> dict[str, str]:
    for assignment in options.set:
        if "=" not in assignment:
            raise InputError(_("--set takes NAME=VALUE, such as n=500, not “{given}”.", given=assignment))
    return {name.strip().lower(): value for name, value in (assignment.split("=", 1) for assignment in options.set)}


def _document(lab: Lab[Any], options: Namespace) -> Document:
    """The saved work or the defaults, then the variant, the table and --set."""
    document = new_document()
    if options.file:
        from practilab.core.storage.saving import open_document

        document = open_document(options.file)
    if options.variant is not None:
        document = variants.choose_variant(document, options.variant)
    if options.reveal:
        document = variants.reveal(document, lab.id)
    state = document.labs[lab.id]
    table = _read(lab, options) if options.data else state.data and state.data.table
    usable = (*_SELECTING, *_READING) if options.data else _SELECTING if table else ()
    given = [name for name in (*_SELECTING, *_READING) if getattr(options, name) not in (None, [])]
    if idle := tuple(f"--{name}" for name in given if name not in usable):
        raise InputError(_("{options}: these describe a table. Give the table with --data.", options=idle))
    if table and (options.data or given):
        data = _dataset(lab, table, sources.selection_in(document, lab.id, table), options)
        document = sources.show_data(document, lab, data)
        state = document.labs[lab.id]
    changes = _assignments(options)
    state = sources.set_values(document, lab, state, changes)
    asked = ((lab.parameter(name), value) for name, value in changes.items())
    idle = tuple(p.name for p, value in asked if not p.takes_effect(state.settings) or state[p] != p.check(value))
    if needs := lab.needs:
        applies = {"y": needs.output, "block": needs.experiment, "count": not needs.output}
        idle += tuple(f"--{name}" for name in given if not applies.get(name, True))
    if idle:
        text = _(
            "These parameters do not apply here or give way to a later one, and have no effect: {names}.", names=idle
        )
        _print_notices([Notice(text)])
    return document.with_lab(lab.id, state)


def _inputs(options: Namespace) -> list[Path]:
    return [path for path in (options.file, options.data and _table_file(options.data)[0]) if path]


def _table_file(path: Path) -> tuple[Path, str]:
    """The file that --data means, and the example's name if it is one."""
    for name, example in EXAMPLES.items():
        if Path(example.file) == path and not os.path.lexists(path):
            return FOLDER / "data" / path, name
    return path, ""


def _read(lab: Lab[Any], options: Namespace) -> DataTable:
    from practilab.core.data.loading import read_safely

    lab.table_needs()
    source, example = _table_file(options.data)
    reading = ReadOptions(options.sheet, options.separator, options.decimal, options.encoding, options.header)
    with _progress_bar() as show_share:
        return replace(read_safely(source, reading, show_share), example=example)


def _dataset(lab: Lab[Any], table: DataTable, last: Selection, options: Namespace) -> Dataset:
    """The options change the selection that the saved work had, if any."""
    if absent := sorted(
        {*options.exclude, *options.include} - {*table.lines[table.rows_at(options.exclude + options.include)].tolist()}
    ):
        raise InputError(_("The table has no row on line {line}.", line=absent[0]))
    block, count = (
        was if name is None else "" if name.lower() == "none" else name
        for name, was in ((options.block, last.block), (options.count, last.count))
    )
    rows = last.rows.excluding(options.exclude, table).restoring(options.include, table)
    day_first = last.day_first if options.dates is None else options.dates == "day-first"
    chosen = Selection(tuple(options.x) or last.x, tuple(options.y) or last.y, block, count, day_first, rows)
    data, passed_over = dataset_from(table, lab.table_needs(), chosen)
    guessed = not chosen.x or (data.y is not None and not chosen.y)
    notes = list(remarks(table, passed_over if guessed else {}))
    if guessed:
        notes.insert(
            0, _("Columns used: {names}. --x and --y choose others.", names=(*data.x_names, *data.selection.y))
        )
    if data.selection.block and not chosen.block:
        notes.append(_("The column {name} gives the blocks. --block none leaves them out.", name=data.selection.block))
    _print_notices(map(Notice, notes))
    return data


def _json_value(value: object) -> object:
    if isinstance(value, Option):
        return value.id
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _print_notices(notices: Iterable[Notice]) -> None:
    for notice in notices:
        print(tr(notice.text), file=sys.stderr)
