"""An experiment's factors, blocks and response. A factor has a few repeated levels, and a response has not."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from practilab.core.base.arrays import Floats, Mask
from practilab.core.base.text import Text, _
from practilab.core.data.cells import half_unit
from practilab.core.data.options import AmbiguousTable
from practilab.core.data.selection import Selection
from practilab.core.data.table import Column, DataTable
from practilab.core.data.taking import levels_of

_BLOCK = re.compile(r"blocks?|блоки?|day|batch|день|партия|серия")
_MOST_LEVELS = 12
_NOTES = _("it holds labels or notes")
_TOO_MANY_WORDS = _("it has more than two levels in words, which can only serve as blocks")
_SEPARATES_STARS = _("it separates the cube from the star points, so it can serve as blocks")


def numbered(columns: Iterable[Column], stem: str) -> list[str]:
    """The columns such as y1, y2, …, unless one has the bare name."""
    names = [column.name for column in columns if column.kind == "numbers"]
    if stem.strip().casefold() in map(str.casefold, names):
        return []
    return [name for name in names if _stem(name) == stem.strip().casefold().replace("у", "y")]


def _stem(name: str) -> str | None:
    """The y of “y1” or “y₂, %”."""
    found = re.fullmatch(r"(.*?\D)[ _]*[\d₁-₉]+(?:,? *[(\[].*|, .*)?", name.casefold())
    return found[1].rstrip(" _").replace("у", "y") if found else None


def choose_for_experiment(
    table: DataTable, free: list[Column], chosen: Selection, kept: Mask, reasons: dict[str, Text]
) -> Selection:
    """Takes from the `free` columns what is not chosen yet, and adds to `reasons` why the rest are passed over."""
    blocks = [column.name for column in free if _BLOCK.fullmatch(column.name.casefold())]
    if len(free) + len(chosen.names) <= 3:  # Two factors and a response leave no column for blocks.
        blocks = []
    reasons |= {column.name: _("it holds dates") for column in free if column.kind == "moments"}
    reasons |= {each.name: _NOTES for each in free if each.kind == "words" and len(levels_of(each, kept)) < 2}
    free = [column for column in free if column.name not in (*blocks[:1], *reasons)]
    kept = _whole_runs(free, kept)
    levels = {column.name: codes for column in free if (codes := _levels(column, kept)) is not None}
    for column in free:
        if reason := _why_no_factor(column, levels, kept):
            reasons[column.name] = reason
            codes = levels.pop(column.name, None)
            if codes is not None and reason in (_TOO_MANY_WORDS, _SEPARATES_STARS):
                blocks.append(column.name)
    free = [column for column in free if column.name not in reasons]
    if _ends_with_fits(free, levels):
        levels.popitem()
    for name in _computed(free, levels, kept):
        reasons[name] = _("it follows from other columns")
        del levels[name]
    free = [column for column in free if column.name not in reasons]
    y = chosen.y or _response(free, levels, kept)
    last = table.find(y[0]).number if y else 0
    others = [column for column in free if column.name not in y]
    planned = [each for each in others if each.name in levels and each.number < last]
    if len(planned) > 1:  # A column between factors is one too, though its settings were measured and not repeated.
        x = [each for each in others if planned[0].number <= each.number <= planned[-1].number]
    else:
        x = [each for each in others if each.number < last] or others
    for column in others:
        if column.name not in levels:
            reasons[column.name] = _("it has no repeated levels, so it may be another response")
    selection = replace(
        chosen,
        x=chosen.x or tuple(each.name for each in x),
        y=tuple(y),
        block="".join(blocks[:1]) if chosen.block is None else chosen.block,
    )
    if not chosen.y and len(y) > 1:
        _ask_unless_replicates(table, selection, kept)
    return selection


def _levels(column: Column, kept: Mask) -> Floats | None:
    """Each run's level, counted from the middle one, if the column has a few that repeat."""
    is_words = column.kind == "words"
    values = (np.array([cell.casefold() for cell in column.cells()]) if is_words else column.values)[kept]
    distinct, codes = np.unique(values, return_inverse=True)
    if is_words and "0" in distinct:
        return np.where(values == "0", 0.0, codes + 1)
    if len(distinct) > min(_MOST_LEVELS, max(0.6 * len(values), 2)):
        return None
    return np.asarray(codes - (len(distinct) - 1) / 2)


def _whole_runs(free: list[Column], kept: Mask) -> Mask:
    """A stray gap among the settings would count as a level, and hide the plan's shape."""
    whole = kept.copy()
    for column in free:
        if column.kind == "numbers":
            known = kept & np.isfinite(column.values)
            if known.sum() >= 0.8 * kept.sum() and _levels(column, known) is not None:
                whole &= known
    return whole if whole.any() else kept


def _follows_from(codes: Floats, *causes: Floats) -> bool:
    return len(set(zip(*causes, codes, strict=True))) == len(set(zip(*causes, strict=True)))


