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
    return {"widgets": len(QApplication.allWidgets()), "objects": len(gc.get_objects())}


def resident_mb():
    """None where there is no /proc."""
    pages = Path("/proc/self/statm")
    return int(pages.read_text().split()[1]) * mmap.PAGESIZE // 10**6 if pages.exists() else None
