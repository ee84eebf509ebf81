"""Starts Qt, with a window or without one."""

import ctypes
import gc
import os
import platform
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from practilab.app.system.language import translate_qt
from practilab.app.system.preflight import check_qt

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication


def start_qt(*, window: bool) -> "QApplication":
    if not window and sys.platform == "linux":
        os.environ["QT_QPA_PLATFORM"] = "offscreen"  # Elsewhere the native platform needs no display and has the fonts.
    check_qt(window=window)
    from PySide6.QtWidgets import QApplication

    from practilab.app.system.fonts import interface_font

    running = QApplication.instance()
    application = running if isinstance(running, QApplication) else QApplication(["practilab"])
    application.setApplicationName("Practilab")
    application.setStyle("Fusion")  # The one style that follows a dark theme on every system.
    application.setFont(interface_font())
    return application


def _return_large_arrays() -> None:
    """Left to itself, glibc keeps freed arrays for each thread: about 1 GB after a few samples of a million."""
    if platform.libc_ver()[0] == "glibc":
        mmap_threshold, trim_threshold = -3, -1
        ctypes.CDLL(None).mallopt(mmap_threshold, 4 << 20)
        ctypes.CDLL(None).mallopt(trim_threshold, 16 << 20)


def share_the_interpreter(application: "QApplication") -> None:
    """Keep the window quick and safe beside its worker threads."""
    from PySide6.QtCore import QTimer

    sys.setswitchinterval(0.0002)
    # A worker that happened to collect garbage would destroy Qt objects on the wrong thread.
    gc.disable()
    _return_large_arrays()
    timer = QTimer(application, interval=500)
    modules = 0

    def collect() -> None:
        nonlocal modules
        if modules != len(sys.modules):
            modules = len(sys.modules)
            gc.freeze()  # What an import makes is there to stay, and looking through it would drop frames.
        gc.collect(2 if gc.get_count()[2] > 20 else 1)

    timer.timeout.connect(collect)
    timer.start()


def open_window(path: Path | None, lab_id: str | None) -> int:
    gc.disable()
    application = start_qt(window=True)
    from practilab.app.system.error_log import ErrorLog
    from practilab.app.window.main_window import Window

    share_the_interpreter(application)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    translate_qt()
    window = Window(lab_id)
    error_log = ErrorLog(window.workspace.notifier.post)
    error_log.install()
    room = window.screen().availableGeometry().size()
    window.resize(min(1480, room.width()), min(900, room.height() - 30))
    if path:
        window.work_file.open(path)
        if not lab_id:
            window.work_file.show_work()
    else:
        window.work_file.recover()
    window.show()
    application.exec()
    # A worker may be deep in numpy. Nothing is left to save, so do not wait for it.
    sys.stdout.flush()
    os._exit(0)
