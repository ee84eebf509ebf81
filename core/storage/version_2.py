"""Saved work as it is written now. Once a release has written it, a change needs a version 3."""

from typing import Annotated, Literal

import msgspec

Value = bool | int | float | str
Array = str
"""The name of a .npy file in the archive."""


class _Part(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Column(_Part, frozen=True):
    name: str
    number: int
    kind: Literal["numbers", "intervals", "moments", "words"]
    values: Array
    text: str = ""
    month_first: Array | None = None


class Exclusions(_Part, frozen=True):
    excluded: tuple[int, ...] = ()
    restored: tuple[int, ...] = ()


class Table(_Part, frozen=True):
    name: str
    columns: tuple[Column, ...]
    lines: Array
    summaries: tuple[int, ...] = ()
    doubtful: tuple[int, ...] = ()
    example: str = ""
    listed: Exclusions | None = None


class Selection(_Part, frozen=True):
    table: int
    x: tuple[str, ...]
    y: tuple[str, ...] = ()
    block: str | None = None
    count: str | None = None
    day_first: bool | None = None
    rows: Exclusions = Exclusions()


class Clock(_Part, frozen=True, tag="clock"):
    origin: Annotated[float, msgspec.Meta(ge=-1e12, le=1e12)]
    unit: Annotated[int, msgspec.Meta(ge=1, le=86_400)]


class Levels(_Part, frozen=True, tag="levels"):
    low: str
    high: str


class Data(_Part, frozen=True):
    name: str
    x_names: tuple[str, ...]
    x: Array
    y_name: str = ""
    y: Array | None = None
    blocks: Array | None = None
    left_out: int = 0
    footer_lines: tuple[int, ...] = ()
    keeps_truth: bool = False
    example: str = ""
    edited: bool = False
    scales: tuple[Clock | Levels | None, ...] = ()
    excluded: int = 0


class Pin(_Part, frozen=True):
    x: Array
    y: Array
    settings: dict[str, Value]


class Runs(_Part, frozen=True):
    u: Array
    y: Array


class Study(_Part, frozen=True):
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
    variant: int = 0


class StudyResult(_Part, frozen=True):
    study: Study
    trials: Array
    outcomes: Array


class State(_Part, frozen=True):
    values: dict[str, Value]
    data: Data | None = None
    selection: Selection | None = None
    pins: tuple[Pin, ...] = ()
    study: StudyResult | None = None
    serial: int = 0
    variant: int = 0
    journal: Runs | None = None
    continued: tuple[tuple[tuple[str, ...], Runs], ...] = ()
    stated: tuple[str, ...] = ()


class ReportItem(_Part, frozen=True):
    exhibit: str
    state: State
    caption: str = ""
    view: tuple[tuple[float, float], tuple[float, float]] | None = None
    comment: str = ""
    step: str = ""


class Amendment(_Part, frozen=True):
    caption: str = ""
    comment: str = ""
    removed: bool = False


class Report(_Part, frozen=True):
    items: tuple[ReportItem, ...] = ()
    conclusions: str = ""
    amendments: dict[str, Amendment] = {}


class TitlePage(_Part, frozen=True):
    course: str = ""
    student: str = ""
    group: str = ""
    instructor: str = ""
    university: str = ""
    department: str = ""
    city: str = ""
    year: str = ""


class Rules(_Part, frozen=True):
    labs: tuple[str, ...] = ()
    attempts: Annotated[int, msgspec.Meta(ge=0, le=99)] = 0
    shows_answers: bool = True
    shows_truth: bool = True
    points: dict[str, Annotated[float, msgspec.Meta(ge=0, le=1000)]] = {}


class Answer(_Part, frozen=True):
    given: float | str
    right: bool
    attempts: int = 1


class StepWork(_Part, frozen=True):
    state: State | None = None
    studies: tuple[StudyResult, ...] = ()
    cells: dict[str, float] = {}
    uncovered: bool = False


class Progress(_Part, frozen=True):
    step: str = ""
    answers: dict[str, Answer] = {}
    lesson: str = ""
    seed: int | None = None
    works: dict[str, StepWork] = {}


class Bookmark(_Part, frozen=True):
    lab: str
    page: str
    state: State
    title: str = ""
    remark: str = ""
    exhibits: tuple[str, ...] = ()
    controls: tuple[str, ...] | None = None
    readouts: tuple[str, ...] = ()
    zooms: dict[str, tuple[tuple[float, float], tuple[float, float]]] = {}


class Work(_Part, frozen=True):
    labs: dict[str, State]
    reports: dict[str, Report] = {}
    title_page: TitlePage = TitlePage()
    progress: dict[str, Progress] = {}
    variant: int = 0
    revealed: dict[str, tuple[int, ...]] = {}
    bookmarks: tuple[Bookmark, ...] = ()
    set_aside: dict[str, tuple[State, ...]] = {}
    tables: tuple[Table, ...] = ()
    rules: Rules = Rules()
