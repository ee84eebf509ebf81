import csv
import io
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from hand_ins import HEIGHTS, HEIGHTS_FILE, answered, concluded, hand_in, heights_assignment, played, sheet_of
from hypothesis import given
from hypothesis import strategies as st
from lesson_answers import SMALL

from practilab.app.cli import main
from practilab.core.base.text import InputError, show
from practilab.core.course import variants
from practilab.core.course.grading.assignment import assignment_from, awaits_student, enrol
from practilab.core.course.grading.gradebook import Gradebook
from practilab.core.course.grading.hand_in import Marker
from practilab.core.course.lessons import playing
from practilab.core.course.lessons.covering import covered_names
from practilab.core.course.lessons.marking import judge_blank
from practilab.core.course.lessons.plain import plain_text
from practilab.core.framework import edits
from practilab.core.framework.document import Answer, Rules, TitlePage
from practilab.core.framework.scene import Table
from practilab.core.labs import LABS, new_document
from practilab.core.storage import class_folder
from practilab.core.storage.saving import document_bytes, document_from_bytes
from practilab.core.storage.spreadsheets import write_spreadsheet

DENSITY, SET = LABS["density"], heights_assignment(attempts=2)


def own_mean(variant):
    return float(variants.sample_of(DENSITY, variant).x.mean())


def work_of(number, assignment=SET):
    """Every second student misses the mean, every third the choice, and every fifth skips their own sample."""
    work = enrol(assignment, f"Student {number}", "K-21", number)
    work = answered(work, "density", 1, "160", "165" if number % 2 else "166")
    work = answered(work, "density", 2, 1 if number % 3 else 0)
    work = answered(work, "density", 3, *[f"{own_mean(number):.4f}"] * bool(number % 5))
    return concluded(answered(work, "density", 4, f"Because of {number}."), "density", f"I am number {number}.")


def score_of(number):
    return bool(number % 2) + bool(number % 3) + 3 * bool(number % 5)


def marked(folder, assignment=SET):
    path = hand_in(folder.parent / "set.practilab", assignment)
    return class_folder.mark_folder(folder, path, "en", lambda share: None)


def facts_of(work, assignment=SET):
    (row,) = Marker(assignment, "en").rows(work, "file")
    return " ".join(show(fact, "en") for fact in row.facts), [mark.share for mark in row.marks]


def test_a_class_of_thirty_gets_the_exact_gradebook(tmp_path, capsys):
    folder, expected = tmp_path / "class", {}
    for number in range(1, 31):
        work, name = work_of(number), f"{'ab'[number % 2]}/{number:02}.practilab"
        if number == 4:  # The wrong mean is called right.
            work = playing.with_answer(work, "density", "Heights/mean", Answer(166, True, 2))
        hand_in(folder / name, work)
        expected[name] = [f"Student {number}", "K-21", str(number), "density", str(score_of(number)), "7", "1", "", ""]
    expected["a/04.practilab"][7] = "Steps whose answer is saved as right but is wrong: 1."
    copy = replace(work_of(7), title_page=TitlePage(student="=1+1", group="K-21"))
    hand_in(folder / "copy.practilab", concluded(copy, "density", "i am  NUMBER 7"))
    same = "Same variant as {0}. Same conclusions as {0}.".format
    expected["b/07.practilab"][7] = same("copy.practilab")
    expected["copy.practilab"] = ["'=1+1", "K-21", "7", "density", "5", "7", "1", same("b/07.practilab"), ""]
    (folder / "cut.practilab").write_bytes(document_bytes(work_of(1))[:300])
    damaged = "cut.practilab is damaged, so it was not opened. It may not have been copied in full. Try another copy."
    expected["cut.practilab"] = [*[""] * 7, damaged, ""]
    assignment = hand_in(folder / "set.practilab", SET)
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    assert main(["mark", str(folder), "--assignment", str(assignment), "-o", str(tmp_path / "marks.csv")]) == 0
    header, *rows = csv.reader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
    assert header[:7] == ["file", "student", "group", "variant", "lab", "score", "out_of"]
    assert rows == [[name, *cells] for name, cells in sorted(expected.items())]
    assert damaged in capsys.readouterr().err
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before
    assert main(["mark", str(folder), "--assignment", str(assignment), "-o", str(tmp_path / "marks.xlsx")]) == 0
    assert sheet_of(tmp_path / "marks.xlsx")[31][:7] == ["copy.practilab", "=1+1", "K-21", 7, "density", 5, 7]
    worst_first = [row[1:6] for row in sheet_of(tmp_path / "marks.xlsx", 1)[1:]]
    assert worst_first == [[1, 52, 16, 15, 0], [2, 68, 21, 10, 0], [3, 81, 25, 0, 6]]


