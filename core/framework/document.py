"""All of the user's state, frozen. An edit makes a new document, so undo is a stack of them."""

from dataclasses import dataclass, field, replace

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.data.dataset import Dataset
from practilab.core.framework.parameters import Value


@dataclass(frozen=True, eq=False)
class Pin:
    """A curve kept for comparison, with the settings that label it."""

    x: Floats
    y: Floats
    settings: dict[str, Value]


@dataclass(frozen=True, eq=False)
class Runs:
    """Runs of an experiment in the order made: u is runs × factors, and y is NaN unless it was typed."""

    u: Floats = field(default_factory=lambda: np.empty((0, 0)))
    y: Floats = field(default_factory=lambda: np.empty(0))


NO_RUNS = Runs()


@dataclass(frozen=True)
class Study:
    """How `readouts` depend on the parameter `sweep`, for each of the `options` of `compare`.

    `values` are the lab's other settings. `also` names parameters that move with the swept one. `theory` and
    `tuned` are empty, or have an entry for each readout: the readout that predicts it, and the parameter that
    is set to minimise its mean. With `show_tuned`, that parameter's best value is the result.
    Without `compare`, `options` limit a swept choice.
    """

    values: dict[str, Value]
    sweep: str
    readouts: tuple[str, ...]
    low: float = 0.0
    high: float = 1.0
    points: int = 8
    log_x: bool = False
    log_y: bool = False
    compare: str = ""
    options: tuple[Value, ...] = ()
    repeats: int = 100
    seed: int = 1
    also: tuple[str, ...] = ()
    theory: tuple[str, ...] = ()
    tuned: tuple[str, ...] = ()
    show_tuned: bool = False
    variance: bool = False
    slope: float | None = None
    name: str = ""


@dataclass(frozen=True, eq=False)
class StudyResult:
    """`outcomes` is indexed [repeat, option, point, readout, trial], and `trials` likewise but for the repeat.

    The trials are the values that a tuned parameter was given. With nothing tuned there is one, NaN.
    """

    study: Study
    trials: Floats
    outcomes: Floats


@dataclass(frozen=True)
class LabState:
    """`journal` has the simulated runs made so far, and `measured` the runs whose y the user typed."""

    values: dict[str, Value]
    data: Dataset | None = None
    pins: tuple[Pin, ...] = ()
    journal: Runs = NO_RUNS
    measured: Runs = NO_RUNS
    study: StudyResult | None = None


@dataclass(frozen=True)
class ReportItem:
    """An exhibit with the state that made it. An empty caption means its usual title; `view` is a zoom."""

    exhibit: str
    state: LabState
    caption: str = ""
    view: tuple[tuple[float, float], tuple[float, float]] | None = None


@dataclass(frozen=True)
class Report:
    items: tuple[ReportItem, ...] = ()
    conclusions: str = ""


@dataclass(frozen=True)
class TitlePage:
    course: str = ""
    student: str = ""
    group: str = ""
    instructor: str = ""


@dataclass(frozen=True)
class Answer:
    """The last answer given: a number, or the index of a choice."""

    given: float
    right: bool
    attempts: int = 1


@dataclass(frozen=True)
class Progress:
    """Step 0 is the lesson's goal. `lesson` is the text of an instructor's file, or empty for the built-in one."""

    step: int = 0
    answers: dict[str, Answer] = field(default_factory=dict)
    lesson: str = ""
    seed: int | None = None
    """The student's own seed, kept while a step shows a sample of the lesson's choosing."""


@dataclass(frozen=True)
class Bookmark:
    lab: str
    page: str
    state: LabState
    title: str = ""


@dataclass(frozen=True)
class Document:
    """`reports` and `progress` are by lab. `revealed` has the variants whose truth each lab has shown."""

    labs: dict[str, LabState]
    reports: dict[str, Report] = field(default_factory=dict)
    title_page: TitlePage = TitlePage()
    progress: dict[str, Progress] = field(default_factory=dict)
    variant: int = 0
    revealed: dict[str, tuple[int, ...]] = field(default_factory=dict)
    bookmarks: tuple[Bookmark, ...] = ()

    def with_lab(self, lab_id: str, state: LabState) -> "Document":
        return replace(self, labs=self.labs | {lab_id: state})

    def report(self, lab_id: str) -> Report:
        return self.reports.get(lab_id, Report())

    def with_report(self, lab_id: str, report: Report) -> "Document":
        return replace(self, reports=self.reports | {lab_id: report})

    def with_report_item(self, lab_id: str, item: ReportItem) -> "Document":
        report = self.report(lab_id)
        return self.with_report(lab_id, replace(report, items=(*report.items, item)))

    def progress_in(self, lab_id: str) -> Progress:
        return self.progress.get(lab_id, Progress())

    def with_progress(self, lab_id: str, progress: Progress) -> "Document":
        return replace(self, progress=self.progress | {lab_id: progress})

    def is_revealed(self, lab_id: str) -> bool:
        return self.variant in self.revealed.get(lab_id, ())
