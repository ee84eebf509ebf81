import gc
import multiprocessing
import os
import threading
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":  # There Qt finds no fonts when offscreen.
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(__file__).parents[1] / "resources" / "fonts"))
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _english(monkeypatch):
    from practilab.app.system.language import set_language

    monkeypatch.setenv("LANGUAGE", "en")
    set_language("en")


@pytest.fixture
def private_folder(tmp_path, monkeypatch):
    """Keeps the program's own files, such as recent files and recovery copies, out of the user's."""
    monkeypatch.setenv("PRACTILAB_HOME", str(tmp_path / "private"))
    return tmp_path / "private"


@pytest.fixture
def student(qtbot, private_folder):
    """A window with someone at it. The test fails if closing it leaves a thread or a process behind."""
    from student import Student

    gc.disable()  # As in the program: only the window's thread may collect Qt objects.
    threads = set(threading.enumerate())
    someone = Student(qtbot)
    yield someone
    someone.leave()
    qtbot.waitUntil(
        lambda: set(threading.enumerate()) <= threads and not multiprocessing.active_children(), timeout=20_000
    )
    gc.collect()
    gc.enable()
