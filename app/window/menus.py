"""The menu bar, and with it every keyboard shortcut."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QInputDialog, QMenu

from practilab.app.system.language import language, tr
from practilab.app.tab.card import Card
from practilab.app.widgets import file_dialogs
from practilab.app.widgets.waiting import Waiting
from practilab.app.window import exhibit_menu
from practilab.core.base.text import LANGUAGES, Text, _
from practilab.core.course import variants
from practilab.core.labs import LABS
from practilab.core.storage.writing import write_file

if TYPE_CHECKING:
    from practilab.app.window.main_window import Window


def fill_menus(window: "Window") -> None:
    def item(menu: QMenu, name: str, label: Text, keys: str, run: Callable[[], object]) -> QAction:
        action = QAction(tr(label), menu)
        action.setObjectName(name)
        action.setShortcuts([QKeySequence(key) for key in keys.split()])
        action.triggered.connect(lambda: run())
        menu.addAction(action)
        window.addAction(action)  # The shortcut must work while the menu bar is hidden.
        return action

    def with_main_card(run: Callable[["Window", Card], None]) -> Callable[[], None]:
        return lambda: run(window, window.tab.board.first_card())

    bar, session, work_file, lecture = window.menuBar(), window.session, window.work_file, window.lecture
    for action in window.actions():
        window.removeAction(action)
        action.setObjectName("")
    for old in bar.findChildren(QMenu):
        old.deleteLater()
    bar.clear()

    file = bar.addMenu(tr(_("&File")))
    item(file, "new", _("New"), "Ctrl+N", work_file.new)
    item(file, "open", _("Open…"), "Ctrl+O", work_file.ask_and_open)
    recent = file.addMenu(tr(_("Recent files")))
    file.aboutToShow.connect(lambda: _list_recent(window, recent))
    item(file, "save", _("Save"), "Ctrl+S", work_file.save)
    item(file, "save-as", _("Save as…"), "Ctrl+Shift+S", work_file.save_as)
    file.addSeparator()
    item(file, "open-table", _("Open a table…"), "Ctrl+I", window.open_table)
    item(file, "paste-table", _("Paste a table"), "Ctrl+V", window.paste_table)
    item(file, "save-sample", _("Save the sample as CSV…"), "", lambda: _save_sample(window))
    file.addSeparator()
    item(file, "export-figure", _("Export figures…"), "Ctrl+E", with_main_card(exhibit_menu.export_figure))
    item(file, "collect", _("Add the main figure to the report"), "Ctrl+D", with_main_card(exhibit_menu.add_to_report))
    item(file, "report", _("Report…"), "Ctrl+R", window.open_report)
    file.addSeparator()
    item(file, "quit", _("Quit"), "Ctrl+Q", window.close)

    edit = bar.addMenu(tr(_("&Edit")))
    item(edit, "undo", _("Undo"), "Ctrl+Z", session.undo)
    item(edit, "redo", _("Redo"), "Ctrl+Y Ctrl+Shift+Z", session.redo)
    edit.addSeparator()
    item(edit, "new-sample", _("New sample"), "F9", lambda: window.tab.new_sample.click())
    item(edit, "pin", _("Pin the curve"), "Ctrl+P", lambda: window.tab.pin())

    view = bar.addMenu(tr(_("&View")))
    for number, lab in enumerate(LABS.values(), 1):
        item(view, f"lab-{lab.id}", lab.title, f"Ctrl+{number}", partial(window.show_lab, lab.id))
    view.addSeparator()
    item(view, "fit", _("Fit every plot"), "Ctrl+0", lambda: window.tab.board.fit_all())
    item(view, "guide", _("Show or hide the guide"), "F2", window.toggle_guide)
    view.addSeparator()
    languages = QActionGroup(view)
    for code, name in LANGUAGES.items():
        action = languages.addAction(item(view, f"language-{code}", name, "", partial(window.switch_language, code)))
        action.setCheckable(True)
        action.setChecked(code == language())

    course = bar.addMenu(tr(_("&Course")))
    item(course, "variant", _("Choose a variant…"), "", lambda: _choose_variant(window))
    item(course, "open-lesson", _("Open a lesson…"), "", lambda: _open_lesson(window))
    item(course, "usual-lesson", _("Return to the built-in lesson"), "", lambda: _usual_lesson(window))
    course.addSeparator()
    item(course, "lecture", _("Lecture mode"), "F5", lecture.toggle)
    item(course, "bookmark", _("Bookmark this scene"), "Ctrl+B", lecture.add_bookmark)
    item(course, "bookmarks", _("Bookmarks…"), "", lecture.edit_bookmarks)
    for name, label, key, run in (
        ("next-bookmark", _("Next bookmark"), "PgDown", lambda: lecture.step(1)),
        ("previous-bookmark", _("Previous bookmark"), "PgUp", lambda: lecture.step(-1)),
        ("leave-lecture", _("Leave lecture mode"), "Esc", lecture.leave),
    ):
        item(course, name, label, key, run).setEnabled(lecture.is_on)

    item(bar.addMenu(tr(_("&Help"))), "help", _("Shortcuts and credits"), "F1", lambda: _show_help(window))


def _list_recent(window: "Window", menu: QMenu) -> None:
    menu.clear()
    for path in window.work_file.recent():
        menu.addAction(str(path).replace("&", "&&"), partial(window.work_file.open, path))
    menu.setEnabled(not menu.isEmpty())


def _save_sample(window: "Window") -> None:
    from practilab.app.export.exhibits import sample_csv

    lab, state = window.tab.lab, window.tab.state
    if path := file_dialogs.file_to_save(window, _("Save the sample"), f"{lab.id}-sample.csv"):
        Waiting(window, _("Saving…"), lambda: write_file(path, sample_csv(lab, state)), lambda _none: None, window.tell)


def _choose_variant(window: "Window") -> None:
    prompt = _("Your variant, from 1 to 999, or 0 for none.\nIt gives each lab an object and a sample of your own.")
    current = window.session.document.variant
    number, chosen = QInputDialog.getInt(window, "Practilab", tr(prompt), current or 1, 0, variants.MOST_VARIANTS)
    if chosen and number != current:
        window.change(lambda document: variants.choose_variant(document, number))


def _open_lesson(window: "Window") -> None:
    if path := file_dialogs.file_to_open(window, _("Open a lesson"), (_("Lessons"), "*.toml")):
        window.open_lesson(path)


def _usual_lesson(window: "Window") -> None:
    from practilab.core.course.lessons.playing import switch_lesson

    window.change(lambda document: switch_lesson(document, window.tab.lab.id, ""))


def _show_help(window: "Window") -> None:
    from practilab.app.window.help import show_help

    show_help(window)
