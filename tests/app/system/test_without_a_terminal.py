"""What a start by a double click is like."""

import multiprocessing
import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from unittest.mock import Mock

import pytest
from hand_ins import hand_in, played

from practilab.app.cli import main
from practilab.app.system.user_folder import private_folder
from practilab.app.widgets import file_dialogs
from practilab.core.base.processes import in_order, workers
from practilab.core.base.text import InputError
from practilab.core.labs import new_document


def test_commands_work_with_no_standard_streams(tmp_path, monkeypatch):
    hand_in(tmp_path / "a.practilab", played(new_document(), "Ann", 1, "doe"))
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert main(["mark", str(tmp_path), "-o", str(tmp_path / "marks.csv")]) == 0
    assert main(["study", "doe", "plans", "--repeats", "2", "-o", str(tmp_path / "study.csv")]) == 0
    assert main(["run", "density", "--set", "n=many"]) == 2
    assert {path.name for path in tmp_path.glob("*.csv")} == {"marks.csv", "study.csv"}


@pytest.mark.skipif(os.name == "nt", reason="there the system itself keeps the copy")
def test_a_killed_process_is_noticed_though_its_pipe_stays_open(monkeypatch):
    context, copies = multiprocessing.get_context("spawn"), []
    make_pipe = context.Pipe

    def pipe_with_a_copy():
        ours, theirs = make_pipe()
        copies.append(os.dup(theirs.fileno()))
        return ours, theirs

    monkeypatch.setattr(context, "Pipe", pipe_with_a_copy)
    with workers(1) as (process,):
        process.stop()
        rescue = threading.Timer(20, os.close, copies)  # So that a failure is no hang.
        rescue.start()
        with pytest.raises(InputError, match="ended without a result"):
            list(in_order([process], time.sleep, [60]))
        assert not rescue.finished.is_set()
        rescue.cancel()
    os.close(*copies)


@pytest.mark.parametrize("terminal", [None, Mock(isatty=lambda: True)])
def test_file_dialogs_start_in_documents_unless_there_is_a_terminal(tmp_path, monkeypatch, terminal):
    monkeypatch.setattr(sys, "stdin", terminal)
    monkeypatch.setattr(file_dialogs, "QStandardPaths", Mock(writableLocation=lambda _kind: str(tmp_path)))
    assert file_dialogs.first_folder() == (Path.cwd() if terminal else tmp_path)


_SENT_AS_ON_A_MAC = """
import sys
from PySide6.QtGui import QFileOpenEvent
from practilab.app.cli import main
from practilab.app.system.application import Application

def run(application):
    application.sendEvent(application, QFileOpenEvent(sys.argv[1]))
    print([widget.windowTitle() for widget in application.topLevelWidgets()])

Application.exec = run
main([])
"""


def test_a_file_that_comes_as_an_event_is_opened_and_the_program_ends_mid_work(tmp_path):
    path = hand_in(tmp_path / "by-event.practilab", new_document())
    environment = os.environ | {"PRACTILAB_HOME": str(tmp_path)}
    command = [sys.executable, "-c", _SENT_AS_ON_A_MAC, path]
    assert b"by-event" in subprocess.check_output(command, env=environment, timeout=120)


def test_a_portable_copy_keeps_its_files_beside_itself(tmp_path, monkeypatch):
    monkeypatch.delenv("PRACTILAB_HOME", raising=False)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    (tmp_path / "Settings").mkdir()
    assert private_folder() == tmp_path / "Settings"
