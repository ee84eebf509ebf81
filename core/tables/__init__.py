"""The one table reader: delimited or aligned text, pasted text and workbooks."""

from practilab.core.tables.cells import parse_number
from practilab.core.tables.options import AmbiguousTable, ReadOptions
from practilab.core.tables.reader import read_table
from practilab.core.tables.table import RawTable

__all__ = ["AmbiguousTable", "RawTable", "ReadOptions", "parse_number", "read_table"]
