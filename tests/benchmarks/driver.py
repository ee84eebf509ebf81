"""Moves the real window's sliders, and times each move until its picture is painted."""

import functools
import statistics
import time

from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer

from practilab.app.launch import share_the_interpreter, start_qt
from practilab.app.system.imports import quicken_imports
from practilab.core.framework import edits


@functools.cache
def application():
    started = start_qt(window=True)
    quicken_imports()
    share_the_interpreter(started)
    return started


class Driver:
    def __init__(self, lecture=False):
        self.application = application()
        from practilab.app.window.main_window import Window

        self.window = Window()
        self.window.work_file.may_discard = lambda: True
        self.window.resize(1366, 705)
        self.window.show()
        self.lecture = lecture
        self.longest_stall, self._beat = 0.0, time.perf_counter()
        self._heart = QTimer(self.window, interval=4, timerType=Qt.TimerType.PreciseTimer)
        self._heart.timeout.connect(self._listen)
        self._heart.start()
        self.settle()

    def close(self):
        self._heart.stop()
        self.window.lecture.leave()
        self.window.close()

    def _listen(self):
        now = time.perf_counter()
        self.longest_stall, self._beat = max(self.longest_stall, now - self._beat), now

    def wait(self, done):
        while not done():
            self.application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        self.application.processEvents()

    def breathe(self):
        """What the real event loop does between two actions of a user. By itself, processEvents deletes nothing."""
        beat = self._beat
        self.application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.wait(lambda: self._beat != beat)

    def settle(self):
        self.wait(lambda: not (self.window.lesson_file.busy or self.window.lecture.view.board.busy))
        self.breathe()

    def show(self, lab_id, page_id, values):
        self.window.lecture.leave()
        self.breathe()
        tab = self.window.show_lab(lab_id)
        self.breathe()
        tab.edit(lambda _state: edits.set_values(tab.lab, tab.lab.initial_state(), values))
        tab.show_page(page_id)
        if self.lecture:
            self.breathe()
            self.window.lecture.present_page()
        self.settle()
        return self.window.lecture.view

    def frame_time(self, control, moves):
        """The median time of a small move of this slider, back and forth around where it is."""
        tab, slider = self.window.lecture.view, control.slider
        start, stride, times = slider.value(), max(1, slider.maximum() // 200), []
        direction = 1 if start < slider.maximum() / 2 else -1
        reach = min(moves, max(1, slider.maximum() // 4))
        slider.setSliderDown(True)
        for move in range(1, moves + 1):
            before, began = tab.state, time.perf_counter()
            slider.setValue(start + direction * stride * (reach - abs(move % (2 * reach) - reach)))
            if tab.state != before:
                self.wait(lambda: tab.board.shows(tab.state) or not tab.board.busy)
                times.append(time.perf_counter() - began)
        slider.setSliderDown(False)
        return statistics.median(times or [0])
