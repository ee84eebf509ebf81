"""Runs a lecture: it makes scenes of what is on view, and puts them on the stage under a clicker's keys."""

from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QApplication, QLineEdit, QSlider

from practilab.app.lecture.slides import counter
from practilab.app.lecture.stage import Stage
from practilab.app.tab.lab_view import LabView
from practilab.app.widgets.basic import native_keys
from practilab.app.window.workspace import Workspace
from practilab.core.base.text import _
from practilab.core.course.lecture import as_presented, updated, with_scene
from practilab.core.framework import sources
from practilab.core.framework.document import Bookmark

_ONLY_ON_STAGE = ("next-bookmark", "previous-bookmark", "leave-lecture")
_ONLY_OFF_STAGE = (
    *("lecture", "present-page", "bookmarks", "guide", "lab-", "variant", "open-lesson", "usual-lesson"),
    *("open-table", "paste-table", "sheet", "save-sample", "export-figure", "collect", "report"),
)
"""The beginnings of the names of menu items that would act on the hidden tab, or start the lecture again."""


class Lecture(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.workspace, self.session = workspace, workspace.session
        self.stage: Stage | None = None
        self.place = -1
        """That of the scene last added, shown or chosen in the list."""
        self._usual_state = workspace.window.windowState()
        self._keys = [
            QShortcut(key, workspace.window, run, enabled=False)
            for keys, run in (
                ("Right Down Space", partial(self.step, 1)),
                ("Left Up", partial(self.step, -1)),
                ("B .", lambda: self.stage and self.stage.toggle_curtain()),
            )
            for key in keys.split()
        ]
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._offer_keys)
        self.session.started_over.connect(self._forget)
        workspace.built.connect(self._restage)

    @property
    def is_on(self) -> bool:
        return self.stage is not None

    @property
    def view(self) -> LabView:
        """What the user is looking at."""
        return self.stage or self.workspace.tab

    def start(self) -> None:
        if self.session.document.bookmarks:
            self.present(0)
        else:
            self.present_page()

    def present_page(self) -> None:
        self.place = -1
        self._show_stage(self._on_view(), "")

    def present(self, place: int) -> None:
        self.workspace.finish_editing()
        scenes, self.place = self.session.document.bookmarks, place
        self._show_stage(as_presented(self.session.document, scenes[place]), counter(place, len(scenes)))

    def step(self, by: int) -> None:
        """Past either end the scene stays as it is, with its sliders where they were left."""
        count = len(self.session.document.bookmarks)
        if self.stage and not self.stage.curtain.isHidden():
            self.stage.toggle_curtain()
        elif 0 <= (place := min(self.place, count) + by) < count:
            self.present(place)

    def leave(self) -> None:
        if self.stage:
            self.workspace.finish_editing()
            scene = self._on_view()
            self.stage.shut_down()
            self.stage = None
            self.workspace.show_stage(None)
            self.workspace.window.setWindowState(self._usual_state)
            self.enable_actions()
            self._show_in_tab(scene)

    def go(self, place: int) -> None:
        """Bring a scene into the usual window."""
        self.workspace.finish_editing()
        self.place, scene = place, self.session.document.bookmarks[place]
        self._show_in_tab(scene)
        keys = native_keys("Ctrl+Shift+B")
        news = _("This is scene {number}. Change it, and {keys} updates it.", number=place + 1, keys=keys)
        self.workspace.notifier.post(news, good=True)

    def add_scene(self) -> None:
        scene, self.place = self._on_view(), len(self.session.document.bookmarks)
        self.session.change(with_scene(self.session.document, self.place, scene))
        news = _("Scene {number} is added. Course → Scenes gives it a headline and plots.", number=self.place + 1)
        self.workspace.notifier.post(news, good=True)

    def update_scene(self) -> None:
        scenes = self.session.document.bookmarks
        if not 0 <= self.place < len(scenes):
            self.workspace.notifier.post(_("First choose the scene to update, in Course → Scenes."))
            return
        scene = updated(scenes[self.place], self._on_view(), self.view.board.zooms())
        self.session.change(with_scene(self.session.document, self.place, scene))
        self.workspace.notifier.post(_("Scene {number} is updated.", number=self.place + 1), good=True)

    def enable_actions(self) -> None:
        for action in self.workspace.window.actions():
            if action.objectName().startswith((*_ONLY_ON_STAGE, *_ONLY_OFF_STAGE)):
                action.setEnabled(self.is_on == (action.objectName() in _ONLY_ON_STAGE))
        self._offer_keys()

    def _offer_keys(self) -> None:
        """Page Down always turns the scenes. These keys give way to typing, and to a slider reached with Tab."""
        for key in self._keys:
            key.setEnabled(self.is_on and not isinstance(QApplication.focusWidget(), QLineEdit | QSlider))

    def _on_view(self) -> Bookmark:
        self.workspace.finish_editing()
        view = self.view
        scene = self.stage.as_scene() if self.stage else Bookmark(view.lab.id, view.page.id, view.state)
        return updated(scene, scene, view.board.zooms())

    def _take_up(self, scene: Bookmark) -> None:
        self.workspace.change(lambda document: sources.show(document, scene.lab, scene.state))

    def _show_in_tab(self, scene: Bookmark) -> None:
        self._take_up(scene)
        tab = self.workspace.show_lab(scene.lab)
        tab.show_page(scene.page)
        tab.board.zoom(scene.zooms)

    def _show_stage(self, scene: Bookmark, number: str) -> None:
        window = self.workspace.window
        if self.stage:
            self.stage.shut_down()
        else:
            self._usual_state = window.windowState()
        self._take_up(scene)
        self.stage = Stage(self.session, scene, number, self.workspace.stack)
        self.stage.left.connect(self.leave)
        self.workspace.notifier.cleared.emit()
        self.workspace.show_stage(self.stage)
        window.setWindowState(Qt.WindowState.WindowFullScreen)
        self.stage.setFocus()
        self.enable_actions()

    def _restage(self) -> None:
        """The window has been built anew, for another language."""
        if self.stage:
            self._show_stage(self.stage.as_scene(), self.stage.counter)

    def _forget(self) -> None:
        """Other work has been opened, with other scenes."""
        self.leave()
        self.workspace.tab.board.fit_all()
        self.place = -1
