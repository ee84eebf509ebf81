"""Undo and Redo name what they will change, and bring it into view."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from practilab.app.system.session import Step
from practilab.app.widgets.basic import button_text
from practilab.app.window.dialogs import Dialogs
from practilab.app.window.workspace import Workspace
from practilab.core.base.text import Text, _, join
from practilab.core.course.changes import Change, Place, changes_between
from practilab.core.framework.document import Document


def _name(step: Step) -> Text:
    first, *others = changes_between(step.before, step.after)
    return _("{change} and more", change=first.name) if others else first.name


class History(QObject):
    def __init__(self, workspace: Workspace, dialogs: Dialogs) -> None:
        super().__init__(workspace)
        self._workspace, self._dialogs, self._session = workspace, dialogs, workspace.session
        self._actions: tuple[QAction, ...] = ()
        self._labelled: Document | None = None
        self._session.changed.connect(self._label)
        self._session.stepped.connect(self._show)

    def label_actions(self, undo: QAction, redo: QAction) -> None:
        self._actions, self._labelled = (undo, redo), None
        self._label()

    def undo(self) -> None:
        if self._holds_still():
            self._session.undo()

    def redo(self) -> None:
        self._workspace.stop_playing()
        self._session.redo()

    def _holds_still(self) -> bool:
        """A study that is stopped leaves its result as a new step, which is not the one that Undo named."""
        before = self._session.document
        self._workspace.tab.hold_still()
        self._workspace.stop_playing()
        return self._session.document is before

    def _label(self) -> None:
        """A drag is one step, so its first frame names it for the rest."""
        start = self._session.past[-1].before if self._session.past else None
        if self._session.is_dragging and start is self._labelled is not None:
            return
        self._labelled = start
        for action, steps in zip(self._actions, (self._session.past, self._session.future), strict=True):
            text = join(action.data(), ": ", _name(steps[-1])) if steps else action.data()
            action.setText(button_text(text))
            action.setEnabled(bool(steps))

    def _show(self, step: Step) -> None:
        changes = changes_between(step.before, step.after)
        first, names = changes[0], join(*dict.fromkeys(change.name for change in changes), separator="; ")
        is_undone = self._session.document is step.before
        news = _("Undone: {changes}.", changes=names) if is_undone else _("Redone: {changes}.", changes=names)
        self._workspace.notifier.cleared.emit()
        if self._workspace.stage:  # A lecture stays on its scene, which may not show the change.
            self._workspace.notifier.post(news, good=True)
            return
        self._workspace.show_lab(first.lab or step.lab)
        if first.place in (Place.REPORT, Place.BOOKMARKS):
            dialog = self._dialogs.show_report() if first.place is Place.REPORT else self._dialogs.show_scenes()
            dialog.point_at(first.field, first.row)
            dialog.banner.say(news)  # An empty field does not say what it held.
            return
        self._dialogs.close()
        if not self._show_in_tab(first, step) or len(changes) > 1:
            self._workspace.notifier.post(news, good=True)

    def _show_in_tab(self, change: Change, step: Step) -> bool:
        """False unless it is sure to be seen there: a page may hide its control, and a table its row."""
        tab = self._workspace.tab
        if change.place is Place.GUIDE:
            self._workspace.show_guide()
            if tab.guide:  # A lab with no lesson of its own has none once the instructor's is undone.
                tab.guide.show_progress()
                return True
        if change.place is not Place.PAGE:
            return False
        made_on = step.page if step.lab == change.lab else ""
        tab.show_page(next(page for page in (made_on, tab.page.id, *change.pages) if page in change.pages))
        return tab.panel.reveal(change.field) is not None
