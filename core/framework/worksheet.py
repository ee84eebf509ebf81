"""A small calculation for the student to do by hand, as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass

from practilab.core.base.text import Text
from practilab.core.framework.scene import Cell


@dataclass(frozen=True)
class Blank:
    """A number to fill in. It is right within `margin` of `value`, which follows from the sheet's rounded numbers."""

    name: str
    value: float
    margin: float
    hint: Text
    slips: tuple[tuple[float, Text], ...] = ()
    """What the usual mistakes lead to, with advice on each."""
    working: tuple["str | float | Blank", ...] = ()
    """For the report: LaTeX with the numbers put in, up to the last “=”. A blank stands for what the student wrote."""


def added(terms: Sequence[Blank]) -> list[str | Blank]:
    """The terms with plus signs between them, for a blank's working."""
    parts: list[str | Blank] = []
    for term in terms:
        parts += "+", term
    return parts[1:]


@dataclass(frozen=True)
class Worksheet:
    """A table with blanks, and under it the results that follow, each with its label."""

    title: Text
    columns: tuple[Text, ...]
    rows: tuple[tuple[Cell | Blank, ...], ...]
    results: tuple[tuple[Text, Blank], ...] = ()
    given: Text = ""
    """A sentence with the numbers that are not in the table."""
    digits: int = 6
    method: Text = ""
    """For the report: a sentence on how the numbers were found."""

    @property
    def blanks(self) -> tuple[Blank, ...]:
        in_table = (cell for row in self.rows for cell in row if isinstance(cell, Blank))
        return *in_table, *(blank for _label, blank in self.results)
