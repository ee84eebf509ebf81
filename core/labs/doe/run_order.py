"""The order in which the runs were made."""

import re

import numpy as np

from practilab.core.base.arrays import Indices
from practilab.core.data.dataset import Dataset
from practilab.core.simulation.streams import Stream, uniforms

# The first name that fits wins: our own sheet has both Order and Run, and Design-Expert's has only Run.
_ORDER_NAMES = (r"run[ ._]?order|order|порядок.*|очер[её]д.*", r"run")


def shuffled(count: int, seed: int) -> Indices:
    """Each run's number, from 1, in a random order, so that a drift cannot pass for an effect."""
    return _ranks(np.argsort(uniforms(seed, Stream.RUN_ORDER, count)))


def order_in_table(data: Dataset) -> Indices:
    """From the table's column of run order, which may start again in each block, or else that of its rows."""
    rows = np.arange(len(data.x))
    if data.table is None or data.lines is None:
        return rows + 1
    columns = [each for each in data.table.columns if each.kind == "numbers" and each.name not in data.selection.names]
    for column in (each for name in _ORDER_NAMES for each in columns if re.fullmatch(name, each.name.casefold())):
        order = column.values[data.table.lines.searchsorted(data.lines)]
        for blocks in (0 * rows, *([] if data.blocks is None else [data.blocks])):
            if np.isfinite(order).all() and len(set(zip(blocks, order, strict=True))) == len(rows):
                return _ranks(np.lexsort((order, blocks)))
    return rows + 1


def _ranks(sequence: Indices) -> Indices:
    return np.argsort(sequence) + 1
