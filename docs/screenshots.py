"""Makes the manual's pictures from the real window."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

from PySide6.QtTest import QTest

from practilab.app.launch import start_qt
from practilab.app.window.main_window import Window
from practilab.core.framework.document import Bookmark
from practilab.core.framework.edits import set_values
from practilab.core.labs import LABS


def settle(window: Window) -> None:
    QTest.qWait(700)
    while window.lecture.view.board.busy or (window.tab.study_panel and window.tab.study_panel.running):
        window.tab.board.thread().msleep(20)
        QTest.qWait(1)
    QTest.qWait(300)


def save(window: Window, name: str) -> None:
    settle(window)
    window.grab().save(str(Path(__file__).with_name("images") / f"{name}.png"))


def main() -> None:
    start_qt(window=False)
    window = Window()
    window.resize(1366, 740)
    window.show()
    save(window, "experiments")
    for lab, x in (("density", 0.6), ("median", 4.0), ("regression", 2.5)):
        board = window.show_lab(lab).board
        settle(window)
        board.first_card().hovered.emit(x)
        save(window, lab)
    tab = window.show_lab("density")
    tab.show_page("study")
    tab.study_panel.run_ready_made("error-by-h-and-n")
    save(window, "study")
    state = set_values(regression := LABS["regression"], regression.initial_state(), {"beta": 0.45})
    title = "Too narrow a window follows the noise"
    scene = Bookmark("regression", "estimate", state, title, exhibits=("estimate", "criteria"), controls=("beta",))
    window.session.change(replace(window.session.document, bookmarks=(scene,) * 10))
    window.lecture.present(3)
    window.showNormal()
    window.resize(1066, 600)  # The stage's type is sized for Qt's small offscreen display.
    save(window, "lecture")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PRACTILAB_HOME"] = folder
        main()
