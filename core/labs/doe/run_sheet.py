"""The run sheet: what to set and measure, in the order in which to do it."""

import numpy as np

from practilab.core.base.arrays import Floats, Indices
from practilab.core.base.text import _, join
from practilab.core.framework.scene import Gesture, Table
from practilab.core.framework.state import LabState
from practilab.core.labs.doe import journal
from practilab.core.labs.doe.model import DoeModel
from practilab.core.labs.doe.ranges import beyond_ranges, outside
from practilab.core.labs.doe.tables import TYPING_HINT, Columns, cells_of, natural_columns, with_typed

_ADVICE = _("The runs are in random order. The ⋯ button saves the sheet as CSV; open it again when y is filled in.")
_GO_ON = _("Star points and steps along the path, from the page “Search”, join this sheet.")


def _steps(model: DoeModel) -> tuple[Indices, Floats]:
    """The places and points of what else was added to a table: steps on the path, and measured points left behind."""
    places, u = journal.with_factors(model.state.runs, model.factors)
    others = ~np.isin(places, model.places) & model.settings.has_data
    return places[others], u[others]


def run_sheet(model: DoeModel) -> Table:
    sheet, (places, steps), data = model.sheet, _steps(model), model.state.data
    turn = np.argsort(sheet.order)
    u, y = np.vstack([sheet.u[turn], steps]), np.append(sheet.y[turn], model.outputs(steps, places))
    columns: Columns = [(_("Order"), list(range(1, len(u) + 1)))]
    if data is None:
        point, replicate = np.divmod(turn, model.replicates)
        columns += [(_("Run"), (point + 1).tolist()), (_("Replicate"), (replicate + 1).tolist())]
    elif sheet.blocks is not None or len(steps):
        blocks = np.zeros(len(turn)) if sheet.blocks is None else sheet.blocks[turn]
        blocks = np.append(blocks, np.full(len(steps), blocks.max() + 1))
        columns.append((_("Block"), (blocks.astype(int) + 1).tolist()))
    columns += [*natural_columns(model, u), (model.output_label, cells_of(y))]
    y_column, given = len(columns) - 1, len(data.x) if data else 0
    beyond = np.asarray(outside(model, u).any(axis=1))
    if beyond.any():
        columns.append((_("Note"), [_("out of range") if is_beyond else None for is_beyond in beyond.tolist()]))
    typed = range(0) if model.settings.simulated else range(given, len(u))
    return Table(
        tuple(title for title, _cells in columns),
        tuple(zip(*(cells for _title, cells in columns), strict=True)),
        edit=type_in_sheet,
        editable=(typed, range(y_column, y_column + 1)),
        strong_rows=frozenset(np.flatnonzero(beyond).tolist()),
        hint=join(_GO_ON if data else _ADVICE, TYPING_HINT if typed else "", separator="\n"),
        digits=6,
        footnote=beyond_ranges(model),
    )


def type_in_sheet(model: DoeModel, gesture: Gesture) -> LabState:
    given = len(model.sheet.y) - model.places.size
    own = model.places.ravel()[np.argsort(model.sheet.order[given:])]
    places = np.concatenate([np.full(given, -1), own, _steps(model)[0]])
    return with_typed(model, gesture, model.journal_with_plan(), places[:, None])
