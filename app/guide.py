"""The guide beside a lab: one step of its lesson at a time."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QButtonGroup, QFrame, QLineEdit, QMenu, QRadioButton, QScrollArea, QToolButton, QWidget

from practilab.app.controls import field_text
from practilab.app.language import language, tr
from practilab.app.prose_view import ProseView
from practilab.app.widgets import Label, button, column, muted_colour, row, tool
from practilab.app.worker import Lane
from practilab.core import edits
from practilab.core.document import Answer, Document
from practilab.core.lab import STUDY_PAGE
from practilab.core.lessons import playing
from practilab.core.lessons.format import Lesson, Question, Step, Words, in_language, lesson_of, prose_of
from practilab.core.lessons.marking import is_right
from practilab.core.scene import Prose, Strong
from practilab.core.text import InputError, Text, _

if TYPE_CHECKING:
    from practilab.app.lab_tab import LabTab


class _Alternative(QWidget):
    """A radio button whose text can wrap."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.radio = QRadioButton()
        self.radio.setAccessibleName(text)
        self.setLayout(row(self.radio, (Label(text, wrap=True), 1), spacing=5))

    def mousePressEvent(self, event: object) -> None:
        self.radio.click()


def _diagram(boxes: list[str]) -> QWidget:
    parts = []
    for text in boxes:
        box, arrow = Label(text, wrap=True), Label("↓", colour=muted_colour)
        box.setFrameShape(QFrame.Shape.StyledPanel)
        box.setMargin(3)
        parts += [box, arrow]
    for part in parts:
        part.setAlignment(Qt.AlignmentFlag.AlignCenter)
    diagram = QWidget()
    diagram.setLayout(column(*parts[:-1], spacing=0, margin=4))
    return diagram


