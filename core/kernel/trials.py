"""The values of β that a search has tried, and what they tell of the stretches in between."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.kernel.tuning import first_lowest


@dataclass(frozen=True)
class Trials:
    betas: Floats
    """Rising."""
    scores: Floats
    terms: Floats
    """[β, point]: what the point adds to the score, with the sign of its residual."""
    shifted: bool
    """Whether the scores leave out the constant that wild points add."""

    @property
    def best(self) -> int:
        return first_lowest(self.scores)

    def joined(self, other: "Trials") -> Self:
        betas, order = np.unique(np.concatenate([self.betas, other.betas]), return_index=True)
        scores, terms = np.concatenate([self.scores, other.scores]), np.concatenate([self.terms, other.terms])
        return replace(self, betas=betas, scores=scores[order], terms=terms[order])

    @np.errstate(divide="ignore", over="ignore", invalid="ignore")
    def chances_of_a_dip(self, depth: float) -> Floats:
        """For each two neighbouring β, the chance that between them the score sinks below the best by that share.

        Each term moves from one β's value to the other's at a moment of its own, so their sum wanders like a
        random walk tied down at both ends. Such a walk with variance v sinks a below one end and b below the other
        with the chance exp(−2ab/v).
        """
        unit = abs(self.scores[self.best])
        heights = (self.scores - self.scores[self.best]) / unit + depth
        moves = np.diff(self.terms, axis=0) / unit
        chances: Floats = np.exp(-2 * heights[:-1] * heights[1:] / np.einsum("ip,ip->i", moves, moves))
        return chances
