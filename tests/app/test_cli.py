import csv
import io
import json

import numpy as np
import pytest
from PySide6.QtGui import QImage

from practilab.app.cli import main
from practilab.resources import FOLDER

DATA = FOLDER / "data"


@pytest.fixture
def run(capsys, qapp):
    def call(*arguments):
        code = main([str(argument) for argument in arguments])
        return code, *capsys.readouterr()

    return call


def test_json_has_the_documented_names_and_unrounded_values(run):
    eruptions = np.loadtxt(DATA / "faithful.csv", delimiter=",", skiprows=1)[:, 0]
    table = ("--data", DATA / "faithful.csv", "--x", "ERUPTIONS")
    density = json.loads(run("run", "density", *table, "--set", "estimator=practicum", "--json")[1])
    assert (density["n"], density["mean"]) == (272, pytest.approx(eruptions.mean(), rel=1e-14))
    assert density["h"] == pytest.approx(2.345 * eruptions.std(ddof=1) * 272**-0.2, rel=1e-4)
    assert "parzen_error" not in density
    assert json.loads(run("run", "median", "--json")[1]).keys() >= {"delta_y", "delta_1", "delta_2", "closeness"}


def test_what_is_not_finite_is_null(run):
    found = json.loads(run("run", "regression", "--set", "beta=0", "--json")[1])
    assert (found["beta"], found["h"], found["c"]) == (0, None, None)


def test_an_example_is_found_by_its_file_name_and_scores_as_in_r(run):
    arguments = "--data", "mcycle.csv", "--x", "times", "--y", "accel", "--set", "h=3.137", "--json"
    _code, out, err = run("run", "regression", *arguments)
    assert json.loads(out)["loo"] == pytest.approx(628.24149672851, rel=1e-9)
    assert "Silverman" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--set", "n=1"), "from 2 to 1000000"),
        (("--set", "n=2.5"), "whole number"),
        (("--set", "h=nan"), "not a number"),
        (("--set", "size=3"), "no parameter “size”"),
        (("--set", "kernel=round"), "“round” is not one of"),
        (("--set", "n"), "NAME=VALUE"),
        (("--x", "a"), "--data"),
        (("--data", "absent.csv"), "no file absent.csv"),
        (("--data", "faithful.csv", "--x", "depth"), "no column 'depth'"),
        (("--data", "faithful.csv", "--set", "rule=best"), "does not apply"),
        (("--variant", "1000"), "from 1 to 999"),
        (("--reveal",), "no variant"),
    ],
)
def test_bad_input_gets_a_sentence_and_code_two(run, arguments, cause):
    code, out, err = run("run", "density", *arguments)
    assert (code, out) == (2, "")
    assert cause in err


def test_export_writes_white_figures_at_300_dpi(run, tmp_path):
    code, out, _err = run(
        "export", "regression", "--data", "mcycle.csv", "--x", "times", "--y", "accel", "-o", tmp_path / "out"
    )
    assert code == 0
    assert out.splitlines()[0].endswith("regression-estimate.png")
    for path in out.splitlines():
        image = QImage(path)
        assert (image.width(), round(image.dotsPerMeterX() * 0.0254), image.pixelColor(0, 0).name()) == (
            2008,
            300,
            "#ffffff",
        )


def test_a_folder_that_cannot_be_made_is_named(run, tmp_path):
    (tmp_path / "file").touch()
    code, _out, err = run("export", "density", "-o", tmp_path / "file" / "out")
    assert code == 2
    assert "Cannot make the folder" in err


def test_the_answer_key_can_be_checked_by_hand_from_the_exported_sample(run, tmp_path):
    _code, out, _err = run("answers", "doe", "--variants", "3-5,9", "--samples", tmp_path)
    rows = list(csv.DictReader(io.StringIO(out)))
    assert [row["variant"] for row in rows] == ["3", "4", "5", "9"]
    means = (
        np.loadtxt(tmp_path / "doe-9.csv", delimiter=",", skiprows=1, encoding="utf-8-sig")[:, 2]
        .reshape(9, 3)
        .mean(axis=1)
    )
    total = means @ [1, -1, 1, -1, 1, -1, 0, 0, 0]
    assert float(rows[-1]["column_1_dot_y"]) == pytest.approx(total)
    assert float(rows[-1]["beta_1"]) == pytest.approx(total / 6)
    russian = run("answers", "doe", "--variants", "9", "--lang", "ru")[1]
    (row,) = csv.DictReader(io.StringIO(russian), delimiter=";")
    assert (row["Вариант"], row["Объект"]) == ("9", "Своя формула")
    assert "." not in row["β₁"]
    assert float(row["Сумма (x, ȳ) для β₁"].replace(",", ".")) == pytest.approx(total)


def test_an_option_with_no_effect_is_named(run):
    assert (
        "no effect: h, --block"
        in run("run", "regression", "--data", "mcycle.csv", "--block", "1", "--set", "H=1", "beta=0.5")[2]
    )
