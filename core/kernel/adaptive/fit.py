"""The recommended density estimate: the average of the contest's winners, kept as a broken line, and any atoms."""

import math

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats, finite_array
from practilab.core.base.text import Text, _, join, show
from practilab.core.kernel.adaptive.atoms import find_atoms
from practilab.core.kernel.adaptive.frames import sign_bounds
from practilab.core.kernel.adaptive.search import winners
from practilab.core.kernel.adaptive.tally import Tally
from practilab.core.kernel.adaptive.trials import Trial


class DensityFit:
    atoms: dict[float, float]
    """The values that are set aside, each with its share of the sample. The density's area is 1 less these shares."""
    bounds: tuple[float, float]
    """The estimate is zero beyond them."""
    h: float
    """The standard deviation of the leading kernels at the sample's median."""
    knots: Floats
    """The estimate is a straight line between neighbouring knots."""
    description: Text

    @np.errstate(all="ignore")
    def __init__(self, tally: Tally) -> None:
        is_atom = find_atoms(tally)
        self.atoms = dict(zip(tally.values[is_atom].tolist(), (tally.weights[is_atom] / tally.n).tolist(), strict=True))
        self._area = 1 - sum(self.atoms.values())
        floor, ceiling = sign_bounds(tally)
        if self.atoms:
            tally = tally.only(~is_atom)
        self._winners = [(self._area * share, trial) for share, trial in winners(tally, list(self.atoms))]
        leader = self._winners[0][1]
        frame, median = leader.frame, tally.quantile([0.5])
        self.bounds = max(frame.bounds[0], floor), min(frame.bounds[1], ceiling)
        self._lines = [_broken_line(trial, self.bounds) for _share, trial in self._winners]
        # A line may end in a jump, so the numbers just beyond its ends are knots too.
        beyond = [np.nextafter(x[[0, -1]], [-np.inf, np.inf]) for x, _y in self._lines]
        self.knots = np.unique(np.concatenate([*beyond, *(x for x, _y in self._lines)]))
        width = np.interp(frame.axis.place(median), frame.groups.places, leader.widths) / frame.axis.slope(median)
        self.h = float(width[0])
        self.description = self._describe(leader)

    def __repr__(self) -> str:
        return show(self.description, "en")

    def predict(self, at: ArrayLike) -> Floats:
        """The density at each point. Atoms are no part of it."""
        found: Floats = self._parts(finite_array(at, "at")).sum(axis=0)
        return found

    @np.errstate(all="ignore")
    def contributions(self, at: float, x: Floats) -> Floats:
        """What an observation at each x adds to the density at one point. Over the sample they add up to it."""
        total = np.zeros(len(x))
        for part, (_share, trial) in zip(self._parts(np.array(at)), self._winners, strict=True):
            if part > 0:
                place = trial.frame.axis.place
                total += part * trial.shares(float(place(np.array(at))), place(x))
        total[np.isin(x, list(self.atoms))] = 0
        return total

    def _parts(self, at: Floats) -> Floats:
        lines = zip(self._winners, self._lines, strict=True)
        return np.array([share * np.interp(at, x, y, left=0, right=0) for (share, _trial), (x, y) in lines])

    def _describe(self, leader: Trial) -> Text:
        clauses = [each for each in (leader.description, leader.frame.axis.description) if each]
        # A bound is known only to a fraction of the kernel's width.
        digits = 2 - math.floor(math.log10(self.h))
        match [round(bound, digits) for bound in leader.frame.bounds if math.isfinite(bound)]:
            case [bound]:
                clauses.append(_("reflected at the bound {bound:10}", bound=bound))
            case [low, high]:
                clauses.append(_("reflected at the bounds {low:10} and {high:10}", low=low, high=high))
        if self.bounds != leader.frame.bounds and self.predict(0) > 0.01 * self.predict(self.knots).max():
            clauses.append(_("cut off at 0"))
        sentence = _(
            "The recommended estimate rests mainly on Gaussian kernels with h = {h:3} at the median, {how}.",
            h=self.h,
            how=join(*clauses, separator=", "),
        )
        if not self.atoms:
            return sentence
        shares = (_("{value:10} ({share:3}%)", value=value, share=100 * share) for value, share in self.atoms.items())
        aside = _(
            "Repeated values are set aside with their shares of the sample: {atoms}. "
            "The curve is for the rest, and has area {area:3}.",
            atoms=join(*shares, separator="; "),
            area=self._area,
        )
        return join(aside, sentence, separator=" ")


def _broken_line(trial: Trial, bounds: tuple[float, float]) -> tuple[Floats, Floats]:
    axis = trial.frame.axis
    x = np.unique(np.clip(axis.value(trial.knots()), *bounds))
    places = axis.place(x[np.isfinite(axis.place(x)) & np.isfinite(axis.slope(x))])
    # A line that is straight on a bent axis is not straight in x, so it is cut into shorter pieces there.
    pieces = np.ceil(np.abs(np.diff(np.log(axis.slope(axis.value(places))))) / 0.04)
    if (pieces > 1).any():
        counts = np.append(0, np.fmax(pieces, 1).clip(max=16).cumsum())
        between = axis.value(np.interp(np.setdiff1d(np.arange(counts[-1]), counts, assume_unique=True), counts, places))
        x = np.union1d(x, np.clip(between, *bounds))
    y = np.interp(axis.place(x), places, trial.density(places)) * axis.slope(x)
    known = np.isfinite(x) & np.isfinite(y)
    return x[known], y[known] / np.trapezoid(y[known], x[known])
