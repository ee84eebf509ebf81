"""From the assignment to the marks. `python3 start.py wine` runs this in the installed program's real window."""

import docx
from following import click, play_through
from hand_ins import hand_in, sheet_of
from pypdf import PdfReader
from student import choosing

from practilab.app.export.report_dialog import ReportDialog
from practilab.app.grading.class_dialog import ClassDialog
from practilab.app.grading.enrol_dialog import EnrolDialog
from practilab.core.course.grading.assignment import assignment_from
from practilab.core.framework.document import Rules, TitlePage
from practilab.core.labs import new_document

CONCLUSION = "Ширина окна важнее ядра."


def test_a_whole_lab(student, tmp_path):
    window, folder = student.window, tmp_path / "Группа"
    student.command("language-ru")
    assignment = assignment_from(new_document(), TitlePage(group="КИ-21"), Rules(("regression",)))
    window.work_file.open(hand_in(tmp_path / "Задание.practilab", assignment))
    student.wait()
    window.findChild(EnrolDialog).student.insert("Иванов Иван")
    window.findChild(EnrolDialog).variant.setValue(12)
    student.press("enrol")
    play_through(student, "ru", patient=True)
    student.wait()
    window.grab().save(str(tmp_path / "lesson.png"))

    click(student, "next")
    dialog = window.findChild(ReportDialog)
    dialog.conclusions.setPlainText(CONCLUSION)
    assert not dialog.omissions.text()
    for kind in ("docx", "pdf"):
        with choosing(tmp_path / f"Отчёт.{kind}"):
            student.press(kind)
        student.qtbot.waitUntil(lambda kind=kind: f"Отчёт.{kind}" in dialog.status.text(), timeout=120_000)
    dialog.grab().save(str(tmp_path / "report.png"))
    dialog.accept()
    assert CONCLUSION in [paragraph.text for paragraph in docx.Document(tmp_path / "Отчёт.docx").paragraphs]
    assert PdfReader(tmp_path / "Отчёт.pdf").pages[-1].extract_text().split()[-4:] == CONCLUSION.split()

    folder.mkdir()
    with choosing(folder / "Иванов.practilab"):
        student.command("save")
    with choosing(folder):
        student.command("mark-class")
    student.qtbot.waitUntil(lambda: window.findChild(ClassDialog).job is None, timeout=120_000)
    with choosing(tmp_path / "Оценки.xlsx"):
        student.press("save-marks")
    _file, name, group, variant, _lab, score, out_of, unmarked, *_rest = sheet_of(tmp_path / "Оценки.xlsx")[1]
    assert (name, group, variant, score + unmarked) == ("Иванов Иван", "КИ-21", 12, out_of)
