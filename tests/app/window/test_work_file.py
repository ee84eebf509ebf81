import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QMessageBox

from practilab.app.cli import main
from practilab.app.system.recovery import Copy, changed_at
from practilab.app.widgets import file_dialogs
from practilab.app.window import work_file
from practilab.core.base.text import InputError
from practilab.core.framework import edits
from practilab.core.labs import LABS, new_document
from practilab.core.storage.saving import document_bytes, open_document
from practilab.core.storage.writing import write_file

VERSION_1 = Path(__file__).parents[2] / "data" / "saved" / "1-every-part.practilab"
BUTTONS = QMessageBox.StandardButton


@pytest.fixture(autouse=True)
def _prompt_copies(monkeypatch):
    monkeypatch.setattr(work_file, "_RECOVERY_EVERY_MS", 10)


@pytest.fixture
def path(tmp_path, monkeypatch):
    """What the user chooses in the dialog for saving."""
    chosen = tmp_path / "работа 2.1.practilab"
    monkeypatch.setattr(file_dialogs, "file_to_save", lambda *_arguments: chosen)
    return chosen


@pytest.fixture
def answer(monkeypatch):
    return lambda button: monkeypatch.setattr(QMessageBox, "question", lambda *_arguments: button)


def work_with(seed):
    lab = LABS["doe"]
    return new_document().with_lab("doe", edits.set_values(lab, lab.initial_state(), {"seed": seed}))


def seed_in(path):
    return open_document(path).labs["doe"].values["seed"]


def copies(folder):
    return list(folder.glob("recovery-*.practilab"))


def crash_with(seed, origin=None):
    copy = Copy()
    copy.write(work_with(seed), origin, changed_at(origin) if origin else 0)
    copy.release()


def test_save_then_new_then_a_recent_file(student, path):
    window = student.window
    window.session.change(work_with(41))
    assert window.isWindowModified()
    student.command("save")
    assert (window.isWindowModified(), window.work_file.recent()) == (False, [path])
    assert path.name in window.windowTitle()
    student.command("new")
    assert student.values["seed"] != 41
    window.work_file.open(path)
    assert student.values["seed"] == 41
    path.unlink()
    window.work_file.open(path)
    assert "cannot be read" in window.banner.problem.text()
    assert window.work_file.recent() == []


@pytest.mark.parametrize(
    ("button", "kept", "saved"),
    [(BUTTONS.Cancel, True, False), (BUTTONS.Discard, False, False), (BUTTONS.Save, False, True)],
)
def test_unsaved_changes_are_asked_about(student, path, answer, button, kept, saved):
    student.window.session.change(work_with(41))
    answer(button)
    student.command("new")
    assert (student.values["seed"] == 41, path.exists()) == (kept, saved)


def fill_the_disk(monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)


def test_a_full_disk_keeps_the_earlier_file_and_the_window(student, path, answer, monkeypatch):
    student.command("save")
    earlier = path.read_bytes()
    fill_the_disk(monkeypatch)
    student.window.session.change(work_with(41))
    student.qtbot.waitUntil(lambda: "No recovery copy" in student.window.banner.problem.text())
    answer(BUTTONS.Save)
    assert not student.window.close()
    assert "the disk is full" in student.window.banner.problem.text()
    assert path.read_bytes() == earlier
    assert not list(path.parent.rglob("*.tmp"))


def test_a_locked_file_is_left_whole(path, monkeypatch):
    def locked(*_arguments):
        raise PermissionError(errno.EACCES, "Access is denied")

    path.write_bytes(b"earlier")
    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(InputError, match="has it open"):
        write_file(path, document_bytes(new_document()))
    assert [each.read_bytes() for each in path.parent.iterdir()] == [b"earlier"]


@pytest.mark.parametrize(("name", "cause"), [("", "is not a file"), ("absent/work", "folder does not exist")])
def test_a_place_that_cannot_be_written_is_explained(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        write_file(tmp_path / name, b"work")


def test_opening_shows_a_lab_with_work_in_it(student, path):
    path.write_bytes(document_bytes(work_with(41)))
    student.open("density")
    student.window.work_file.open(path)
    assert student.tab.lab.id == "doe"


def test_a_damaged_file_changes_nothing(student, path):
    student.window.session.change(work := work_with(41))
    path.write_bytes(VERSION_1.read_bytes()[:-40])
    student.window.work_file.open(path)
    assert "is damaged" in student.window.banner.problem.text()
    assert (student.window.session.document, student.window.work_file.path) == (work, None)


def test_what_another_window_saved_is_not_replaced_unasked(student, path, answer):
    student.command("save")
    path.write_bytes(document_bytes(work_with(77)))
    os.utime(path, (1, 1))
    student.window.session.change(work_with(41))
    for button, seed in ((BUTTONS.Cancel, 77), (BUTTONS.Yes, 41)):
        answer(button)
        student.command("save")
        assert seed_in(path) == seed


def test_the_copy_lasts_only_while_there_is_unsaved_work(student, private_folder, path):
    student.window.session.change(work_with(41))
    student.qtbot.waitUntil(lambda: bool(copies(private_folder)))
    student.command("save")
    assert not list(private_folder.glob("recovery-*"))


AT_WORK = """
from practilab.app.launch import start_qt
application = start_qt(window=False)
from practilab.app.window import work_file
from practilab.app.window.main_window import Window
work_file._RECOVERY_EVERY_MS = 10
window = Window()
window.tab.set_value("seed", 41)
application.exec()
"""


def test_work_survives_a_kill_but_is_not_taken_from_a_living_window(student, private_folder):
    work_file = student.window.work_file
    with subprocess.Popen([sys.executable, "-c", AT_WORK]) as other:
        try:
            student.qtbot.waitUntil(lambda: bool(copies(private_folder)), timeout=60_000)
            work_file.recover()
            assert student.values["seed"] != 41
        finally:
            other.kill()
    work_file.recover()
    assert (student.values["seed"], work_file.has_changes) == (41, True)
    assert "restored" in student.window.banner.news.text()


@pytest.mark.parametrize("saved_since", [False, True])
def test_restored_work_keeps_its_file_unless_that_has_changed(student, path, saved_since):
    path.write_bytes(document_bytes(work_with(5)))
    crash_with(41, path)
    if saved_since:
        os.utime(path, (1, 1))
    student.window.work_file.recover()
    assert (student.values["seed"], student.window.work_file.path) == (41, None if saved_since else path)


def test_opening_the_file_after_a_crash_restores_its_later_state(student, path):
    path.write_bytes(document_bytes(work_with(5)))
    crash_with(41, path)
    student.window.work_file.open(VERSION_1)
    assert "Other work is left" in student.window.banner.news.text()
    student.window.work_file.open(path)
    assert student.values["seed"] == 41
    student.command("undo")
    assert (student.values["seed"], student.window.work_file.has_changes) == (5, False)


def test_an_unreadable_copy_is_set_aside(student, private_folder):
    (private_folder / "recovery-1.practilab").write_bytes(b"PK")
    student.window.work_file.recover()
    assert "unreadable-recovery-1" in student.window.banner.problem.text()
    assert not copies(private_folder)


def test_the_command_line_takes_saved_work(private_folder, capsys):
    assert main(["run", "density", str(VERSION_1), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["mean"] == 170
