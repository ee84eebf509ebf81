"""Where one scene gets its words, plots, layers and sliders, beside a picture of the result."""

from dataclasses import replace

from PySide6.QtCore import QRect, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from practilab.app.lecture.previews import Preview
from practilab.app.system.language import tr
from practilab.app.system.theme import colours
from practilab.app.tab.page_bar import tab_bar
from practilab.app.widgets.basic import Label, column, row, show_writing
from practilab.core.base.text import _
from practilab.core.course import lecture_choices
from practilab.core.course.lecture import LONGEST_REMARK, MOST, headline
from practilab.core.course.lecture_choices import Tick
from practilab.core.framework.document import Bookmark
from practilab.core.framework.scene import Content

_ADVICE = {
    _("Plots"): _("Up to {most}. The first that you tick is the largest.", most=MOST["exhibits"]),
    _("Layers"): _("Leave only what the hall should see."),
    _("Sliders"): _("Up to {most}, in the order in which you tick them.", most=MOST["controls"]),
    _("Numbers"): _("Up to {most}, in the order in which you tick them.", most=MOST["readouts"]),
}


class _Picture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setMinimumSize(320, 180)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image.isNull():
            return
        size = self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        box = QRect((self.width() - size.width()) // 2, 0, size.width(), size.height())
        smooth = Qt.TransformationMode.SmoothTransformation  # A painter's own scaling drops thin lines.
        with QPainter(self) as painter:
            painter.drawImage(box, self.image.scaled(size * self.devicePixelRatioF(), mode=smooth))
            painter.setPen(QColor(colours().line))
            painter.drawRect(box.adjusted(0, 0, -1, -1))


class SceneEditor(QWidget):
    edited = Signal(object, object)
    """The new scene, and the field that is being typed in, if any."""

    def __init__(self) -> None:
        super().__init__()
        self._scene: Bookmark | None = None
        self._contents: dict[str, Content] = {}
        self.ticks: list[Tick] = []
        self.picture, self.problem = _Picture(), Label(wrap=True, tone="problem")
        self.title, self.remark = QLineEdit(), QPlainTextEdit()
        self.title.textEdited.connect(self._type_title)
        self.remark.textChanged.connect(self._type_remark)
        self.remark.setTabChangesFocus(True)
        self.remark.setFixedHeight(4 * self.fontMetrics().height())
        self.remark.setPlaceholderText(tr(_("Optional. A formula goes between dollar signs: $h = c n^2$")))
        self.kinds, self.list = tab_bar(_("Parts of the scene"), list(_ADVICE)), QListWidget()
        self.kinds.currentChanged.connect(self._list_ticks)
        self.list.setWordWrap(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemChanged.connect(lambda item: self.edited.emit(self.ticks[self.list.row(item)].toggled, None))
        self._advice = Label(wrap=True, tone="muted")
        names = {self.title: _("Headline"), self.remark: _("Formula or remark")}
        for field, name in (*names.items(), (self.list, _("Parts of the scene"))):
            field.setAccessibleName(tr(name))
        words = (column(Label(name, tone="muted"), field, spacing=2) for field, name in names.items())
        middle, side = column(*words, (self.picture, 1), self.problem, spacing=8), QWidget()
        side.setLayout(column(self.kinds, (self.list, 1), self._advice))
        side.setFixedWidth(max(self.kinds.sizeHint().width(), 280))
        self.setLayout(row((middle, 1), side, spacing=12))

    def display(self, scene: Bookmark, preview: Preview | None) -> None:
        """Until the new preview is ready, the last one stays."""
        self._scene = scene
        if self.title.text() != scene.title:
            self.title.setText(scene.title)
        self.title.setPlaceholderText(tr(headline(replace(scene, title=""))))
        show_writing(self.remark, scene.remark)
        if preview:
            self._contents, self.picture.image = preview.slide.contents, preview.image
            self.picture.update()
            self.problem.setText(tr(preview.slide.problem))
        self._list_ticks()

    def _type_title(self, title: str) -> None:
        if self._scene:
            self.edited.emit(replace(self._scene, title=title), self.title)

    def _type_remark(self) -> None:
        remark = self.remark.toPlainText()
        if len(remark) > LONGEST_REMARK:
            self.problem.setText(tr(_("A remark takes at most {most} characters. Shorten it.", most=LONGEST_REMARK)))
        elif self._scene:
            self.edited.emit(replace(self._scene, remark=remark), self.remark)

    def _list_ticks(self) -> None:
        """The rows are reused, so the list keeps its place and its keyboard focus."""
        if (scene := self._scene) is None:
            return
        kinds = (
            lecture_choices.plots,
            lambda scene: lecture_choices.layers(scene, self._contents),
            lecture_choices.controls,
            lecture_choices.readouts,
        )
        self.ticks = kinds[self.kinds.currentIndex()](scene)
        self._advice.setText(tr(list(_ADVICE.values())[self.kinds.currentIndex()]))
        with QSignalBlocker(self.list):
            while self.list.count() > len(self.ticks):
                self.list.takeItem(self.list.count() - 1)
            for place, tick in enumerate(self.ticks):
                _show_tick(self.list.item(place) or QListWidgetItem(self.list), tick)


def _show_tick(item: QListWidgetItem, tick: Tick) -> None:
    flag, state = Qt.ItemFlag, Qt.CheckState.Checked if tick.is_on else Qt.CheckState.Unchecked
    item.setText(tr(tick.label))
    item.setData(Qt.ItemDataRole.CheckStateRole, state if tick.name else None)
    fixed = flag.ItemIsEnabled if tick.is_on else flag.NoItemFlags
    item.setFlags(flag.ItemIsEnabled | flag.ItemIsUserCheckable if tick.toggled else fixed)
