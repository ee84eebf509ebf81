"""No command replaces saved work or its own input, and a place that cannot be written gets one sentence."""

import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from practilab.app.cli import main
from practilab.app.widgets import file_dialogs
from practilab.core.course import variants
from practilab.core.labs import new_document
from practilab.core.storage.saving import document_bytes
from practilab.core.storage.writing import write_file

TABLE = b"x\n1\n2\n4\n8\n"
WORK = document_bytes(variants.choose_variant(new_document(), 3))
needs_links = pytest.mark.skipif(sys.platform == "win32", reason="symbolic links need a privilege")


def zipped_anew(content):
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(packed, "w") as new:
        new.writestr("notes.txt", "mine")
        for name in old.namelist():
            new.writestr(name, old.read(name))
    return packed.getvalue()


@pytest.fixture
def refusal(capsys, qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(command):
        before = {path: path.is_file() and path.read_bytes() for path in tmp_path.iterdir()}
        code, (out, err) = main(command.split()), capsys.readouterr()
        assert (code, out, err.count("\n")) == (2, "", 1)
        assert {path: path.is_file() and path.read_bytes() for path in tmp_path.iterdir()} == before
        return err

    return call


@pytest.mark.parametrize("content", [WORK, WORK[:200], zipped_anew(WORK)], ids=["whole", "cut", "zipped anew"])
@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("work.practilab", "study density kernels -o work.practilab"),
        ("table.csv", "study density kernels -o table.csv"),
        ("r.docx", "report density -o r.docx"),
        ("density-estimates.png", "export density -o ."),
        ("doe-2.csv", "answers doe --variants 1-2 --samples ."),
    ],
)
def test_saved_work_is_not_replaced_under_any_name(refusal, name, command, content):
    Path(name).write_bytes(content)
    assert "is saved work" in refusal(command)


@needs_links
@pytest.mark.parametrize("link", [os.link, os.symlink, os.rename])
@pytest.mark.parametrize(
    ("name", "command"), [("r.pdf", "report density -o r.pdf"), ("density-estimates.png", "export density -o .")]
)
def test_the_input_table_is_not_replaced_through_any_link(refusal, link, name, command):
    Path("t.csv").write_bytes(TABLE)
    link("t.csv", name)
    assert "this command's input" in refusal(f"{command} --data {name if link is os.rename else 't.csv'}")


def test_work_replaces_work_and_a_report_replaces_a_report(qapp, tmp_path):
    for content in (document_bytes(new_document()), WORK):
        write_file(tmp_path / "work.practilab", content)
        assert main(["report", "density", "-o", str(tmp_path / "r.docx")]) == 0
    assert (tmp_path / "work.practilab").read_bytes() == WORK


def test_the_window_s_export_leaves_saved_work(student, tmp_path, monkeypatch):
    (path := tmp_path / "sample.csv").write_bytes(WORK)
    monkeypatch.setattr(file_dialogs, "file_to_save", lambda *_: path)
    student.command("save-sample")
    student.qtbot.waitUntil(lambda: "is saved work" in student.window.banner.problem.text())
    assert path.read_bytes() == WORK


@needs_links
@pytest.mark.parametrize(
    "command",
    [
        "run density loop.pdf",
        "run density --data loop.pdf",
        "run density --data faithful.csv",
        "export density -o loop.pdf",
        "report density -o loop.pdf",
        "report density -o loop.pdf/r.pdf",
        "study density kernels -o loop.pdf",
        "answers doe --variants 1 --samples loop.pdf",
    ],
)
def test_a_loop_of_links_is_named(refusal, command):
    for name in ("loop.pdf", "faithful.csv"):
        Path(name).symlink_to(name)
    assert "in a circle" in refusal(command)


@needs_links
@pytest.mark.parametrize("command", ["open", "save-as", "save-sample", "open-lesson"])
def test_the_window_names_a_loop_of_links(student, tmp_path, monkeypatch, command):
    (loop := tmp_path / "loop").symlink_to("loop")
    for name in ("file_to_save", "file_to_open"):
        monkeypatch.setattr(file_dialogs, name, lambda *_: loop)
    student.command(command)
    told = student.tab.guide.mistake if command == "open-lesson" else student.window.banner.problem
    student.qtbot.waitUntil(lambda: "in a circle" in told.text())


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no device that is always full")
@pytest.mark.parametrize("unbuffered", ["", "1"], ids=["at the last flush", "at once"])
@pytest.mark.parametrize("command", ["run density", "--help"])
def test_a_full_standard_output_gets_a_sentence(command, unbuffered):
    program = "import sys; from practilab.app.cli import main; sys.exit(main())"
    with Path("/dev/full").open("w") as full:
        ended = subprocess.run(
            [sys.executable, "-c", program, *command.split(), "--lang", "en"],
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
            check=False,
        )
    assert (ended.returncode, ended.stderr) == (2, "practilab: Cannot write the output: the disk is full.\n")
