"""A report follows from the lesson and the student's work, and not from the order of clicks."""

from dataclasses import replace
from pathlib import Path

import pytest

from practilab.core.base.text import InputError, show
from practilab.core.course.changes import changes_between
from practilab.core.course.lessons import playing
from practilab.core.course.lessons.covering import covered_names
from practilab.core.course.lessons.marking import Verdict
from practilab.core.course.report.answers import omissions
from practilab.core.course.report.blocks import Captioned, Heading, Note
from practilab.core.course.report.composing import compose, editable_parts
from practilab.core.course.report.parts import add_all, add_item, amend, of_view, parts_of, with_report
from practilab.core.framework import edits, sources
from practilab.core.framework.document import Answer, Progress, ReportItem, TitlePage
from practilab.core.framework.scene import Math, Prose, Strong, Table
from practilab.core.labs import LABS, new_document
from practilab.core.storage.saving import document_bytes, document_from_bytes, open_document
from practilab.core.studies.design import check, ready_made
from practilab.core.studies.form import StudyForm
from practilab.core.studies.running import run_study

LAB = LABS["density"]
LESSON = """
lab = "density"
title = "Scratch"
goal = "To estimate."
task = "Choose $h$."
procedure = ["Draw", "Smooth"]
data = [{ exhibit = "kernel", caption = "The kernel" }]

[[steps]]
id = "narrow"
title = "Narrow"
text = "Look."
section = "Bandwidth"
set = { h = 0.25 }
report = [{ exhibit = "estimates", caption = "Too narrow", says = "It is ragged at h = {{h}}." }]
question = { ask = "What is h?", value = "h" }

[[steps]]
id = "wide"
title = "Wide"
text = "Look."
set = { h = 2 }
report = [{ exhibit = "estimates" }, { exhibit = "estimates", says = "It is flat." }]
question = { ask = "Why?", written = true }

[[steps]]
id = "study"
title = "Study"
text = "Run."
section = "Studies"
study = "kernels"
report = ["study"]
"""


def visited(*numbers):
    document, _lab = playing.open_lesson(playing.choose_variant(new_document(), 7), LESSON)
    for number in numbers:
        document = playing.go_to_step(LAB, document, number)
    return document


def lines(document, lab=LAB, parts=None):
    """The report's text, a line for each heading, paragraph, caption, row and note."""

    def plain(piece):
        return f"[{piece.parts[0]}]" if isinstance(piece, Math) else piece.text if isinstance(piece, Strong) else piece

    found = []
    for block in compose(document, lab, parts_of(document, lab) if parts is None else parts, "en"):
        match block:
            case Heading() | Note():
                found.append(block.text)
            case Prose():
                found += ("".join(show(plain(piece), "en") for piece in pieces) for pieces in block.paragraphs)
            case Captioned():
                found += (block.caption, *(block.content.rows if isinstance(block.content, Table) else ()), block.note)
    return [text for each in found if (text := show(each, "en").replace("\xa0", " ").strip())]


def with_study(document, name):
    *_partial, result = run_study(LAB, replace(ready_made(LAB, name), repeats=2))
    return playing.record_study(document, LAB.id, result)


def test_the_order_of_visits_changes_nothing():
    assert lines(visited(1, 2, 3)) == lines(visited(3, 2, 1, 2, 0, 1))


def test_it_has_the_usual_parts_and_no_empty_section():
    text = lines(visited(1, 3))
    assert [line for line in text if line[0].isdigit() and ". " not in line] == [
        *("1 Goal of the work", "2 Task", "3 Initial data", "4 Procedure", "5 Results"),
        *("6 Answers to the questions", "7 Conclusions"),
    ]
    assert text.index("It is ragged at h = 0.25 (see Figure 3).") + 1 == text.index("Figure 3 – Too narrow")
    assert not any("Results" in line for line in lines(visited(3)))


def test_a_figure_that_is_shown_twice_is_printed_once():
    text = lines(visited(2))
    assert "It is flat (see Figure 3)." in text
    assert not any(line.startswith("Figure 4") for line in text)


