"""The file that an instructor hands to a class. It is saved work with rules, and with no student yet."""

from dataclasses import replace

from practilab.core.base.text import InputError, _
from practilab.core.course.lessons import playing
from practilab.core.framework.document import Document, Progress, Rules, TitlePage
from practilab.core.labs import LABS, new_document


def assignment_from(document: Document, title_page: TitlePage, rules: Rules) -> Document:
    """It takes the lessons, and none of the instructor's own answers, tables or scenes."""
    if not rules.labs:
        raise InputError(_("Choose at least one lab."))
    made = replace(new_document(), title_page=replace(title_page, student=""), rules=rules)
    for lab_id in rules.labs:
        made = made.with_progress(lab_id, Progress(lesson=document.progress_in(lab_id).lesson))
        if start := playing.start_of(document, lab_id):
            made = made.with_lab(lab_id, replace(start, study=None))
    return made


def awaits_student(document: Document) -> bool:
    is_begun = any(progress.step or progress.works for progress in document.progress.values())
    return bool(document.rules.labs) and not (document.title_page.student or document.variant or is_begun)


def enrol(assignment: Document, student: str, group: str, variant: int) -> Document:
    if not student.strip():
        raise InputError(_("Enter your name."))
    if not variant:
        raise InputError(_("Enter the variant that your instructor gave you."))
    page = replace(assignment.title_page, student=student.strip(), group=group.strip())
    document = playing.choose_variant(replace(assignment, title_page=page), variant)
    for lab_id in LABS:  # Data that a lesson starts from stay on view.
        if start := playing.start_of(assignment, lab_id):
            document = document.with_lab(lab_id, start)
    return document


def under(assignment: Document, work: Document, lab_id: str) -> Document:
    """The student's work with the instructor's own lesson and rules in place of the file's copies.

    A bare lesson has no scene to start from, so one that keeps what was on view goes on from the student's.
    """
    work = playing.switch_lesson(work, lab_id, assignment.progress_in(lab_id).lesson)
    if assignment.rules.labs and (start := playing.start_of(assignment, lab_id)):
        work = playing.with_work(work, lab_id, playing.START, state=start)
    return replace(work, rules=assignment.rules)
