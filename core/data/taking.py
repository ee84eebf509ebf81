"""Makes a lab's data from the selected rows and columns of a table."""

import re
from dataclasses import dataclass, replace

import numpy as np

from practilab.core.base.arrays import HUGE, Floats, Indices, Mask
from practilab.core.base.memo import memo
from practilab.core.base.numbers import MINUSES, shorten
from practilab.core.base.text import InputError, Text, _
from practilab.core.data.cells import is_missing
from practilab.core.data.dataset import Dataset
from practilab.core.data.options import AmbiguousTable
from practilab.core.data.scales import Clock, Levels, Scale
from practilab.core.data.selection import Exclusions, Selection
from practilab.core.data.table import Column, DataTable
from practilab.core.data.tables.limits import MAX_ROWS

_LOW = re.compile(
    rf"[-{MINUSES}]|l|lo|low(er)?|min|no|none|off|false|absent|without.*|old|slow|cold|small|short"
    r"|низ.*|ниж.*|нет|без.*|мин.*|выкл.*|мал.*|стар.*"
)


def take(table: DataTable, selection: Selection) -> Dataset:
    """The selection names every column. A row with a missing value is left out; any other fault is refused."""
    rows, kept = selection.rows, selection.rows.kept(table)
    if doubtful := sorted(table.doubtful - rows.excluded - rows.restored):
        raise _question_about_rows(table, selection, doubtful)
    for column in map(table.find, (*selection.x, *selection.y, *filter(None, [selection.count]))):
        _refuse_typos(table, selection, column, kept)
    found = _gather(table, selection, kept)
    y_name = "y" if len(selection.y) > 1 else "".join(selection.y)
    return Dataset(
        name=table.name,
        x_names=selection.x,
        x=found.x,
        y_name=y_name,
        y=found.y if selection.y else None,
        blocks=found.blocks if selection.block else None,
        left_out=found.left_out,
        footer_lines=tuple(sorted(table.summaries - rows.restored))[:10],
        example=table.example,
        scales=found.scales,
        excluded=len(rows.excluded),
        table=table,
        selection=selection,
        lines=found.lines,
    )


def with_exclusions(data: Dataset, rows: Exclusions) -> Dataset:
    if data.table is None or rows == data.selection.rows:
        return data
    return take(data.table, replace(data.selection, rows=rows))


@dataclass(frozen=True)
class Gathered:
    x: Floats
    y: Floats
    blocks: Floats
    lines: Indices
    left_out: int
    scales: tuple[Scale, ...]


@memo
def excluded_rows(data: Dataset) -> Gathered | None:
    """What the rows that the user has excluded would add, so that a plot can show them."""
    if data.table is None or not data.excluded:
        return None
    return _gather(data.table, data.selection, data.table.rows_at(data.selection.rows.excluded))


def levels_of(column: Column, kept: Mask) -> list[str]:
    """The distinct words of a column, as they are first written, the low one first."""
    cells = [cell for cell, is_kept in zip(column.cells(), kept.tolist(), strict=True) if is_kept]
    written = {cell.casefold(): cell for cell in reversed(dict.fromkeys(cells))}
    words = [word for word in written if not is_missing(word) and not (word == "0" and "+" in written)]
    if len(words) == 1:  # Beside + or “да”, a dash or “нет” is a level and not a gap.
        words += [word for word in written if is_missing(word) and _LOW.fullmatch(word)][:1]
    return [written[word] for word in sorted(words, key=lambda word: (not _LOW.fullmatch(word), word))]


