"""Reads tables as the labs do."""

from pathlib import Path

import numpy as np

from practilab.core.data.roles import dataset_from
from practilab.core.data.selection import Needs, Selection
from practilab.core.data.tables.reader import read_table

CASES = Path(__file__).parent / "data" / "cases"
SAMPLE, PAIRS, EXPERIMENT = Needs(output=False), Needs(), Needs((2, 7), experiment=True)
_THREE = {"beta_1": 2.9687, "beta_2": -1.2063, "beta_3": 5.9812, "pure_error_variance": 0.5031}
RIGHT = {
    "totals.csv": ("density", {"n": 6, "mean": 170}),
    "subtotals.csv": ("density", {"n": 4, "mean": 172.5}),
    "counter.csv": ("density", {"mean": 172.5}),
    "numbered-columns.csv": ("regression", {"n": 8}),
    "frequency.csv": ("density", {"n": 600, "mean": 169.58, "deviation": 6.7907}),
    "dates.csv": ("regression", {"n": 120, "step": 1}),
    "dates.xlsx": ("regression", {"n": 120, "step": 1}),
    "logger.csv": ("regression", {"n": 150, "step": 0.5}),
    "oscilloscope.csv": ("regression", {"n": 400, "step": 1e-6}),
    "minitab.csv": ("doe", {"stationary_1": 43.7689, "stationary_2": 156.3157, "pure_error_variance": 0.010833}),
    "rsm.csv": ("doe", {"stationary_1": 7.436, "stationary_2": 18.0295}),
    "two-responses.txt": ("doe", {"stationary_1": 47.0786, "stationary_2": 87.3996, "stationary_3": 2.6004}),
    "text-factor.csv": ("doe", _THREE),
    "plus-minus.csv": ("doe", _THREE),
}
"""Tables that release 1.0.0 misread, with their labs. The readouts are from numpy, statsmodels and R."""


def load(source, needs, **chosen):
    return dataset_from(read_table(source), needs, Selection(**chosen))[0]


def names(table):
    return tuple(column.name for column in table.columns)


def numbers(table):
    """The columns of numbers without the summaries, with None for a gap."""
    kept = ~table.rows_at(table.summaries)
    columns = (column for column in table.columns if column.kind == "numbers")
    return {each.name: [None if np.isnan(v) else v for v in each.values[kept].tolist()] for each in columns}
