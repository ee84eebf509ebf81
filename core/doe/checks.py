"""Cochran's, Student's and Fisher's tests of a fitted model.

scipy.special is imported where it is used, to keep it off the way to the first window.
"""

import math
from dataclasses import dataclass

import numpy as np

from practilab.core.base.arrays import Floats, Indices, Mask
from practilab.core.base.text import Text, _


@dataclass(frozen=True)
class Variance:
    """NaN when there are no degrees of freedom, and exactly 0 when it is only rounding error."""

    variance: float
    freedom: float
    """A whole number, except for Lenth's estimate."""

    @classmethod
    def of(cls, deviations: Floats, freedom: int, rounding: float) -> "Variance":
        if freedom <= 0:  # It is negative if runs that count as one point are far enough apart to fit a term.
            return cls(math.nan, 0)
        variance = float(deviations @ deviations) / freedom
        return cls(variance if math.sqrt(variance) > rounding else 0.0, freedom)

    @property
    def squares(self) -> float:
        return self.variance * self.freedom if self.freedom else 0.0


NO_VARIANCE = Variance(math.nan, 0)


@dataclass(frozen=True, kw_only=True, eq=False)
class Check:
    """A test's verdict or, with `passed` None and NaN for the numbers, the obstacle to one."""

    freedom: tuple[float, ...]
    statistic: float = math.nan
    critical: float = math.nan
    p: float = math.nan
    passed: bool | None = None
    obstacle: Text | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class StudentCheck(Check):
    """Passed when every term is significant. Without a verdict, no term is marked."""

    t: Floats
    significant: Mask


@dataclass(frozen=True, kw_only=True, eq=False)
class FisherCheck(Check):
    """Passed when `variance` is no larger than the error explains."""

    variance: float
    error: Variance

    @property
    def f(self) -> float:
        return self.statistic


def cochran_test(groups: Indices, scatter: Floats, pure_error: Variance, significance: float) -> Check:
    """Are the variances of the runs equal? `scatter` is each y less the mean of its group of replicates."""
    from scipy.special import fdtrc, fdtri

    replicates = np.bincount(groups)
    runs, each = len(replicates), int(replicates.min()) - 1
    obstacle = _pure_error_obstacle(pure_error)
    if not pure_error.freedom or replicates.max() != replicates.min():
        obstacle = _("Cannot be tested: repeat every run the same number of times, at least twice.")
    elif runs < 2:
        obstacle = _("Cannot be tested: add runs at other points.")
    if obstacle:
        return Check(freedom=(each, runs), obstacle=obstacle)
    squares = np.bincount(groups, scatter**2)
    g = float(squares.max() / squares.sum())
    others = (runs - 1) * each
    critical = 1 / (1 + (runs - 1) / float(fdtri(each, others, 1 - significance / runs)))
    # The bound that the critical value rests on, so that p and the verdict always agree.
    p = min(1.0, runs * float(fdtrc(each, others, (runs - 1) * g / (1 - g)))) if g < 1 else 0.0
    return Check(freedom=(each, runs), statistic=g, critical=critical, p=p, passed=g <= critical)


def student_critical(freedom: float, significance: float) -> float:
    from scipy.special import stdtrit

    return -float(stdtrit(freedom, significance / 2)) if freedom else math.nan


def student_p(t: Floats, freedom: float) -> Floats:
    from scipy.special import stdtr

    return np.asarray(2 * stdtr(freedom or 1, -np.abs(t)))


def student_test(t: Floats, error: Variance, pure_error: Variance, significance: float) -> StudentCheck:
    """Which coefficients differ from zero? `pure_error` only explains why there may be no `error`."""
    if not error.freedom:
        unmarked = np.zeros(len(t), dtype=bool)
        return StudentCheck(freedom=(0,), obstacle=_pure_error_obstacle(pure_error), t=t, significant=unmarked)
    critical = student_critical(error.freedom, significance)
    significant = np.abs(t) > critical
    return StudentCheck(
        freedom=(error.freedom,), critical=critical, passed=bool(significant.all()), t=t, significant=significant
    )


def fisher_test(part: Variance, error: Variance, significance: float) -> FisherCheck:
    """Is this part of the scatter of y no more than the noise explains?"""
    from scipy.special import fdtrc, fdtri

    freedom = (part.freedom, error.freedom)
    obstacle = _pure_error_obstacle(error)
    if not part.freedom:
        obstacle = _(
            "Cannot be tested: the model has as many coefficients as the plan has points. "
            "Add runs at other points, or drop a term."
        )
    if obstacle:
        return FisherCheck(freedom=freedom, variance=part.variance, error=error, obstacle=obstacle)
    f = part.variance / error.variance
    critical = float(fdtri(*freedom, 1 - significance))
    return FisherCheck(
        freedom=freedom,
        variance=part.variance,
        error=error,
        statistic=f,
        critical=critical,
        p=float(fdtrc(*freedom, f)),
        passed=f <= critical,
    )


def _pure_error_obstacle(pure_error: Variance) -> Text | None:
    if not pure_error.freedom:
        return _("Cannot be tested: no run is repeated. Add replicates, or repeat the centre run.")
    if not pure_error.variance:
        return _("Cannot be tested: repeated runs give the same y. Add noise, or record more digits.")
    return None
