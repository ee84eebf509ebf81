"""Starts Qt, with a window or without one."""

import gc
import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from practilab.app.system.language import translate_qt
from practilab.app.system.preflight import check_qt

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_WIDTH, _HEIGHT = 1480, 900


def start_qt(*, window: bool) -> "QApplication":
    if not window and sys.platform == "linux":
        os.environ["QT_QPA_PLATFORM"] = "offscreen"  # Elsewhere the native platform needs no display and has the fonts.
    check_qt(window=window)
    from PySide6.QtWidgets import QApplication

    from practilab.app.system.application import Application
    from practilab.app.system.fonts import interface_font

    running = QApplication.instance()
    application = running if isinstance(running, QApplication) else Application(["practilab"])
    application.setApplicationName("Practilab")
    application.setStyle("Fusion")  # The one style that follows a dark theme on every system.
    application.setFont(interface_font())
    return application


def share_the_interpreter(application: "QApplication") -> None:
    """Keep the window quick and safe beside its worker threads."""
    from practilab.app.system.garbage import Collector

    sys.setswitchinterval(0.0002)
    Collector(application)


def open_window(path: Path | None, lab_id: str | None) -> int:
    gc.disable()
    application = start_qt(window=True)
    from PySide6.QtCore import Qt

    from practilab.app.system.application import Application
    from practilab.app.system.error_log import ErrorLog
    from practilab.app.window.main_window import Window

    share_the_interpreter(application)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    translate_qt()
    window = Window(lab_id)
    error_log = ErrorLog(window.workspace.notifier.post)
    error_log.install()
    room = window.screen().availableGeometry().size()
    window.resize(min(_WIDTH, room.width()), min(_HEIGHT, room.height() - 30))
    if isinstance(application, Application):
        application.file_wanted.connect(window.work_file.open)
    if path:
        window.work_file.open(path)
        if not lab_id:
            window.work_file.show_work()
    else:
        window.work_file.recover()
    if room.width() < _WIDTH:
        window.setWindowState(Qt.WindowState.WindowMaximized)
    window.show()
    application.exec()
    _exit_at_once()


def _exit_at_once() -> NoReturn:
    """A worker may be deep in numpy. Nothing is left to save, so do not wait for it."""
    sys.stdout.flush()
    if sys.platform == "win32":  # There _exit kills the threads, and then Qt's clean-up may wait for them for ever.
        import ctypes

        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.TerminateProcess(this_process, 0)
    os._exit(0)
