"""The long run: RANDOM_ACTIONS=20000 RANDOM_SEED=1 python3 start.py test -s tests/app/window/test_random_user.py"""

import collections
import gc
import os
import time
import traceback

import pytest
from footprint import live_objects, resident_mb
from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtGui import QGuiApplication
from random_user import RandomUser

from practilab.app.system.garbage import Collector
from practilab.app.widgets.look import choose_theme
from practilab.core.storage.saving import document_bytes

ACTIONS = int(os.environ.get("RANDOM_ACTIONS", "300"))
SEED = int(os.environ.get("RANDOM_SEED", "1"))


class Record:
    """Threads make a seed's run vary, so a fault is kept with the work and the moves that led to it."""

    def __init__(self, folder, log):
        self.folder, self.log = folder, log
        self.count, self._start = 0, time.monotonic()
        self.moves, self.documents = collections.deque(maxlen=60), collections.deque(maxlen=10)
        self.faults = collections.Counter()

    @property
    def seconds(self):
        return time.monotonic() - self._start

    def say(self, text):
        self.moves.append(f"{self.count} {text}")
        print(f"{self.seconds:.2f} s", self.moves[-1], file=self.log, flush=True)

    def fault(self, error):
        place = traceback.extract_tb(error.__traceback__)[-1]
        self.faults[key := f"{type(error).__name__} at {place.filename}:{place.lineno}"] += 1
        if self.faults[key] == 1:
            print(f"\nFault with RANDOM_SEED={SEED} at action {self.count}, after:", *self.moves, sep="\n")
            print(*traceback.format_exception(error), sep="", flush=True)
            for count, document in (self.documents[0], self.documents[-1]):
                (path := self.folder / f"before-{count}.practilab").write_bytes(document_bytes(document))
                print("The work before action", count, "is", path, flush=True)


@pytest.mark.no_qt_log  # It would keep every message of a long run.
def test_no_exception_hang_stale_plot_or_leak(student, qtbot, tmp_path):
    sizes, collector = [], Collector(student.window)
    qInstallMessageHandler(lambda _kind, _context, text: "This plugin does not" in text or print(text))
    with (tmp_path / "moves.log").open("w", encoding="utf-8") as log, qtbot.captureExceptions() as in_slots:
        print("\nEvery move is written to", log.name)
        record = Record(tmp_path, log)
        user = RandomUser(student, SEED, tmp_path / "files", record.say)
        with user.answering_dialogs():
            for record.count in range(1, ACTIONS + 1):
                record.documents.append((record.count, student.window.session.document))
                try:
                    user.act()
                    if record.count % 20 == 0:
                        user.check_the_picture()
                    if record.count % 100 == 0:
                        user.check_the_saved_work()
                except Exception as error:  # A long run goes on to find the other faults too.
                    record.fault(error)
                while in_slots:
                    record.fault(in_slots.pop()[1])
                if record.count % 1000 == 0:
                    at_work = resident_mb()
                    collector.sweep()
                    sizes.append(live_objects())
                    print(
                        f"{record.count} actions, {record.seconds:.0f} s, {record.faults.total()} faults;",
                        f"{at_work} MB resident, {resident_mb()} after a pause; {sizes[-1]}",
                        flush=True,
                    )
    qInstallMessageHandler(None)
    QGuiApplication.clipboard().clear()
    choose_theme("system")
    gc.unfreeze()
    assert not record.faults
    if len(sizes) >= 8:
        # The window's own size varies with the tabs that are built, so compare the halves at their fullest.
        half = len(sizes) // 2
        for name in sizes[0]:
            assert max(each[name] for each in sizes[half:]) < 1.3 * max(each[name] for each in sizes[:half]), name
