"""Design of experiments: plans, the polynomial fitted to their runs, and the tests of that fit."""

from practilab.core.doe.aliases import Alias, Aliasing, aliasing
from practilab.core.doe.anova import Anova, Studentised, analysis_of_variance, studentised
from practilab.core.doe.checks import Check, FisherCheck, StudentCheck, Variance
from practilab.core.doe.coding import infer_coding
from practilab.core.doe.fractions import default_generators, fractional_factorial
from practilab.core.doe.least_squares import prediction_variance
from practilab.core.doe.plans import (
    box_behnken,
    face_centred_composite,
    full_factorial,
    orthogonal_composite,
    plackett_burman,
    rotatable_composite,
)
from practilab.core.doe.surface import SurfaceFit, fit_surface
from practilab.core.doe.terms import Term, model_matrix, model_terms, term_column, term_symbol

__all__ = [
    "Alias",
    "Aliasing",
    "Anova",
    "Check",
    "FisherCheck",
    "StudentCheck",
    "Studentised",
    "SurfaceFit",
    "Term",
    "Variance",
    "aliasing",
    "analysis_of_variance",
    "box_behnken",
    "default_generators",
    "face_centred_composite",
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
    "studentised",
    "term_column",
    "term_symbol",
]
