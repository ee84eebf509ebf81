"""Users' own tables on the command line."""

import json
import zipfile
from xml.etree import ElementTree

import pytest
from tables import CASES, RIGHT

from practilab.app.cli import main


def run(capsys, lab, *options):
    assert main(["run", lab, "--json", *map(str, options)]) == 0
    printed = capsys.readouterr()
    return json.loads(printed.out), printed.err


@pytest.mark.parametrize("name", RIGHT)
def test_a_table_is_understood_with_no_options(name, capsys):
    lab, expected = RIGHT[name]
    values, _notices = run(capsys, lab, "--data", CASES / name)
    assert {name: values[name] for name in expected} == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    ("lab", "name", "refusal", "answer", "n"),
    [
        ("density", "below-limit.csv", "Line 2, column conc: '<0.5'", ["--exclude", 2, 3], 4),
        ("doe", "y1-y2-differ.csv", "Y1 (about 77), Y2 (about 60) differ", ["--y", "Y2"], 17),
    ],
)
def test_a_question_stops_the_command_until_it_is_answered(lab, name, refusal, answer, n, capsys):
    assert main(["run", lab, "--data", str(CASES / name)]) == 2
    assert refusal in capsys.readouterr().err
    assert run(capsys, lab, "--data", CASES / name, *answer)[0]["n"] == n


def test_what_was_worked_out_is_said_and_can_be_overruled(capsys):
    _values, notices = run(capsys, "doe", "--data", CASES / "two-responses.txt")
    assert "may be another response: 7 'Activity'" in notices
    assert "it numbers the rows: 1 'Std', 2 'Run'" in notices
    assert run(capsys, "density", "--data", CASES / "frequency.csv", "--count", "none")[0]["n"] == 22
    assert run(capsys, "density", "--data", CASES / "totals.csv", "--include", 9)[0]["n"] == 7


def test_control_characters_in_a_heading_break_no_output(qapp, tmp_path, capsys):
    options = ["regression", "--data", str(CASES / "control-characters.csv"), "-o"]
    assert main(["export", *options, str(tmp_path), "--format", "svg"]) == 0
    assert main(["report", *options, str(tmp_path / "report.docx")]) == 0
    assert "a b [31m" in "".join(ElementTree.parse(tmp_path / "regression-estimate.svg").getroot().itertext())
    assert ElementTree.fromstring(zipfile.ZipFile(tmp_path / "report.docx").read("word/document.xml")) is not None
    assert "\x1b" not in "".join(capsys.readouterr())
