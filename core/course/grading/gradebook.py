"""A class's marks with the instructor's own, and the tables that show them."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Annotated

import msgspec

from practilab.core.base.text import Text, _, join
from practilab.core.course.grading.hand_in import Mark, Row
from practilab.core.course.grading.tasks import Kind
from practilab.core.framework.document import Document
from practilab.core.framework.scene import Cell, Table
from practilab.core.labs import LABS

_MOST_NAMED = 3


class Remark(msgspec.Struct, frozen=True):
    """The instructor's points and comment, with the text that they were given for."""

    file: str
    student: str
    task: str
    text: str
    points: Annotated[float, msgspec.Meta(ge=0)] | None = None
    comment: str = ""

    def among(self, remarks: Iterable["Remark"]) -> tuple["Remark", ...]:
        """Last, and in place of the earlier one on the same answer."""
        answer = self.file, self.student, self.task
        return *(each for each in remarks if (each.file, each.student, each.task) != answer), self


@dataclass(frozen=True)
class Gradebook:
    assignment: Document
    rows: tuple[Row, ...]
    remarks: tuple[Remark, ...] = ()

    def remark_on(self, row: Row, mark: Mark) -> Remark:
        """A remark follows its file, or else its student and text, since a file may be renamed."""
        new = Remark(row.file, row.student, mark.task.name, mark.text)
        own = [each for each in self.remarks if each.task == new.task and each.student == new.student]
        moved = (each for each in own if new.student and each.text == new.text)
        return next((each for each in own if each.file == new.file), None) or next(moved, new)

    def with_remark(self, row: Row, mark: Mark, points: float | None, comment: str) -> "Gradebook":
        new = Remark(row.file, row.student, mark.task.name, mark.text, points, comment)
        return replace(self, remarks=new.among(self.remarks))

    def earned(self, row: Row, mark: Mark) -> float | None:
        """None for a text that is still to be read."""
        if mark.task.kind is not Kind.WRITTEN:
            return (mark.share or 0) * mark.task.points
        if (points := self.remark_on(row, mark).points) is not None:
            return min(points, mark.task.points)
        return None if mark.text and mark.task.points else 0.0

    def sheets(self, language: str) -> dict[Text, Table]:
        return {
            _("Marks"): self.marks_table(language),
            _("Questions"): self.questions_table(language),
            _("Points by question"): self.points_table(language),
        }

    def marks_table(self, language: str) -> Table:
        columns = _("file"), _("student"), _("group"), _("variant"), _("lab"), _("score"), _("out_of"), _("unread")
        rows = [
            (row.file, row.student, row.group, row.variant or None, lab_name(row.lab, language), *self._totals(row))
            for row in self.rows
        ]
        noted = frozenset(place for place, row in enumerate(self.rows) if row.facts)
        return Table(
            (*columns, _("facts"), _("comments")), rows, strong_rows=noted, text_columns=frozenset({0, 1, 2, 4, 8, 9})
        )

    def _totals(self, row: Row) -> tuple[Cell, ...]:
        earned = [self.earned(row, mark) for mark in row.marks]
        numbers = round(sum(filter(None, earned)), 2), sum(mark.task.points for mark in row.marks), earned.count(None)
        remarks = [(mark, self.remark_on(row, mark)) for mark in row.marks if mark.task.kind is Kind.WRITTEN]
        facts = row.facts
        if any(remark.text != mark.text for mark, remark in remarks):
            facts += (_("A written answer has changed since you marked it."),)
        comments = " | ".join(remark.comment for _mark, remark in remarks if remark.comment)
        return *(numbers if row.marks else (None,) * 3), join(*facts, separator=" "), comments

    def questions_table(self, language: str) -> Table:
        """The tasks that the program marks, among students who have begun the lab. The worst done come first."""
        by_task = defaultdict(list)
        for row in self.rows:
            for mark in row.marks if row.has_answers else ():
                if mark.task.kind is not Kind.WRITTEN:
                    by_task[row.lab, mark.task.name].append(mark)
        rows = []
        for (lab_id, _name), marks in by_task.items():
            task, shares = marks[0].task, [mark.share for mark in marks]
            right, missing = shares.count(1), shares.count(None)
            wrong, percent = len(shares) - right - missing, round(100 * right / len(shares))
            rows.append((lab_name(lab_id, language), task.number, percent, right, wrong, missing, task.asked(language)))
        counts = _("right, %"), _("right answers"), _("wrong answers"), _("no answer")
        columns = _("lab"), _("step"), *counts, _("question")
        return Table(columns, sorted(rows, key=lambda row: (row[2], -row[4])), text_columns=frozenset({0, 6}))

    def points_table(self, language: str) -> Table:
        rows = [
            (
                *(row.file, row.student, lab_name(row.lab, language), mark.task.number, mark.task.title(language)),
                *(self.earned(row, mark), mark.task.points, mark.text, self.remark_on(row, mark).comment),
            )
            for row in self.rows
            for mark in row.marks
        ]
        columns = _("file"), _("student"), _("lab"), _("step"), _("question"), _("score"), _("out_of")
        return Table((*columns, _("written answer"), _("comments")), rows)


def lab_name(lab_id: str, language: str) -> Text:
    """In English it is the name that the commands take."""
    return LABS[lab_id].title if lab_id and language != "en" else lab_id


def compared(rows: Iterable[Row]) -> tuple[Row, ...]:
    """With what each has in common with other files."""
    rows = tuple(_without_spare(tuple(rows)))
    variants, conclusions = _alike(rows, lambda row: row.variant), _alike(rows, _conclusions)
    result = []
    for row, same_variant, same_words in zip(rows, variants, conclusions, strict=True):
        facts = row.facts
        if same_variant:
            facts += (_("Same variant as {files}.", files=same_variant),)
        if same_words:
            facts += (_("Same conclusions as {files}.", files=same_words),)
        result.append(replace(row, facts=facts))
    return tuple(result)


def _without_spare(rows: tuple[Row, ...]) -> Iterator[Row]:
    """A student may hand in a file for each lab. A lab that is not done in one of them then gets no row of zeros."""
    told = {(row.student, row.variant, row.lab) for row in rows if row.has_answers}
    listed = {row.file for row in rows if row.has_answers}
    for row in rows:
        whose = row.student, row.variant, row.lab
        if row.has_answers or not (row.marks and row.student and whose in told and row.file in listed):
            told.add(whose)
            listed.add(row.file)
            yield row


def _conclusions(row: Row) -> tuple[str, ...]:
    """Regardless of case, spaces and punctuation."""
    return tuple(word for mark in row.marks if not mark.task.step for word in re.findall(r"\w+", mark.text.casefold()))


def _alike(rows: tuple[Row, ...], key: Callable[[Row], Hashable]) -> Iterator[tuple[str, ...]]:
    """For each row, the other files that have done its lab and have its key."""
    keys = [row.has_answers and key(row) for row in rows]
    files = defaultdict(list)
    for row, each in zip(rows, keys, strict=True):
        files[row.lab, each].append(row.file)
    for row, each in zip(rows, keys, strict=True):
        others = [file for file in files[row.lab, each] if each and file != row.file]
        yield (*others[:_MOST_NAMED], "…") if len(others) > _MOST_NAMED else tuple(others)
