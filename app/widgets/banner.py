"""The strip that shows a notifier's news."""

from PySide6.QtWidgets import QFrame

from practilab.app.system.language import tr
from practilab.app.system.notifier import Notifier
from practilab.app.widgets.basic import Label, problem_colour, row, tool
from practilab.core.base.text import Text, _


class Banner(QFrame):
    def __init__(self, notifier: Notifier) -> None:
        super().__init__()
        self.problem, self.news = Label(wrap=True, colour=problem_colour), Label(wrap=True, bold=True)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setLayout(row((self.problem, 1), (self.news, 1), tool("✕", _("Dismiss"), self.hide), margin=6))
        self.hide()
        notifier.posted.connect(self.say)
        notifier.cleared.connect(self.hide)

    def say(self, text: Text, good: bool = True) -> None:
        for label, wanted in ((self.news, good), (self.problem, not good)):
            label.setText(tr(text) if wanted else "")
            label.setVisible(wanted)
        self.show()
