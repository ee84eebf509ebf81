"""The journal of runs. A plan takes from it whatever was already measured at its points."""

import math
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from practilab.core.base.arrays import MOST_INPUTS, Floats, Indices
from practilab.core.base.memo import memo
from practilab.core.doe.least_squares import without_rounding

Key = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Runs:
    """Runs of an experiment in the order made: u is runs × factors, and y is NaN unless it was typed."""

    u: Floats = field(default_factory=lambda: np.empty((0, 0)))
    y: Floats = field(default_factory=lambda: np.empty(0))


NO_RUNS = Runs()


@dataclass(frozen=True, eq=False)
class Observed:
    """Runs, one a row. `order` tells when each was made, and a y that is not measured yet is NaN."""

    u: Floats
    y: Floats
    blocks: Floats | None
    order: Indices

    def measured(self) -> "Observed":
        kept = np.isfinite(self.y)
        return Observed(
            self.u[kept], self.y[kept], None if self.blocks is None else self.blocks[kept], self.order[kept]
        )


@dataclass(frozen=True, eq=False)
class Results:
    """A row for each point, and a column of y for each replicate, with NaN for a missing one."""

    points: Floats
    y: Floats
    blocks: Floats | None = None

    @classmethod
    def of_rows(cls, u: Floats, y: Floats, blocks: Floats | None = None) -> "Results":
        """Gather the runs made at the same point, and in the same block."""
        groups: dict[Key, list[int]] = defaultdict(list)
        columns = u if blocks is None else np.column_stack([u, blocks])
        sizes = np.abs(columns).max(axis=0, initial=0)
        # Scaled, so that a factor in tiny units is not rounded away.
        for index, point in enumerate(columns / np.where(sizes > 0, sizes, 1)):
            groups[_key(point)].append(index)
        table = np.full((len(groups), max(map(len, groups.values()), default=1)), np.nan)
        for row, members in enumerate(groups.values()):
            table[row, : len(members)] = y[members]
        firsts = [members[0] for members in groups.values()]
        return cls(u[firsts], table, None if blocks is None else blocks[firsts])

    def rows(self) -> tuple[Floats, Floats, Floats | None]:
        """u, y and block of every run that has a value."""
        row, column = np.nonzero(np.isfinite(self.y))
        return self.points[row], self.y[row, column], None if self.blocks is None else self.blocks[row]

    @property
    def counts(self) -> Indices:
        return np.asarray(np.isfinite(self.y).sum(axis=1))

    @property
    def means(self) -> Floats:
        return np.asarray(np.nansum(self.y, axis=1) / self.counts)

    @property
    def scatter(self) -> Floats:
        """Each y less the mean of its row."""
        return without_rounding(self.y - self.means[:, None], np.abs(self.y) / 10)

    @property
    def variances(self) -> Floats:
        return np.where(self.counts > 1, np.nansum(self.scatter**2, axis=1) / (self.counts - 1), np.nan)


def _key(point: Floats) -> Key:
    return tuple(f"{value + 0.0:.13g}" for value in point.round(13).tolist() if not math.isnan(value))


@memo
def _places(runs: Runs) -> dict[Key, list[int]]:
    places: dict[Key, list[int]] = {}
    for index, point in enumerate(runs.u):
        places.setdefault(_key(point), []).append(index)
    return places


def runs_at(runs: Runs, point: Floats) -> list[int]:
    return _places(runs).get(_key(point), [])


def locate(runs: Runs, points: Floats, replicates: int) -> Indices:
    """Each run's place in the journal, points × replicates. Runs not yet made get the next free places.

    They are counted a whole replicate at a time, so that adding a replicate leaves the others in place.
    """
    places = np.full((replicates, len(points)), -1)
    if len(runs.y):
        keys = [_key(point) for point in points]
        made = {key: iter(_places(runs).get(key, ())) for key in keys}
        places = np.array([[next(made[key], -1) for key in keys] for _replicate in range(replicates)], int)
    places[places < 0] = len(runs.y) + np.arange((places < 0).sum())
    return places.T


def recorded(runs: Runs, points: Floats, replicates: int) -> Runs:
    """The journal with a place for every one of these runs."""
    is_new = locate(runs, points, replicates).T.ravel() >= len(runs.y)
    # Padding lets one journal keep runs made with different numbers of factors.
    padded = np.pad(points, ((0, 0), (0, MOST_INPUTS - points.shape[1])), constant_values=np.nan)
    new = np.tile(padded, (replicates, 1))[is_new]
    return Runs(np.vstack([runs.u.reshape(-1, MOST_INPUTS), new]), np.append(runs.y, np.full(len(new), np.nan)))


def with_factors(runs: Runs, factors: int) -> tuple[Indices, Floats]:
    """The places and points of the runs that were made with this many factors."""
    u = runs.u.reshape(-1, MOST_INPUTS)
    places = np.flatnonzero(np.isfinite(u).sum(axis=1) == factors)
    return places, u[places, :factors]
