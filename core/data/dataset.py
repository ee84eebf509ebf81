"""Numbers that the user brought in, or a simulated sample that the user has edited."""

from dataclasses import dataclass

import numpy as np

from practilab.core.base.arrays import HUGE, Floats, Indices
from practilab.core.base.text import InputError, _
from practilab.core.data.scales import Scale
from practilab.core.data.selection import UNDECIDED, Selection
from practilab.core.data.table import DataTable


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
    edited: bool = False
    scales: tuple[Scale, ...] = ()
    """One for each input, or none if all are plain numbers."""
    excluded: int = 0
    table: DataTable | None = None
    """Until they are edited, data from a table are its `selection`, and `lines` tell where each row came from."""
    selection: Selection = UNDECIDED
    lines: Indices | None = None

    def __post_init__(self) -> None:
        columns = [column for column in (self.y, self.blocks) if column is not None]
        if self.x.shape[1:] != (len(self.x_names),) or any(c.shape != self.x.shape[:1] for c in columns):
            raise InputError(_("The columns of the data differ in length."))
        if len(self.x) < 2:
            raise InputError(_("At least two complete rows are needed; found {rows}.", rows=len(self.x)))
        if not all(np.abs(column).max(initial=0) <= HUGE for column in (self.x, *columns)):
            raise InputError(_("The data hold a number beyond ±{limit}: rescale the column.", limit=HUGE))

    def scale(self, index: int = 0) -> Scale:
        return self.scales[index] if self.scales else None
