from dataclasses import replace
from datetime import UTC, datetime

import docx
import pypdf
import pytest
from PySide6.QtWidgets import QMessageBox, QPushButton

from practilab.app.cli import main
from practilab.app.export.report_dialog import ReportDialog
from practilab.app.export.report_file import write_report
from practilab.app.export.word_math import equation
from practilab.app.widgets import file_dialogs
from practilab.core.base.text import InputError
from practilab.core.course import variants
from practilab.core.course.lessons import playing
from practilab.core.course.report.parts import Part, of_view
from practilab.core.framework import edits
from practilab.core.framework.document import Report, ReportItem, TitlePage
from practilab.core.labs import LABS, new_document

DOE = LABS["doe"]


def by_hand(*items):
    return [Part(item, place) for place, item in enumerate(items)]


def press(dialog, name):
    dialog.findChild(QPushButton, name).click()


def pdf_text(path):
    return " ".join(" ".join(page.extract_text() for page in pypdf.PdfReader(path).pages).split())


@pytest.mark.parametrize("lab", LABS.values(), ids=list(LABS))
def test_each_lab_writes_both_formats(qapp, tmp_path, lab):
    document = new_document()
    for name in ("report.docx", "report.pdf"):
        write_report(tmp_path / name, document, lab, of_view(document, lab))
    figures = len(docx.Document(tmp_path / "report.docx").inline_shapes)
    assert figures >= 4
    assert f"Figure {figures} –" in pdf_text(tmp_path / "report.pdf")


def test_the_word_file_has_the_required_page_and_real_tables_and_equations(qapp, tmp_path):
    document = replace(new_document(), title_page=TitlePage(student="<b>A & B</b>\x07"))
    state = document.labs["doe"]
    write_report(
        tmp_path / "r.docx", document, DOE, by_hand(ReportItem("matrix", state), ReportItem("ranked", state, "Mine"))
    )
    word = docx.Document(tmp_path / "r.docx")
    section = word.sections[0]
    sides = section.page_width, section.page_height, section.left_margin, section.right_margin, section.top_margin
    assert [round(side.mm) for side in (*sides, section.bottom_margin)] == [210, 297, 30, 10, 20, 20]
    assert (word.styles["Normal"].font.name, word.styles["Normal"].font.size.pt) == ("Times New Roman", 14)
    assert "Student: <b>A & B</b> " in [paragraph.text for paragraph in word.paragraphs]
    assert [cell.text for cell in word.tables[0].rows[10].cells[:7]] == ["(x, x)", "9", "6", "6", "4", "2", "2"]
    xml = word.element.xml
    assert xml.index("Table 1 –") < xml.index("<w:tbl>") < xml.index("<w:drawing>") < xml.index("Figure 1 – Mine")
    assert 'w:name="compatibilityMode"' in word.settings.element.xml
    assert word.settings.element.xpath("//w:compatSetting/@w:val") == ["15"]
    assert (datetime.now(UTC) - word.core_properties.created).days == 0


def test_both_formats_have_the_title_page_the_diagram_and_numbered_pages(qapp, tmp_path):
    title = TitlePage(university="SFU", department="Informatics", student="Ann", city="Tomsk", year="2031")
    document = replace(variants.choose_variant(new_document(), 7), title_page=title)
    for name in ("r.docx", "r.pdf"):
        write_report(tmp_path / name, document, DOE, ())
    first, second, *_others = (
        " ".join(each.extract_text().split()) for each in pypdf.PdfReader(tmp_path / "r.pdf").pages
    )
    assert (first[:15], first[-10:], second[:8]) == ("SFU Informatics", "Tomsk 2031", "2 1 Goal")
    assert "Start of work" in pdf_text(tmp_path / "r.pdf")
    word = docx.Document(tmp_path / "r.docx")
    assert [each.text for each in word.sections[0].first_page_footer.paragraphs] == ["Tomsk 2031"]
    assert len(word.inline_shapes) >= 1
    assert word.element.xpath("//m:oMathPara")


@pytest.mark.parametrize(
    ("latex", "path", "held"),
    [
        (r"\sum_{i=1}^n x_i y + 1", "m:nary[m:naryPr/m:chr/@m:val='∑']/m:e", "xiy"),
        (r"\sum_{i=1}^n x_i", "m:nary/m:sub", "i=1"),
        (r"\sum\sum a = 1", "m:nary[m:naryPr/m:supHide]/m:e/m:nary/m:e", "a"),
        (r"\int_0^1 f", "m:nary[m:naryPr/m:limLoc/@m:val='subSup']/m:sup", "1"),
        (r"(a+b)^2", "m:sSup/m:e/m:d/m:e", "a+b"),
        (r"\left[\frac{a}{b}\right]", "m:d[m:dPr/m:begChr/@m:val='[']/m:e/m:f/m:den", "b"),
        (r"|a|+|b|", "m:d[2]/m:e", "b"),
        (r"M\{Y|x\}", "m:d[m:dPr/m:endChr/@m:val='}']/m:e", "Y|x"),
        (r"\begin{cases}1&a\\0&b\end{cases}", "m:d[m:dPr/m:endChr/@m:val='']/m:e/m:m/m:mr[2]", "0b"),
        (r"\begin{pmatrix}1&2\\3\end{pmatrix}", "m:d/m:e/m:m/m:mr[1]/m:e[2]", "2"),
        (r"\binom{n}{k}", "m:d/m:e/m:f[m:fPr/m:type/@m:val='noBar']/m:den", "k"),
        (r"\hat{y}", "m:acc/m:e", "y"),
        (r"a)(b", ".", "a)(b"),
    ],
)
def test_a_formula_keeps_its_shape_in_word(latex, path, held):
    paragraph = docx.Document().add_paragraph()._p
    paragraph.append(equation(latex))
    assert "".join(paragraph.xpath(f"m:oMath/{path}//m:t/text()")) == held