def test_saving_and_reopening_changes_nothing():
    document = with_study(visited(1, 2, 3), "kernels")
    document = amend(document, LAB.id, parts_of(document, LAB)[0], caption="Mine", comment="As $h$ falls.")
    reopened = document_from_bytes(document_bytes(document), "work")
    assert lines(playing.go_to_step(LAB, reopened, 1)) == lines(reopened) == lines(document)
    assert {"Figure 3 – Mine", "As [h] falls."} <= set(lines(reopened))


def test_a_second_study_does_not_drop_the_first():
    document = with_study(with_study(visited(3), "kernels"), "bias-and-variance")
    assert [part.item.state.study.study.name for part in parts_of(document, LAB)] == ["kernels", "bias-and-variance"]
    assert sum(line.startswith(("Figure 3 –", "Figure 4 –")) for line in lines(document)) == 2


def test_what_is_missing_is_pointed_out_and_shows_as_missing():
    document = visited(1)
    document = playing.record_answer(document, LAB.id, playing.current_step(document, LAB.id), Verdict(9.0, True))
    assert lines(document)[-4:] == [
        "Step 1. Narrow. What is h? Answer: 9 (wrong; attempts: 1).",
        "Step 2. Wide. Why? No answer.",
        "7 Conclusions",
        "Not written.",
    ]
    assert len(omissions(document, LAB)) == 4
    document = with_report(replace(document, title_page=TitlePage(student="Ann")), LAB.id, conclusions="Done.")
    assert [str(text) for text in omissions(document, LAB)] == [
        "Steps with no answer: 2.",
        "Steps whose study has not been run to its end: 3.",
    ]


def test_any_part_can_be_removed_and_put_back():
    document = visited(1)
    for part in editable_parts(document, LAB):
        without = amend(document, LAB.id, part, removed=True)
        assert not any(part.caption in line for line in lines(without))
        assert changes_between(document, without)[0].field == part.key
        assert amend(without, LAB.id, part, removed=False) == document


def test_adding_all_keeps_the_lessons_words_and_adds_nothing_twice():
    document = add_all(visited(1), LAB)
    assert add_all(document, LAB) == document
    assert "Figure 3 – Too narrow" in lines(document)


def test_answers_of_1_0_0_print_where_their_step_is_gone(monkeypatch):
    lesson = playing.current_lesson(visited(), LAB.id)
    monkeypatch.setattr(playing, "current_lesson", lambda *_: lesson)
    document = new_document().with_progress(LAB.id, Progress(answers={"bumps": Answer(0.125, True, 2)}))
    (line,) = (line for line in lines(document) if line.startswith("From an earlier edition"))
    assert line.endswith("Answer: 0.125 (right; attempts: 2).")


@pytest.mark.parametrize("lab", LABS.values(), ids=list(LABS))
def test_work_saved_by_1_0_0_makes_a_report(lab):
    document = open_document(Path(__file__).parents[2] / "data/saved/1-lessons.practilab")
    built_in = [key for key in document.progress_in(lab.id).answers if "/" not in key]
    assert sum("Answer: " in line for line in lines(playing.switch_lesson(document, lab.id, ""), lab)) == len(built_in)


def test_captions_name_the_method_and_tell_figures_apart():
    document = new_document()
    for h in (0.25, 2):
        state = edits.set_values(LAB, LAB.initial_state(), {"h": h, "show_knn": False})
        document = add_item(document, LAB.id, ReportItem("estimates", state))
    assert [line.partition(" (")[2] for line in lines(document) if " – " in line] == [
        "Rosenblatt–Parzen estimate, h = 0.25)",
        "Rosenblatt–Parzen estimate, h = 2)",
    ]


def test_dropped_rows_are_told_once():
    lab = LABS["regression"]
    document = sources.show_data(new_document(), lab, replace(lab.examples[0].load(), left_out=3))
    text = lines(document, lab, of_view(document, lab))
    assert sum("Rows left out for an empty or NA cell: 3." in line for line in text) == 1


