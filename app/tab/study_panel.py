"""The controls of the Study page, and the thread that waits for a study's processes."""

import threading
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from practilab.app.system.language import language, tr
from practilab.app.tab.memory import TabMemory
from practilab.app.widgets.basic import Combo, Label, button, column, heading, row, set_tip
from practilab.app.widgets.panel import Panel
from practilab.core.base.cancelling import Cancelled, cancelled_when
from practilab.core.base.text import InputError, _
from practilab.core.framework.lab import Lab
from practilab.core.framework.state import LabState, Study, StudyResult
from practilab.core.studies.design import check, ready_made
from practilab.core.studies.form import StudyForm
from practilab.core.studies.running import run_study


class StudyPanel(QWidget):
    progressed = Signal()
    finished = Signal(object)
    settings_wanted = Signal()
    _arrived = Signal(object, object)

    def __init__(self, lab: Lab[Any], memory: TabMemory, parent: QWidget) -> None:
        super().__init__(parent)
        self.lab, self._memory = lab, memory
        self.form = StudyForm(lab, memory.study or ready_made(lab, next(iter(lab.studies))), language())
        self.partial: StudyResult | None = None
        self._thread: threading.Thread | None = None
        self._stopping = threading.Event()
        self._arrived.connect(self._take)
        self.presets = Combo(_("Ready-made studies"), uncut=True)
        set_tip(self.presets, _("Choosing one runs it at once"))
        self.presets.activated.connect(lambda: self.run_ready_made(self.presets.currentData()))
        self.run_button = button(
            _("Run the study"), _("Start the study as it is set up below"), self.run, "run-study", primary=True
        )
        self.stop_button = button(_("Stop"), _("Stop, and keep the repeats made so far"), self.stop, "stop-study")
        self.progress = QProgressBar()
        self.progress.setAccessibleName(tr(_("Repeats")))
        adopt = button(
            _("Take the lab's settings"),
            _("Hold everything that is not swept as it is now on the lab's other pages"),
            self.settings_wanted.emit,
            "adopt-settings",
        )
        self.panel = Panel((self.form.group,))
        self.panel.changed.connect(lambda name, value: self._attempt(lambda: self.form.change(name, value)))
        self.problem = Label(wrap=True, tone="problem")
        self.problem.hide()
        title = heading(_("Ready-made studies"))
        buttons = row((self.run_button, 1), (self.stop_button, 1))
        top = column(title, self.presets, buttons, self.progress, self.problem, adopt)
        top.setContentsMargins(2, 0, 10, 4)
        self.setLayout(column(top, (self.panel, 1), spacing=0))
        self._show_progress(memory.study_result)
        self._show_form()

    @property
    def running(self) -> bool:
        return self._thread is not None

    def follow(self, result: StudyResult | None) -> None:
        """Show the form of a result that came from the document, as after undo."""
        if result is not self._memory.study_result and not self.running:
            self._memory.study_result = result
            self.form.study = result.study if result else self.form.study
            self._show_progress(result)
            self._show_form()
            self._complain(None)

    def start_from(self, state: LabState) -> None:
        self._attempt(lambda: self.form.start_from(state))

    def start_afresh(self, state: LabState) -> None:
        self._attempt(lambda: self.form.start_afresh(state))

    def run_ready_made(self, name: str) -> None:
        if name:
            self.stop()
            self.form.study = ready_made(self.lab, name)
            self.run()

    def run(self) -> None:
        self.stop()
        if not self._attempt(lambda: check(self.lab, self.form.study)):
            return
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._wait, args=(self.form.study, self._stopping), daemon=True)
        self._thread.start()
        self.progress.setRange(0, 0)
        self._show_form()

    def stop(self) -> None:
        """Return when the study's processes are gone."""
        if self._thread is None:
            return
        self._stopping.set()
        self._thread.join()
        result, self.partial, self._thread = self.partial, None, None
        self._memory.study_result = result or self._memory.study_result
        self._show_progress(result)
        self._show_form()
        if result:
            self.finished.emit(result)

    def _wait(self, study: Study, stopping: threading.Event) -> None:
        ending: Exception | None = None
        try:
            with cancelled_when(stopping.is_set):
                for result in run_study(self.lab, study):
                    self._arrived.emit(stopping, result)
        except Cancelled:
            return
        except Exception as error:
            ending = error
        self._arrived.emit(stopping, ending)

    def _take(self, stopping: threading.Event, news: StudyResult | Exception | None) -> None:
        if stopping.is_set():
            return
        if isinstance(news, StudyResult):
            self.partial = news
            self._show_progress(news)
            self.progressed.emit()
            return
        self.stop()
        if isinstance(news, InputError):
            self._complain(news)
        elif news:
            raise news

    def _attempt(self, action: Callable[[], None]) -> bool:
        """Do it, or say why not."""
        problem = None
        try:
            action()
        except InputError as error:
            problem = error
        self._show_form()
        self._complain(problem)
        return problem is None

    def _complain(self, error: InputError | None) -> None:
        """The problem stays in this panel: the page's messages are rewritten whenever a result is drawn."""
        beside_field = self.panel.blame(error)
        self.problem.say(error.message if error and not beside_field else "")

    def _show_progress(self, result: StudyResult | None) -> None:
        self.progress.setRange(0, result.study.repeats if result else 1)
        self.progress.setValue(len(result.outcomes) if result else 0)

    def _show_form(self) -> None:
        self._memory.study = self.form.study
        name = self.form.study.name
        own = [] if name in self.lab.studies else [(_("My own study"), "")]
        self.presets.offer(
            [*((title, key) for key, (title, _study) in self.lab.studies.items()), *own], "" if own else name
        )
        self.panel.display(self.form.settings(), "", self.form.slider_ranges())
        self.stop_button.setVisible(self.running)
        self.run_button.setVisible(not self.running)
