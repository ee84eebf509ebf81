"""How large a table may be."""

from practilab.core.base.text import InputError, _

MAX_ROWS = 1_000_000
MAX_COLUMNS = 1000
MAX_MEGABYTES = 200
SAMPLE_ROWS = 200
"""The layout is worked out from this many first rows, so titles and the header lie among them."""


def check_size(byte_count: int) -> None:
    if byte_count > MAX_MEGABYTES * 2**20:
        raise InputError(_("The table is too large: the limit is {limit} MB.", limit=MAX_MEGABYTES))


def check_rows(row_count: int) -> None:
    if row_count > MAX_ROWS:
        raise InputError(_("The table has too many rows: the limit is {limit}.", limit=MAX_ROWS))


def check_columns(column_count: int) -> None:
    if column_count > MAX_COLUMNS:
        raise InputError(
            _(
                "The table has too many columns: the limit is {limit}. Put each measurement on a line of its own.",
                limit=MAX_COLUMNS,
            )
        )
