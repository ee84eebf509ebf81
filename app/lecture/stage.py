"""One scene, alive, on the whole screen."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QEvent, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from practilab.app.lecture.arrangement import SLIDE, SMALL_TYPE, Arrangement
from practilab.app.lecture.painting import ScenePainter
from practilab.app.lecture.stage_board import StageBoard, set_pixels
from practilab.app.lecture.stage_controls import StageControls
from practilab.app.system.language import tr
from practilab.app.system.session import Session
from practilab.app.system.theme import colours, is_dark
from practilab.app.system.worker import Worker
from practilab.app.tab.lab_view import LabView
from practilab.app.widgets.basic import Caption, row, set_tip, tool
from practilab.core.base.text import Text, _, join
from practilab.core.course.lecture import controls_of, headline, page_of, typeset_remark
from practilab.core.framework.document import Bookmark
from practilab.core.framework.scene import Prose, Reading
from practilab.core.labs import LABS


class Stage(LabView):
    left = Signal()

    def __init__(self, session: Session, scene: Bookmark, counter: str, parent: QWidget) -> None:
        """The lab's state in the document is the scene's by now, and the controls change it there."""
        lab, screen = LABS[scene.lab], parent.screen().size()
        unit = max(min(screen.height(), 0.75 * screen.width()) / SLIDE.height(), 0.7)
        board = StageBoard(lab, unit)
        panel = StageControls(Arrangement(scene), unit)
        super().__init__(lab, session, board, panel, parent)
        self.scene, self.counter, self.page = scene, counter, page_of(scene)
        self.remark = Prose(())
        self.readings: Sequence[Reading] = ()
        self._unit, self._place_cards = unit, board.place
        self._remark_problem: Text = ""
        self._words: QPixmap | None = None
        self.setAccessibleName(tr(headline(scene)))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.problem, self._status = Caption(2), QWidget()
        self.new_sample = tool(_("New sample"), "F9", self.draw_sample, "new-sample")
        self.curtain = QWidget(autoFillBackground=True, palette=QPalette(Qt.GlobalColor.black))
        for part in (board, panel, self._status, self.curtain):
            part.setParent(self)
        self.curtain.hide()
        panel.typed.connect(self.setFocus, Qt.ConnectionType.QueuedConnection)
        board.measured.connect(self._show_readings)
        board.messages.rewritten.connect(self._show_problem)
        self.resize(screen)
        self._arrange()
        self._fill_status()
        board.zoom(scene.zooms)
        self._typesetter = Worker(self, 0)
        self._typesetter.submit(lambda: typeset_remark(scene.remark), self._show_remark, self.complain)
        self.refresh()

    @property
    def busy(self) -> bool:
        return self.board.busy or self._typesetter.busy

    def as_scene(self) -> Bookmark:
        return replace(self.scene, state=self.state)

    def refresh(self) -> None:
        self.session.on_view = self.lab.id, self.page.id
        self.new_sample.setVisible(self.can_draw_sample and not self.page.own_notices)
        super().refresh()

    def show_controls(self) -> None:
        names = [control.name for control in controls_of(self.scene)]
        self.panel.display(self.state.controlled, self.page.id, self.slider_ranges, names)

    def toggle_curtain(self) -> None:
        self.curtain.setVisible(self.curtain.isHidden())

    def shut_down(self) -> None:
        self.panel.stop_playing()
        self.session.set_dragging(False)
        self.session.changed.disconnect(self.refresh)
        self.board.shut_down()
        self._typesetter.close()

    def _fill_status(self) -> None:
        """The probe's text moves down here from its card, which leaves the plot more room."""
        self.problem.ink = lambda: colours().problem if self.board.messages.problem else colours().warning
        probe = [(card.footer, 1)] if (card := self.board.main_card) and self.lab.probe else []
        leave = tool(_("Leave"), "Esc", self.left.emit, "leave")
        line = row(*probe, (self.problem, 1), self.new_sample, leave, spacing=12)
        line.insertStretch(len(probe) + 1)
        self._status.setLayout(line)
        self.problem.hide()
        set_pixels(self._status, self._unit * SMALL_TYPE)

    def _show_problem(self) -> None:
        messages = self.board.messages
        warnings = (notice.text for notice in messages.notices if notice.warning)
        texts = [text for text in (messages.problem, self._remark_problem, *warnings) if text]
        self.problem.setText(tr(join(*texts, separator=" ")))
        self.problem.setVisible(bool(texts))
        set_tip(self.problem, self.problem.text())

    def _show_remark(self, typeset: tuple[Prose, Text]) -> None:
        (self.remark, self._remark_problem), self._words = typeset, None
        self._show_problem()
        self.update()

    def _show_readings(self, readings: Sequence[Reading]) -> None:
        self.readings = readings
        self.update(self._pixels(self._places.readouts))

    def _pixels(self, box: QRectF) -> QRect:
        return QRectF(box.topLeft() * self._unit, box.size() * self._unit).toRect()

    def _arrange(self) -> None:
        self._places, self._words = Arrangement(self.scene, self.size().toSizeF() / self._unit), None
        self._place_cards({name: self._pixels(box) for name, box in self._places.plots.items()})
        self.panel.setGeometry(self._pixels(self._places.controls))
        self._status.setGeometry(self._pixels(self._places.status))
        for part in (self.board, self.curtain):
            part.setGeometry(self.rect())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._words = None

    def paintEvent(self, event: QPaintEvent) -> None:
        """The words are kept as a picture, since every move of a slider repaints what lies behind it."""
        if self._words is None:
            self._words = QPixmap(self.size() * self.devicePixelRatioF())
            self._words.setDevicePixelRatio(self.devicePixelRatioF())
            self._words.fill(QColor(colours().card))
            with QPainter(self._words) as painter:
                self._scaled(painter).words(self._places, self.scene, self.remark, self.counter)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._words)
            if event.region().intersects(self._pixels(self._places.readouts)):
                self._scaled(painter).readings(self._places.readouts, self.readings)

    def _scaled(self, painter: QPainter) -> ScenePainter:
        painter.scale(self._unit, self._unit)
        return ScenePainter(painter, dark=is_dark())
