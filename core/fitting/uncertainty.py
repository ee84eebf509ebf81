"""Standard errors of a model's parameters. They are sandwich estimates, so the noise may change with x.

With J the derivatives of Ŷ by the parameters, the covariance is (JᵀWJ)⁻¹ JᵀS²J (JᵀWJ)⁻¹ for diagonal W and S.
Least squares have W = 1 and S = rᵢ/(1 − hᵢ), MacKinnon and White's HC3. Least absolute deviations have
S = ½, and for W the density of the noise at its median, by Powell's kernel estimate.
"""

from dataclasses import dataclass

import numpy as np

from practilab.core.base.arrays import Floats, Indices
from practilab.core.fitting.lad import binary_scale
from practilab.core.fitting.linear import fit_linear
from practilab.core.fitting.parametric import ParametricFit, named_inputs
from practilab.core.fitting.polynomials import Polynomial
from practilab.core.fitting.problem import SLOPE_PRECISION, problem_of
from practilab.core.kernel.kernels import PARABOLIC

_ROUNDING = 1e-12
_NEGLIGIBLE = 1e-6
_NORMAL_QUANTILE = 1.96


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """Of the coefficients that a curve holds. Both matrices have a column for each of them."""

    root: Floats
    """The covariance is rootᵀ·root."""
    blind: Floats
    """The directions in which the data say nothing, with the coefficients in units of 1/scales."""
    scales: Floats

    @np.errstate(all="ignore")
    def errors(self, combinations: Floats) -> Floats:
        """The standard error of coefficients @ combinations; NaN for what the data do not determine."""
        scaled = combinations / self.scales[:, None]
        unknown = np.linalg.norm(self.blind @ scaled, axis=0) > _NEGLIGIBLE * np.linalg.norm(scaled, axis=0)
        errors = np.hypot.reduce(self.root @ combinations, axis=0, initial=0)
        return np.where(unknown | np.isinf(errors), np.nan, errors)


@np.errstate(all="ignore")
def uncertainty(fit: ParametricFit, x: Floats, y: Floats) -> Uncertainty:
    slopes, tolerance = _slopes(fit, x, y)
    size, scales = len(slopes), binary_scale(slopes)[:, 0]
    nothing_known = Uncertainty(np.empty((0, size)), np.eye(size), scales)
    if not (size and fit.converged and np.isfinite(slopes).all()):
        return nothing_known
    slopes /= scales[:, None]
    _left, singular, right = np.linalg.svd(np.linalg.qr(slopes.T, mode="r"))
    rank = int(np.count_nonzero(singular > tolerance * singular[0]))
    if not 0 < rank < len(y):
        return nothing_known
    transform = right[:rank] / singular[:rank, None]
    basis, residuals = transform @ slopes, y - fit.predict(x)  # The rows of the basis are orthonormal.
    influences = _of_squares(basis, residuals) if fit.minimised == "squared" else _of_deviations(basis, residuals, x)
    if not np.isfinite(influences).all():
        return nothing_known
    return Uncertainty(np.linalg.qr(influences.T, mode="r") @ transform / scales, right[rank:], scales)


def _slopes(fit: ParametricFit, x: Floats, y: Floats) -> tuple[Floats, float]:
    """J, indexed [coefficient, point], and how finely it is known."""
    if isinstance(fit.curve, Polynomial):
        return fit.curve.basis.columns(x), _ROUNDING
    problem = problem_of(fit.curve.formula, named_inputs(fit.curve.formula, x), y, fit.minimised)
    shape, linear = (
        np.array([fit.parameters[name] for name in names]) for names in (problem.shape_names, problem.linear_names)
    )
    slopes, names = problem.linear_problem(shape)[0], problem.shape_names + problem.linear_names
    if len(shape):
        slopes = np.vstack([problem.slopes(shape, linear), slopes])
    return slopes[[names.index(name) for name in fit.parameters]], SLOPE_PRECISION if len(shape) else _ROUNDING


def _of_squares(basis: Floats, residuals: Floats) -> Floats:
    """Each point's influence on the coefficients of the basis."""
    freedom = 1 - (basis**2).sum(axis=0)
    # A point that alone decides a coefficient has no residual, so it is given the noise of the others.
    pooled = np.sqrt((residuals**2).sum() / freedom.sum())
    sizes: Floats = np.where(freedom > _NEGLIGIBLE, residuals / freedom, pooled)
    return basis * sizes


def _of_deviations(basis: Floats, residuals: Floats, x: Floats) -> Floats:
    """The same for least absolute deviations."""
    sizes = np.abs(residuals)
    # The fit passes through as many points as it has coefficients, and their zeros say nothing of the noise's size.
    free = np.argsort(sizes)[len(basis) :]
    off_the_fit = free[sizes[free] > _NEGLIGIBLE * np.quantile(sizes, 0.9)]
    if not len(off_the_fit):
        return np.zeros_like(basis)
    spreads = _spreads(x, sizes, off_the_fit)
    relative = sizes / spreads
    # Hall and Sheather's bandwidth is a share of the points. The window holds it at every level of the noise.
    share = 2 * (1.5 * _NORMAL_QUANTILE**2 / (2 * np.pi * len(x))) ** (1 / 3)
    reach = np.quantile(relative[free], min(share, 0.8))
    # With rounded y, all those points can lie on the fit itself. The window then reaches the nearest that do not.
    widths = spreads * max(reach, relative[off_the_fit].min())
    curvature = (basis * PARABOLIC(residuals / widths) / widths) @ basis.T
    try:
        return np.linalg.solve(curvature, basis) / 2
    except np.linalg.LinAlgError:
        return np.full_like(basis, np.nan)


def _spreads(x: Floats, sizes: Floats, used: Indices) -> Floats:
    """Roughly how the noise changes: the median of log|r|, as a linear function of the inputs' ranks."""
    columns = np.ones((1 + x.shape[1], len(x)))
    for ranks, values in zip(columns[1:], x.T, strict=True):
        order = np.argsort(values)
        firsts = np.flatnonzero(np.diff(values[order], prepend=-np.inf))  # Tied inputs share a rank.
        ranks[order] = np.repeat(firsts / len(x), np.diff(firsts, append=len(x)))
    if len(used) < 10 * len(columns):
        return np.ones(len(x))
    return np.exp(fit_linear(columns.take(used, axis=1), np.log(sizes[used]), "absolute") @ columns)
