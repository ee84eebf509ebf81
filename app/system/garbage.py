"""Collects garbage on the window's thread: a little while the user works, and all of it in a pause."""

import ctypes
import gc
import platform
import sys
import time

from PySide6.QtCore import QObject, QTimer

_TICK_MS = 500
_IDLE_SECONDS = 0.025
"""A tick that has used less of the processor than this was idle."""
_PAUSE_TICKS = 20
_GLIBC = ctypes.CDLL(None) if sys.platform == "linux" and platform.libc_ver()[0] == "glibc" else None


class Collector(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()  # A worker that happened to collect garbage would destroy Qt objects on the wrong thread.
        if _GLIBC:  # It would keep freed arrays for each thread: about 1 GB after a few samples of a million.
            mmap_threshold, trim_threshold = -3, -1
            _GLIBC.mallopt(mmap_threshold, 4 << 20)
            _GLIBC.mallopt(trim_threshold, 16 << 20)
        self._modules = self._idle_ticks = 0
        self._used = time.process_time()
        timer = QTimer(self, interval=_TICK_MS)
        timer.timeout.connect(self.tick)
        timer.start()

    def tick(self) -> None:
        if self._modules != len(sys.modules):
            self._modules = len(sys.modules)
            gc.freeze()  # What an import makes is there to stay, and looking through it would drop frames.
        self._idle_ticks = self._idle_ticks + 1 if time.process_time() - self._used < _IDLE_SECONDS else 0
        if self._idle_ticks == _PAUSE_TICKS:
            self.sweep()
        else:
            gc.collect(2 if gc.get_count()[2] > 20 else 1)
        self._used = time.process_time()

    def sweep(self) -> None:
        """Tabs and samples were frozen along with the imports, and glibc keeps the holes between live blocks."""
        gc.unfreeze()
        gc.collect()
        gc.freeze()
        if _GLIBC:
            _GLIBC.malloc_trim(0)
