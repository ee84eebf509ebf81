"""What a student has left behind on a lesson's steps. It lasts while the work is open, and is never saved."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from practilab.core.course.lessons import playing
from practilab.core.framework import sources
from practilab.core.framework.document import Document, ReportItem
from practilab.core.framework.lab import Lab
from practilab.core.framework.state import LabState


def _place(lab: Lab[Any], document: Document) -> Hashable:
    """The present step. Work on one sample of the student's own must not come back once they have another."""
    progress, step = document.progress_in(lab.id), playing.current_step(document, lab.id)
    place = lab.id, progress.lesson, progress.step, document.variant
    if step and not step.own:
        return place
    return place, document.is_revealed(lab.id) if document.variant else playing.own_seed(lab, document)


class Trail:
    def __init__(self) -> None:
        self._left: dict[Hashable, LabState] = {}
        self._offered: dict[Hashable, list[object]] = {}
        self._gathered: dict[Hashable, list[ReportItem]] = {}

    def clear(self) -> None:
        self._left.clear()
        self._gathered.clear()
        self.offer_again()

    def offer_again(self) -> None:
        """After an undo, an item that is missing from the report may not have been removed on purpose."""
        self._offered.clear()

    def go(self, lab: Lab[Any], document: Document, number: int) -> Document:
        """Go to a step, and show it as it was left if the student has been there."""
        self._left[_place(lab, document)] = document.labs[lab.id]
        document = playing.go_to_step(lab, document, number)
        left = self._left.get(_place(lab, document))
        if left is None:
            return document
        step = playing.current_step(document, lab.id)
        # A study made since then must not be lost by looking back, unless this step has its own.
        return sources.show(document, lab.id, left if step and step.study else replace(left, study=None))

    def collect(self, lab: Lab[Any], document: Document) -> Document:
        """Add the step's exhibits at the student's wish. They stay, whatever is gathered later."""
        step = playing.current_step(document, lab.id)
        if step is None:
            return document
        place, wanted = _place(lab, document), playing.subjects(document.labs[lab.id], step)
        self._offered[place] = wanted
        self._gathered[place] = [item for item in self._gathered.get(place, []) if playing.subject(item) not in wanted]
        return playing.collect(lab, document, step)

    def gather(self, lab: Lab[Any], document: Document) -> Document:
        """Add the step's exhibits unasked, in place of those that were gathered from it before.

        What the student has removed from the report stays out until the scene changes.
        """
        step = playing.current_step(document, lab.id)
        if step is None or playing.awaits_study(document, lab.id):
            return document
        place, wanted = _place(lab, document), playing.subjects(document.labs[lab.id], step)
        if self._offered.get(place) == wanted:
            return document
        report, earlier = document.report(lab.id), self._gathered.get(place, [])
        kept = tuple(item for item in report.items if item not in earlier or playing.subject(item) in wanted)
        if kept != report.items:
            document = document.with_report(lab.id, replace(report, items=kept))
        document = playing.collect(lab, document, step)
        self._offered[place] = wanted
        self._gathered[place] = [*earlier, *document.report(lab.id).items[len(kept) :]]
        return document
