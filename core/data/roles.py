"""Which of a table's columns a lab takes when the user has not said, and why it passes over the others.

The shape of the values decides. A heading counts only where shapes are alike, as with x = 1, 2, 3… and a row counter.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice

import numpy as np

from practilab.core.base.arrays import Floats, Mask
from practilab.core.base.numbers import shorten
from practilab.core.base.text import InputError, Text, _, join
from practilab.core.data.dataset import Dataset
from practilab.core.data.options import AmbiguousTable
from practilab.core.data.plan_roles import choose_for_experiment, numbered
from practilab.core.data.selection import Needs, Selection
from practilab.core.data.table import Column, DataTable
from practilab.core.data.taking import take

_BOOKKEEPING = re.compile(r"(№|#|n°|номер).*|run|order|rep(licate)?|id|index|no\.?|nr\.?|опыт|порядок|повтор|п/п")
_INPUT = re.compile(
    r"(x|х|t|time|days?|weeks?|months?|years?|hours?|age|время|день|сутки|неделя|месяц|год|час|возраст)\b.*"
)
_FREQUENCY = re.compile(r"(counts?|freq\w*|частот\w*|число|кол-во|количество)\b.*|[nfm]_?[iᵢ]?")
_COUNTS_ROWS = _("it numbers the rows")

_TINY = 1e-150
"""The square of anything much smaller is zero."""


def choose(table: DataTable, needs: Needs, chosen: Selection) -> tuple[Selection, dict[str, Text]]:
    """The selection with all that was left open filled in, and the reason for each column that it does not use."""
    kept = chosen.rows.kept(table)
    _check_rows(int(kept.sum()), needs)
    chosen = _by_their_names(table, needs, chosen)
    kept &= ~table.rows_at(table.doubtful)
    fullest = max(int(np.isfinite(each.values[kept]).sum()) if each.kind != "words" else 0 for each in table.columns)
    free = [column for column in table.columns if column.name not in chosen.names]
    reasons = {each.name: reason for each in free if (reason := _unfit(each, kept, fullest, needs.experiment))}
    if needs.experiment:
        usable = [each for each in free if each.name not in reasons]
        chosen = choose_for_experiment(table, usable, chosen, kept, reasons)
    elif needs.output:
        chosen = _for_curve(free, chosen, reasons)
    else:
        chosen = _for_sample(table, free, chosen, kept, reasons)
    unused = (column.name for column in table.columns if column.name not in chosen.names)
    return chosen, {name: reasons.get(name, _("another column is used instead")) for name in unused}


def dataset_from(table: DataTable, needs: Needs, chosen: Selection) -> tuple[Dataset, dict[str, Text]]:
    """The data that a lab takes from a table, and why it passes over the other columns."""
    selection, passed_over = choose(table, needs, chosen)
    try:
        check(selection, needs)
    except InputError as error:
        raise InputError(join(error.message, *remarks(table, passed_over), separator=" ")) from None
    return take_for(table, needs, selection), passed_over


def take_for(table: DataTable, needs: Needs, selection: Selection) -> Dataset:
    check(selection, needs)
    data = take(table, selection)
    _check_rows(len(data.x), needs)
    # Not a rule of Dataset itself, because saved work may hold such a column and must open.
    if any(0 < np.abs(column).max() < _TINY for column in (*data.x.T, data.y) if column is not None):
        raise InputError(_("A column has only numbers within ±{limit}: rescale it.", limit=_TINY))
    return data


def _check_rows(count: int, needs: Needs) -> None:
    if count > needs.most_rows:
        raise InputError(_("This lab takes at most {limit} rows.", limit=needs.most_rows))


def check(selection: Selection, needs: Needs) -> None:
    fewest, most = needs.inputs
    if not fewest <= len(selection.x) <= most:
        raise InputError(
            _(
                "Input columns chosen: {found}. This lab takes at least {fewest} and at most {most}.",
                found=len(selection.x),
                fewest=fewest,
                most=most,
            )
        )
    if needs.output and (not selection.y or (len(selection.y) > 1 and not needs.experiment)):
        raise InputError(_("This lab needs one column of numbers for the output y, besides the input."))
    distinct = selection.names if needs.experiment else (*selection.x, selection.count)
    if twice := next((name for name in distinct if distinct.count(name) > 1), ""):
        raise InputError(_("The column {name} is chosen twice.", name=twice))


def remarks(table: DataTable, passed_over: Mapping[str, Text]) -> Iterator[Text]:
    """All that the reading has left out or worked out, for the user to check."""
    if table.skipped:
        lines = tuple(f"{line} '{text}'" for line, text in table.skipped)
        yield _("Lines taken for titles, units or notes: {lines}.", lines=lines)
    for reason in dict.fromkeys(passed_over.values()):
        names = tuple(
            f"{table.find(name).number} '{shorten(name)}'" for name in passed_over if passed_over[name] == reason
        )
        yield _("Column passed over, as {reason}: {names}.", reason=reason, names=names)


def _by_their_names(table: DataTable, needs: Needs, chosen: Selection) -> Selection:
    """As the table spells them, and only the roles that the lab has. In an experiment, y stands for y1, y2, …"""
    y: list[str] = []
    for name in chosen.y if needs.output else ():
        replicates = numbered(table.columns, name) if needs.experiment else []
        y += replicates or [table.find(name).name]
    x = tuple(table.find(name).name for name in chosen.x)
    block = chosen.block if needs.experiment else ""
    count = "" if needs.output else chosen.count
    block, count = (table.find(name).name if name else name for name in (block, count))
    return replace(chosen, x=x, y=tuple(y), block=block, count=count)


def _unfit(column: Column, kept: Mask, fullest: int, takes_words: bool) -> Text:
    if column.kind == "words":
        example = re.search(r"\S.*", column.text)
        if example is None:
            return _("it is empty")
        return "" if takes_words else _("it holds words, such as '{cell}'", cell=shorten(example[0]))
    values = column.values[kept]
    known = values[np.isfinite(values)]
    if len(known) < fullest / (2 if np.isinf(values).any() and np.isnan(values).any() else 10):
        return _("it is mostly empty") if np.isnan(values).sum() > len(values) / 2 else ""
    if len(known) > 1 and known.min() == known.max():
        return _("it does not vary")
    return _COUNTS_ROWS if column.kind == "numbers" and _is_counter(column, known, takes_words) else ""


def _is_bookkeeping(column: Column) -> bool:
    return _BOOKKEEPING.fullmatch(column.name.casefold()) is not None


def _is_counter(column: Column, values: Floats, in_experiment: bool) -> bool:
    """Whole numbers that run through a range in any order, perhaps starting again or with a few taken out."""
    if (values[:200] % 1).any() or not len(values) or _called([column], "xyху"):
        return False
    if _is_bookkeeping(column):
        return True
    if len(values) < 4 or values.max() - values.min() > 1.25 * len(values) or (values % 1).any():
        return False
    if (np.diff(values) > 0).all() and np.mean(np.diff(values) == 1) > 0.75:
        return True
    times = np.bincount((values - values.min()).astype(np.intp))
    # Each block of an experiment may count its runs from 1, but a factor seldom has as many as six levels.
    restarts = in_experiment and len(times) >= 6 and values.min() == 1 and (np.diff(times) <= 0).all()
    return bool(times.all() and (restarts or (times.max() == 1 and values.min() in (0, 1))))


def _called(columns: Iterable[Column], letters: str) -> tuple[str, ...]:
    """The first column named by one of these letters, if any. Callers give both the Latin and the Cyrillic one."""
    return tuple(each.name for each in columns if each.kind != "words" and each.name.casefold() in list(letters))[:1]


def _for_curve(free: list[Column], chosen: Selection, reasons: dict[str, Text]) -> Selection:
    """The input is x, time or the first column, and the output y or the next. A counter is the last resort."""
    y = chosen.y or _called(free, "yу")
    free = [column for column in free if column.kind != "words" and column.name not in y]
    fit = [column for column in free if column.name not in reasons]
    numbers = [column for column in fit if column.kind != "moments"]
    moments = sorted((each for each in fit if each.kind == "moments"), key=lambda each: -len(np.unique(each.values)))
    rest = sorted((column for column in free if column.name in reasons), key=_is_bookkeeping)
    steps = [column for column in rest if reasons[column.name] == _COUNTS_ROWS and _is_stepped_input(column, free[0])]
    is_needed_for_y = len(numbers) == 1 and not y
    inputs = [*moments, *steps, *(rest + numbers if is_needed_for_y else numbers + rest)]
    x = chosen.x or _called(free, "xх") or tuple(column.name for column in inputs[:1])
    outputs = (
        each
        for each in (*numbers, *rest)
        if each.name not in x and each.kind != "moments" and not _is_bookkeeping(each)
    )
    return replace(chosen, x=x, y=y or tuple(column.name for column in islice(outputs, 1)))


def _is_stepped_input(counter: Column, first: Column) -> bool:
    """Rows are counted from 0 or 1, so a first column of 20, 21, 22… is more likely a temperature or a year."""
    starts_late = counter is first and np.nanmin(counter.values) > 1 and not _is_bookkeeping(counter)
    return bool(starts_late or _INPUT.fullmatch(counter.name.casefold()))


def _for_sample(
    table: DataTable, free: list[Column], chosen: Selection, kept: Mask, reasons: dict[str, Text]
) -> Selection:
    free = [column for column in free if column.kind != "words" and not _is_bookkeeping(column)]
    ranked = sorted(free, key=lambda column: (column.name in reasons, column.kind == "moments"))
    sample = replace(
        chosen, x=chosen.x or _called(free, "xх") or tuple(each.name for each in ranked[:1]), count=chosen.count or ""
    )
    pair = _values_and_counts(table, free, chosen, reasons) if chosen.count is None else None
    if pair is None or any(column.kind == "words" for column in pair):
        return sample
    values, counts = pair
    kept = kept & np.isfinite(values.values)  # A gap or a typo is reported later, and does not change the table's kind.
    if not _may_be_frequencies(values, counts, kept):
        return sample
    grouped = replace(chosen, x=(values.name,), count=counts.name)
    heights = np.nan_to_num(counts.values[kept], posinf=0)
    earlier, later = values.values[kept][:-1], values.values[kept][1:]
    is_ordered = bool((earlier < later).all() or (earlier > later).all())
    is_headed = _FREQUENCY.fullmatch(counts.name.casefold()) is not None
    # A histogram is low at both ends, and climbs to its top about once.
    is_humped = max(heights[0], heights[-1]) <= heights.max() / 3 and np.abs(np.diff(heights)).sum() < 3 * heights.max()
    is_usual = is_ordered and values.number < counts.number
    if is_usual and (values.kind == "intervals" or is_headed or (is_humped and not chosen.x)):
        return grouped
    if chosen.x or len(free) > 2 or len(heights) < 4 or not (is_usual or is_headed):
        return sample
    # 1, 2, 3… beside whole numbers is a list of measurements, unless it is short and they are as uneven as counts.
    is_list = values.name in reasons and values.values[kept][0] in (0, 1)
    if is_list and not is_headed and (len(heights) > 12 or heights.max() < 5 * heights.min()):
        return sample
    raise AmbiguousTable(
        _(
            "The column {counts} may say how often each value of {values} was seen.",
            counts=counts.name,
            values=values.name,
        ),
        "count",
        ((_("They are frequencies"), grouped), (_("They are measurements"), sample)),
        (f'--count "{counts.name}"', "--count none"),
    )


def _values_and_counts(
    table: DataTable, free: list[Column], chosen: Selection, reasons: dict[str, Text]
) -> tuple[Column, Column] | None:
    """The chosen column and the next; or else the first two, unless a heading shows where the frequencies are."""
    if chosen.x:
        values = table.find(chosen.x[0])
        return next(((values, column) for column in free if column.number > values.number), None)
    if len(free) < 2:
        return None
    if len(free) > 2 and reasons.get(free[0].name) == _COUNTS_ROWS and _FREQUENCY.fullmatch(free[2].name.casefold()):
        return free[1], free[2]
    # A physicist's first column may be a frequency too, but then it is in order.
    if _FREQUENCY.fullmatch(free[0].name.casefold()) and (free[0].values[1:] < free[0].values[:-1]).any():
        return free[1], free[0]
    return free[0], free[1]


def _may_be_frequencies(values: Column, counts: Column, kept: Mask) -> bool:
    """Distinct values, each with a whole number. Years with their totals are a series, not a sample."""
    if values.kind not in ("numbers", "intervals") or counts.kind != "numbers":
        return False
    heights = counts.values[kept & np.isfinite(counts.values)]
    is_time = _INPUT.fullmatch(name := values.name.casefold()) and not re.match(r"x|х|age|возраст", name)
    if is_time or len(heights) < 2 or (heights < 0).any() or (heights % 1).any():
        return False
    return bool(len(np.unique(values.values[kept])) == kept.sum())
