"""In a lecture, this stands in for the tabs and the menu: any page of any lab, the bookmark, and the way out."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from practilab.app.system.language import tr
from practilab.app.widgets.basic import Caption, Combo, row, tool
from practilab.core.base.text import Text, _, join
from practilab.core.framework.lab import STUDY_PAGE
from practilab.core.framework.state import StudyResult
from practilab.core.labs import LABS


@dataclass(frozen=True)
class LectureSetup:
    """`caption` and `show_page` take a lab and its page."""

    scale: float
    caption: Callable[[str, str], Text]
    show_page: Callable[[str, str], None]
    leave: Callable[[], None]


class LectureBar(QWidget):
    def __init__(self, setup: LectureSetup, new_sample: Callable[[], None], run_study: Callable[[str], None]) -> None:
        super().__init__()
        self._setup = setup
        self.scenes = Combo(_("Pages"))
        self.scenes.setMinimumContentsLength(33)
        self.scenes.activated.connect(lambda: setup.show_page(*self.scenes.currentData().split()))
        self.caption = Caption()
        self.new_sample = tool(_("New sample"), "F9", new_sample)
        leave = tool("✕", _("Leave lecture mode (Esc)"), setup.leave, "leave")
        self.studies = Combo(_("Ready-made studies"))
        self.studies.activated.connect(lambda: run_study(self.studies.currentData()))
        self.setLayout(row(self.scenes, (self.caption, 1), (self.studies, 4), self.new_sample, leave, spacing=12))

    def display(self, lab_id: str, page_id: str, result: StudyResult | None) -> None:
        pages: list[tuple[Text, object]] = [
            (join(lab.title, ": ", page.title), f"{lab.id} {page.id}") for lab in LABS.values() for page in lab.pages
        ]
        self.scenes.offer(pages, f"{lab_id} {page_id}")
        self.caption.setText(tr(self._setup.caption(lab_id, page_id)))
        if not self.studies.hasFocus():
            studies = ((title, name) for name, (title, _study) in LABS[lab_id].studies.items())
            self.studies.offer([(_("Ready-made studies"), ""), *studies], result.study.name if result else "")
        self.studies.setVisible(page_id == STUDY_PAGE)
        self.new_sample.setVisible(page_id != STUDY_PAGE)
