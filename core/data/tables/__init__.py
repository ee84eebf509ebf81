"""The one table reader: delimited or aligned text, pasted text and workbooks."""

from practilab.core.data.tables.options import AmbiguousTable, ReadOptions
from practilab.core.data.tables.reader import read_table
from practilab.core.data.tables.table import RawTable

__all__ = ["AmbiguousTable", "RawTable", "ReadOptions", "read_table"]
