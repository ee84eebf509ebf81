"""Pictures of the scenes, made one at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from practilab.app.lecture.slides import slide_image
from practilab.app.system.theme import is_dark
from practilab.app.system.worker import Worker
from practilab.core.course.lecture import Slide, slide_of
from practilab.core.framework.document import Bookmark

_HEIGHT = 720


@dataclass(frozen=True)
class Preview:
    slide: Slide
    image: QImage
    dark: bool


class Previews(QObject):
    made = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self, 0.3)
        self._ready: list[Preview] = []
        self._wanted: Sequence[Bookmark] = ()

    def of(self, scene: Bookmark) -> Preview | None:
        return next((each for each in self._ready if each.slide.scene == scene and each.dark == is_dark()), None)

    def want(self, scenes: Sequence[Bookmark]) -> None:
        """The most urgent comes first. The pictures of any others are forgotten."""
        self._wanted, self._ready = scenes, [preview for scene in scenes if (preview := self.of(scene))]
        if scene := next((scene for scene in scenes if self.of(scene) is None), None):
            dark = is_dark()

            def make() -> Preview:
                slide = slide_of(scene)
                return Preview(slide, slide_image(slide, _HEIGHT, dark=dark), dark)

            self.worker.submit(make, self._keep, lambda _error: None)  # A slide carries its own problems.

    def _keep(self, preview: Preview) -> None:
        self._ready.append(preview)
        self.want(self._wanted)
        self.made.emit()