class Guide(QFrame):
    folded = Signal()
    report_wanted = Signal()

    def __init__(self, tab: "LabTab") -> None:
        super().__init__()
        self.tab, self.lab, self.session = tab, tab.lab, tab.session
        self.answer_field: QLineEdit | None = None
        self.alternatives: QButtonGroup | None = None
        self._shown: tuple[Lesson, int] | None = None
        self._answer: Answer | None = None
        self._at_end = False
        self.lane = Lane(self, float("inf"))
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 38))
        self.contents = QMenu(self)
        self.contents.aboutToShow.connect(self._list_steps)
        self.place = tool("", _("Go to any step"), lambda: None, "contents")
        self.place.setMenu(self.contents)
        self.place.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.title = Label(wrap=True, bold=True)
        self.area = QScrollArea()
        for part in (self.title, self.area):  # Running text needs larger type than labels do.
            font = part.font()
            font.setPointSizeF(1.1 * part.fontInfo().pointSizeF())
            part.setFont(font)
        self.area.setWidgetResizable(True)
        self.area.setFrameShape(QFrame.Shape.NoFrame)
        self.area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.area.setAccessibleName(tr(_("Guide")))
        self.area.verticalScrollBar().rangeChanged.connect(self._follow_end)
        self.back = button(_("Back"), "", lambda: self.go(self.number - 1), "back")
        self.next = button(_("Next"), "", self.advance, "next")
        self.collect = button(
            _("Add to report"), _("Keep this step's figures and tables as they are now"), self._collect, "collect"
        )
        self.restore = tool("↺", _("Come back to where this step began"), lambda: self.go(self.number), "set-scene")
        header = row(self.place, None, self.restore, tool("✕", _("Fold the guide away"), self.folded.emit, "fold"))
        self.note = Label(wrap=True, colour=muted_colour)
        footer = row(self.back, self.collect, self.next, spacing=4)
        self.setLayout(column(header, self.title, (self.area, 1), self.note, footer, spacing=4, margin=6))
        self.refresh()

    @property
    def number(self) -> int:
        return self.session.document.progress_in(self.lab.id).step

    @property
    def lesson(self) -> Lesson:
        return lesson_of(self.lab.id, self.session.document.progress_in(self.lab.id).lesson)

    @property
    def step(self) -> Step | None:
        return playing.current_step(self.session.document, self.lab.id)

    def advance(self) -> None:
        if self.number < len(self.lesson.steps):
            self.go(self.number + 1)
        else:
            self.report_wanted.emit()

    def go(self, number: int) -> None:
        self.tab.stop_study()
        self.tab.panel.stop_playing()  # A slider that plays on would spoil the new scene.
        before = self.tab.state
        moved = self._change(lambda document: playing.go_to_step(self.lab, document, max(number, 0)))
        if not (moved and (step := self.step)):
            return
        if edits.sets_aside_own_data(self.lab, before, self.tab.state):
            self._note(_("This step has put your own data aside. Undo brings them back."))
        self.tab.board.fit_all()
        self.tab.show_page(STUDY_PAGE if step.study else step.page)
        self._point()
        if self.tab.study_panel and step.study and not self._has_finished(step.study):
            self.tab.study_panel.run_ready_made(step.study)

    def refresh(self) -> None:
        lesson, number, step = self.lesson, self.number, self.step
        if self._shown != (lesson, number):
            self._shown = lesson, number
            self._show_step(lesson, number, step)
        if step and step.question:
            answer = playing.answer_to(self.session.document, self.lab.id, step)
            if answer != self._answer:  # It can also change by undo, or when other work is opened.
                self._show_answer(step.question, answer)

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self._point)  # By then the panel has its controls.

    def hideEvent(self, event: QHideEvent) -> None:
        self.tab.panel.point_at("")

    def _point(self) -> None:
        self.tab.panel.point_at(step.point if self.isVisible() and (step := self.step) else "")

    def _has_finished(self, study: str) -> bool:
        result = self.tab.state.study
        return result is not None and result.study.name == study and len(result.outcomes) >= result.study.repeats

    def _list_steps(self) -> None:
        self.contents.clear()
        self.contents.addAction(tr(_("Goal")), lambda: self.go(0))
        for number, step in enumerate(self.lesson.steps, 1):
            answer = playing.answer_to(self.session.document, self.lab.id, step)
            mark = "" if answer is None else "\t✓" if answer.right else "\t✗"
            title = in_language(step.title, language()).replace("&", "&&")
            self.contents.addAction(f"{number}. {title}{mark}", partial(self.go, number))

    def _show_step(self, lesson: Lesson, number: int, step: Step | None) -> None:
        self.lane.abandon()
        self._at_end = False
        self._point()
        total = len(lesson.steps)
        self.place.setText(tr(_("Step {number} of {total}", number=number, total=total) if step else _("Guide")))
        self.place.setAccessibleName(self.place.text())
        self.title.setText(in_language((step or lesson).title, language()))
        self.back.setEnabled(number > 0)
        self.next.setText(tr(_("Start") if not number else _("Next") if number < total else _("Report…")))
        self.answer_field = self.alternatives = self._answer = None
        self.feedback = ProseView(grows=True)
        self.feedback.setAccessibleName(tr(_("Result")))
        self.feedback.hide()
        self.note.hide()
        self.collect.setVisible(bool(step and step.report))
        self.restore.setVisible(step is not None)
        body = QWidget()
        parts = (
            self._step_parts(step)
            if step
            else [self._prose(lesson.goal), _diagram([in_language(box, language()) for box in lesson.procedure])]
        )
        body.setLayout(column(*parts, None, spacing=10))
        if old := self.area.takeWidget():
            old.hide()
            old.setParent(self)
            old.deleteLater()  # One of its buttons may be what led here.
        self.area.setWidget(body)
        stops = [each for each in body.findChildren(QWidget) if each.focusPolicy() & Qt.FocusPolicy.TabFocus]
        for first, second in pairwise([self.area, *stops, self.back]):
            QWidget.setTabOrder(first, second)

    def _prose(self, words: Words) -> ProseView:
        view = ProseView(grows=True)
        view.setAccessibleName(tr(_("Guide")))
        view.show_when_typeset(prose_of(words, language()))
        return view

    def _step_parts(self, step: Step) -> list[QWidget]:
        return [self._prose(step.text), *([self._question(step, step.question)] if step.question else [])]

    def _question(self, step: Step, question: Question) -> QWidget:
        check = button(_("Check"), "", lambda: self._check(step), "check")
        box = QFrame()
        box.setFrameShape(QFrame.Shape.StyledPanel)
        layout = column(self._prose(question.ask), spacing=6, margin=6)
        if question.choices:
            self.alternatives = QButtonGroup(box)
            for index, choice in enumerate(question.choices):
                alternative = _Alternative(in_language(choice.text, language()))
                self.alternatives.addButton(alternative.radio, index)
                layout.addWidget(alternative)
            layout.addWidget(check)
        else:
            self.answer_field = QLineEdit()
            self.answer_field.setAccessibleName(tr(_("Answer")))
            self.answer_field.returnPressed.connect(check.click)
            layout.addLayout(row(self.answer_field, check))
        layout.addWidget(self.feedback)
        box.setLayout(layout)
        return box

    def _check(self, step: Step) -> None:
        from practilab.core.tables import parse_number

        try:
            if self.alternatives and self.alternatives.checkedId() < 0:
                raise InputError(_("Choose an answer first."))
            given = (
                self.alternatives.checkedId()
                if self.alternatives
                else parse_number(self.answer_field.text() if self.answer_field else "")
            )
        except InputError as error:
            self._say(error.message)
            return

        def record(right: bool) -> None:
            assert step.question is not None
            self._change(lambda now: playing.record_answer(now, self.lab.id, step, float(given), right))
            self._show_answer(step.question, playing.answer_to(self.session.document, self.lab.id, step))
            self._scroll_to_feedback()

        document = self.session.document
        self.lane.submit(
            lambda: is_right(self.lab, document, step, given), record, lambda error: self._say(error.message)
        )

    def _show_answer(self, question: Question, answer: Answer | None) -> None:
        self._answer = answer
        self.feedback.setVisible(answer is not None)
        if answer is None:
            return
        if self.answer_field:
            self.answer_field.setText(field_text(answer.given))
        elif self.alternatives and answer.given in range(len(question.choices)):
            self.alternatives.button(int(answer.given)).setChecked(True)
        first, *others = prose_of(question.why if answer.right else question.hint, language()).paragraphs or ((),)
        verdict = Strong(_("✓ Right.") if answer.right else _("✗ Not yet."))
        self.feedback.show_when_typeset(Prose(((verdict, " ", *first), *others)))

    def _say(self, text: Text) -> None:
        self.feedback.show_when_typeset(Prose(((text,),)))
        self.feedback.show()
        self._scroll_to_feedback()

    def _scroll_to_feedback(self) -> None:
        """The feedback comes last, and grows once it is typeset: so stay at the end until the step changes."""
        self._at_end = True
        self._follow_end()

    def _follow_end(self) -> None:
        if self._at_end:
            self.area.verticalScrollBar().setValue(self.area.verticalScrollBar().maximum())

    def _collect(self) -> None:
        if self.tab.study_panel and self.tab.study_panel.running:
            note = _("The study is still running. Wait for it, or press Stop.")
        else:
            if step := self.step:
                self._change(lambda document: playing.collect(self.lab, document, step))
            note = _("Added. Items in the report: {count}.", count=len(self.session.document.report(self.lab.id).items))
        self._note(note)

    def _note(self, text: Text) -> None:
        self.note.setText(tr(text))
        self.note.show()

    def _change(self, change: Callable[[Document], Document]) -> bool:
        try:
            self.session.change(change(self.session.document))
        except InputError as error:
            self.tab.complain(error)
            return False
        return True
