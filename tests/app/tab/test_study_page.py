import csv
import json
import multiprocessing

import numpy as np
import pytest
from PySide6.QtGui import QAction

from practilab.app.cli import main
from practilab.app.widgets import file_dialogs
from practilab.app.window.exhibit_menu import open_exhibit_menu
from practilab.core.labs import LABS


def fill(student, **values):
    for name, value in values.items():
        control = student.tab.study_panel.panel.reveal(name)
        if hasattr(control, "combo"):
            student.pick(control.combo, value)
        else:
            student.enter(control.field, value)


def finish(student):
    student.qtbot.waitUntil(lambda: not student.tab.study_panel.running, timeout=60_000)
    student.wait()


def start_a_long_study(student):
    student.open("density", "study")
    panel = student.tab.study_panel
    fill(student, repeats=10_000, points=2)
    student.press("run-study")
    student.qtbot.waitUntil(lambda: panel.partial is not None, timeout=60_000)
    return panel


def test_a_study_of_ones_own_is_drawn_exported_and_undone(student, tmp_path, monkeypatch):
    student.open("density", "study")
    fill(student, sweep="n", low=20, high=80, points=3, readout="parzen_error", second="none", compare="kernel")
    fill(student, options="parabolic; rectangular", tune="h", repeats=4)
    assert student.tab.study_panel.presets.currentText() == "My own study"
    student.press("run-study")
    finish(student)
    assert student.layer("study", "curve-1").x.tolist() == [20, 40, 80]
    assert "Repeats: 4 of 4" in student.messages

    path, card = tmp_path / "study.csv", student.card("study-table")
    monkeypatch.setattr(file_dialogs, "file_to_save", lambda *_arguments: path)
    open_exhibit_menu(student.window.workspace, card, card.pos())
    student.window.findChild(QAction, "save-csv").trigger()
    student.qtbot.waitUntil(path.exists)
    header, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    assert header[:2] == ["Sample size n", "Kernel"]
    assert [float(row[2]) for row in rows[1::2]] == pytest.approx(student.layer("study", "curve-1").y, rel=1e-4)

    result = student.tab.state.study
    student.command("undo")
    assert student.tab.state.study is None
    student.command("redo")
    assert student.tab.state.study is result


def test_a_ready_made_study_starts_at_one_click(student):
    student.open("regression", "study")
    panel = student.tab.study_panel
    student.pick(panel.presets, "criteria")
    assert panel.running
    assert panel.form.study.name == "criteria"
    student.press("stop-study")
    assert not multiprocessing.active_children()


@pytest.mark.parametrize(
    "leave",
    [
        lambda student: student.press("stop-study"),
        lambda student: student.open("density", "estimates"),
        lambda student: student.open("doe"),
    ],
    ids=["stop", "page", "tab"],
)
def test_leaving_ends_the_processes_and_keeps_the_repeats_made(student, leave):
    panel = start_a_long_study(student)
    leave(student)
    assert not panel.running
    assert not multiprocessing.active_children()
    assert 0 < len(student.window.session.document.labs["density"].study.outcomes) < 10_000


def test_closing_the_window_ends_the_processes(student):
    start_a_long_study(student)  # The fixture closes the window, and fails if anything is left.


def test_the_death_of_a_process_is_reported(student):
    panel = start_a_long_study(student)
    multiprocessing.active_children()[0].kill()
    finish(student)
    assert "ended without a result" in panel.problem.text()
    assert student.tab.state.study is not None
    assert not multiprocessing.active_children()


def test_a_bad_range_is_explained_and_nothing_starts(student):
    student.open("regression", "study")
    fill(student, sweep="noise", high=5000)
    student.press("run-study")
    assert not student.tab.study_panel.running
    assert "from 0 to" in student.tab.study_panel.problem.text()


def test_the_labs_settings_can_be_taken(student):
    student.open("density")
    student.set(law="laplace")
    student.open("density", "study")
    student.press("adopt-settings")
    assert student.tab.study_panel.form.study.values["law"] == "laplace"


@pytest.mark.parametrize("lab", ["density", "regression", "median"])
def test_many_samples_draws_a_fan_and_its_mean(student, lab):
    student.open(lab)
    student.set(fan=True)
    layers = student.card(LABS[lab].main_figure.id).canvas.drawn_layers()
    fan, mean = (next(layers[name] for name in layers if name.startswith(start)) for start in ("fan-", "fan-mean-"))
    assert np.nanmean(fan.y.reshape(20, -1)[:, :-1], axis=0) == pytest.approx(mean.y)


def test_the_command_lists_the_studies(capsys):
    assert main(["study", "density"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == list(LABS["density"].studies)
    assert main(["study", "density", "nonsense"]) == 2
    assert "best-h-by-n" in capsys.readouterr().err


def test_the_command_prints_json_with_progress_on_standard_error(capsys):
    assert main(["study", "density", "best-h-by-n", "--json", "--repeats", "6", "--set", "seed=7"]) == 0
    out, err = capsys.readouterr()
    found = json.loads(out)
    assert (found["repeats"], found["seed"], found["theoretical_slope"]) == (6, 7, -0.2)
    n, h = np.log([(row["n"], row["best"]) for row in found["table"]]).T
    assert found["slope"] == pytest.approx(np.polyfit(n, h, 1)[0])
    assert "0/6" in err
