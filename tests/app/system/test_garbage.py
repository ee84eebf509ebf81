import gc
import threading
import weakref
from types import SimpleNamespace

import pytest
from footprint import live_objects
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QDialog

from practilab.app.system import garbage


def test_what_was_frozen_with_an_import_is_collected_in_a_pause(qapp, monkeypatch):
    clock = SimpleNamespace(seconds=0)
    monkeypatch.setattr(garbage, "time", SimpleNamespace(process_time=lambda: clock.seconds))
    owner, cycle = QObject(), QObject()
    collector, cycle.itself, watched = garbage.Collector(owner), cycle, weakref.ref(cycle)
    try:
        collector.tick()
        del cycle
        for clock.seconds in range(1, 60):
            collector.tick()
        assert watched() is not None
        for _tick in range(30):
            collector.tick()
        assert watched() is None
    finally:
        gc.unfreeze()
        gc.enable()


@pytest.mark.no_qt_log
def test_rebuilding_leaves_nothing_behind(student):
    def rebuild():
        for command in ("language-en", "present-page", "leave-lecture", "bookmarks", "report", "set-assignment"):
            student.command(command)
            for dialog in QApplication.topLevelWidgets():
                if isinstance(dialog, QDialog):
                    dialog.reject()
        student.qtbot.waitUntil(lambda: threading.active_count() <= threads, timeout=30_000)
        student.wait()
        return live_objects()

    threads = threading.active_count()
    student.open("density")
    counts = [rebuild() for _round in range(6)]
    # The least of two, since a round may be caught with a picture half made.
    for name, slack in (("widgets", 0), ("objects", 28)):  # PySide 6.8 itself keeps 12 objects a round.
        assert min(each[name] for each in counts[-2:]) <= max(each[name] for each in counts[1:3]) + slack, counts
