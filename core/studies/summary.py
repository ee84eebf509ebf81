"""From a study's repeats to its curves: confidence bands, paired differences and slopes."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.memo import memo
from practilab.core.base.text import Text
from practilab.core.framework.lab import Lab
from practilab.core.framework.parameters import Choice, Value
from practilab.core.framework.state import Study, StudyResult
from practilab.core.simulation.laws import special
from practilab.core.studies.design import cells, swept_values

_GROUPS = 20
_Z = 1.959963984540054
"""The normal law's 97.5% quantile."""


@dataclass(frozen=True, eq=False)
class Estimate:
    """A value at each point of the sweep, with its 95% confidence interval."""

    value: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True, eq=False)
class Series:
    """`difference` is from the reference, repeat by repeat, and `ratio` is to it."""

    option: Value | None
    readout: str
    estimate: Estimate
    difference: Estimate
    ratio: Estimate
    tuned: Estimate | None
    theory: Floats | None
    slope: float

    def verdict(self, point: int) -> str:
        low, high = self.difference.low[point], self.difference.high[point]
        if self.difference.value[point] == low == high == 0 or math.isnan(low):
            return ""
        return "higher" if low > 0 else "lower" if high < 0 else "within the noise"


@dataclass(frozen=True, eq=False)
class Summary:
    """Each series is compared with the first option's, or with the first readout's if there are no options.

    A lone series over a choice is compared with itself at `reference_point`. Without `paired`, there is nothing
    worth comparing. `cut_short` counts the best values that lie at an end of their trials.
    """

    x: list[Value]
    series: list[Series]
    why_medians: Text
    reference_point: int | None
    paired: bool
    undefined: int
    cut_short: int


def mean_estimate(repeats: Floats) -> Estimate:
    counts = np.isfinite(repeats).sum(axis=0)
    mean = np.nanmean(repeats, axis=0)
    half = special().stdtrit(counts - 1, 0.975) * np.nanstd(repeats, axis=0, ddof=1) / np.sqrt(counts)
    return Estimate(mean, mean - half, mean + half)


def share_estimate(repeats: Floats) -> Estimate:
    """Wilson's interval for yes-or-no outcomes. It stays within [0, 1], and has a width when all of them agree."""
    counts, share = np.isfinite(repeats).sum(axis=0), np.nanmean(repeats, axis=0)
    centre = (counts * share + _Z**2 / 2) / (counts + _Z**2)
    half = _Z * np.sqrt(counts * share * (1 - share) + _Z**2 / 4) / (counts + _Z**2)
    return Estimate(share, np.where(share == 0, 0, centre - half), np.where(share == 1, 1, centre + half))


def median_estimate(repeats: Floats) -> Estimate:
    """The interval runs between two order statistics, so it holds for any law."""
    counts, ordered = np.isfinite(repeats).sum(axis=0), np.sort(repeats, axis=0)
    # The number of repeats below the true median is binomial.
    rank = np.array([(special().bdtr(np.arange(count), count, 0.5) <= 0.025).sum() - 1 for count in counts.tolist()])
    low, high = (
        np.where(rank >= 0, np.take_along_axis(ordered, np.clip(at, 0, len(ordered) - 1)[None], axis=0)[0], np.nan)
        for at in (rank, counts - 1 - rank)
    )
    return Estimate(np.nanmedian(repeats, axis=0), low, high)


def ratio_estimate(repeats: Floats, reference: Floats, average: Callable[[Floats], Estimate]) -> Estimate:
    """The delta method: the ratio r errs as the average of (repeat − r·reference) does, over the reference's."""
    base = average(reference).value
    ratio = average(repeats).value / base
    miss = average((repeats - ratio * reference) / base)
    return Estimate(ratio, ratio + miss.low - miss.value, ratio + miss.high - miss.value)


def _at_best_trial(trials: Floats, outcomes: Floats, by_medians: bool) -> tuple[Floats, Floats]:
    """Each repeat's outcome at the trial value with the least mean; that value, and its interval.

    The mean is interpolated between the trials by a polynomial in the logarithm of the value.
    """
    logs = np.log(trials / trials[0])
    degree = min(4, len(set(trials.tolist())) - 1)
    fine = np.linspace(0, logs[-1], 200)
    interpolate = np.vander(fine, degree + 1) @ np.linalg.pinv(np.vander(logs, degree + 1))

    def best(rows: Floats) -> int:
        return int(np.argmin(interpolate @ (np.nanmedian if by_medians else np.nanmean)(rows, axis=0)))

    # The jackknife, leaving out a group of repeats at a time.
    groups = min(_GROUPS, len(outcomes))
    others = fine[[best(outcomes[np.arange(len(outcomes)) % groups != group]) for group in range(groups)]]
    half = special().stdtrit(groups - 1, 0.975) * math.sqrt(groups - 1) * others.std()
    place = best(outcomes)
    return outcomes @ interpolate[place], trials[0] * np.exp(fine[place] + np.array([0, -half, half]))