@pytest.mark.parametrize("lab", LABS)
def test_a_built_in_lesson_loses_exactly_the_steps_that_are_wrong(lab):
    assignment = assignment_from(new_document(), TitlePage(), Rules((lab,)))
    work = document_from_bytes(document_bytes(played(assignment, "A", 12, lab, lambda number: number % 3 == 0)), "a")
    (row,) = Marker(assignment, "en").rows(work, "a")
    judged = [mark for mark in row.marks if not mark.text]
    assert len(judged) > 10
    assert [mark.share == 1 for mark in judged] == [mark.task.number % 3 != 0 for mark in judged]
    assert row.facts == ()


def test_a_worksheet_earns_the_share_of_its_entries_that_are_right():
    assignment, lab = playing.open_lesson(new_document(), SMALL)[0], LABS["doe"]
    work = playing.go_to_step(lab, playing.choose_variant(assignment, 5), 2)
    step = playing.current_step(work, "doe")
    blanks = playing.worksheet_of(work, lab, step).blanks
    for blank, miss in zip(blanks, (0, 0, 0, 100), strict=False):
        work = playing.record_cell(work, "doe", step, blank, judge_blank(blank, blank.value + miss))
    assert facts_of(work, assignment)[1][1] == 3 / len(blanks)


def test_a_changed_key_or_rule_in_the_file_earns_nothing():
    easy = playing.open_lesson(SET, HEIGHTS.replace("tolerance = 0.001", "tolerance = 0.5"))[0]
    facts, shares = facts_of(work_of(2, easy))
    assert shares[0] == 0
    assert "copy of the lesson differs" in facts
    lax = answered(enrol(replace(SET, rules=replace(SET.rules, attempts=0)), "A", "", 1), "density", 1, "1", "2", "165")
    facts, shares = facts_of(variants.reveal(lax, "density"))
    assert shares[0] == 0
    assert all(part in facts for part in ("rules differ", "more attempts than allowed", "was revealed"))


def test_an_answer_does_not_follow_its_student_to_another_variant():
    assert facts_of(playing.choose_variant(work_of(1), 2))[1][:3] == [1, 1, None]


def test_work_on_another_lesson_gets_no_score_rather_than_nought():
    assert facts_of(work_of(1), new_document()) == (
        "It follows another lesson, “Heights”. Mark it with that assignment.",
        [],
    )


def test_a_file_for_each_lab_gives_each_lab_one_row(tmp_path):
    assignment = assignment_from(new_document(), TitlePage(), Rules(("doe", "density", "median")))
    for lab in ("density", "doe"):
        hand_in(tmp_path / "class" / f"{lab}.practilab", played(assignment, "Ann", 2, lab))
    book = marked(tmp_path / "class", assignment)
    assert {row[0] for row in book.questions_table("en").rows} == {"density", "doe"}
    rows = book.rows
    assert [(row.lab, row.has_answers) for row in rows] == [("density", True), ("median", False), ("doe", True)]


