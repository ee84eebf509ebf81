"""The plan's matrix and the journal, and typing measurements into them."""

import math
from dataclasses import replace

import numpy as np

from practilab.core import doe
from practilab.core.base.arrays import Floats, Indices
from practilab.core.base.numbers import parse_number
from practilab.core.base.text import InputError, Text, _, subscript
from practilab.core.data.cells import is_missing
from practilab.core.data.scales import Levels, Scale, shown_on
from practilab.core.doe.least_squares import without_rounding
from practilab.core.doe.terms import is_square
from practilab.core.framework.scene import Absent, Cell, Edit, Gesture, Table
from practilab.core.framework.state import LabState
from practilab.core.labs.doe import journal
from practilab.core.labs.doe.journal import Results, Runs
from practilab.core.labs.doe.model import DoeModel
from practilab.core.labs.doe.parameters import MOST_REPLICATES, UNITS, measured
from practilab.core.labs.doe.terms import offered_terms

Columns = list[tuple[Text, list[Cell]]]
TYPING_HINT = _("Type or paste the measured y into the shaded cells.")


def cells_of(values: Floats, scale: Scale = None) -> list[Cell]:
    return [None if math.isnan(value) else shown_on(scale, value) for value in values.tolist()]


def _numbering(results: Results) -> Columns:
    numbers: Columns = [("№", list(range(1, len(results.points) + 1)))]
    if results.blocks is not None:
        numbers.append((_("Block"), (results.blocks.astype(int) + 1).tolist()))
    return numbers


def natural_columns(model: DoeModel, points: Floats) -> Columns:
    return [(model.factor_label(j), cells_of(column, model.scale(j))) for j, column in enumerate(points.T)]


def _output_columns(results: Results) -> Columns:
    shown = results.y[:, :MOST_REPLICATES].T
    if len(shown) == 1:
        return [("y", cells_of(shown[0]))]
    return [*(("y" + subscript(i + 1), cells_of(y)) for i, y in enumerate(shown)), ("ȳ", cells_of(results.means))]


def _table(model: DoeModel, left: Columns, right: Columns, typed: int, edit: Edit, extra: int = 0) -> Table:
    """`typed` of the right-hand columns take measurements. The last `extra` rows are sums."""
    columns = left + right
    count = len(left[0][1])
    rows = tuple(tuple(cells[i] if i < len(cells) else None for _title, cells in columns) for i in range(count))
    typing = measured(model.settings) or (model.settings.has_data and edit is type_in_journal)
    return Table(
        tuple(title for title, _cells in columns),
        rows,
        edit=edit,
        editable=(range(count - extra if typing else 0), range(len(left), len(left) + typed)),
        strong_rows=frozenset(range(count - extra, count)),
        hint=TYPING_HINT if typing else "",
    )


def row_weights(model: DoeModel) -> Floats:
    """How much each point counts in the sums: 1, or its number of runs in a file with unequal replicates."""
    counts = model.results.counts
    return counts.astype(float) if model.state.data and np.ptp(counts) else np.ones(len(counts))


def centred_matrix(model: DoeModel) -> tuple[list[str], Floats]:
    """The model's columns over the plan's points, each square less its mean, as in the hand calculation."""
    terms = offered_terms(model.settings)
    matrix = doe.model_matrix(model.coded_plan, terms)
    matrix -= np.average(matrix, axis=0, weights=row_weights(model)) * [is_square(term) for term in terms]
    names = ["x′" + subscript(term[0] + 1) if is_square(term) else doe.term_column(term) for term in terms]
    return names, matrix.round(13)


def column_products(model: DoeModel) -> Floats:
    """XᵀX for the centred columns."""
    matrix = centred_matrix(model)[1]
    return np.asarray((matrix.T * row_weights(model) @ matrix).round(9))