def test_the_command_prints_what_is_missing(qapp, tmp_path, capsys):
    assert main(["report", "density", "-o", str(tmp_path / "r.pdf")]) == 0
    assert "The conclusions are empty." in capsys.readouterr().err


def test_long_text_and_wide_tables_lose_nothing(qapp, tmp_path):
    words = " ".join(f"word{number}" for number in range(1500))
    document = new_document().with_report("doe", Report(conclusions=words))
    state = edits.set_values(DOE, document.labs["doe"], {"factors": 5})
    write_report(tmp_path / "r.pdf", document, DOE, by_hand(ReportItem("matrix", state)))
    text = pdf_text(tmp_path / "r.pdf")
    assert "Table 1, continued" in text
    assert [word for word in text.split() if word.startswith("word")] == words.split()


def test_the_report_records_the_variant_and_hides_its_truth(qapp, tmp_path):
    lab, document = LABS["regression"], variants.choose_variant(new_document(), 12)
    formula = lab.variant_values(12)["formula"]
    for revealed in (False, True):
        document = variants.reveal(document, lab.id) if revealed else document
        write_report(tmp_path / "r.pdf", document, lab, of_view(document, lab))
        text = pdf_text(tmp_path / "r.pdf")
        assert "Variant 12" in text
        assert ("was revealed" in text, formula in text, "Signal" in text) == (revealed,) * 3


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
    press(dialog, "down")
    qtbot.keyClicks(dialog.editor.comment, "Ragged, as $h$ is $1 or ${$.")
    dialog.conclusions.setPlainText("Neither h is right.")
    assert dialog.omissions.text() == "The title page has no name."
    press(dialog, "pdf")
    dialog.findChild(QMessageBox).buttons()[0].click()
    qtbot.waitUntil(lambda: "Saved" in dialog.status.text(), timeout=30_000)
    text = pdf_text(tmp_path / "density-report.pdf")
    order = ["Group: K-21", "Figure 1 – ", "h = 2", "Figure 2 – Too narrow", "h = 0.25", "Ragged", "Neither h is"]
    assert [text.index(part) for part in order] == sorted(text.index(part) for part in order)
    qtbot.waitUntil(lambda: not dialog.preview.busy, timeout=30_000)
    assert len(dialog.preview.pages) == len(pypdf.PdfReader(tmp_path / "density-report.pdf").pages)
    press(dialog, "docx")  # It does not ask again.
    qtbot.waitUntil(lambda: ".docx" in dialog.status.text(), timeout=30_000)


def test_nothing_is_saved_if_the_student_goes_back(student, monkeypatch):
    monkeypatch.setattr(file_dialogs, "file_to_save", lambda *_: pytest.fail("It went on to save."))
    student.press("report")
    dialog = student.window.findChild(ReportDialog)
    press(dialog, "pdf")
    dialog.findChild(QMessageBox).buttons()[1].click()


def test_a_lessons_part_is_put_back_and_undo_points_at_it(student, qtbot):
    step = 'id = "a"\ntitle = "A"\ntext = "A"\nreport = ["gram", "matrix"]'
    session, lesson = student.window.session, f'lab = "doe"\ntitle = "T"\ngoal = "G"\n[[steps]]\n{step}'
    session.change(playing.go_to_step(DOE, playing.open_lesson(session.document, lesson)[0], 1))
    student.press("report")
    dialog = student.window.findChild(ReportDialog)
    dialog.items.list.setCurrentRow(1)
    assert not dialog.items.buttons["up"].isEnabled()
    qtbot.keyClicks(dialog.editor.comment, "Mine")
    press(dialog, "remove")
    assert (dialog.items.buttons["remove"].text(), dialog.editor.part.removed) == ("Put back", True)
    press(dialog, "remove")
    assert (dialog.editor.comment.toPlainText(), dialog.editor.part.removed) == ("Mine", False)
    for _step in range(3):
        dialog.items.list.setCurrentRow(0)
        session.undo()
        assert dialog.items.list.currentRow() == 1
    assert (dialog.editor.comment.toPlainText(), session.document.reports) == ("", {})


def test_a_number_with_a_decimal_comma_is_one_symbol_in_word():
    assert equation(r"\frac{492{,}1}{9}").xpath(".//*[local-name()='t']/text()") == ["492,1", "9"]
