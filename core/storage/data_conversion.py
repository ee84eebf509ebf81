"""Tables and data sets, to and from the present format. Data from a table are saved as their selection alone."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from practilab.core.base.arrays import Floats
from practilab.core.data.dataset import Dataset
from practilab.core.data.examples import is_own
from practilab.core.data.scales import Clock, Levels, Scale
from practilab.core.data.selection import Exclusions, Selection
from practilab.core.data.table import Column, DataTable
from practilab.core.data.taking import take
from practilab.core.storage import version_2 as saved
from practilab.core.storage.validation import require

Store = Callable[[NDArray[Any]], saved.Array]
Fetch = Callable[[saved.Array], Floats]


def _saved_rows(rows: Exclusions) -> saved.Exclusions:
    return saved.Exclusions(tuple(sorted(rows.excluded)), tuple(sorted(rows.restored)))


def live_rows(rows: saved.Exclusions) -> Exclusions:
    return Exclusions(frozenset(rows.excluded), frozenset(rows.restored))


def saved_table(table: DataTable, listed: Exclusions | None, store: Store) -> saved.Table:
    columns = tuple(
        saved.Column(
            each.name,
            each.number,
            each.kind,
            store(each.values),
            each.text,
            None if each.month_first is None else store(each.month_first),
        )
        for each in table.columns
    )
    return saved.Table(
        table.name,
        columns,
        store(table.lines),
        tuple(sorted(table.summaries)),
        tuple(sorted(table.doubtful)),
        table.example,
        _saved_rows(listed) if listed else None,
    )


def live_table(part: saved.Table, fetch: Fetch) -> DataTable:
    lines = fetch(part.lines)
    require(lines.ndim == 1 and part.columns and (np.abs(lines) < 2**31).all(), "tables")
    require((np.diff(lines, prepend=0) >= 1).all(), "tables")
    columns = []
    for each in part.columns:
        values, other = fetch(each.values), None if each.month_first is None else fetch(each.month_first)
        arrays = [values] if other is None else [values, other]
        is_words = each.kind == "words"
        require(is_words or all(array.shape == lines.shape for array in arrays), "tables")
        require(each.text.count("\n") + 1 == len(lines) or not (is_words or each.text), "tables")
        if each.kind == "moments":
            require(all((np.abs(array[np.isfinite(array)]) < 1e12).all() for array in arrays), "tables")
        columns.append(Column(each.name, each.number, each.kind, values, each.text, other))
    table = DataTable(
        part.name,
        tuple(columns),
        lines.astype(np.intp),
        frozenset(part.summaries),
        frozenset(part.doubtful),
        part.example,
    )
    require(table.rows_at(table.doubtful).sum() == len(table.doubtful), "tables")
    return table


def saved_selection(chosen: Selection, table: int) -> saved.Selection:
    return saved.Selection(
        table, chosen.x, chosen.y, chosen.block, chosen.count, chosen.day_first, _saved_rows(chosen.rows)
    )


def selected_data(part: saved.Selection, tables: Sequence[DataTable]) -> Dataset:
    require(0 <= part.table < len(tables) and part.x, "selection")
    return take(
        tables[part.table], Selection(part.x, part.y, part.block, part.count, part.day_first, live_rows(part.rows))
    )


def _saved_scale(scale: Scale) -> saved.Clock | saved.Levels | None:
    if isinstance(scale, Clock):
        return saved.Clock(scale.origin, scale.unit)
    return saved.Levels(scale.low, scale.high) if scale else None


def _live_scale(part: saved.Clock | saved.Levels | None) -> Scale:
    if isinstance(part, saved.Clock):
        return Clock(part.origin, part.unit)
    return Levels(part.low, part.high) if part else None


def saved_data(data: Dataset, store: Store) -> saved.Data:
    y, blocks = (None if each is None else store(each) for each in (data.y, data.blocks))
    return saved.Data(
        name=data.name,
        x_names=data.x_names,
        x=store(data.x),
        y_name=data.y_name,
        y=y,
        blocks=blocks,
        left_out=data.left_out,
        footer_lines=data.footer_lines,
        keeps_truth=data.keeps_truth,
        example=data.example,
        edited=data.edited,
        scales=tuple(map(_saved_scale, data.scales)),
        excluded=data.excluded,
    )


def live_data(part: saved.Data, fetch: Fetch) -> Dataset:
    y, blocks = (None if each is None else fetch(each) for each in (part.y, part.blocks))
    require(len(part.scales) in (0, len(part.x_names)) and 0 <= part.left_out <= 10**7, "data")
    data = Dataset(
        name=part.name,
        x_names=part.x_names,
        x=fetch(part.x),
        y_name=part.y_name,
        y=y,
        blocks=blocks,
        left_out=part.left_out,
        footer_lines=part.footer_lines,
        keeps_truth=part.keeps_truth,
        example=part.example,
        edited=part.edited,
        scales=tuple(map(_live_scale, part.scales)),
        excluded=part.excluded,
    )
    return data if data.edited or data.keeps_truth or not is_own(data) else _with_table(data)


def _with_table(data: Dataset) -> Dataset:
    """Version 1 kept only the chosen columns. They become a table, with an empty row for each that was left out."""
    named = [*zip(data.x_names, data.x.T, strict=True), (data.y_name, data.y), ("block", data.blocks)]
    present = {name: values for name, values in named if values is not None}
    if len(present) < sum(values is not None for _name, values in named):
        return data  # A column was taken twice.
    footer = np.unique(np.clip(data.footer_lines, 1, 2**30)).astype(np.intp)
    rows = len(data.x) + data.left_out
    own = np.setdiff1d(np.arange(1, rows + len(footer) + 1), footer)[:rows]
    lines = np.union1d(own, footer)
    columns = []
    for number, (name, values) in enumerate(present.items(), 1):
        columns.append(Column(name, number, "numbers", np.full(len(lines), np.nan)))
        columns[-1].values[lines.searchsorted(own[: len(values)])] = values
    y = () if data.y is None else (data.y_name,)
    chosen = Selection(data.x_names, y, block="" if data.blocks is None else "block", count="")
    return take(DataTable(data.name, tuple(columns), lines, frozenset(footer.tolist())), chosen)