def _why_no_factor(column: Column, levels: dict[str, Floats], kept: Mask) -> Text:
    codes, others = levels.get(column.name), [each for name, each in levels.items() if name != column.name]
    if codes is not None and len(others) > 1 and kept.any():
        moved = np.count_nonzero(others, axis=0).astype(float)  # 0 at the centre, 1 on a star, and all on the cube.
        if len(set(codes)) > 3 and _follows_from(codes, *others) and all(_follows_from(each, codes) for each in others):
            return _("it names the points of the plan")
        if np.ptp(moved) and _follows_from(codes, moved):
            return _("it tells the kind of each point")
        if len(set(codes[moved > 0])) > 1 and _follows_from(codes[moved > 0], moved[moved > 0]):
            return _SEPARATES_STARS
    if column.kind != "words" or (count := len(levels_of(column, kept))) == 2:
        return ""
    if count < 2 or codes is None:
        return _NOTES
    runs = np.sort(np.unique(codes, return_counts=True)[1])
    is_mistyped = count == 3 and runs[0] == 1 and runs[-2] > 2  # It stays a factor, so that an error names it.
    return "" if is_mistyped else _TOO_MANY_WORDS


def _ends_with_fits(free: list[Column], levels: dict[str, Floats]) -> bool:
    """Fitted values repeat too, but they stand after the response, and have more levels than any factor."""
    places = [place for place, column in enumerate(free) if column.name in levels]
    if len(places) < 3 or places[-1] == places[-2] + 1 or free[places[-1]].kind == "words":
        return False
    *factors, last = levels.values()
    return len(set(last)) > max(len(set(each)) for each in factors) and _follows_from(last, *factors)


def _computed(free: list[Column], levels: dict[str, Floats], kept: Mask) -> set[str]:
    """Squares, products, and the coded copies of natural values. A product with a name of its own is a factor."""
    planned, computed = [column for column in free[:-1] if column.name in levels], set()
    for place, column in enumerate(planned):
        earlier = [each for each in planned[:place] if each.name not in computed]
        codes, parts = levels[column.name], [each.name for each in earlier if each.name in column.name]
        if len(parts) > 1 and _follows_from(codes, *(levels[name] for name in parts)):
            computed.add(column.name)
            continue
        for cause in earlier:
            if len(set(levels[cause.name])) <= 5 and _follows_from(codes, levels[cause.name]):
                is_copy = _follows_from(levels[cause.name], codes)
                is_coded = cause.kind == "words" or {-1, 1} <= set(cause.values[kept])
                computed.add(cause.name if is_copy and is_coded else column.name)
    return computed if len(planned) - len(computed) > 1 else set()


def _response(free: list[Column], levels: dict[str, Floats], kept: Mask) -> Sequence[str]:
    """It is called y, or it is the first column after the factors. Numbered or averaged columns are replicates."""
    numbers = [column for column in free if column.kind == "numbers"]
    planned = [column for column in free if column.name in levels]
    varying = [column for column in numbers if column.name not in levels]
    factors_end = max((each.number for each in planned if varying and each.number < varying[-1].number), default=0)
    first = [each for each in varying if each.number > factors_end] if len(planned) > 1 else []
    called_y = [each.name for each in numbers if each.name.casefold() in ("y", "у")]
    if named := _averaged(first, kept) or called_y or numbered(numbers, "y"):
        return named
    if not (found := first[:1] or numbers[-1:]):
        return []
    replicates = numbered(numbers, _stem(found[0].name) or "")
    return replicates if found[0].name in replicates and len(free) - len(replicates) >= 2 else [found[0].name]


def _averaged(columns: list[Column], kept: Mask) -> list[str]:
    """The first columns, if the next one is their mean."""
    for count, mean in enumerate(columns[2:_MOST_LEVELS], 2):
        values = np.column_stack([each.values[kept] for each in (*columns[:count], mean)])
        values = values[np.isfinite(values).all(axis=1)]
        errors = np.abs(values[:, :-1].mean(axis=1) - values[:, -1])
        if len(values) > 3 and (errors <= half_unit(values[:, -1]).min()).all():
            return [each.name for each in columns[:count]]
    return []


def _ask_unless_replicates(table: DataTable, selection: Selection, kept: Mask) -> None:
    """Replicates differ only by noise: their means agree by Fisher's test, and their spreads are alike."""
    from scipy.special import fdtrc

    y = np.column_stack([table.find(name).values[kept] for name in selection.y])
    y = y[np.isfinite(y).all(axis=1)]
    if len(y) < 4:
        return
    means, spreads, freedom = y.mean(axis=0), y.std(axis=0), (y.shape[1] - 1, (y.shape[1] - 1) * (len(y) - 1))
    noise = ((y - means - y.mean(axis=1, keepdims=True) + y.mean()) ** 2).sum() / freedom[1]
    means_differ = fdtrc(*freedom, len(y) * means.var(ddof=1) / (noise or 1e-300)) < 1e-4
    lie_apart = y.min(axis=0).max() > y.max(axis=0).min() + spreads.max()
    spreads_differ = len(y) > 7 and spreads.max() > 6 * spreads.min()
    if means_differ or lie_apart or spreads_differ:
        about = tuple(
            _("{name} (about {mean:2})", name=name, mean=mean)
            for name, mean in zip(selection.y, means.tolist(), strict=True)
        )
        each = tuple((_("{name} alone", name=name), replace(selection, y=(name,))) for name in selection.y)
        raise AmbiguousTable(
            _(
                "The columns {columns} differ by more than noise: they may be different responses, not replicates.",
                columns=about,
            ),
            "y",
            (*each, (_("They are replicates"), selection)),
            (*(f'--y "{name}"' for name in selection.y), "--y " + " ".join(f'"{name}"' for name in selection.y)),
        )
