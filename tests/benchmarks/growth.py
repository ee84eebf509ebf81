"""Loading, saving, exporting, reports and studies at three sizes, each ten times the last."""

import functools
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from driver import application
from engine import pairs, samples
from timing import duration, print_header, print_row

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


def steps(folder, n, kind):
    """Each step's name and work, in an order in which each has what it needs."""
    from practilab.app.export.exhibits import figure_files
    from practilab.app.export.report_file import write_report
    from practilab.app.plot.export import Sheet
    from practilab.core.storage.writing import write_file

    table, work = folder / "table.csv", folder / "work.practilab"
    np.savetxt(table, np.column_stack(pairs(n, samples(n)[kind])), "%.12g", ",", header="x,y", comments="")
    load = functools.cache(lambda: dataset_from(read_table(table), LAB.needs, Selection())[0])
    yield "Loading a table", load
    state = edits.with_data(LAB, LAB.initial_state(), load())
    document, compute = new_document().with_lab(LAB.id, state), functools.cache(lambda: LAB.whole_scene(state))
    yield f"Every regression figure and readout, {kind} x", compute
    yield "Saving", lambda: write_file(work, saving.document_bytes(document))
    yield "Opening", lambda: saving.open_document(work)
    yield "Drawing the figures as PNG", lambda: list(figure_files(LAB, compute().exhibits, Sheet(), "png"))
    for name in ("report.docx", "report.pdf"):
        yield (
            f"Writing {name}",
            functools.partial(write_report, folder / name, document, LAB, of_view(document, LAB)),
        )
    command = [sys.executable, "-c", "from practilab.app.cli import main; main()", "run", "regression", "--data", table]
    yield "`practilab run regression --data`", lambda: subprocess.run(command, check=True, capture_output=True)
    study = ready_made(LABS["density"], "error-by-h-and-n")
    yield (
        "A study of 12 values of h, 20 repeats",
        lambda: list(run_study(LABS["density"], replace(study, options=(n,), repeats=20))),
    )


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
