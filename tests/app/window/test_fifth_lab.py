"""The smallest lab that docs/architecture.md describes works everywhere, with no change to the rest."""

import json

import coin_lab
import pytest

from practilab.app.cli import main
from practilab.app.widgets import file_dialogs
from practilab.core.course import variants
from practilab.core.labs import LABS
from practilab.core.studies.exhibits import with_study_page


@pytest.fixture(autouse=True)
def _registered(monkeypatch):
    monkeypatch.setitem(LABS, "coin", with_study_page(coin_lab.LAB))


def test_it_is_used_saved_and_shown_in_a_lecture(student, tmp_path, monkeypatch):
    student.open("coin")
    student.set(tosses=4)
    assert student.layer("law", "law").y.tolist() == [1 / 16, 4 / 16, 6 / 16, 4 / 16, 1 / 16]
    student.slide("chance", 0.25)
    assert student.readout("mean") == "1"
    for command in ("pin", "new-sample", "collect", "bookmark", "guide", "guide", "language-ru", "language-en"):
        student.command(command)
    assert student.layer("law", "pin-0").y[0] == 0.75**4
    student.press("reset")
    student.command("undo")
    student.window.workspace.change(lambda document: variants.choose_variant(document, 7))
    monkeypatch.setattr(file_dialogs, "file_to_save", lambda *_: tmp_path / "work.practilab")
    for command in ("save", "new"):
        student.command(command)
    assert student.readout("mean") == "5"
    student.window.work_file.open(tmp_path / "work.practilab")
    student.command("lecture")
    assert (student.tab.lab.id, student.layer("law", "law").y[0]) == ("coin", 0.75**4)
    student.slide("chance", 1)
    assert student.layer("law", "law").y[-1] == 1


def test_its_commands(qapp, tmp_path, capsys):
    assert main(["run", "coin", "--set", "tosses=8", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"mean": 4}
    assert main(["export", "coin", "-o", str(tmp_path)]) == 0
    assert main(["report", "coin", "-o", str(tmp_path / "coin.pdf")]) == 0
    assert {path.name for path in tmp_path.iterdir()} == {"coin-law.png", "coin.pdf"}
    for refused, cause in (
        (["answers", "coin", "--variants", "1"], "no variants"),
        (["run", "coin", "--data", "engel.csv"], "no tables"),
    ):
        assert main(refused) == 2
        assert cause in capsys.readouterr().err


def test_undo_takes_away_its_only_lesson_while_the_guide_is_folded(student, tmp_path):
    lesson = 'lab = "coin"\ntitle = "Coins"\ngoal = "Toss."\n[[steps]]\nid = "toss"\ntitle = "Toss"\ntext = "Look."'
    (tmp_path / "coin.toml").write_text(lesson)
    student.open_lesson(tmp_path / "coin.toml")
    assert student.window.tab.guide is not None
    for command in ("guide", "language-ru", "language-en", "undo"):
        student.command(command)
    assert "Undone: choice of the lesson" in student.window.banner.news.text()
