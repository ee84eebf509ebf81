"""The real data sets that ship with the program, and their credits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from practilab.core.base.text import Text, _
from practilab.core.data.dataset import Columns, Dataset, Needs, take_columns
from practilab.resources import FOLDER


@dataclass(frozen=True)
class Example:
    title: Text
    file: str
    columns: Columns
    labs: tuple[str, ...]
    credit: Text


_FAITHFUL = _("Härdle (1991); Azzalini and Bowman (1990); as in R datasets")
_SMOOTHING = ("regression", "median")

EXAMPLES = {
    "eruptions": Example(
        _("Old Faithful: eruption length"), "faithful.csv", Columns(("eruptions",)), ("density",), _FAITHFUL
    ),
    "waiting": Example(_("Old Faithful: waiting time"), "faithful.csv", Columns(("waiting",)), ("density",), _FAITHFUL),
    "mcycle": Example(
        _("Motorcycle crash"),
        "mcycle.csv",
        Columns(("times",), ("accel",)),
        _SMOOTHING,
        _("Silverman (1985); as in R MASS"),
    ),
    "engel": Example(
        _("Income and food expenditure"),
        "engel.csv",
        Columns(("income",), ("foodexp",)),
        _SMOOTHING,
        _("Koenker and Bassett (1982); public domain; as in R quantreg"),
    ),
    "faithful": Example(
        _("Old Faithful: waiting against length"),
        "faithful.csv",
        Columns(("eruptions",), ("waiting",)),
        _SMOOTHING,
        _FAITHFUL,
    ),
    "nine-runs": Example(
        _("Nine runs, three replicates"),
        "nine-runs.csv",
        Columns(("u1", "u2"), ("y",)),
        ("doe",),
        _("Simulated for this project"),
    ),
    "chemreact": Example(
        _("Chemical yield in two blocks"),
        "chemreact.csv",
        Columns(("Time", "Temp"), ("Yield",), "Block"),
        ("doe",),
        _("Myers, Montgomery and Anderson-Cook (2009), table 7.6; as in R rsm"),
    ),
}


def load_example(example_id: str, needs: Needs) -> Dataset:
    from practilab.core.data.tables import read_table

    example = EXAMPLES[example_id]
    table = read_table(FOLDER / "data" / example.file)
    return replace(take_columns(table, example.file, needs, example.columns), example=example_id)


def data_notices(data: Dataset | None) -> Iterator[Text]:
    if data and data.edited and not data.keeps_truth:
        yield _("You have edited these data by hand.")
    if data and data.left_out:
        yield _("Rows left out for an empty or NA cell: {count}.", count=data.left_out)
    if data and data.footer_lines:
        yield _("Lines under the data, taken for totals or notes and left out: {lines}.", lines=data.footer_lines)
    if data and data.example in EXAMPLES:
        yield _("Data: {credit}.", credit=EXAMPLES[data.example].credit)


def data_title(data: Dataset) -> Text:
    if data.keeps_truth:
        return _("Edited sample")
    title = _("Variant {number}", number=data.variant) if data.variant else data.name
    return _("{name}, edited", name=title) if data.edited else title
