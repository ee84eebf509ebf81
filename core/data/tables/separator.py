"""Works out the separator: the one that makes the first lines into even columns of numbers."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from practilab.core.base.text import InputError, _
from practilab.core.data.cells import is_missing, is_number
from practilab.core.data.options import SEPARATOR_WORDS, AmbiguousTable, ReadOptions
from practilab.core.data.tables.layout import Layout, find_layout, is_value, stripped
from practilab.core.data.tables.splitting import split_rows

_NEVER_IN_NUMBERS = ("\t", ";", "|")
_ALSO_IN_NUMBERS = {
    ",": _("Columns separated by commas"),
    " ": _("Columns separated by spaces"),
    "": _("One column"),
}
_BADLY_CUT = re.compile(r"\d *[;\t|]|[;\t|] *[-−]?\d|^[-\d.]*,$")


@dataclass(frozen=True)
class _Trial:
    layout: Layout
    sound_rows: float


def choose_separator(sample: Sequence[str], options: ReadOptions) -> str:
    """The separator of these first lines, or a question if several fit as well."""
    candidates = (*_NEVER_IN_NUMBERS, *_ALSO_IN_NUMBERS)
    trials = {sign: trial for sign in candidates if (trial := _try(sample, replace(options, separator=sign)))}
    if not trials:
        return ""
    most = max(trial.sound_rows for trial in trials.values())
    best = [sign for sign, trial in trials.items() if trial.sound_rows == most]
    if best[0] in _NEVER_IN_NUMBERS:
        return best[0]

    if "," in trials and "" in best:
        # Is 170,25 one number or two? The decimal mark tells, and so does a header like "x,y".
        if options.decimal is not None:
            return "," if options.decimal == "." and "," in best else ""
        if _lists_names(trials[""].layout.header):
            best = [","] if "," in best else [",", ""]
    if len(best) > 1:
        raise _question(best, sample, options)
    return best[0]


def _lists_names(header: list[str] | None) -> bool:
    """A comma with a space after it may only set off a unit, as in "Height, cm"."""
    return header is not None and re.search(r",\S", header[0]) is not None


def _try(sample: Sequence[str], options: ReadOptions) -> _Trial | None:
    rows = []
    with suppress(InputError):  # the sample may end inside a quoted cell
        for row in split_rows(sample, options.separator or "", sample):
            rows.append(row)
    rows = stripped(rows)
    layout = find_layout(rows, options)
    if layout is None or (layout.width == 1 and options.separator):
        return None
    named = layout.header is not None and len(layout.header) == layout.width
    sound = named + sum(_is_sound(cells, layout) for _line, cells in rows[layout.start :])
    # Spaces can cut a date off a line whose numbers stay stuck together.
    return _Trial(layout, sound if any(is_number(cell) for _line, cells in rows for cell in cells) else sound / 2)


def _is_sound(cells: list[str], layout: Layout) -> bool:
    if all(map(is_missing, cells)):
        return True
    return (
        len(cells) == layout.width
        and all(is_value(cells[column]) or is_missing(cells[column]) for column in layout.numeric)
        and not any(map(_is_badly_cut, cells))
    )


def _is_badly_cut(cell: str) -> bool:
    """Whether the cell still holds the true separator, like "25;68" or "25 68" cut from between commas."""
    pieces = cell.replace(",", " ").split()
    several_numbers = len(pieces) > 1 and all(map(is_number, pieces)) and not is_number(cell)
    return several_numbers or _BADLY_CUT.search(cell) is not None


def _question(separators: list[str], sample: Sequence[str], options: ReadOptions) -> AmbiguousTable:
    return AmbiguousTable(
        _("This may be one column with decimal commas or two columns.")
        if separators == [",", ""]
        else _("The columns can be split in several ways."),
        "separator",
        tuple((_ALSO_IN_NUMBERS[sign], replace(options, separator=sign)) for sign in separators),
        tuple(f"--separator {word}" for word, sign in SEPARATOR_WORDS.items() if sign in separators),
        tuple((number, line.strip()) for number, line in enumerate(sample, 1) if line.strip()),
    )
