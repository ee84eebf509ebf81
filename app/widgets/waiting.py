"""Runs a one-off job, such as an export, off the window's thread."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from practilab.app.system.language import tr
from practilab.app.system.worker import Worker
from practilab.core.base.text import Text, _

_PATIENCE_MS = 400


class Waiting(QProgressDialog):
    """It appears, with a way to cancel, only if the job takes long enough to wonder about.

    It will `say` why the job failed, or else the `news`, if there is any.
    """

    def __init__(
        self, parent: QWidget, label: Text, work: Callable[[], object], say: Callable[[Text], None], news: Text = ""
    ) -> None:
        super().__init__(tr(label), tr(_("Cancel")), 0, 0, parent)
        self.setWindowTitle("Practilab")
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.reset()  # Stops the dialog's own timer, which would show it even after the job has ended.
        self._timer = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._timer.timeout.connect(self.show)
        self._timer.start()
        self.worker = Worker(self, 0)
        self.canceled.connect(self.finish)
        self.worker.crashed.connect(self.finish)

        def end(text: Text) -> None:
            self.finish()
            if text:
                say(text)

        self.worker.submit(work, lambda _result: end(news), lambda error: end(error.message))

    def finish(self) -> None:
        self._timer.stop()
        self.worker.close()
        self.hide()
        self.deleteLater()
