"""The window beside its peers: redrawing a plot, and starting up."""

import os
import statistics
import subprocess
import sys
import time

from driver import Driver
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from timing import median_time, print_header, print_race

from practilab.core.framework import scene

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


def main():
    print_header("Work", "Peer", "Ours", "Peer's", "Faster", "Target")
    driver = Driver()
    for lab, name, symbol in (("density", "h", "h"), ("regression", "beta", "β")):
        tab = driver.show(lab, "", {"n": 10**5})
        ours = driver.frame_time(tab.panel.controls[name], 80)
        driver.settle()
        whole, blitted = matplotlib_times(tab.board.main_card.canvas)
        print_race(f"Moving {symbol} to the painted {lab} plot, n = 10⁵", "matplotlib, redrawing", ours, whole, 5)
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
    print_race("Launch to the first picture", "An empty pyqtgraph window", picture, empty)
