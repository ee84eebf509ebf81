"""All of the user's state, frozen. An edit makes a new document, so undo is a stack of them."""

from dataclasses import dataclass, field, replace

from practilab.core.data.selection import Exclusions
from practilab.core.data.table import DataTable
from practilab.core.data.taking import with_exclusions
from practilab.core.framework.state import LabState, StudyResult

Zoom = tuple[tuple[float, float], tuple[float, float]]
"""The ranges of x and y that are on view."""


@dataclass(frozen=True)
class ReportItem:
    """An exhibit with the state that made it. An empty caption means its usual title; `view` is a zoom."""

    exhibit: str
    state: LabState
    caption: str = ""
    view: Zoom | None = None
    comment: str = ""
    step: str = ""
    """The key of the lesson's step on which it was added, if any."""


@dataclass(frozen=True)
class Amendment:
    """What the student has changed about an item that the lesson puts in the report."""

    caption: str = ""
    comment: str = ""
    removed: bool = False


@dataclass(frozen=True)
class Report:
    """`items` are those added by hand. The lesson's own follow from its steps, and only `amendments` are kept."""

    items: tuple[ReportItem, ...] = ()
    conclusions: str = ""
    amendments: dict[str, Amendment] = field(default_factory=dict)


@dataclass(frozen=True)
class TitlePage:
    course: str = ""
    student: str = ""
    group: str = ""
    instructor: str = ""
    university: str = ""
    department: str = ""
    city: str = ""
    year: str = ""


@dataclass(frozen=True)
class Rules:
    """What an instructor has set. With no `labs` the work is no assignment, and 0 `attempts` is no limit."""

    labs: tuple[str, ...] = ()
    attempts: int = 0
    shows_answers: bool = True
    shows_truth: bool = True
    points: dict[str, float] = field(default_factory=dict)
    """By the name of a task, for those that are not worth what they usually are."""


@dataclass(frozen=True)
class Answer:
    """The last answer given: a number, the index of a choice, or a text, which is `right` once it is written."""

    given: float | str
    right: bool
    attempts: int = 1


@dataclass(frozen=True)
class StepWork:
    """What the student has done on one step, besides answering its question."""

    state: LabState | None = None
    """As it was left."""
    studies: tuple[StudyResult, ...] = ()
    cells: dict[str, float] = field(default_factory=dict)
    """The worksheet's entries, right or wrong."""
    uncovered: bool = False
    """The student asked to see what the step covers before finishing it."""


@dataclass(frozen=True)
class Progress:
    """Step 0 is the lesson's goal. `lesson` is the text of an instructor's file, or empty for the built-in one."""

    step: int = 0
    answers: dict[str, Answer] = field(default_factory=dict)
    lesson: str = ""
    seed: int | None = None
    """Without a variant, it draws the student's own sample. It is the one on view when the lesson was begun."""
    works: dict[str, StepWork] = field(default_factory=dict)
    """Like the answers, by the key of the step."""


_NOT_BEGUN = Progress()
"""One object, so that what was worked out from it need not be worked out at every frame."""


@dataclass(frozen=True)
class Bookmark:
    """A scene of a lecture. With no `exhibits` it shows its page's main ones, and with `controls` None, its page's."""

    lab: str
    page: str
    state: LabState
    title: str = ""
    remark: str = ""
    exhibits: tuple[str, ...] = ()
    controls: tuple[str, ...] | None = None
    readouts: tuple[str, ...] = ()
    zooms: dict[str, Zoom] = field(default_factory=dict)


@dataclass(frozen=True)
class Document:
    """The dictionaries are by lab. `revealed` has the variants whose truth each lab has shown.

    `set_aside` has the user's own tables and experiments that are not on view, each as it was last seen.
    `tables` are offered in every lab, each with the rows that the user has excluded.
    """

    labs: dict[str, LabState]
    reports: dict[str, Report] = field(default_factory=dict)
    title_page: TitlePage = TitlePage()
    progress: dict[str, Progress] = field(default_factory=dict)
    variant: int = 0
    revealed: dict[str, tuple[int, ...]] = field(default_factory=dict)
    bookmarks: tuple[Bookmark, ...] = ()
    set_aside: dict[str, tuple[LabState, ...]] = field(default_factory=dict)
    tables: dict[DataTable, Exclusions] = field(default_factory=dict)
    rules: Rules = field(default_factory=Rules)

    def with_lab(self, lab_id: str, state: LabState, *, discard: bool = False) -> "Document":
        """Show a state. If that takes the user's own work off view, the work is set aside, unless `discard`."""
        if not (state.is_real or state.own_work()):
            state = replace(state, serial=0) if state.serial else state
        elif not state.serial:
            known = (
                self.labs[lab_id],
                *self.set_aside.get(lab_id, ()),
                *(m.state for m in self.bookmarks if m.lab == lab_id),
            )
            state = replace(state, serial=1 + max(each.serial for each in known))
        before, arriving = self.labs[lab_id], state.own_work()
        aside = tuple(each for each in self.set_aside.get(lab_id, ()) if each.own_work() != arriving)
        if not discard and before.own_work() not in (None, arriving):
            aside += (replace(before, study=None),)
        set_aside = {name: states for name, states in (self.set_aside | {lab_id: aside}).items() if states}
        tables = self.tables
        if state.data and isinstance(arriving, DataTable) and arriving not in tables:
            tables = tables | {arriving: state.data.selection.rows}
        return replace(self, labs=self.labs | {lab_id: state}, set_aside=set_aside, tables=tables)

    def with_edit(self, lab_id: str, state: LabState) -> "Document":
        """The same for an edit, where an experiment or edited points give way to their next version."""
        before = self.labs[lab_id]
        goes_on = all(each.is_real or (each.data and each.data.edited) for each in (before, state))
        document, data = self.with_lab(lab_id, state, discard=goes_on), state.data
        if data and data is not before.data and data.table in self.tables:
            return document._with_exclusions(data.table, data.selection.rows)
        return document

    def _with_exclusions(self, table: DataTable, rows: Exclusions) -> "Document":
        """There is one data sheet, so a row excluded in one lab is excluded in all that show the table."""
        labs = {
            name: replace(state, data=with_exclusions(state.data, rows))
            for name, state in self.labs.items()
            if state.data and state.data.table is table
        }
        return replace(self, labs=self.labs | labs, tables=self.tables | {table: rows})

    def report(self, lab_id: str) -> Report:
        return self.reports.get(lab_id, Report())

    def with_report(self, lab_id: str, report: Report) -> "Document":
        return replace(self, reports=self.reports | {lab_id: report})

    def progress_in(self, lab_id: str) -> Progress:
        return self.progress.get(lab_id, _NOT_BEGUN)

    def with_progress(self, lab_id: str, progress: Progress) -> "Document":
        return replace(self, progress=self.progress | {lab_id: progress})

    def is_revealed(self, lab_id: str) -> bool:
        return self.variant in self.revealed.get(lab_id, ())