def test_a_fit_that_did_not_converge_says_so(monkeypatch):
    lab, document = LABS["median"], new_document()
    model = type(lab.model(document.labs[lab.id]))
    fit = model.fit
    monkeypatch.setattr(model, "fit", lambda *arguments: replace(fit(*arguments), converged=False))
    document = add_item(document, lab.id, ReportItem("fits", document.labs[lab.id]))
    assert any("The fit did not converge." in line for line in lines(document, lab))


def on_step(lab_id, step_id):
    lab, document = LABS[lab_id], playing.choose_variant(new_document(), 58)
    number = [step.id for step in playing.current_lesson(document, lab_id).steps].index(step_id) + 1
    return lab, playing.go_to_step(lab, document, number)


def test_ones_own_study_starts_from_an_empty_form_and_its_caption_says_what_was_swept():
    lab, document = on_step("doe", "own-study")
    form = StudyForm(lab, ready_made(lab, "error-by-step"))
    form.start_afresh(document.labs[lab.id])
    for name, value in (("sweep", "step_1"), ("readout", "range_error")):
        with pytest.raises(InputError) as refusal:
            check(lab, form.study)
        assert refusal.value.parameter == name
        form.change(name, value)
    assert (form.study.also, form.study.variant, form.study.values["noise"]) == ((), 58, 0.04)
    *_partial, result = run_study(lab, replace(form.study, repeats=2, points=2))
    document = playing.record_study(document, lab.id, result)
    assert "Figure 2 – The author's own study: error near the centre against “Step Δu₁”" in lines(document, lab)
    on_screen = " ".join(
        show(each.text, "en")
        for each in lab.pages[-1].own_notices(lab.model(replace(document.labs[lab.id], study=result)))
    )
    assert "u₁ from" not in " ".join((on_screen, *lines(document, lab)))
    assert "noise level" in on_screen


@pytest.mark.parametrize(("step", "named"), [("coding", 4), ("sums", 4), ("variances", 5), ("misses", 4)])
def test_a_cover_names_the_present_step_or_else_the_first(step, named):
    lab, document = on_step("doe", step)
    assert f"step {named} " in str(covered_names(document, lab)["matrix"])


def test_a_worksheets_sentence_has_the_method_and_the_students_results():
    lab, document = on_step("density", "neighbours-by-hand")
    document = playing.with_work(document, lab.id, playing.current_step(document, lab.id), cells={"radius": 0.13})
    assert (
        "The window around x is widened until it holds k points. "
        "The calculation by hand gives: ρ = 0.13, f(x) = ? (see Table 1)."
    ) in lines(document, lab)


def test_what_to_do_in_the_window_is_not_printed():
    lab = LABS["doe"]
    state = edits.set_values(lab, lab.initial_state(), {"plan": "factorial"})
    assert any("Add star points" in show(each.text, "en") for each in lab.notices(lab.model(state)))
    text = " ".join(lines(add_item(new_document(), lab.id, ReportItem("tests", state)), lab))
    assert "The surface curves" in text
    assert "star points" not in text


@pytest.mark.parametrize(
    ("lab_id", "exhibit", "values", "words", "is_told"),
    [
        ("density", "estimates", {"k": 7}, "k = 7", True),
        ("density", "estimates", {"k": 7, "show_knn": False}, "k = 7", False),
        ("median", "estimates", {}, "share a = 0.1, δ/σ = 8", True),
        ("median", "estimates", {"share": 0}, "δ/σ", False),
    ],
)
def test_a_note_has_the_settings_that_the_figure_depends_on(lab_id, exhibit, values, words, is_told):
    lab = LABS[lab_id]
    item = ReportItem(exhibit, edits.set_values(lab, lab.initial_state(), values))
    assert any(words in line for line in lines(add_item(new_document(), lab_id, item), lab)) == is_told


def test_only_a_studys_table_speaks_of_comparing_its_rows():
    document = with_study(visited(3), "kernels")
    assert not any("compared" in line or "table" in line for line in lines(document))
