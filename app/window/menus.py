"""The menu bar, and with it every keyboard shortcut."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QActionGroup, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QInputDialog, QMainWindow, QMenu, QMenuBar

from practilab.app.system.language import language, tr
from practilab.app.tab.card import Card
from practilab.app.widgets.basic import button_text
from practilab.app.widgets.look import THEMES, choose_theme, chosen_theme
from practilab.app.window import exhibit_menu, opening
from practilab.app.window.dialogs import Dialogs
from practilab.app.window.history import History
from practilab.app.window.lecture import Lecture
from practilab.app.window.lesson_file import LessonFile
from practilab.app.window.work_file import WorkFile
from practilab.app.window.workspace import Workspace
from practilab.core.base.text import LANGUAGES, Text, _
from practilab.core.course.lessons.playing import choose_variant
from practilab.core.framework.lab import MOST_VARIANTS
from practilab.core.labs import LABS


def fill_menus(
    workspace: Workspace,
    work_file: WorkFile,
    lesson_file: LessonFile,
    lecture: Lecture,
    dialogs: Dialogs,
    history: History,
) -> None:
    window, bar = workspace.window, QMenuBar()

    def item(menu: QMenu, name: str, label: Text, keys: str, run: Callable[[], object]) -> QAction:
        action = QAction(tr(label), menu)
        action.setObjectName(name)
        action.setData(action.text())  # Its plain name: the text of Undo changes.
        action.setShortcuts([QKeySequence(key) for key in keys.split()])
        action.triggered.connect(lambda: run())
        menu.addAction(action)
        window.addAction(action)  # The shortcut must work while the menu bar is hidden.
        return action

    def with_main_card(run: Callable[[Workspace, Card], None]) -> Callable[[], None]:
        return lambda: run(workspace, workspace.tab.board.first_card())

    def paste() -> None:
        opening.open_content(workspace, work_file, lesson_file, QGuiApplication.clipboard().mimeData())

    for action in window.actions():
        window.removeAction(action)
        action.setObjectName("")
    window.setMenuBar(bar)  # A bar that was only cleared would keep the Python side of every menu.
    bar.setVisible(not lecture.is_on)

    file = bar.addMenu(tr(_("&File")))
    item(file, "new", _("New"), "Ctrl+N", work_file.new)
    item(file, "open", _("Open…"), "Ctrl+O", work_file.ask_and_open)
    recent = file.addMenu(tr(_("Recent files")))
    file.aboutToShow.connect(lambda: _list_recent(work_file, recent))
    item(file, "save", _("Save"), "Ctrl+S", work_file.save)
    item(file, "save-as", _("Save as…"), "Ctrl+Shift+S", work_file.save_as)
    file.addSeparator()
    item(file, "open-table", _("Open a table…"), "Ctrl+I", lambda: opening.ask_for_table(workspace))
    item(file, "paste-table", _("Paste a table"), "Ctrl+V", paste)
    item(file, "sheet", _("Data sheet…"), "Ctrl+T", lambda: workspace.tab.open_sheet())
    item(file, "save-sample", _("Save the sample as CSV…"), "", lambda: _save_sample(workspace))
    file.addSeparator()
    item(file, "export-figure", _("Export figures…"), "Ctrl+E", with_main_card(exhibit_menu.export_figure))
    item(file, "collect", _("Add the main figure to the report"), "Ctrl+D", with_main_card(exhibit_menu.add_to_report))
    item(file, "report", _("Report…"), "Ctrl+R", dialogs.open_report)
    file.addSeparator()
    item(file, "quit", _("Quit"), "Ctrl+Q", window.close)

    edit = bar.addMenu(tr(_("&Edit")))
    undo = item(edit, "undo", _("Undo"), "Ctrl+Z", history.undo)
    history.label_actions(undo, item(edit, "redo", _("Redo"), "Ctrl+Y Ctrl+Shift+Z", history.redo))
    edit.addSeparator()
    item(edit, "new-sample", _("New sample"), "F9", lambda: lecture.view.draw_sample())
    item(edit, "pin", _("Pin the curve"), "Ctrl+P", lambda: lecture.view.pin())

    view = bar.addMenu(tr(_("&View")))
    for number, lab in enumerate(LABS.values(), 1):
        item(view, f"lab-{lab.id}", lab.title, f"Ctrl+{number}", partial(workspace.show_lab, lab.id))
    view.addSeparator()
    item(view, "fit", _("Fit every plot"), "Ctrl+0", lambda: lecture.view.board.fit_all())
    item(view, "guide", _("Show or hide the guide"), "F2", workspace.toggle_guide)
    view.addSeparator()
    themes = QActionGroup(view)
    for name, label in THEMES.items():
        themes.addAction(item(view, f"theme-{name}", label, "", partial(choose_theme, name))).setCheckable(True)
    view.aboutToShow.connect(lambda: themes.actions()[list(THEMES).index(chosen_theme())].setChecked(True))
    view.addSeparator()
    languages = QActionGroup(view)
    for code, name in LANGUAGES.items():
        action = languages.addAction(item(view, f"language-{code}", name, "", partial(workspace.switch_language, code)))
        action.setCheckable(True)
        action.setChecked(code == language())

    course = bar.addMenu(tr(_("&Course")))
    item(course, "variant", _("Choose a variant…"), "", lambda: _choose_variant(workspace))
    item(course, "open-lesson", _("Open a lesson…"), "", lesson_file.ask_and_open)
    item(course, "usual-lesson", _("Return to the built-in lesson"), "", lesson_file.return_to_built_in)
    item(course, "copy-step", _("Copy this scene as a step"), "", lesson_file.copy_step)
    course.addSeparator()
    item(course, "set-assignment", _("Set an assignment…"), "", dialogs.set_assignment)
    item(course, "answer-key", _("Answer key…"), "", dialogs.show_key)
    item(course, "mark-class", _("Mark a class…"), "", dialogs.mark_class)
    course.addSeparator()
    item(course, "lecture", _("Present"), "F5", lecture.start)
    item(course, "present-page", _("Present this page"), "Shift+F5", lecture.present_page)
    item(course, "bookmark", _("Add a scene"), "Ctrl+B", lecture.add_scene)
    item(course, "update-scene", _("Update the scene"), "Ctrl+Shift+B", lecture.update_scene)
    item(course, "bookmarks", _("Scenes…"), "Ctrl+L", dialogs.show_scenes)
    item(course, "next-bookmark", _("Next scene"), "PgDown", lambda: lecture.step(1))
    item(course, "previous-bookmark", _("Previous scene"), "PgUp", lambda: lecture.step(-1))
    item(course, "leave-lecture", _("Leave the lecture"), "Esc", lecture.leave)
    lecture.enable_actions()

    item(bar.addMenu(tr(_("&Help"))), "help", _("Shortcuts and credits"), "F1", lambda: _show_help(window))


def _list_recent(work_file: WorkFile, menu: QMenu) -> None:
    menu.clear()
    for path in work_file.recent():
        menu.addAction(button_text(str(path)), partial(work_file.open, path))
    menu.setEnabled(not menu.isEmpty())


def _save_sample(workspace: Workspace) -> None:
    from practilab.app.export.exhibits import sample_csv

    lab, state = workspace.tab.lab, workspace.tab.state
    exhibit_menu.export_file(workspace, _("Save the sample"), f"{lab.id}-sample.csv", lambda: sample_csv(lab, state))


def _choose_variant(workspace: Workspace) -> None:
    prompt = _("Your variant, from 1 to 999, or 0 for none.\nIt gives each lab an object and a sample of your own.")
    current = workspace.session.document.variant
    number, chosen = QInputDialog.getInt(workspace.window, "Practilab", tr(prompt), current or 1, 0, MOST_VARIANTS)
    if chosen and number != current:
        workspace.change(lambda document: choose_variant(document, number))


def _show_help(window: QMainWindow) -> None:
    from practilab.app.window.help import show_help

    show_help(window)
