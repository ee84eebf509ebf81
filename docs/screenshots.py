"""Makes the manual's pictures from the real window."""

import os
import tempfile
from pathlib import Path

from PySide6.QtTest import QTest

from practilab.app.launch import start_qt
from practilab.app.window.main_window import Window


def settle(window: Window) -> None:
    QTest.qWait(700)
    while window.tab.board.busy or (window.tab.study_panel and window.tab.study_panel.running):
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
    window.show_lab("median")
    window.lecture.toggle()
    window.showNormal()
    window.resize(1024, 768)
    save(window, "lecture")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PRACTILAB_HOME"] = folder
        main()
