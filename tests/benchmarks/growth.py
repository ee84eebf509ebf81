"""Loading, saving, exporting, reports and studies at three sizes, each ten times the last."""

import functools
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from driver import application
from engine import pairs, samples
from timing import duration, practilab, print_header, print_race, print_row

from practilab.core.course.report.parts import of_view
from practilab.core.data.roles import dataset_from
from practilab.core.data.selection import Selection
from practilab.core.data.tables.reader import read_table
from practilab.core.framework import edits
from practilab.core.labs import LABS, new_document
from practilab.core.storage import saving
from practilab.core.studies.design import ready_made
from practilab.core.studies.running import run_study

LAB = LABS["regression"]
SIZES = (10**4, 10**5, 10**6)


def write_pairs(path, n, kind="normal"):
    np.savetxt(path, np.column_stack(pairs(n, samples(n)[kind])), "%.12g", ",", header="x,y", comments="")


def steps(folder, n, kind):
    """Each step's name and work, in an order in which each has what it needs."""
    from practilab.app.export.exhibits import figure_files
    from practilab.app.export.report_file import write_report
    from practilab.app.plot.export import Sheet
    from practilab.core.storage.writing import write_file

    table, work = folder / "table.csv", folder / "work.practilab"
    write_pairs(table, n, kind)
    load = functools.cache(lambda: dataset_from(read_table(table), LAB.needs, Selection())[0])
    yield "Loading a table", load
    state = edits.with_data(LAB, LAB.initial_state(), load())
    document, compute = new_document().with_lab(LAB.id, state), functools.cache(lambda: LAB.whole_scene(state))
    yield f"Every regression figure and readout, {kind} x", compute
    yield "Saving", lambda: write_file(work, saving.document_bytes(document))
    yield "Opening", lambda: saving.open_document(work)
    yield (
        "Drawing the figures as PNG",
        lambda: list(figure_files(LAB, compute().exhibits, Sheet(), "png", state)),
    )
    for name in ("report.docx", "report.pdf"):
        yield (
            f"Writing {name}",
            functools.partial(write_report, folder / name, document, LAB, of_view(document, LAB)),
        )
    yield "`practilab run regression --data`", lambda: practilab("run", "regression", "--data", table)
    study = ready_made(LABS["density"], "error-by-h-and-n")
    yield (
        "A study of 12 values of h, 20 repeats",
        lambda: list(run_study(LABS["density"], replace(study, options=(n,), repeats=20))),
    )


def labs_on_a_table():
    """The median lab fits the regression as well, and two parametric models with their errors."""
    with tempfile.TemporaryDirectory() as folder:
        write_pairs(table := Path(folder, "table.csv"), SIZES[-1])
        rounds = [[practilab("run", lab, "--data", table) for lab in ("median", "regression")] for _round in range(3)]
        times = np.min(rounds, axis=0)
    print_header("Work", "Peer", "Ours", "Peer's", "Faster", "Target")
    print_race("`practilab run median --data`, n = 10⁶", "`practilab run regression --data`", *times, 1 / 1.5)


def main():
    application()
    rows = {}
    with tempfile.TemporaryDirectory() as folder:
        for kind in samples(1):
            for n in SIZES:
                for name, work in steps(Path(folder), n, kind):
                    began = time.perf_counter()
                    work()
                    if len(rows.setdefault(name, [])) < len(SIZES):
                        rows[name].append(duration(time.perf_counter() - began))
                    if kind != "normal" and kind in name:
                        break
    print_header("Work", *(f"n = {n:,}" for n in SIZES))
    for name, times in rows.items():
        print_row(name, *times)
