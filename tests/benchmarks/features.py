"""Fits, predictions, experiments and the instructor's commands, at their usual size and at ten times that."""

import tempfile
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from engine import RANDOM, pairs
from growth import write_pairs
from marking import write_class
from timing import duration, practilab, print_header, print_row, race, verdict

from practilab.core.density import fit_density
from practilab.core.doe import analysis_of_variance, fit_surface, rotatable_composite, studentised
from practilab.core.framework.document import Bookmark
from practilab.core.labs import LABS, new_document
from practilab.core.median import fit_quantile
from practilab.core.regression import fit_regression
from practilab.core.storage.saving import document_bytes

MOST_GROWTH = 15
"""About what n log n allows for ten times the size."""


def experiment(replicates):
    u = np.repeat(rotatable_composite(4, centre_runs=6), replicates, axis=0)
    return u, 20 - ((u - 0.3) ** 2).sum(axis=1) + RANDOM.standard_normal(len(u))


def analyse(u, y):
    fit = fit_surface(u, y, order=2)
    return analysis_of_variance(fit), studentised(fit), fit.lack_of_fit, fit.stationary_point, fit.band(u)


def in_python(scale):
    (x, y), at, runs = pairs(1000 * scale), np.linspace(0, 10, 512), experiment(2 * scale)
    yield "`fit_density`", "1,000 points", lambda _turn: fit_density(y).predict(at)
    yield "`fit_regression` with its band", "1,000 points", lambda _turn: fit_regression(x, y).band(at)
    yield "`fit_quantile`, q = 0.9, with its band", "1,000 points", lambda _turn: fit_quantile(x, y, 0.9).band(at)
    yield "`fit_surface` with its tests and band", "60 runs", lambda _turn: analyse(*runs)


def commands(folder, scale):
    table, runs, lecture, hand_ins = (folder / name for name in ("table.csv", "runs.csv", "lecture.practilab", "class"))
    write_pairs(table, 1000 * scale)
    np.savetxt(runs, np.column_stack(experiment(2 * scale)), "%.12g", ",", header="a,b,c,d,y", comments="")
    scenes = [Bookmark(lab.id, page.id, lab.initial_state()) for lab in LABS.values() for page in lab.pages[:1]]
    lecture.write_bytes(document_bytes(replace(new_document(), bookmarks=tuple(islice(cycle(scenes), 8 * scale)))))
    write_class(hand_ins, [(variant, ["median"]) for variant in range(1, 1 + 12 * scale)])

    yield "`predict regression`", "1,000 rows", ("predict", "regression", "--data", table)
    yield "`predict median --residuals`", "1,000 rows", ("predict", "median", "--data", table, "--residuals")
    yield "`run doe`", "60 runs", ("run", "doe", "--data", runs, "--x", *"abcd", "--y", "y")
    yield "`report doe`", "60 runs", ("report", "doe", "--data", runs, "--x", *"abcd", "-o", folder / "doe.docx")
    yield "`report median`", "1,000 rows", ("report", "median", "--data", table, "-o", folder / "median.pdf")
    variants = f"1-{12 * scale}"
    yield "`answers median --questions`", "12 variants", ("answers", "median", "--questions", "--variants", variants)
    yield "`slides`", "8 scenes", ("slides", lecture, "-o", folder / "slides.pdf")
    yield "`mark`", "12 files of the median lab", ("mark", hand_ins, "-o", folder / "marks.xlsx")


def main():
    rows = {}
    for scale in (1, 10):
        for name, size, work in in_python(scale):
            rows.setdefault((name, size), []).extend(race(work, seconds=0.3)[0])
        with tempfile.TemporaryDirectory() as folder:
            for name, size, arguments in commands(Path(folder), scale):
                rows.setdefault((name, size), []).append(practilab(*arguments))
    print_header("Work", "Usual size", "Time", "At ten times the size", "Grows", "Limit")
    for titles, (usual, larger) in rows.items():
        limit = verdict(f"{MOST_GROWTH}×", larger <= MOST_GROWTH * usual)
        print_row(*titles, duration(usual), duration(larger), f"{larger / usual:.2g}×", limit)
