import threading
from dataclasses import replace

import pytest
from PySide6.QtGui import QTextDocument

from practilab.app.export import paper_text
from practilab.app.export.report_file import write_report
from practilab.app.lecture import painting
from practilab.app.lecture.slides import write_slides
from practilab.app.system.window_thread import step_by_step
from practilab.app.system.worker import Worker
from practilab.core.course.lessons import playing
from practilab.core.framework.document import Bookmark
from practilab.core.labs import LABS, new_document


@pytest.mark.parametrize("name", ["report.pdf", "report.docx", "slides.pdf", "slides"])
def test_no_worker_sets_text_itself(qapp, qtbot, tmp_path, monkeypatch, name):
    threads, ended, path, lab = set(), [], tmp_path / name, LABS["density"]
    for module in (paper_text, painting):
        monkeypatch.setattr(module, "QTextDocument", lambda: threads.add(threading.current_thread()) or QTextDocument())
    document = playing.choose_variant(new_document(), 1)
    scenes = replace(document, bookmarks=(Bookmark(lab.id, lab.pages[0].id, document.labs[lab.id], remark="See $h$."),))

    def write():
        if name.startswith("report"):
            return write_report(path, document, lab, ())
        return write_slides(path, scenes, as_pdf=bool(path.suffix), dark=False)

    Worker(qapp, 0).submit(write, ended.append, ended.append)
    qtbot.waitUntil(lambda: bool(ended), timeout=60_000)
    assert path.exists()
    assert threads == {threading.main_thread()}


def test_a_cancelled_job_is_wound_up_on_the_windows_thread(qapp, qtbot):
    seen, worker = [], Worker(qapp, 0)

    def endless():
        try:
            while True:
                worker.abandon()
                yield
        finally:
            seen.append(threading.current_thread())

    worker.submit(lambda: step_by_step(endless()), seen.append, seen.append)
    qtbot.waitUntil(lambda: bool(seen))
    assert seen == [threading.main_thread()]
