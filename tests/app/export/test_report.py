from dataclasses import replace

import docx
import pypdf
import pytest
from PySide6.QtWidgets import QPushButton

from practilab.app.export.report_dialog import ReportDialog
from practilab.app.export.report_file import write_report
from practilab.app.widgets import file_dialogs
from practilab.core.base.text import InputError
from practilab.core.course import variants
from practilab.core.course.report import current_items
from practilab.core.framework import edits
from practilab.core.framework.document import Report, ReportItem, TitlePage
from practilab.core.labs import LABS, new_document

DOE = LABS["doe"]


def pdf_text(path):
    return " ".join(" ".join(page.extract_text() for page in pypdf.PdfReader(path).pages).split())


@pytest.mark.parametrize("lab", LABS.values(), ids=list(LABS))
def test_each_lab_writes_both_formats(qapp, tmp_path, lab):
    document = new_document()
    for name in ("report.docx", "report.pdf"):
        write_report(tmp_path / name, document, lab, current_items(lab, document.labs[lab.id]))
    figures = len(docx.Document(tmp_path / "report.docx").inline_shapes)
    assert figures >= 4
    assert f"Figure {figures} –" in pdf_text(tmp_path / "report.pdf")
    assert "Seed = 2" in pdf_text(tmp_path / "report.pdf")


def test_the_word_file_has_the_required_page_and_real_tables_and_equations(qapp, tmp_path):
    document = replace(new_document(), title_page=TitlePage(student="<b>A & B</b>\x07"))
    state = document.labs["doe"]
    write_report(tmp_path / "r.docx", document, DOE, (ReportItem("matrix", state), ReportItem("ranked", state, "Mine")))
    word = docx.Document(tmp_path / "r.docx")
    section = word.sections[0]
    sides = section.page_width, section.page_height, section.left_margin, section.right_margin, section.top_margin
    assert [round(side.mm) for side in (*sides, section.bottom_margin)] == [210, 297, 30, 10, 20, 20]
    assert (word.styles["Normal"].font.name, word.styles["Normal"].font.size.pt) == ("Times New Roman", 14)
    assert "Student: <b>A & B</b> " in [paragraph.text for paragraph in word.paragraphs]
    assert [cell.text for cell in word.tables[0].rows[10].cells[:7]] == ["(x, x)", "9", "6", "6", "4", "2", "2"]
    xml = word.element.xml
    assert xml.index("Table 1 –") < xml.index("<w:tbl>") < xml.index("<w:drawing>") < xml.index("Figure 1 – Mine")
    assert "<m:f>" in xml


def test_long_text_and_wide_tables_lose_nothing(qapp, tmp_path):
    words = " ".join(f"word{number}" for number in range(1500))
    document = new_document().with_report("doe", Report(conclusions=words))
    state = edits.set_values(DOE, document.labs["doe"], {"factors": 5})
    write_report(tmp_path / "r.pdf", document, DOE, (ReportItem("matrix", state),))
    text = pdf_text(tmp_path / "r.pdf")
    assert "Table 1, continued" in text
    assert [word for word in text.split() if word.startswith("word")] == words.split()


def test_the_report_records_the_variant_and_hides_its_truth(qapp, tmp_path):
    lab, document = LABS["regression"], variants.choose_variant(new_document(), 12)
    formula = variants.object_values(lab, 12)["formula"]
    for truth, revealed in (("was not revealed", False), ("was revealed", True)):
        document = variants.reveal(document, lab.id) if revealed else document
        write_report(tmp_path / "r.pdf", document, lab, current_items(lab, document.labs[lab.id]))
        text = pdf_text(tmp_path / "r.pdf")
        assert f"Variant: 12 (the truth {truth})" in text
        assert (formula in text, "True error" in text, "Signal" in text) == (revealed,) * 3


def test_a_wrong_suffix_is_refused(qapp, tmp_path):
    with pytest.raises(InputError, match=r"\.docx or \.pdf"):
        write_report(tmp_path / "r.txt", new_document(), DOE, ())


def test_items_keep_their_settings_and_can_be_reordered_and_captioned(student, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(file_dialogs, "file_to_save", lambda _parent, _title, name: tmp_path / name)
    student.open("density")
    for h in (0.25, 2):
        student.set(h=h)
        student.command("collect")
    student.press("new-sample")
    student.press("report")
    dialog = student.window.findChild(ReportDialog)
    qtbot.keyClicks(dialog.fields["group"], "K-21")
    dialog.items.list.item(0).setText("Too narrow")
    dialog.findChild(QPushButton, "down").click()
    dialog.conclusions.setPlainText("Neither h is right.")
    dialog.findChild(QPushButton, "pdf").click()
    qtbot.waitUntil(lambda: "Saved" in dialog.status.text(), timeout=30_000)
    text = pdf_text(tmp_path / "density-report.pdf")
    order = [
        "Group: K-21",
        "Figure 1 – Estimates",
        "h = 2;",
        "Figure 2 – Too narrow",
        "h = 0.25;",
        "Neither h is right.",
    ]
    assert [text.index(part) for part in order] == sorted(text.index(part) for part in order)
    assert "Seed = 3" not in text