def _hand_sums(model: DoeModel, columns: Floats) -> dict[Text, Floats]:
    """The two sums for each column and, where it is the coefficient, their ratio."""
    results, weights, products = model.results, row_weights(model), column_products(model)
    divisors, weighted_y = np.diag(products), weights * np.where(weights, results.means, 0)
    sums = without_rounding(weighted_y @ columns, 100 * np.abs(weighted_y) @ np.abs(columns))
    rows: dict[Text, Floats] = {"(x, x)": divisors, "(x, ȳ)": sums}
    orthogonal = divisors.all() and np.count_nonzero(products) == len(divisors)
    complete = np.isfinite(model.sheet.y).all()
    if orthogonal and complete and results.blocks is None and not model.uses_journal:
        rows[_("Ratio β")] = sums / divisors
    return rows


def summary(model: DoeModel) -> Table:
    levels: Columns = [
        (model.factor_label(j), cells_of(column, scale))
        if isinstance(scale := model.scale(j), Levels)
        else ("x" + subscript(j + 1), cells_of(column))
        for j, column in enumerate(model.coded_plan.T)
    ]
    return _table(
        model, _numbering(model.results) + levels, _output_columns(model.results), model.replicates, type_in_plan
    )


def matrix(model: DoeModel) -> Table:
    results = model.results
    left, right = _numbering(results), _output_columns(results)
    if results.y.shape[1] > 1:
        right.append(("s²", cells_of(results.variances)))
    if model.settings[UNITS] == "natural":
        return _table(model, left + natural_columns(model, results.points), right, model.replicates, type_in_plan)
    names, columns = centred_matrix(model)
    sums = _hand_sums(model, columns)
    left[0][1].extend(sums)
    cells = np.vstack([columns, *sums.values()]).T
    left += [(name, cells_of(column)) for name, column in zip(names, cells, strict=True)]
    table = _table(model, left, right, model.replicates, type_in_plan, extra=len(sums))
    if row_weights(model).max() > 1:
        return replace(table, hint=_("The replicates are unequal, so the sums count each point once for every run."))
    return replace(table, hint=table.hint or _("When the columns are orthogonal, each coefficient is (x, ȳ)/(x, x)."))


def _journal_results(model: DoeModel) -> Results:
    """Newest first, so that the step just made is on view."""
    places, u = journal.with_factors(model.state.runs, model.factors)
    results = Results.of_rows(u, model.outputs(u, places))
    return Results(results.points[::-1], results.y[::-1])


def journal_table(model: DoeModel) -> Table | Absent:
    results = _journal_results(model)
    if not len(results.points):
        return Absent(_("The journal is empty. The search records its plans and steps here."))
    left: Columns = [("№", list(range(len(results.points), 0, -1))), *natural_columns(model, results.points)]
    table = _table(model, left, _output_columns(results), min(results.y.shape[1], MOST_REPLICATES), type_in_journal)
    return replace(table, newest_first=True)


def with_typed(model: DoeModel, gesture: Gesture, runs: Runs, places: Indices) -> LabState:
    """Put typed or pasted cells into the journal. `places` has the place of each editable cell."""

    y = runs.y.copy()
    for row, cells in enumerate(gesture.cells, gesture.index):
        for column, text in enumerate(cells, gesture.column):
            if row >= places.shape[0] or column >= places.shape[1] or places[row, column] < 0:
                raise InputError(_("The pasted cells do not fit the shaded ones, so nothing was changed."))
            try:
                value = np.nan if is_missing(text.strip()) else parse_number(text)
            except InputError as error:
                raise InputError(_("Row {row}: {problem}", row=row + 1, problem=error.message)) from None
            if abs(value) > 1e50:
                raise InputError(_("Row {row}: the number is too large.", row=row + 1))
            y[places[row, column]] = value
    return model.state.with_runs(Runs(runs.u, y))


def type_in_plan(model: DoeModel, gesture: Gesture) -> LabState:
    return with_typed(model, gesture, model.journal_with_plan(), model.places)


def type_in_journal(model: DoeModel, gesture: Gesture) -> LabState:
    points, replicates = (results := _journal_results(model)).points, results.y.shape[1]
    runs = journal.recorded(model.state.runs, points, replicates)
    return with_typed(model, gesture, runs, journal.locate(runs, points, replicates))
