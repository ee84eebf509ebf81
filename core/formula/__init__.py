"""Formulas that users type. They are parsed and evaluated on arrays, and can run no code."""
