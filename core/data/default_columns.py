"""Which of a table's columns a lab takes when the user has not said."""

from collections.abc import Sequence

from practilab.core.data.dataset import Columns, Needs
from practilab.core.data.tables import RawTable

_X_NAMES, _Y_NAMES = {"x", "х"}, {"y", "у"}  # Latin and Cyrillic.
_BLOCK_NAMES = {"block", "блок"}
_BOOKKEEPING_NAMES = {"run", "order", "replicate", "id", "index", "опыт", "порядок", "повтор", "номер", "№", "#"}


def _stem(name: str) -> str:
    return name.casefold().rstrip("0123456789₁₂₃₄₅₆₇₈₉ _")


def _numbered(names: Sequence[str], stems: set[str]) -> tuple[str, ...]:
    """The columns such as y1, y2, … among the names."""
    return tuple(name for name in names if name[-1:].isdigit() and _stem(name) in stems)


def _called(names: Sequence[str], wanted: set[str]) -> tuple[str, ...]:
    return tuple(name for name in names if name.casefold() in wanted)[:1]


def complete_columns(table: RawTable, needs: Needs, chosen: Columns) -> Columns:
    """The chosen columns under their names in the table, with the natural choice for any left out."""
    x = tuple(table.find(name) for name in chosen.x)
    y: tuple[str, ...] = ()
    for name in chosen.y if needs.output else ():
        wanted = _Y_NAMES if name.strip().casefold() in _Y_NAMES else {name.strip().casefold()}
        is_stem = needs.experiment and not _called(table.names, wanted)
        y += (is_stem and _numbered(table.names, wanted)) or (table.find(name),)
    block = table.find(chosen.block) if chosen.block and needs.experiment else ""
    if needs.experiment and not block:
        block = "".join(_called([name for name in table.names if name not in (*x, *y)], _BLOCK_NAMES))
    free = [name for name in table.numeric if name not in (*x, *y, block)]
    # Under a header, a first column with no name is a row counter, as pandas and R write one.
    skipped = _BOOKKEEPING_NAMES | ({"1"} if table.options.header and table.names[0] == "1" else set())
    free = [name for name in free if name.casefold() not in skipped] or free
    if needs.experiment:
        y = y or _numbered(free, _Y_NAMES) or _called(free, _Y_NAMES) or _last_output(free)
        # What stands right of the output is worked out from it, such as a mean or a variance.
        before = [name for name in free if y and table.names.index(name) < table.names.index(y[0])]
        return Columns(x or tuple(before or (name for name in free if name not in y)), y, block)
    y = y or (_called(free, _Y_NAMES) if needs.output else ())
    free = [name for name in free if name not in y]
    x = x or _called(free, _X_NAMES) or tuple(free[:1])
    if needs.output and not y:
        y = tuple(name for name in free if name not in x)[:1]
    return Columns(x, y)


def _last_output(names: Sequence[str]) -> tuple[str, ...]:
    """The last column, with its replicates if that leaves enough factors."""
    replicates = _numbered(names, {_stem(names[-1])} - {""}) if names else ()
    return replicates if replicates and len(names) - len(replicates) >= 2 else tuple(names[-1:])
