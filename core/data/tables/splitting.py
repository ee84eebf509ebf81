"""Splits lines of text into rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from practilab.core.base.text import InputError, _
from practilab.core.data.tables.layout import Row

_WORD = re.compile(r'"[^"]*"(?!\S)|[^ \t\n]+')
_PHRASE = re.compile(r'"[^"]*"(?!\S)|[^ \t\n]+(?: [^ \t\n]+)*')  # words one space apart


def split_rows(lines: Iterable[str], separator: str, sample: Sequence[str]) -> Iterator[Row]:
    """The rows that are not empty. `sample` holds the first of the lines."""
    if separator == "|":  # A Markdown table's frame is not a column.
        lines = (line.removeprefix("|") for line in lines)
    return _aligned(lines, _aligned_width(sample)) if separator == " " else _delimited(lines, separator)


def _delimited(lines: Iterable[str], separator: str) -> Iterator[Row]:
    # An added empty line comes back as an empty row, unless an open quote has swallowed it.
    reader = csv.reader(chain(lines, ["\n"]), delimiter=separator or "\x1f", skipinitialspace=True)
    line = previous = 1
    cells: list[str] = []
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield line, cells
            previous, line = line, reader.line_num + 1
    except csv.Error:
        raise _open_quote(line) from None
    if cells:
        raise _open_quote(previous)


def _open_quote(line: int) -> InputError:
    return InputError(_("Line {line} has a quote that is never closed, or a cell that is too long.", line=line))


def _aligned_width(sample: Sequence[str]) -> int:
    lines = [line for line in sample if line.strip()]
    data = lines[len(lines) // 2 :]
    by_words = Counter(len(_WORD.findall(line)) for line in data)
    by_phrases = Counter(len(_PHRASE.findall(line)) for line in data)
    del by_phrases[1]
    counts = by_words | by_phrases
    return max(counts, key=counts.__getitem__, default=0)


def _aligned(lines: Iterable[str], width: int) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        line = line.removeprefix("# ")  # numpy and gnuplot write the header as a comment
        cells = _WORD.findall(line)
        if len(cells) > width and len(phrases := _PHRASE.findall(line)) == width:
            cells = phrases
        if '"' in line:
            cells = [cell.strip('"') for cell in cells]
        if "".join(cells).strip():
            yield number, cells
