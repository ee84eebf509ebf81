"""The guide beside a lab: one step of its lesson at a time."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QWidget

from practilab.app.system.fonts import LARGE, SMALL
from practilab.app.system.language import language, tr
from practilab.app.system.session import Session
from practilab.app.system.worker import Worker
from practilab.app.tab.memory import TabMemory
from practilab.app.tab.progress import Progress
from practilab.app.tab.question_box import QuestionBox, lesson_text
from practilab.app.widgets.basic import (
    Label,
    button,
    button_text,
    column,
    heading,
    mark,
    menu_tool,
    native_keys,
    row,
    set_font,
    tool,
)
from practilab.app.widgets.scroll_area import ScrollArea
from practilab.core.base.text import InputError, Text, _
from practilab.core.course.grading.tasks import right_answer
from practilab.core.course.lessons import playing
from practilab.core.course.lessons.format import Lesson, Step, in_language
from practilab.core.course.lessons.marking import Verdict, judge
from practilab.core.framework.document import Document
from practilab.core.framework.lab import Lab
from practilab.core.framework.state import LabState


def _procedure(stages: list[str]) -> QWidget:
    rows = [
        row(column(Label(str(number), bold=True, tone="muted"), None), (Label(text, wrap=True), 1), spacing=8)
        for number, text in enumerate(stages, 1)
    ]
    procedure = QWidget()
    procedure.setLayout(column(heading(_("Procedure")), *rows, spacing=8, margin=1))
    return procedure


class Guide(QFrame):
    folded = Signal()
    report_wanted = Signal()
    page_wanted = Signal(str)
    study_wanted = Signal(str)
    pointed = Signal(str)
    """The control that the step speaks of, if any."""
    about_to_move = Signal()
    """A slider that plays on, or a study, would spoil the new scene."""
    moved = Signal()
    arrived = Signal()
    """The new step's page is on view."""
    refused = Signal(object)

    def __init__(self, lab: Lab[Any], session: Session, memory: TabMemory, parent: QWidget) -> None:
        super().__init__(parent)
        self.lab, self.session = lab, session
        self._drafts = memory.answers
        self.question: QuestionBox | None = None
        self._shown: tuple[Lesson, int, int] | None = None
        self._progress_shown: object = None
        self._at_end = False
        self.worker = Worker(self, float("inf"))
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("0" * 35))
        self.contents = QMenu(self)
        self.contents.aboutToShow.connect(self._list_steps)
        self.place = menu_tool("", _("Go to any step"), self.contents, "contents")
        set_font(self.place, SMALL, bold=True)
        self.sample = Label(tone="muted", size=SMALL)
        self.progress = Progress()
        self.progress.step_wanted.connect(self.go)
        self.title = Label(wrap=True, bold=True, size=LARGE)
        self.area = ScrollArea()
        self.area.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self.area.setAccessibleName(tr(_("Guide")))
        self.area.verticalScrollBar().rangeChanged.connect(self._follow_end)
        self.back = button(_("Back"), native_keys("Alt+←"), lambda: self.go(self.number - 1), "back", flat=True)
        self.next = button(_("Next"), native_keys("Alt+→"), self.advance, "next")
        for keys, target in (("Alt+Left", self.back), ("Alt+Right", self.next)):
            QShortcut(QKeySequence(keys), self).activated.connect(target.click)
            target.setAutoDefault(True)  # So that Enter presses it.
        self.restore = tool("", _("Come back to where this step began"), self.start_again, "set-scene", picture="again")
        fold = tool("", _("Fold the guide away"), self.folded.emit, "fold", picture="close")
        header = row(self.place, self.sample, None, self.restore, fold, spacing=0)
        self.note = Label(wrap=True, tone="muted")
        self.mistake = Label(wrap=True, tone="warning")
        self.mistake.hide()
        footer = row(self.back, None, self.next, spacing=0)
        top = column(header, self.progress, spacing=0)
        for part in (top, footer):
            part.setContentsMargins(0, 0, 8, 0)  # In line with the text, which leaves room for a scroll bar.
        rows = column(top, self.mistake, self.title, (self.area, 100), footer, self.note, None, spacing=8)
        rows.setContentsMargins(14, 6, 4, 8)
        self.setLayout(rows)
        self.refresh()

    @property
    def state(self) -> LabState:
        return self.session.document.labs[self.lab.id]

    @property
    def number(self) -> int:
        return self.session.document.progress_in(self.lab.id).step

    @property
    def lesson(self) -> Lesson:
        return playing.current_lesson(self.session.document, self.lab.id)

    @property
    def step(self) -> Step | None:
        return playing.current_step(self.session.document, self.lab.id)

    def advance(self) -> None:
        if self.number == len(self.lesson.steps):
            self.report_wanted.emit()
            return
        step = self.step
        self.about_to_move.emit()
        missed = step and step.study and not playing.study_of(self.session.document, self.lab.id, step)
        self.go(self.number + 1)
        if missed:
            self.note.say(_("The previous step's study had not finished, so it is not in the report."))

    def go(self, number: int) -> None:
        self._move(lambda now: playing.go_to_step(self.lab, now, max(number, 0)))

    def start_again(self) -> None:
        self._move(lambda now: playing.go_to_step(self.lab, now, self.number, afresh=True))

    def refresh(self) -> None:
        lesson, number, step, document = self.lesson, self.number, self.step, self.session.document
        is_first, is_new = self._shown is None, self._shown != (lesson, number, document.variant)
        if is_new:
            self._shown = lesson, number, document.variant
            self._show_step(lesson, number, step)
            if not is_first:  # A guide that is made anew, as for another language, leaves the page alone.
                self._show_page()
        self.sample.setText(tr(playing.whose_sample(self.lab, document)))
        if (progress := document.progress_in(self.lab.id)) is not self._progress_shown or is_new:
            self._progress_shown = progress
            verdicts = [playing.is_done(document, self.lab, each) for each in lesson.steps]
            titles = (in_language(each.title, language()) for each in lesson.steps)
            self.progress.display(list(zip(titles, verdicts, strict=True)), number)
            awaits_answer = step and (step.question or step.worksheet) and not verdicts[number - 1]
            mark(self.next, "primary", not awaits_answer)
            self._show_attempts()
        if step and self.question:
            answer = playing.answer_to(document, self.lab.id, step)
            if answer != self.question.answer:  # It can also change by undo, or when other work is opened.
                self.question.show_answer(answer)

    def show_mistake(self, text: Text) -> None:
        """What is wrong with the lesson's file, until it is saved without mistakes."""
        self.mistake.say(text)

    def _show_attempts(self) -> None:
        document, step, box = self.session.document, self.step, self.question
        if not (step and box) or box.question.written:
            return
        answer, rules = playing.answer_to(document, self.lab.id, step), document.rules
        if not rules.attempts or (answer and answer.right):
            box.show_attempts("", is_open=not rules.attempts)
        elif playing.has_attempts(document, self.lab.id, step):
            left = rules.attempts - (answer.attempts if answer else 0)
            box.show_attempts(_("Attempts left: {count}", count=left), is_open=True)
        elif rules.shows_answers:
            right = right_answer(document, self.lab, step, language())
            box.show_attempts(_("No attempts are left. The answer is: {right}", right=right), is_open=False)
        else:
            box.show_attempts(_("No attempts are left."), is_open=False)

    def show_progress(self) -> None:
        """Bring the step's page and the verdict on its answer into view."""
        self._show_page()
        if self.question and self.question.answer:
            self._scroll_to_feedback()

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self._point)  # By then the panel has its controls.

    def hideEvent(self, event: QHideEvent) -> None:
        self.pointed.emit("")

    def _point(self) -> None:
        self.pointed.emit(step.point if self.isVisible() and (step := self.step) else "")

    def _move(self, change: Callable[[Document], Document]) -> None:
        self.about_to_move.emit()
        try:
            self.session.change(change(self.session.document))
        except InputError as error:
            self.refused.emit(error)
            return
        self.moved.emit()
        self._show_page()
        self._point()
        step = self.step
        if step and (step.study or step.own_study) and not playing.study_of(self.session.document, self.lab.id, step):
            self.study_wanted.emit(step.study)
        if self.question and not (self.question.answer and self.question.answer.right):
            self.question.focus_answer()
        else:
            self.next.setFocus()
        self.arrived.emit()

    def _show_page(self) -> None:
        if page := playing.current_page(self.lab, self.session.document):
            self.page_wanted.emit(page)

    def _list_steps(self) -> None:
        self.contents.clear()
        self.contents.addAction(tr(_("Goal")), lambda: self.go(0))
        for number, step in enumerate(self.lesson.steps, 1):
            done = playing.is_done(self.session.document, self.lab, step)
            sign = "" if done is None else "\t✓" if done else "\t✗"
            title = button_text(in_language(step.title, language()))
            self.contents.addAction(f"{number}. {title}{sign}", partial(self.go, number))

    def _show_step(self, lesson: Lesson, number: int, step: Step | None) -> None:
        self.worker.abandon()
        self._at_end = False
        self._point()
        total = len(lesson.steps)
        self.place.setText(
            tr(_("Step {number} of {total}", number=number, total=total) if step else _("Guide")).upper()
        )
        self.place.setAccessibleName(self.place.text())
        self.title.setText(in_language((step or lesson).title, language()))
        self.back.setVisible(number > 0)
        self.next.setText(tr(_("Start") if not number else _("Next") if number < total else _("Report…")))
        self.note.hide()
        self.restore.setVisible(step is not None)
        body = QWidget()
        parts: list[QWidget] = [lesson_text(step.text if step else lesson.goal)]
        self.question = None
        if step is None:
            parts.append(_procedure([in_language(box, language()) for box in lesson.procedure]))
        elif step.question:
            self.question = QuestionBox(step.question)
            self.question.answered.connect(partial(self._check, step, self.question))
            self.question.used.connect(self._scroll_to_feedback)
            self.question.drafted.connect(self._keep_draft)
            self.question.show_answer(playing.answer_to(self.session.document, self.lab.id, step))
            if self._draft_key in self._drafts:
                self.question.show_draft(self._drafts[self._draft_key])
            parts.append(self.question)
        body.setLayout(column(*parts, spacing=12))
        if old := self.area.takeWidget():
            old.hide()
            old.setParent(self)
            old.deleteLater()  # One of its buttons may be what led here.
        self.area.setWidget(body)
        stops = [each for each in body.findChildren(QWidget) if each.focusPolicy() & Qt.FocusPolicy.TabFocus]
        for first, second in pairwise([self.area, *stops, self.back]):
            QWidget.setTabOrder(first, second)

    @property
    def _draft_key(self) -> str:
        return playing.key_of(self.session.document, self.lab.id, step) if (step := self.step) else ""

    def _keep_draft(self, draft: str | int) -> None:
        self._drafts[self._draft_key] = draft

    def _check(self, step: Step, box: QuestionBox, typed: str | int) -> None:
        document, question = self.session.document, box.question
        if question.written:
            verdict = Verdict(typed, bool(str(typed).strip()))
            self.session.change(playing.record_answer(document, self.lab.id, step, verdict), box)
            return

        key = self._draft_key

        def record(verdict: Verdict) -> None:
            self._drafts.pop(key, None)
            if not playing.has_attempts(self.session.document, self.lab.id, step):  # Enter was pressed twice.
                return
            after = playing.record_answer(self.session.document, self.lab.id, step, verdict)
            if after.rules.attempts and (answer := playing.answer_to(after, self.lab.id, step)):
                self.session.change_for_good(lambda each: playing.with_answer(each, self.lab.id, key, answer))
            else:
                self.session.change(after)
            box.show_answer(playing.answer_to(self.session.document, self.lab.id, step), verdict.advice)
            self._scroll_to_feedback()
            if verdict.right or not box.check.isEnabled():
                self.next.setFocus()

        def work() -> Verdict:
            return judge(
                self.lab, playing.scene_for(document, self.lab, step), document.labs[self.lab.id], question, typed
            )

        self.worker.submit(work, record, lambda error: box.say(error.message))

    def _scroll_to_feedback(self) -> None:
        """The feedback comes last, and grows once it is typeset: so stay at the end until the step changes."""
        self._at_end = True
        self._follow_end()

    def _follow_end(self) -> None:
        if self._at_end:
            self.area.verticalScrollBar().setValue(self.area.verticalScrollBar().maximum())