def _at_best_trials(trials: Floats, outcomes: Floats, by_medians: bool) -> tuple[Floats, Estimate]:
    """The same at every point of the sweep."""
    found = [_at_best_trial(trials[point], outcomes[:, point], by_medians) for point in range(len(trials))]
    repeats, best = (np.column_stack(parts) for parts in zip(*found, strict=True))
    return repeats, Estimate(*best)


def _is_yes_or_no(outcomes: Floats) -> bool:
    return np.array_equal(np.unique(outcomes[np.isfinite(outcomes)]), [0, 1])


def _slope(study: Study, x: list[Value], y: Floats) -> float:
    """A curve with a clear bend, such as the error against h, has no one slope."""
    usable = np.isfinite(y) & (y > 0)
    if not (study.log_x and study.log_y) or isinstance(x[0], str) or usable.sum() < 2:
        return math.nan
    across, up = np.log(np.array(x, dtype=float)[usable]), np.log(y[usable])
    line = np.polyfit(across, up, 1)
    is_straight = np.abs(up - np.polyval(line, across)).max() < 0.2 + 0.08 * np.ptp(up)
    return float(line[0]) if is_straight else math.nan


@memo
def summarise(result: StudyResult, lab: Lab[Any]) -> Summary:
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore", RuntimeWarning)  # A point that is never defined is simply NaN.
        return _summarise(result, lab)


def _summarise(result: StudyResult, lab: Lab[Any]) -> Summary:
    study, x = result.study, swept_values(lab, result.study)
    outcomes = np.where(np.isfinite(result.outcomes), result.outcomes, np.nan)
    why_medians: Text = next(filter(None, (state.why_medians() for _place, state in cells(lab, study))), "")
    by_medians = bool(why_medians)
    average = median_estimate if by_medians else mean_estimate
    lone = outcomes.shape[1] * len(study.readouts) == 1 and isinstance(lab.parameter(study.sweep), Choice)
    reference_point = (x.index(own) if (own := study.values[study.sweep]) in x else 0) if lone else None
    series: list[Series] = []
    references: dict[int, Floats] = {}
    cut_short = 0
    for option, index in np.ndindex(outcomes.shape[1], len(study.readouts)):
        repeats, tuned = outcomes[:, option, :, index, 0], None
        if study.tuned:
            trials = result.trials[option, :, index]
            repeats, tuned = _at_best_trials(trials, outcomes[:, option, :, index], by_medians)
            at_end = np.isclose(trials[:, [0, -1]] / tuned.value[:, None], 1).any(axis=1)
            cut_short += int(at_end.sum())
        is_share = not study.variance and _is_yes_or_no(outcomes[..., index, 0])
        if study.variance:
            repeats = (repeats - np.nanmean(repeats, axis=0)) ** 2 * len(repeats) / max(len(repeats) - 1, 1)
        reference = references.setdefault(
            index if outcomes.shape[1] > 1 else 0, repeats if reference_point is None else repeats[:, [reference_point]]
        )
        estimate = share_estimate(repeats) if is_share and not by_medians else average(repeats)
        series.append(
            Series(
                study.options[option] if study.compare else None,
                study.readouts[index],
                estimate,
                average(repeats - reference),
                ratio_estimate(repeats, reference, average),
                tuned,
                np.nanmean(outcomes[:, option, :, len(study.readouts) + index, 0], axis=0) if study.theory else None,
                _slope(study, x, tuned.value if tuned and study.show_tuned else estimate.value),
            )
        )
    # Readouts that each have a theory of their own are compared with that, and not with one another.
    paired = lone or outcomes.shape[1] > 1 or (len(series) > 1 and not study.theory)
    undefined = int(np.isnan(outcomes[:, :, :, : len(study.readouts), 0]).sum())
    return Summary(x, series, why_medians, reference_point, paired, undefined, cut_short)
