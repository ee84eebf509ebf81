"""Where the instructor orders, edits and exports the scenes."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QListWidget, QStackedWidget

from practilab.app.lecture.previews import Preview, Previews
from practilab.app.lecture.scene_editor import SceneEditor
from practilab.app.lecture.slides import write_slides
from practilab.app.system.theme import colours, is_dark
from practilab.app.widgets import file_dialogs
from practilab.app.widgets.basic import Label, button, column, row
from practilab.app.widgets.document_dialog import DocumentDialog
from practilab.app.widgets.ordered_list import OrderedList
from practilab.app.widgets.waiting import Waiting
from practilab.app.window.lecture import Lecture
from practilab.core.base.text import _, join
from practilab.core.course.lecture import as_presented, headline, with_scene
from practilab.core.framework.document import Bookmark

_THUMBNAIL = QSize(128, 72)
_LIST_WIDTH = 300


def _thumbnail(preview: Preview | None) -> QIcon:
    picture = QPixmap(_THUMBNAIL)
    picture.fill(QColor(colours().ground))
    if preview:
        smooth = Qt.TransformationMode.SmoothTransformation
        picture = QPixmap.fromImage(preview.image.scaled(_THUMBNAIL * 2, mode=smooth))
    thumbnail = QIcon(picture)
    thumbnail.addPixmap(picture, QIcon.Mode.Selected)  # Or Qt would tint it.
    return thumbnail


class ScenesDialog(DocumentDialog):
    def __init__(self, lecture: Lecture) -> None:
        workspace = lecture.workspace
        super().__init__(workspace.window, workspace.session, workspace.notifier, _("Scenes"))
        self._lecture, self.previews, self.editor = lecture, Previews(self), SceneEditor()
        self._pictured: dict[int, Preview | None] = {}
        self.items = self._make_list()
        self.add_field("headline", self.editor.title)
        self.add_field("remark", self.editor.remark)
        self.editor.edited.connect(self._edit)
        self.previews.made.connect(self._show)
        self.finished.connect(self.previews.worker.close)
        advice = Label(_("There are no scenes yet. Course → Add a scene makes one of what is on view."), wrap=True)
        advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._right = QStackedWidget()
        self._right.addWidget(advice)
        self._right.addWidget(self.editor)
        add = button(_("Add"), _("Make a scene of what is on view"), self._add, "add")
        self._for_a_scene = (
            button(_("Show"), _("Bring this scene into the window, to change it there"), self._visit, "show"),
            button(
                _("Update"), _("Give it the settings and the zoom that are on view"), lecture.update_scene, "update"
            ),
            button(_("Save as PDF…"), _("A slide for each scene"), partial(self._export, as_pdf=True), "pdf"),
            button(_("Save as PNG…"), _("A slide for each scene"), partial(self._export, as_pdf=False), "png"),
            button(_("Present"), _("Start the lecture from this scene"), self._present, "present", primary=True),
        )
        buttons = row(add, *self._for_a_scene[:2], None, *self._for_a_scene[2:], button(_("Close"), "", self.accept))
        self.setLayout(column((row(self.items, (self._right, 1), spacing=12), 1), buttons, spacing=12, margin=12))
        self.resize(QSize(1280, 640).boundedTo(workspace.window.size() * 0.95))
        self.refresh()

    @property
    def _place(self) -> int:
        return self.items.list.currentRow()

    def refresh(self) -> None:
        scenes, place = self.session.document.bookmarks, self._lecture.place
        self.items.show_entries([join(number, ". ", headline(scene)) for number, scene in enumerate(scenes, 1)])
        with QSignalBlocker(self.items.list):
            self.items.list.setCurrentRow(min(max(place, 0), len(scenes) - 1))
        self._right.setCurrentIndex(bool(scenes))
        for each in self._for_a_scene:
            each.setEnabled(bool(scenes))
        self._select()

    def _make_list(self) -> OrderedList:
        items = OrderedList(_("Scenes"))
        items.setFixedWidth(_LIST_WIDTH)
        items.list.setIconSize(_THUMBNAIL)
        items.list.setEditTriggers(QListWidget.EditTrigger.NoEditTriggers)  # The headline has a field of its own.
        items.buttons["rename"].hide()
        items.list.currentRowChanged.connect(self._select)
        items.list.doubleClicked.connect(self._visit)
        items.rearranged.connect(self._rearrange)
        return items

    def _presented(self) -> list[Bookmark]:
        return [as_presented(self.session.document, scene) for scene in self.session.document.bookmarks]

    def _select(self) -> None:
        self._lecture.place = place = self._place
        scenes = self._presented()
        self.previews.want(scenes[place:] + scenes[:place])
        self._show()

    def _show(self) -> None:
        for place, scene in enumerate(self._presented()):
            preview, item = self.previews.of(scene), self.items.list.item(place)
            if item.icon().isNull() or (preview and preview is not self._pictured.get(place)):
                self._pictured[place] = preview
                item.setIcon(_thumbnail(preview))
            if place == self._place:
                self.editor.display(self.session.document.bookmarks[place], preview)

    def _edit(self, scene: Bookmark, field: object) -> None:
        self.session.change(with_scene(self.session.document, self._place, scene), field)

    def _rearrange(self, order: list[int]) -> None:
        document = self.session.document
        self.session.change(replace(document, bookmarks=tuple(document.bookmarks[place] for place in order)))

    def _add(self) -> None:
        self._lecture.add_scene()
        self.editor.title.setFocus()

    def _visit(self) -> None:
        self.accept()
        self._lecture.go(self._place)

    def _present(self) -> None:
        self.accept()
        self._lecture.present(self._place)

    def _export(self, *, as_pdf: bool) -> None:
        title = _("Save the slides")
        path = (
            file_dialogs.file_to_save(self, title, "lecture.pdf") if as_pdf else file_dialogs.choose_folder(self, title)
        )
        if path:
            write = partial(write_slides, path, self.session.document, as_pdf=as_pdf, dark=is_dark())
            news = _("The slides are saved in {path}.", path=str(path))
            Waiting(self, _("Saving…"), write, lambda text: self.banner.say(text, good=text is news), news)
