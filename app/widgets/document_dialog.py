"""What the dialogs that edit the document have in common."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextDocument
from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QWidget

from practilab.app.system.language import tr
from practilab.app.system.notifier import Notifier
from practilab.app.system.session import Session
from practilab.app.widgets.banner import Banner
from practilab.app.widgets.ordered_list import OrderedList
from practilab.core.base.text import Text


class DocumentDialog(QDialog):
    """Every change goes into the document at once, so closing the dialog or a crash loses nothing."""

    items: OrderedList

    def __init__(self, parent: QWidget, session: Session, notifier: Notifier, title: Text) -> None:
        super().__init__(parent)
        self.session, self.banner = session, Banner(notifier, self)
        self.setWindowTitle(tr(title))
        self.setWindowModality(Qt.WindowModality.WindowModal)
        session.changed.connect(self.refresh)
        session.changed.connect(self.banner.hide)

    def refresh(self) -> None:
        """Show the document as it is now."""
        raise NotImplementedError

    def point_at(self, field: str, row: int) -> None:
        """Go to the widget of this name, or else to this row of the list."""
        if field and (widget := self.findChild(QWidget, field)):
            widget.setFocus()
        else:
            self.items.list.setCurrentRow(min(row, self.items.list.count() - 1))
            self.items.list.setFocus()

    def add_field(self, name: str, field: QLineEdit | QPlainTextEdit) -> None:
        field.setObjectName(name)
        field.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A field claims the keys of Undo and Redo even with no typing of its own to undo. Then they are ours."""
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride):
            return False
        text = watched.document() if isinstance(watched, QPlainTextEdit) else watched
        assert isinstance(text, QLineEdit | QTextDocument)
        is_wanted = event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo)
        return is_wanted and not (text.isUndoAvailable() or text.isRedoAvailable())
