"""Figures that would climb steadily if something leaked."""

import gc
import mmap
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication


def live_objects():
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.unfreeze()
    gc.collect()
    gc.freeze()  # To count them. A list of them would break a tuple that a worker is in the middle of making.
    objects = gc.get_freeze_count()
    gc.unfreeze()
    return {"widgets": len(QApplication.allWidgets()), "objects": objects}


def resident_mb():
    """None where there is no /proc."""
    pages = Path("/proc/self/statm")
    return int(pages.read_text().split()[1]) * mmap.PAGESIZE // 10**6 if pages.exists() else None
