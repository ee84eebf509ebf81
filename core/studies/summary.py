"""From a study's repeats to its curves: confidence bands, paired differences and slopes."""

import math
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from practilab.core.arrays import Floats
from practilab.core.document import Study, StudyResult
from practilab.core.lab import Lab
from practilab.core.laws import special
from practilab.core.memo import memo
from practilab.core.parameters import Choice, Value
from practilab.core.studies.design import cells, swept_values

_GROUPS = 20
_CLEAR_TURN = 0.2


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
    ratio: Floats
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
    """With `reference_point`, a lone series is compared with itself there; otherwise with the first series."""

    x: list[Value]
    series: list[Series]
    by_medians: bool
    reference_point: int | None
    undefined: int


def mean_estimate(repeats: Floats) -> Estimate:
    counts = np.isfinite(repeats).sum(axis=0)
    mean = np.nanmean(repeats, axis=0)
    half = special().stdtrit(counts - 1, 0.975) * np.nanstd(repeats, axis=0, ddof=1) / np.sqrt(counts)
    return Estimate(mean, mean - half, mean + half)


def median_estimate(repeats: Floats) -> Estimate:
    """The interval runs between two order statistics, so it holds for any law."""
    counts, ordered = np.isfinite(repeats).sum(axis=0), np.sort(repeats, axis=0)
    rank = np.floor((counts - 1) / 2 - 0.98 * np.sqrt(counts) + 0.5).astype(int)
    low, high = (
        np.where(rank >= 0, np.take_along_axis(ordered, np.clip(at, 0, len(ordered) - 1)[None], axis=0)[0], np.nan)
        for at in (rank, counts - 1 - rank)
    )
    return Estimate(np.nanmedian(repeats, axis=0), low, high)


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


def _slope(study: Study, x: list[Value], y: Floats) -> float:
    """A curve with a clear turn, such as the error against h, has no one slope."""
    usable = np.isfinite(y) & (y > 0)
    if not (study.log_x and study.log_y) or isinstance(x[0], str) or usable.sum() < 2:
        return math.nan
    logs = np.log(y[usable])
    if np.ptp(logs) - abs(logs[-1] - logs[0]) > _CLEAR_TURN:
        return math.nan
    return float(np.polyfit(np.log(np.array(x, dtype=float)[usable]), logs, 1)[0])


@memo
def summarise(result: StudyResult, lab: Lab[Any]) -> Summary:
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore", RuntimeWarning)  # A point that is never defined is simply NaN.
        return _summarise(result, lab)


def _summarise(result: StudyResult, lab: Lab[Any]) -> Summary:
    study, x = result.study, swept_values(lab, result.study)
    outcomes = np.where(np.isfinite(result.outcomes), result.outcomes, np.nan)
    by_medians = any(lab.has_no_means(state.values) for _place, state in cells(lab, study))
    average = median_estimate if by_medians else mean_estimate
    lone = outcomes.shape[1] * len(study.readouts) == 1 and isinstance(lab.parameter(study.sweep), Choice)
    reference_point = (x.index(own) if (own := study.values[study.sweep]) in x else 0) if lone else None
    series, reference = [], None
    for option in range(outcomes.shape[1]):
        for index, readout in enumerate(study.readouts):
            repeats, tuned = outcomes[:, option, :, index, 0], None
            if study.tuned:
                best = [
                    _at_best_trial(result.trials[option, point, index], outcomes[:, option, point, index], by_medians)
                    for point in range(len(x))
                ]
                repeats = np.column_stack([values for values, _trial in best])
                tuned = Estimate(*np.column_stack([trial for _values, trial in best]))
            if study.variance:
                repeats = (repeats - np.nanmean(repeats, axis=0)) ** 2 * len(repeats) / max(len(repeats) - 1, 1)
            if reference is None:
                reference = repeats if reference_point is None else repeats[:, [reference_point]]
            estimate = average(repeats)
            theory = (
                np.nanmean(outcomes[:, option, :, len(study.readouts) + index, 0], axis=0) if study.theory else None
            )
            series.append(
                Series(
                    study.options[option] if study.compare else None,
                    readout,
                    estimate,
                    average(repeats - reference),
                    estimate.value / average(reference).value,
                    tuned,
                    theory,
                    _slope(study, x, tuned.value if tuned and study.show_tuned else estimate.value),
                )
            )
    undefined = int(np.isnan(outcomes[:, :, :, : len(study.readouts), 0]).sum())
    return Summary(x, series, by_medians, reference_point, undefined)
