"""Opens delimited or aligned text."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from practilab.core.base.text import InputError, _
from practilab.core.data.options import ReadOptions
from practilab.core.data.tables import limits
from practilab.core.data.tables.layout import Source
from practilab.core.data.tables.separator import choose_separator
from practilab.core.data.tables.splitting import split_rows

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1251", "cp1252")
_SEPARATOR_LINE = re.compile(r'"?sep=([^\w"\n])"?[,;\t ]*\n?', re.IGNORECASE)  # Excel's convention
_SAMPLE_CHARACTERS = 100_000
_DIGIT = re.compile(r"\d")


def open_text(data: bytes, options: ReadOptions) -> Source:
    options = replace(options, encoding=options.encoding or _detect_encoding(data))
    if max(data.count(b"\n"), data.count(b"\r")) > limits.MAX_ROWS + limits.SAMPLE_ROWS:
        # Spreadsheets can add a million empty rows, so only lines with a digit count.
        with_digits = filter(_DIGIT.search, _lines(io.BytesIO(data), options))
        limits.check_rows(sum(1 for _line in with_digits) - limits.SAMPLE_ROWS)

    stream = io.BytesIO(data)
    lines = _lines(stream, options)
    sample = _take_sample(lines)
    if not "".join(sample).strip():
        raise InputError(_("The table is empty."))
    sample[0] = sample[0].lstrip("\ufeff")
    separator = options.separator
    if declared := _SEPARATOR_LINE.fullmatch(sample[0]):
        sample[0] = "\n"
        separator = declared[1] if separator is None else separator
    if separator is None:
        separator = choose_separator(sample, options)
    return Source(
        split_rows(chain(sample, lines), separator, sample),
        replace(options, separator=separator),
        lambda: 1.0 if stream.closed else stream.tell() / len(data),
    )


def _detect_encoding(data: bytes) -> str:
    import chardet

    detected = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1, compat_names=False)
    if (encoding := detected["encoding"]) is None:
        raise InputError(_("The file is neither text nor a workbook. Save the table as CSV or xlsx."))
    return encoding


def _lines(stream: io.BytesIO, options: ReadOptions) -> Iterator[str]:
    try:
        yield from io.TextIOWrapper(stream, options.encoding)
    except UnicodeError:
        raise InputError(
            _("The file is not text in {encoding}. Choose another encoding (--encoding).", encoding=options.encoding),
            "encoding",
        ) from None


def _take_sample(lines: Iterator[str]) -> list[str]:
    sample = []
    filled = size = 0
    for line in lines:
        # Checked before any splitting. A comma or a space may also stand within a number.
        cells = line.rstrip(",;\t| \n")
        limits.check_columns(
            max(*map(cells.count, ";\t|"), cells.count(",") // 2, len(cells.split()) // 2, len(line) // 500)
        )
        sample.append(line)
        filled += bool(line.strip())
        size += len(line)
        if filled == limits.SAMPLE_ROWS or (size > _SAMPLE_CHARACTERS and filled > 10):
            break
    return sample
