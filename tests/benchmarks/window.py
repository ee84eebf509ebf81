"""The window beside its peers, redrawing a plot and starting up, and the time of its longer actions."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from functools import partial
from pathlib import Path

import numpy as np
import tomlkit
from driver import Driver
from engine import pairs
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from timing import duration, median_time, print_header, print_race, print_row

from practilab.core.framework import scene
from practilab.resources import FOLDER

_EXIT_ON_PAINT = """
import os
def exit_on_paint(kind):
    kind.paintEvent = lambda *_: os._exit(0)
"""
_OURS = """
from practilab.app import cli
from practilab.app import launch
start_qt = launch.start_qt
def start_and_watch(**options):
    application = start_qt(**options)
    from practilab.app.{module} import {kind}
    exit_on_paint({kind})
    return application
launch.start_qt = start_and_watch
cli.main([])
"""
_EMPTY = """
import pyqtgraph as pg
application = pg.mkQApp()
exit_on_paint(pg.GraphicsView)
window = pg.PlotWidget()
window.resize(1366, 705)
window.show()
application.exec()
"""


def matplotlib_times(canvas):
    """matplotlib gets the same layers, already computed, and only has to draw them."""
    figure = Figure((canvas.width() / 96, canvas.height() / 96), 96)
    axes, drawn = figure.subplots(), canvas.figure
    for layer in drawn.layers:
        if isinstance(layer, scene.Curve):
            (line,) = axes.plot(layer.x, layer.y, label=str(layer.label))
        elif isinstance(layer, scene.Points):
            axes.plot(layer.x, layer.y, ".", markersize=2, label=str(layer.label))
        elif isinstance(layer, scene.Rug):
            axes.plot(layer.x, 0 * layer.x, "|", label=str(layer.label))
    axes.set(xlim=drawn.x.range, ylim=drawn.y.range, xlabel=str(drawn.x.label), ylabel=str(drawn.y.label))
    axes.legend(loc="upper right")
    axes.grid()
    agg, y = FigureCanvasAgg(figure), line.get_ydata()
    whole = median_time(lambda turn: (line.set_ydata(y * (1 + turn / 1000)), agg.draw()))[0]
    background = agg.copy_from_bbox(axes.bbox)
    return whole, median_time(lambda _turn: (agg.restore_region(background), axes.draw_artist(line)))[0]


def launch_time(code):
    # Both programs start from cached bytecode, as they do for a user.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    began = time.perf_counter()
    subprocess.run(
        [sys.executable, "-c", _EXIT_ON_PAINT + code], env=environment, check=True, capture_output=True, timeout=60
    )
    return time.perf_counter() - began


def actions(driver, folder, times):
    """Each action's name, its size, and the clicks that make it, in an order in which each has what it needs."""
    from practilab.app.window.import_dialog import ImportDialog
    from practilab.app.window.opening import import_table

    window, rows, table, lesson = driver.window, 1000 * times, folder / "table.csv", folder / "lesson.toml"
    tab, size = driver.show("regression", "", {}), f"{rows:,} rows"
    np.savetxt(table, np.column_stack(pairs(rows)), "%.12g", ",", header="x,y", comments="")

    def open_table():
        import_table(window.workspace, table)
        dialog = window.findChild(ImportDialog)
        driver.wait(lambda: dialog.table)
        driver.breathe()
        dialog.open_button.click()

    def preview():
        dialog = window.dialogs.show_report()
        driver.wait(lambda: not dialog.preview.busy)
        dialog.accept()

    yield "Opening a table, to the recommended estimate and its band", size, [open_table]
    assert "confidence" in tab.board.main_card.canvas.drawn_layers()
    tab.set_value("grid_points", rows)
    yield "The table of predictions", f"{rows:,} points", [partial(tab.show_page, "prediction")]
    yield "The report's preview, of that table", size, [preview]
    for page in ("estimate", "prediction"):
        tab.show_page(page)
        window.lecture.add_scene()
    yield "A lecture's scene, of that table", size, [window.lecture.start, partial(window.lecture.step, 1)]
    window.lecture.leave()

    # A study takes as long as its repeats, so the steps that run one are left out.
    parts = tomllib.loads((FOLDER / "lessons" / "regression.toml").read_text("utf-8"))
    steps = [step for step in parts["steps"] if not {"study", "own_study"} & step.keys()][:10]
    steps = [step | {"id": step["id"] + "-again" * turn} for turn in range(times) for step in steps]
    lesson.write_text(tomlkit.dumps(parts | {"steps": steps}), "utf-8")
    size = f"{len(steps)} steps"
    yield "Opening an instructor's lesson", size, [partial(window.lesson_file.open, lesson)]
    assert len(tab.guide.lesson.steps) == len(steps)
    yield "A lesson's step", size, [tab.guide.advance] * len(steps)
    yield "The report's preview, of that lesson", size, [preview]
    window.lesson_file.return_to_built_in()

    tab = driver.show("doe", "", {"factors": 4, "replicates": times})
    yield "An experiment's analysis", f"{25 * times} runs", [partial(tab.show_page, "analysis")]


def print_actions():
    """Of several clicks, the slowest counts. It lasts until the whole page is there."""
    rows = {}
    for times in (1, 10):
        driver = Driver()
        with tempfile.TemporaryDirectory() as folder:
            for name, size, clicks in actions(driver, Path(folder), times):
                driver.settle()
                driver.longest_stall = slowest = 0
                for click in clicks:
                    began = time.perf_counter()
                    click()
                    driver.settle()
                    slowest = max(slowest, time.perf_counter() - began)
                rows.setdefault(name, []).extend((size, duration(slowest), duration(driver.longest_stall)))
            driver.close()
    print_header("Action", "Usual size", "Time", "Longest stall", "Ten times that", "Time", "Longest stall")
    for name, cells in rows.items():
        print_row(name, *cells)


def main():
    print_header("Work", "Peer", "Ours", "Peer's", "Faster", "Target")
    driver = Driver()
    for lab, name, symbol in (("density", "h", "h"), ("regression", "beta", "β")):
        tab = driver.show(lab, "", {"n": 10**5})
        ours = driver.frame_time(tab.panel.controls[name], 80)
        driver.settle()
        whole, blitted = matplotlib_times(tab.board.main_card.canvas)
        print_race(f"Moving {symbol} to the painted {lab} plot, n = 10⁵", "matplotlib, redrawing", ours, whole, 10)
        print_race("The same", "matplotlib, blitting a ready curve", ours, blitted)
    driver.close()
    programs = (
        _OURS.format(module="window.main_window", kind="Window"),
        _OURS.format(module="plot.canvas", kind="Canvas"),
        _EMPTY,
    )
    rounds = [[launch_time(code) for code in programs] for _round in range(9)]
    visible, picture, empty = map(statistics.median, zip(*rounds, strict=True))
    print_race("Launch to a visible window", "An empty pyqtgraph window", visible, empty, round(1 / 1.5, 2))
    print_race("Launch to the first picture", "An empty pyqtgraph window", picture, empty, round(1 / 1.4, 2))
    print()
    print_actions()
