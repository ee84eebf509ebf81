"""Numbers that the user brought in, or a simulated sample that the user has edited."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from practilab.core.base.arrays import HUGE, Floats
from practilab.core.base.text import InputError, _

if TYPE_CHECKING:
    from practilab.core.data.tables import RawTable


@dataclass(frozen=True, eq=False)
class Dataset:
    """x is rows × inputs. An edited sample `keeps_truth`: the lab's parameters still describe its object."""

    name: str
    x_names: tuple[str, ...]
    x: Floats
    y_name: str = ""
    y: Floats | None = None
    blocks: Floats | None = None
    left_out: int = 0
    footer_lines: tuple[int, ...] = ()
    keeps_truth: bool = False
    example: str = ""
    variant: int = 0
    edited: bool = False

    def __post_init__(self) -> None:
        columns = [column for column in (self.y, self.blocks) if column is not None]
        if self.x.shape[1:] != (len(self.x_names),) or any(c.shape != self.x.shape[:1] for c in columns):
            raise InputError(_("The columns of the data differ in length."))
        if len(self.x) < 2:
            raise InputError(_("At least two complete rows are needed; found {rows}.", rows=len(self.x)))
        if not all(np.abs(column).max(initial=0) <= HUGE for column in (self.x, *columns)):
            raise InputError(_("The data hold a number beyond ±{limit}: rescale the column.", limit=HUGE))


@dataclass(frozen=True)
class Columns:
    """The user's choice of columns. Several y columns are replicates."""

    x: tuple[str, ...] = ()
    y: tuple[str, ...] = ()
    block: str = ""


@dataclass(frozen=True)
class Needs:
    """What a lab takes from a table."""

    inputs: tuple[int, int] = (1, 1)
    output: bool = True
    most_rows: int = 1_000_000
    experiment: bool = False


def take_columns(table: "RawTable", name: str, needs: Needs, columns: Columns) -> Dataset:
    fewest, most = needs.inputs
    if not fewest <= len(columns.x) <= most:
        raise InputError(
            _(
                "Input columns chosen: {found}. This lab takes at least {fewest} and at most {most}.",
                found=len(columns.x),
                fewest=fewest,
                most=most,
            )
        )
    if needs.output and (not columns.y or (len(columns.y) > 1 and not needs.experiment)):
        raise InputError(_("This lab needs one column of numbers for the output y, besides the input."))
    distinct = (*columns.x, *(columns.y if needs.experiment else ()), columns.block)
    if twice := next((column for column in distinct if distinct.count(column) > 1), ""):
        raise InputError(_("The column {name} is chosen twice.", name=twice))
    x = np.column_stack([table.numbers(column) for column in columns.x])
    y = np.column_stack([table.numbers(column) for column in columns.y] or [np.zeros(len(x))])
    blocks = np.zeros(len(x))
    if columns.block:
        labels = [label.casefold() for label in table.labels(columns.block)]
        numbers = {label: float(index) for index, label in enumerate(dict.fromkeys(labels))}
        blocks = np.array([numbers[label] if label else np.nan for label in labels])
    x, blocks = np.repeat(x, y.shape[1], axis=0), np.repeat(blocks, y.shape[1])
    outputs = y.ravel()
    kept = ~(np.isnan(x).any(axis=1) | np.isnan(outputs) | np.isnan(blocks))
    if kept.sum() > needs.most_rows:
        raise InputError(_("This lab takes at most {limit} rows.", limit=needs.most_rows))
    return Dataset(
        name,
        columns.x,
        x[kept],
        columns.y[0] if len(columns.y) == 1 else "y" if columns.y else "",
        outputs[kept] if needs.output else None,
        blocks[kept] if columns.block else None,
        left_out=int((~kept).sum()),
        footer_lines=table.footer_lines[:10],
    )
