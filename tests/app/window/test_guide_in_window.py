from practilab.core.course.lessons import playing
from practilab.core.course.lessons.loading import lesson_of
from practilab.core.labs import LABS, new_document
from practilab.core.storage.saving import document_bytes


def open_on_steps(student, path, **steps):
    document = new_document()
    for lab, number in steps.items():
        document = playing.go_to_step(LABS[lab], document, number)
    path.write_bytes(document_bytes(document))
    student.window.work_file.may_discard = lambda: True
    student.window.work_file.open(path)
    return document


def first_on(lab_id, page):
    return [step.page for step in lesson_of(lab_id).steps].index(page) + 1


def test_opened_work_shows_the_pages_of_its_steps(student, tmp_path):
    for _twice in range(2):  # The second time, the tabs are built and their steps do not change.
        open_on_steps(
            student,
            tmp_path / "work.practilab",
            doe=first_on("doe", "search"),
            median=first_on("median", "decomposition"),
        )
        for lab, page in (("doe", "search"), ("median", "decomposition")):
            student.open(lab)
            assert student.tab.page.id == page
            student.open(lab, "model")


def test_opened_work_has_nothing_of_the_last_ones_steps(student, tmp_path):
    student.open("doe")
    student.tab.guide.go(1)
    student.set(noise=0.7)
    student.tab.guide.advance()
    open_on_steps(student, tmp_path / "work.practilab", doe=2)
    student.tab.guide.go(1)
    assert student.values["noise"] != 0.7
