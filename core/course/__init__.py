"""Lessons, variants and reports."""
