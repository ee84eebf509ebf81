"""The guide beside a lab: one step of its lesson at a time."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QButtonGroup, QFrame, QLineEdit, QRadioButton, QScrollArea, QWidget

from practilab.app.controls import field_text
from practilab.app.language import language, tr
from practilab.app.prose_view import ProseView
from practilab.app.widgets import Label, button, column, muted_colour, row, tool
from practilab.app.worker import Lane
from practilab.core.document import Document
from practilab.core.lab import STUDY_PAGE
from practilab.core.lessons import playing
from practilab.core.lessons.format import Lesson, Question, Step, Words, in_language, lesson_of, prose_of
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
        self.setLayout(row(self.radio, (Label(text, wrap=True), 1), spacing=0))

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
        self.lane = Lane(self, float("inf"))
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 38))
        self.place = Label(colour=muted_colour)
        self.title = Label(wrap=True, bold=True)
        self.area = QScrollArea()
        self.area.setWidgetResizable(True)
        self.area.setFrameShape(QFrame.Shape.NoFrame)
        self.area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.area.setAccessibleName(tr(_("Guide")))
        self.back = button(_("Back"), "", lambda: self.go(self.number - 1), "back")
        self.next = button(_("Next"), "", self.advance, "next")
        header = row((self.place, 1), tool("✕", _("Fold the guide away"), self.folded.emit, "fold"))
        self.setLayout(column(header, self.title, (self.area, 1), row(self.back, self.next), spacing=4, margin=6))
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
        if self._change(lambda document: playing.go_to_step(self.lab, document, max(number, 0))) and (
            step := self.step
        ):
            self.tab.board.fit_all()
            self.tab.show_page(STUDY_PAGE if step.study else step.page)
            self.tab.panel.point_at(step.point)
            done = self.tab.state.study
            if self.tab.study_panel and step.study and not (done and done.study.name == step.study):
                self.tab.study_panel.run_ready_made(step.study)

    def refresh(self) -> None:
        lesson, number, step = self.lesson, self.number, self.step
        if self._shown == (lesson, number):
            return
        self._shown = lesson, number
        self.lane.abandon()
        self.tab.panel.point_at("")
        total = len(lesson.steps)
        self.place.setText(tr(_("Step {number} of {total}", number=number, total=total) if step else _("Guide")))
        self.title.setText(in_language((step or lesson).title, language()))
        self.back.setEnabled(number > 0)
        self.next.setText(tr(_("Start") if not number else _("Next") if number < total else _("Report…")))
        self.answer_field = self.alternatives = None
        self.feedback = ProseView(grows=True)
        self.feedback.hide()
        body = QWidget()
        parts = (
            self._step_parts(step)
            if step
            else [self._prose(lesson.goal), _diagram([in_language(box, language()) for box in lesson.procedure])]
        )
        body.setLayout(column(*parts, None, spacing=6))
        if old := self.area.takeWidget():
            old.hide()
            old.setParent(self)
            old.deleteLater()  # One of its buttons may be what led here.
        self.area.setWidget(body)

    def _prose(self, words: Words) -> ProseView:
        view = ProseView(grows=True)
        view.setAccessibleName(tr(_("Guide")))
        view.show_when_typeset(prose_of(words, language()))
        return view

    def _step_parts(self, step: Step) -> list[QWidget]:
        parts: list[QWidget] = [self._prose(step.text)]
        if step.question:
            parts += [self._question(step, step.question)]
        if step.report:
            parts.append(
                button(
                    _("Add to report"),
                    _("Keep this step's figures and tables as they are now"),
                    lambda: self._collect(step),
                    "collect",
                )
            )
        parts.append(
            button(
                _("Set up the scene"),
                _("Come back to where this step began"),
                lambda: self.go(self.number),
                "set-scene",
            )
        )
        return [*parts, self.feedback] if not step.question else parts

    def _question(self, step: Step, question: Question) -> QWidget:
        progress = self.session.document.progress_in(self.lab.id)
        earlier = progress.answers.get(playing.answer_name(progress, step))
        check = button(_("Check"), "", lambda: self._check(step), "check")
        box = QFrame()
        box.setFrameShape(QFrame.Shape.StyledPanel)
        layout = column(self._prose(question.ask), spacing=4, margin=4)
        if question.choices:
            self.alternatives = QButtonGroup(box)
            for index, choice in enumerate(question.choices):
                alternative = _Alternative(in_language(choice.text, language()))
                self.alternatives.addButton(alternative.radio, index)
                alternative.radio.setChecked(earlier is not None and earlier.given == index)
                layout.addWidget(alternative)
            layout.addWidget(check)
        else:
            self.answer_field = QLineEdit(field_text(earlier.given) if earlier else "")
            self.answer_field.setAccessibleName(tr(_("Answer")))
            self.answer_field.returnPressed.connect(check.click)
            layout.addLayout(row(self.answer_field, check))
        layout.addWidget(self.feedback)
        box.setLayout(layout)
        if earlier:
            self._judge(question, earlier.right)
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
            self._judge(step.question, right)

        document = self.session.document
        self.lane.submit(
            lambda: playing.is_right(self.lab, document, step, given), record, lambda error: self._say(error.message)
        )

    def _judge(self, question: Question, right: bool) -> None:
        hint = () if right else prose_of(question.hint, language()).paragraphs
        self._show_feedback(Prose(((Strong(_("✓ Right.") if right else _("✗ Not yet.")),), *hint)))

    def _say(self, text: Text) -> None:
        self._show_feedback(Prose(((text,),)))

    def _show_feedback(self, prose: Prose) -> None:
        self.feedback.show_when_typeset(prose)
        self.feedback.show()
        QTimer.singleShot(80, self, lambda: self.area.ensureWidgetVisible(self.feedback, 0, 10))

    def _collect(self, step: Step) -> None:
        self.tab.stop_study()
        self._change(lambda document: playing.collect(self.lab, document, step))
        self._say(_("Added. Items in the report: {count}.", count=len(self.session.document.report(self.lab.id).items)))

    def _change(self, change: Callable[[Document], Document]) -> bool:
        try:
            self.session.change(change(self.session.document))
        except InputError as error:
            self.tab.complain(error)
            return False
        return True