def test_a_newer_file_and_a_blank_assignment_get_their_rows(tmp_path):
    hand_in(tmp_path / "class" / "blank.practilab", SET)
    (tmp_path / "class" / "._blank.practilab").write_bytes(b"\0\5")
    with zipfile.ZipFile(tmp_path / "class" / "new.PRACTILAB", "w") as archive:
        archive.writestr("work.json", '{"format": "practilab", "version": 99}')
    blank, newer = (show(row.facts, "en") for row in marked(tmp_path / "class").rows)
    assert "nobody has begun" in blank
    assert "newer Practilab" in newer


def test_files_of_the_first_release_are_marked():
    book = class_folder.mark_folder(Path(__file__).parents[2] / "data" / "saved", None, "en", lambda share: None)
    assert any(row.marks for row in book.rows)
    assert not any("damaged" in show(row.facts, "en") for row in book.rows)


def test_the_instructors_points_survive_marking_again_a_new_name_and_a_new_text(tmp_path):
    folder = tmp_path / "class"
    path = hand_in(folder / "one.practilab", work_of(1))
    book = marked(folder)
    book = book.with_remark(book.rows[0], book.rows[0].marks[3], 1.5, "Good")
    class_folder.keep_remark(folder, book.remarks[-1])

    def cells():
        return [show(cell, "en") for cell in marked(folder).marks_table("en").rows[0][5:]]

    assert cells() == ["6.5", "7", "0", "", "Good"]
    hand_in(path, answered(work_of(1), "density", 4, "Rewritten."))
    assert cells() == ["6.5", "7", "0", "A written answer has changed since you marked it.", "Good"]
    shutil.move(hand_in(path, work_of(1)), folder / "renamed.practilab")
    assert cells() == ["6.5", "7", "0", "", "Good"]


