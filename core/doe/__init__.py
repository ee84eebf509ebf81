"""Design of experiments: plans, the polynomial fitted to their runs, and the tests of that fit."""

from practilab.core.doe.checks import Check, LackOfFit, StudentCheck, Variance
from practilab.core.doe.coding import infer_coding
from practilab.core.doe.fractions import Aliasing, aliasing, default_generators, fractional_factorial
from practilab.core.doe.least_squares import prediction_variance
from practilab.core.doe.plans import full_factorial, orthogonal_composite, plackett_burman, rotatable_composite
from practilab.core.doe.surface import SurfaceFit, fit_surface
from practilab.core.doe.terms import Term, model_matrix, model_terms, term_column, term_symbol

__all__ = [
    "Aliasing",
    "Check",
    "LackOfFit",
    "StudentCheck",
    "SurfaceFit",
    "Term",
    "Variance",
    "aliasing",
    "default_generators",
    "fit_surface",
    "fractional_factorial",
    "full_factorial",
    "infer_coding",
    "model_matrix",
    "model_terms",
    "orthogonal_composite",
    "plackett_burman",
    "prediction_variance",
    "rotatable_composite",
    "term_column",
    "term_symbol",
]
