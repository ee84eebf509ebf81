"""Parametric models, fitted by least absolute deviations or by least squares."""