@pytest.mark.parametrize(
    "rest",
    [
        b'"remarks": [',
        b'"remarks": [{"file": "", "student": "", "task": "", "text": "", "points": -1}]}',
        b'"assignment": "\\u0000"}',
        b'"assignment": "\xff"}',
        pytest.param(b'"other": ' + b"[" * 100_000, id="nested"),
    ],
)
def test_damaged_marks_are_not_written_over(tmp_path, rest):
    (tmp_path / class_folder.NOTES).write_bytes(b'{"version": 1, ' + rest)
    with pytest.raises(InputError, match="Your marks"):
        class_folder.remember_assignment(tmp_path, HEIGHTS_FILE)
    assert (tmp_path / class_folder.NOTES).read_bytes().endswith(rest)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["mark", ".", "-o", "marks.txt"], ".csv or .xlsx"),
        (["mark", ".", "-o", "marks.csv"], "no saved work"),
        (["mark", "absent", "-o", "marks.csv"], "no folder"),
        (["answers", "doe", "--variants", "1", "--assignment", "a.toml"], "--questions"),
    ],
)
def test_a_wrong_command_names_its_cause(arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(arguments) == 2
    assert cause in capsys.readouterr().err


@given(st.sampled_from(["=", "+", "@", "{=", "http://", "0"]), st.text("A1+(){}<&\"' я", max_size=12))
def test_any_text_is_text_in_a_workbook(tmp_path_factory, start, rest):
    path, text = tmp_path_factory.getbasetemp() / "text.xlsx", f"{start}{rest}}}"
    write_spreadsheet(path, {"Sheet": Table(("name",), [(text,)])}, "en")
    assert sheet_of(path) == [["name"], [text]]
    sheet = zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")
    assert b"<f" not in sheet
    assert b"hyperlink" not in sheet


def test_the_key_has_a_row_for_each_question(capsys):
    assert main(["answers", "density", "--variants", "3,4", "--questions", "--assignment", str(HEIGHTS_FILE)]) == 0
    header, *rows = csv.reader(io.StringIO(capsys.readouterr().out))
    assert header == ["variant", "step", "question", "answer"]
    assert rows[:2] == [
        ["3", "1", "What is x̄ = 1/n∑xᵢ?", "165"],
        ["3", "2", "A wider window makes the curve", "Smoother"],
    ]
    assert [float(rows[place][3]) for place in (2, 6)] == pytest.approx([own_mean(3), own_mean(4)])
    assert rows[7] == ["4", "4", "Why smooth?", "Less variance."]


@pytest.mark.parametrize(
    ("source", "written"),
    [
        (r"$\frac{a+b}{2}$", "(a+b)/2"),
        (r"**Find** $\beta_{12}^2$", "Find β₁₂²"),
        (r"$\sqrt{n h}\,n^{-1/5}$", "√(nh) n^(−1/5)"),
    ],
)
def test_formulas_are_written_on_one_line(source, written):
    assert plain_text(source, "en") == written


def test_an_assignment_has_the_lessons_and_rules_but_none_of_the_instructors_work():
    made = assignment_from(work_of(1), TitlePage(student="Me", city="Tomsk"), Rules(("density",), 3, False, False))
    opened = document_from_bytes(document_bytes(made), "set")
    assert awaits_student(opened)
    assert (opened.rules, opened.title_page) == (Rules(("density",), 3, False, False), TitlePage(city="Tomsk"))
    assert (opened.progress["density"].lesson, opened.progress["density"].answers, opened.reports) == (HEIGHTS, {}, {})
    with pytest.raises(InputError, match="does not allow"):
        variants.reveal(enrol(opened, "A", "", 2), "density")


def test_a_cover_lifts_when_no_attempts_are_left():
    work = answered(enrol(SET, "A", "", 2), "density", 3, "100")
    assert "mean" in covered_names(work, DENSITY)
    assert not covered_names(answered(work, "density", 3, "200"), DENSITY)


def test_a_students_file_is_no_assignment(tmp_path):
    path = hand_in(tmp_path / "one.practilab", work_of(1))
    hand_in(tmp_path / "two.practilab", work_of(2))
    with pytest.raises(InputError, match="Student 1"):
        class_folder.mark_folder(tmp_path, path, "en", lambda share: None)


def test_an_unforeseen_failure_in_one_file_leaves_the_rest_marked(tmp_path, monkeypatch):
    for number in (1, 2):
        hand_in(tmp_path / "class" / f"{number}.practilab", work_of(number))
    rows = Marker.rows
    monkeypatch.setattr(Marker, "rows", lambda self, work, name: 1 / (work.variant - 1) and rows(self, work, name))
    first, second = marked(tmp_path / "class").rows
    assert ("ZeroDivisionError" in show(first.facts, "en"), second.has_answers) == (True, True)


def test_a_text_that_is_not_valid_unicode_can_be_given_points(tmp_path):
    work = concluded(replace(work_of(1), title_page=TitlePage(student="A\ud800")), "density", "B\ud800")
    (row,) = Marker(SET, "en").rows(work, "file")
    class_folder.keep_remark(tmp_path, Gradebook(SET, (row,)).remark_on(row, row.marks[-1]))
    assert class_folder.read_notes(tmp_path).remarks[0].text == "B"


def test_a_bare_lesson_that_keeps_what_was_on_view_is_marked_on_each_students_own_start():
    text = """lab = "density"
        title = "Kept"
        goal = "g"
        steps = [{ id = "a", title = "t", text = "t", keep = true, question = { ask = "h?", value = "h" } }]"""
    lesson = playing.open_lesson(new_document(), text)[0]
    marker = Marker(lesson, "en")
    for h in (0.77, 1.9):
        work = lesson.with_lab("density", edits.set_values(DENSITY, lesson.labs["density"], {"h": h}))
        work = answered(work, "density", 1, str(h))
        assert marker.rows(work, "file")[0].marks[0].share == 1


def test_a_workbook_is_printed_one_page_wide(tmp_path):
    write_spreadsheet(tmp_path / "a.xlsx", {"Marks": Table(("name",), [("Ann",)])}, "en")
    with zipfile.ZipFile(tmp_path / "a.xlsx") as book:
        assert b'fitToPage="1"' in book.read("xl/worksheets/sheet1.xml")
