"""The real data sets that ship with the program, and their credits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from practilab.core.base.text import Text, _, join
from practilab.core.data.dataset import Dataset
from practilab.core.data.scales import Clock
from practilab.core.data.selection import Selection
from practilab.core.data.taking import take
from practilab.resources import FOLDER


@dataclass(frozen=True)
class Example:
    id: str
    title: Text
    file: str
    columns: Selection

    def load(self) -> Dataset:
        from practilab.core.data.tables.reader import read_table

        return take(replace(read_table(FOLDER / "data" / self.file), example=self.id), self.columns)


CREDITS = {
    "faithful.csv": _("Härdle (1991); Azzalini and Bowman (1990); as in R datasets"),
    "mcycle.csv": _("Silverman (1985); as in R MASS"),
    "engel.csv": _("Koenker and Bassett (1982); public domain; as in R quantreg"),
    "nine-runs.csv": _("Simulated for this project"),
    "chemreact.csv": _("Myers, Montgomery and Anderson-Cook (2009), table 7.6; as in R rsm"),
}
# Each column's name as a message, and its unit if that is known. The English name is the file's, which --x takes.
_COLUMNS: dict[str, dict[str, tuple[Text, Text]]] = {
    "faithful.csv": {"eruptions": (_("eruptions"), _("min")), "waiting": (_("waiting"), _("min"))},
    "mcycle.csv": {"times": (_("times"), _("ms")), "accel": (_("accel"), "g")},
    "engel.csv": {"income": (_("income"), _("francs")), "foodexp": (_("foodexp"), _("francs"))},
    "chemreact.csv": {"Time": (_("Time"), _("min")), "Temp": (_("Temp"), ""), "Yield": (_("Yield"), "%")},
}
SAMPLES = (
    Example("eruptions", _("Old Faithful: eruption length"), "faithful.csv", Selection(("eruptions",))),
    Example("waiting", _("Old Faithful: waiting time"), "faithful.csv", Selection(("waiting",))),
)
PAIRS = (
    Example("mcycle", _("Motorcycle crash"), "mcycle.csv", Selection(("times",), ("accel",))),
    Example("engel", _("Income and food expenditure"), "engel.csv", Selection(("income",), ("foodexp",))),
    Example("faithful", _("Old Faithful: wait and length"), "faithful.csv", Selection(("eruptions",), ("waiting",))),
)
EXPERIMENTS = (
    Example("nine-runs", _("Nine runs, three replicates"), "nine-runs.csv", Selection(("u1", "u2"), ("y",))),
    Example(
        "chemreact",
        _("Chemical yield in two blocks"),
        "chemreact.csv",
        Selection(("Time", "Temp"), ("Yield",), "Block"),
    ),
)
EXAMPLES = {example.id: example for example in (*SAMPLES, *PAIRS, *EXPERIMENTS)}

FROM_LESSON = "lesson"
"""In place of an example's name, for a table that a lesson carries."""


def credit(data: Dataset) -> Text:
    return CREDITS[EXAMPLES[data.example].file] if data.example in EXAMPLES else ""


def column_label(data: Dataset, name: str, *, with_unit: bool = True) -> Text:
    """What a reader sees for a column. Only an example's are translated: any other name is the user's own text."""
    known = _COLUMNS.get(EXAMPLES[data.example].file, {}) if data.example in EXAMPLES else {}
    label, unit = known.get(name, (name, ""))
    return join(label, ", ", unit) if unit and with_unit else label


def output_label(data: Dataset | None) -> Text:
    return column_label(data, data.y_name) if data else "y"


def is_own(data: Dataset) -> bool:
    """Whether the user opened these data, or has changed what they were given."""
    is_as_given = data.example in EXAMPLES and (not data.table or data.selection == EXAMPLES[data.example].columns)
    return data.edited or not (is_as_given or data.example == FROM_LESSON)


def row_notices(data: Dataset) -> Iterator[Text]:
    """What has become of the table's rows. A report prints these too."""
    if data.excluded:
        lines = sorted(data.selection.rows.excluded)
        first = (*lines[:10], "…") if len(lines) > 10 else tuple(lines)
        listed = _(" Lines: {lines}.", lines=first) if lines else ""
        yield join(_("Rows excluded: {count}.", count=data.excluded), listed)
    if data.left_out:
        yield _("Rows left out for an empty or NA cell: {count}.", count=data.left_out)
    if data.footer_lines:
        yield _("Lines taken for totals or headings, and left out: {lines}.", lines=data.footer_lines)
    if data.selection.count:
        yield _("Each value is counted as many times as the column {name} says.", name=data.selection.count)
    for name, scale in zip(data.x_names, data.scales, strict=False):
        if isinstance(scale, Clock):
            yield _("{name} is counted in {unit} from {origin}.", name=name, origin=scale.show(0), unit=scale.unit_name)
        elif scale:
            yield _("{name} is coded as −1 for {low} and +1 for {high}.", name=name, low=scale.low, high=scale.high)
    if data.table and any(data.table.find(name).kind == "intervals" for name in data.x_names):
        yield _("Each interval stands for its midpoint.")


def data_notices(data: Dataset) -> Iterator[Text]:
    if data.edited and not data.keeps_truth:
        yield _("You have edited these data by hand.")
    if credit(data):
        yield _("Data: {credit}.", credit=credit(data))


def data_title(data: Dataset) -> Text:
    if data.keeps_truth:
        return _("Edited sample")
    return _("{name}, edited", name=data.name) if data.edited else data.name
