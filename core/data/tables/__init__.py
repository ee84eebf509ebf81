"""The one table reader: delimited or aligned text, pasted text and workbooks."""
