"""Students' files, made by playing the lessons."""

from dataclasses import replace
from pathlib import Path

from python_calamine import CalamineWorkbook

from practilab.core.course.grading.assignment import assignment_from, enrol
from practilab.core.course.lessons import playing
from practilab.core.course.lessons.marking import expected_number, judge, judge_blank, right_choices
from practilab.core.framework.document import Report, Rules, TitlePage
from practilab.core.labs import LABS, new_document
from practilab.core.storage.saving import document_bytes

HEIGHTS_FILE = Path(__file__).parent / "data" / "lessons" / "heights.toml"
HEIGHTS = HEIGHTS_FILE.read_text(encoding="utf-8")
POINTS = {"density/question/yours": 3.0, "density/question/why": 2.0}


def heights_assignment(**rules):
    document, _lab = playing.open_lesson(new_document(), HEIGHTS)
    return assignment_from(document, TitlePage(group="K-21"), Rules(("density",), points=POINTS, **rules))


def answered(document, lab_id, number, *typed):
    lab = LABS[lab_id]
    document = playing.go_to_step(lab, document, number)
    step = playing.current_step(document, lab_id)
    for each in typed:
        verdict = judge(lab, playing.scene_for(document, lab, step), document.labs[lab_id], step.question, each)
        document = playing.record_answer(document, lab_id, step, verdict)
    return document


def concluded(document, lab_id, text):
    return document.with_report(lab_id, replace(document.report(lab_id), conclusions=text) if text else Report())


def played(assignment, name, variant, lab_id, is_wrong=lambda number: False):
    """The whole lesson but its studies. On the wrong steps the question is missed and the worksheet left empty."""
    document, lab = enrol(assignment, name, "K-21", variant), LABS[lab_id]
    for number, step in enumerate(playing.current_lesson(document, lab_id).steps, 1):
        document = playing.go_to_step(lab, document, number)
        for blank in (
            playing.worksheet_of(document, lab, step).blanks if step.worksheet and not is_wrong(number) else ()
        ):
            document = playing.record_cell(document, lab_id, step, blank, judge_blank(blank, blank.value))
        if question := step.question:
            document = answered(document, lab_id, number, _typed(document, lab, step, question, is_wrong(number)))
    return concluded(document, lab_id, f"The conclusions of {name}.")


def _typed(document, lab, step, question, is_wrong):
    scene = playing.scene_for(document, lab, step)
    if question.written:
        return "It grows."
    if question.choices:
        return (right_choices(lab, scene, question)[0] + is_wrong) % len(question.choices)
    return repr(expected_number(lab, scene, question) + 1e6 * is_wrong)


def hand_in(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(document_bytes(document))
    return path


def sheet_of(path, place=0):
    return CalamineWorkbook.from_path(str(path)).get_sheet_by_index(place, load_merged_cells=False).to_python()
