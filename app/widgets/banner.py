"""A notifier's news. It floats over the bottom of its window, so that it never moves the page."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from practilab.app.system.notifier import Notifier
from practilab.app.widgets.basic import Label, row, tool
from practilab.core.base.text import Text, _

_GOOD_NEWS_MS = 7000
_MARGIN = 12


class Banner(QFrame):
    """Good news goes by itself. A problem stays until it is dismissed."""

    def __init__(self, notifier: Notifier, parent: QWidget) -> None:
        super().__init__(parent)
        self._host = parent
        self.problem, self.news = Label(wrap=True, tone="problem"), Label(wrap=True)
        self.setLayout(
            row((self.problem, 1), (self.news, 1), tool("", _("Dismiss"), self.hide, picture="close"), margin=8)
        )
        self._timer = QTimer(self, singleShot=True, interval=_GOOD_NEWS_MS)
        self._timer.timeout.connect(self.hide)
        self.hide()
        parent.installEventFilter(self)
        notifier.posted.connect(self.say)
        notifier.cleared.connect(self.hide)

    def say(self, text: Text, good: bool = True) -> None:
        self.news.say(text if good else "")
        self.problem.say("" if good else text)
        self._timer.start() if good else self._timer.stop()
        self.show()
        self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.isVisible():
            self._place()
        return False

    def _place(self) -> None:
        text, room = self.news.text() or self.problem.text(), self._host.rect()
        width = min(self.fontMetrics().horizontalAdvance(text) + 60, 640, room.width() - 2 * _MARGIN)
        height = max(self.heightForWidth(width), self.minimumSizeHint().height())
        self.setGeometry((room.width() - width) // 2, room.height() - height - 4 * _MARGIN, width, height)
        self.raise_()