def _input(column: Column, selection: Selection, kept: Mask) -> tuple[Floats, Scale]:
    if column.kind == "words":
        levels = levels_of(column, kept)
        if len(levels) != 2:
            raise InputError(
                _(
                    "The column {name} has words, and {count} different ones. "
                    "Two can be the levels of an input, and more can only be an experiment's blocks.",
                    name=column.name,
                    count=len(levels),
                )
            )
        low, high = (level.casefold() for level in levels)
        dashes = f"-{MINUSES}" if high == "+" else ""
        codes = {"0": 0.0} | dict.fromkeys(dashes, -1.0) | {low: -1.0, high: 1.0}
        return np.array([codes.get(cell.casefold(), np.nan) for cell in column.cells()]), Levels(*levels)
    if column.kind != "moments":
        return column.values, None
    if column.month_first is not None and selection.day_first is None:
        orders = ((_("The day is first"), True), (_("The month is first"), False))
        question = _("In the column {name}, the day or the month may come first.", name=column.name)
        raise AmbiguousTable(
            question,
            "dates",
            tuple((label, replace(selection, day_first=first)) for label, first in orders),
            ("--dates day-first", "--dates month-first"),
        )
    moments = column.values if column.month_first is None or selection.day_first else column.month_first
    clock = Clock.of(moments[np.isfinite(moments)])
    return (moments - clock.origin) / clock.unit, clock


def _numbers(column: Column) -> Floats:
    if column.kind not in ("numbers", "intervals"):
        raise InputError(_("The column {name} does not hold numbers.", name=column.name))
    return column.values


def _gather(table: DataTable, selection: Selection, wanted: Mask) -> Gathered:
    kept, size = selection.rows.kept(table), len(table.lines)
    inputs, scales = zip(*(_input(table.find(name), selection, kept) for name in selection.x), strict=True)
    x = np.column_stack(inputs)
    y = np.column_stack([_numbers(table.find(name)) for name in selection.y] or [np.zeros(size)])
    counts = _numbers(table.find(selection.count)) if selection.count else np.ones(size)
    blocks = np.zeros(size)
    if selection.block:
        labels = [cell.casefold() for cell in table.find(selection.block).cells()]
        order = dict.fromkeys(
            label for label, is_kept in zip(labels, kept, strict=True) if is_kept and not is_missing(label)
        )
        numbers = {label: float(number) for number, label in enumerate(order)}
        blocks = np.array([numbers.get(label, np.nan) for label in labels])
    whole = np.isfinite(y) & (np.isfinite(x).all(axis=1) & np.isfinite(blocks + counts))[:, None]
    rows, replicates = np.nonzero(whole & wanted[:, None])
    left_out = int(wanted.sum()) * y.shape[1] - len(rows)
    if selection.count:
        if (counts[rows] % 1).any() or (counts[rows] < 0).any() or counts[rows].clip(0, HUGE).sum() > MAX_ROWS:
            raise InputError(
                _("Frequencies must be whole numbers from 0 that add up to at most {limit}.", limit=MAX_ROWS)
            )
        rows, replicates = (each.repeat(counts[rows].astype(np.intp)) for each in (rows, replicates))
    return Gathered(
        x[rows], y[rows, replicates], blocks[rows], table.lines[rows], left_out, scales if any(scales) else ()
    )


def _refuse_typos(table: DataTable, selection: Selection, column: Column, kept: Mask) -> None:
    if column.kind != "words" and len(typos := np.flatnonzero(np.isinf(column.values) & kept)):
        line, cell = int(table.lines[typos[0]]), shorten(column.cells()[typos[0]])
        problem = (
            _("'{cell}' is not a date or a time.", cell=cell)
            if column.kind == "moments"
            else _("'{text}' is not a number.", text=cell)
        )
        raise BadCells(
            _("Line {line}, column {name}: {problem}", line=line, name=column.name, problem=problem),
            table.lines[typos].tolist(),
        )


class BadCells(InputError):
    """Cells of a chosen column that are not of its kind. Excluding their lines would get past them."""

    def __init__(self, message: Text, lines: list[int]) -> None:
        super().__init__(message)
        self.lines = lines


def _question_about_rows(table: DataTable, selection: Selection, lines: list[int]) -> AmbiguousTable:
    line, text = lines[0], table.quote(lines[0])
    question = _("Line {line}, '{text}', may be a measurement, or a total or a heading.", line=line, text=text)
    readings = (
        (_("Keep as data: {lines}", lines=lines[:9]), replace(selection, rows=selection.rows.restoring(lines, table))),
        (_("Exclude: {lines}", lines=lines[:9]), replace(selection, rows=selection.rows.excluding(lines, table))),
    )
    listed = " ".join(map(str, lines[:30]))
    return AmbiguousTable(question, "rows", readings, (f"--include {listed}", f"--exclude {listed}"))
