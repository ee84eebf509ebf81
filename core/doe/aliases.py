"""Which effects a plan cannot tell apart, found from its runs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.doe.least_squares import remainders
from practilab.core.doe.terms import Term, factorial_terms, model_matrix, term_column


@dataclass(frozen=True)
class Alias:
    """A term whose column is a combination of those of these `others`, and of the blocks' if `blocks`."""

    term: Term
    others: tuple[Term, ...]
    blocks: bool = False


def aliased_terms(coded: Floats, terms: Sequence[Term], block_columns: Floats) -> tuple[Alias, ...]:
    """The terms that a fit has to leave out. The blocks stay, and so does the first of a set of aliased terms."""
    matrix, first = np.hstack([block_columns, model_matrix(coded, terms)]), block_columns.shape[1]
    kept = np.asarray(remainders(matrix).any(axis=0))
    aliases = []
    for lost in np.flatnonzero(~kept):
        involved = np.zeros(len(kept), dtype=bool)
        involved[kept] = np.abs(np.linalg.lstsq(matrix[:, kept], matrix[:, lost])[0]) > 1e-6
        others = tuple(term for term, is_involved in zip(terms, involved[first:], strict=True) if is_involved)
        aliases.append(Alias(terms[lost - first], others, bool(involved[:first].any())))
    return tuple(aliases)


@dataclass(frozen=True)
class Aliasing:
    resolution: int | None
    """None if no product of factors is the same in all runs, and then the relation is empty."""
    defining_relation: str
    """Such as 1 = x₁x₂x₃x₄."""
    chains: tuple[str, ...]
    """Such as x₁x₂ = x₃x₄, for each main effect and each pair that has aliases."""
    in_blocks: tuple[Term, ...]
    """The effects that change only from block to block."""
    overlap: float
    """The largest cosine between a main effect and a pair that are not full aliases: ⅓ in a plan of 12 runs."""

    def __bool__(self) -> bool:
        return bool(self.resolution or self.in_blocks or self.overlap)


def aliasing(corners: Floats, blocks: Floats | None = None) -> Aliasing:
    """`corners` are the runs of a two-level plan, all at ±1."""
    terms = ((), *factorial_terms(corners.shape[1]))
    columns = model_matrix(corners, terms)
    distinct = np.unique(columns, axis=0)
    cosines = distinct.T @ distinct / len(distinct)
    same = np.abs(cosines) == 1

    def chain(first: int) -> str:
        members = np.flatnonzero(same[first])
        return " = ".join("−" * int(cosines[first, i] < 0) + (term_column(terms[i]) if i else "1") for i in members)

    sizes, leading = np.array([len(term) for term in terms]), same.argmax(axis=1) == np.arange(len(terms))
    groups = [columns] if blocks is None else [columns[blocks == block] for block in np.unique(blocks)]
    in_blocks = leading & ~same[0] & ~np.any([np.ptp(group, axis=0) for group in groups], axis=0)
    words = sizes[1:][same[0, 1:]]
    return Aliasing(
        int(words.min()) if len(words) else None,
        chain(0) if len(words) else "",
        tuple(map(chain, np.flatnonzero(leading & (sizes > 0) & (sizes <= 2) & (same.sum(axis=1) > 1)).tolist())),
        tuple(terms[i] for i in np.flatnonzero(in_blocks)),
        float(np.abs(cosines * ~same)[sizes == 1][:, sizes == 2].max(initial=0)),
    )
