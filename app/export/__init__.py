"""Figures, tables and reports, taken out to files and to the clipboard."""
