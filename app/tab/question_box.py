"""A lesson's question: the place for the answer, and the verdict on it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QButtonGroup, QFrame, QLineEdit, QPlainTextEdit, QRadioButton, QWidget

from practilab.app.system.language import language, tr
from practilab.app.widgets.basic import Label, button, column, mark, row, show_writing
from practilab.app.widgets.controls import field_text
from practilab.app.widgets.prose_view import ProseView
from practilab.core.base.text import Text, _
from practilab.core.course.lessons.format import Question, Words, in_language, prose_of
from practilab.core.framework.document import Answer
from practilab.core.framework.scene import Prose


def lesson_text(words: Words) -> ProseView:
    view = ProseView(grows=True)
    view.setAccessibleName(tr(_("Guide")))
    view.show_when_typeset(prose_of(words, language()))
    return view


class _Alternative(QWidget):
    """A radio button whose text can wrap."""

    entered = Signal()

    def __init__(self, text: str) -> None:
        super().__init__()
        self.radio = QRadioButton()
        self.radio.setAccessibleName(text)
        self.setLayout(row(self.radio, (Label(text, wrap=True), 1), spacing=5))

    def mousePressEvent(self, event: object) -> None:
        self.radio.setFocus()
        self.radio.click()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit()
        else:
            super().keyPressEvent(event)


class QuestionBox(QFrame):
    answered = Signal(object)
    """The text as it was typed, or the index of a choice."""
    drafted = Signal(object)
    """The text or the choice, before it is checked."""
    used = Signal()
    """Something has happened here that the student should see."""

    def __init__(self, question: Question) -> None:
        super().__init__()
        self.question = question
        self.answer: Answer | None = None
        self._is_open = True
        self.field: QLineEdit | None = None
        self.essay: QPlainTextEdit | None = None
        self.alternatives = QButtonGroup(self)
        self.feedback = ProseView(grows=True)
        self.feedback.setAccessibleName(tr(_("Result")))
        self.feedback.hide()
        self.verdict = Label(bold=True)
        self.verdict.hide()
        self.attempts = Label(wrap=True, tone="muted")
        self.attempts.hide()
        check = self.check = button(_("Check"), "", self._submit, "check", primary=True)
        check.setAutoDefault(True)  # So that Enter presses it.
        layout = column(lesson_text(question.ask), spacing=8, margin=10)
        if question.choices:
            for index, choice in enumerate(question.choices):
                alternative = _Alternative(in_language(choice.text, language()))
                alternative.entered.connect(self._submit)
                self.alternatives.addButton(alternative.radio, index)
                layout.addWidget(alternative)
            self.alternatives.idClicked.connect(self.used)
            self.alternatives.idClicked.connect(self.drafted.emit)
            layout.addWidget(check)
        elif question.written:
            essay = self.essay = QPlainTextEdit(tabChangesFocus=True)
            essay.setAccessibleName(tr(_("Answer")))
            essay.setFixedHeight(7 * self.fontMetrics().lineSpacing())
            essay.textChanged.connect(lambda: self.answered.emit(essay.toPlainText()))
            layout.addWidget(essay)
        else:
            self.field = QLineEdit()
            self.field.setAccessibleName(tr(_("Answer")))
            self.field.returnPressed.connect(self._submit)
            self.field.textEdited.connect(self.used)
            self.field.textEdited.connect(self.drafted.emit)
            layout.addLayout(row(self.field, check))
        layout.addLayout(column(self.verdict, self.feedback, self.attempts, spacing=2))
        self.setLayout(layout)

    def focus_answer(self) -> None:
        (self.field or self.essay or self.alternatives.checkedButton() or self.alternatives.button(0)).setFocus()

    def show_draft(self, draft: str | float) -> None:
        if self.field:
            self.field.setText(str(draft))
        elif draft in range(len(self.question.choices)):
            self.alternatives.button(int(draft)).setChecked(True)

    def show_answer(self, answer: Answer | None, advice: Text | Words = "") -> None:
        self.answer, question = answer, self.question
        if self.essay:  # It is kept as it is typed, and only the instructor can judge it.
            show_writing(self.essay, str(answer.given) if answer else "")
            return
        self.feedback.setVisible(answer is not None)
        self.verdict.setVisible(answer is not None)
        if answer is None:
            return
        self.show_draft(field_text(float(answer.given)) if self.field else answer.given)
        self.verdict.setText(tr(_("✓ Right.") if answer.right else _("✗ Not yet.") if self._is_open else _("✗ Wrong.")))
        mark(self.verdict, "tone", "good" if answer.right else "warning")
        words = question.why if answer.right else advice or question.hint
        prose = prose_of(words, language()) if isinstance(words, str | dict) else Prose(((words,),))
        self.feedback.setVisible(bool(prose.paragraphs))
        self.feedback.show_when_typeset(prose)

    def show_attempts(self, text: Text, *, is_open: bool) -> None:
        self.attempts.say(text)
        self._is_open = is_open
        for widget in (self.check, self.field, *self.alternatives.buttons()):
            if widget:
                widget.setEnabled(is_open)
        if not is_open:
            self.show_answer(self.answer)

    def say(self, text: Text) -> None:
        self.feedback.show_when_typeset(Prose(((text,),)))
        self.verdict.hide()
        self.feedback.show()
        self.used.emit()

    def _submit(self) -> None:
        if self.field or self.alternatives.checkedId() >= 0:
            self.answered.emit(self.field.text() if self.field else self.alternatives.checkedId())
        else:
            self.say(_("Choose an answer first."))
