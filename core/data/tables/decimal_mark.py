"""Works out the decimal mark from a table's own numbers."""

import re
from collections.abc import Sequence
from dataclasses import replace

from practilab.core.base.cancelling import checkpoint
from practilab.core.base.numbers import OTHER_MARK, SIGN, number_pattern, to_number
from practilab.core.base.text import _
from practilab.core.data.options import AmbiguousTable, ReadOptions


def _doubtful(mark: str) -> str:
    """Like 1,234: a little over one, or over a thousand."""
    return rf"{SIGN}[1-9][0-9]{{0,2}}[{mark}][0-9]{{3}}"


def _fraction(mark: str) -> str:
    """Like 1,23 or 0,234, where the mark can only be decimal."""
    return rf"(?!{_doubtful(mark)}\n)(?=[^\n{mark}]*[{mark}]){number_pattern(mark)}"


def _grouped(mark: str) -> str:
    """Like 1,234.5 or 1,234,567, where the mark can only stand between thousands."""
    return rf"(?={_doubtful(mark)}[.,]){number_pattern(OTHER_MARK[mark])}"


def choose_decimal(texts: Sequence[str], options: ReadOptions) -> str:
    """The decimal mark of cells written one a line, or a question if it matters and they do not show it."""
    if options.decimal is not None:
        return options.decimal

    def example(pattern: str, mark: str) -> str:
        whole_cell = re.compile(rf"\n{pattern}\n")
        for text in texts:
            checkpoint()
            if mark in text and (match := whole_cell.search(f"\n{text}\n")):
                return match[0].strip()
        return ""

    proven = {mark for mark in OTHER_MARK if example(_fraction(mark), mark)}
    # A mark that is decimal in one cell, with no rival, is decimal in all.
    doubts = {mark: example(_doubtful(mark), mark) for mark in OTHER_MARK if proven != {mark}}
    if not any(doubts.values()):
        usual = "," if options.separator == ";" else "."
        return proven.pop() if len(proven) == 1 else usual

    proven_by_groups = {OTHER_MARK[mark] for mark in OTHER_MARK if example(_grouped(mark), mark)}
    if len(proven | proven_by_groups) == 1 and (proven_by_groups or options.separator == ","):
        return (proven | proven_by_groups).pop()
    # Points stand between thousands only where commas are decimal, and nothing here suggests that.
    if not proven and not doubts[","] and options.separator != ";":
        return "."
    raise _question(next(filter(None, doubts.values())), options)


def _question(cell: str, options: ReadOptions) -> AmbiguousTable:
    point = _("Decimal point: {cell} is {value:6}", cell=cell, value=to_number(cell, "."))
    comma = _("Decimal comma: {cell} is {value:6}", cell=cell, value=to_number(cell, ","))
    return AmbiguousTable(
        _("In '{cell}' the mark may be decimal or stand between thousands.", cell=cell),
        "decimal",
        ((point, replace(options, decimal=".")), (comma, replace(options, decimal=","))),
        ("--decimal point", "--decimal comma"),
    )
