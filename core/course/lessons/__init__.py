"""Guided lessons: their file format, and what playing them does."""
