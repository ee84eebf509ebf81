"""The real data sets that ship with the program, and their credits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from practilab.core.base.text import Text, _
from practilab.core.data.dataset import Columns, Dataset, Needs, take_columns
from practilab.resources import FOLDER


@dataclass(frozen=True)
class Example:
    id: str
    title: Text
    file: str
    columns: Columns

    def load(self, needs: Needs) -> Dataset:
        from practilab.core.data.tables import read_table

        table = read_table(FOLDER / "data" / self.file)
        return replace(take_columns(table, self.file, needs, self.columns), example=self.id)


CREDITS = {
    "faithful.csv": _("Härdle (1991); Azzalini and Bowman (1990); as in R datasets"),
    "mcycle.csv": _("Silverman (1985); as in R MASS"),
    "engel.csv": _("Koenker and Bassett (1982); public domain; as in R quantreg"),
    "nine-runs.csv": _("Simulated for this project"),
    "chemreact.csv": _("Myers, Montgomery and Anderson-Cook (2009), table 7.6; as in R rsm"),
}
SAMPLES = (
    Example("eruptions", _("Old Faithful: eruption length"), "faithful.csv", Columns(("eruptions",))),
    Example("waiting", _("Old Faithful: waiting time"), "faithful.csv", Columns(("waiting",))),
)
PAIRS = (
    Example("mcycle", _("Motorcycle crash"), "mcycle.csv", Columns(("times",), ("accel",))),
    Example("engel", _("Income and food expenditure"), "engel.csv", Columns(("income",), ("foodexp",))),
    Example(
        "faithful", _("Old Faithful: waiting against length"), "faithful.csv", Columns(("eruptions",), ("waiting",))
    ),
)
EXPERIMENTS = (
    Example("nine-runs", _("Nine runs, three replicates"), "nine-runs.csv", Columns(("u1", "u2"), ("y",))),
    Example(
        "chemreact", _("Chemical yield in two blocks"), "chemreact.csv", Columns(("Time", "Temp"), ("Yield",), "Block")
    ),
)
EXAMPLES = {example.id: example for example in (*SAMPLES, *PAIRS, *EXPERIMENTS)}


def credit(data: Dataset) -> Text:
    return CREDITS[EXAMPLES[data.example].file] if data.example in EXAMPLES else ""


def data_notices(data: Dataset | None) -> Iterator[Text]:
    if data and data.edited and not data.keeps_truth:
        yield _("You have edited these data by hand.")
    if data and data.left_out:
        yield _("Rows left out for an empty or NA cell: {count}.", count=data.left_out)
    if data and data.footer_lines:
        yield _("Lines under the data, taken for totals or notes and left out: {lines}.", lines=data.footer_lines)
    if data and credit(data):
        yield _("Data: {credit}.", credit=credit(data))


def data_title(data: Dataset) -> Text:
    if data.keeps_truth:
        return _("Edited sample")
    title = _("Variant {number}", number=data.variant) if data.variant else data.name
    return _("{name}, edited", name=title) if data.edited else title
