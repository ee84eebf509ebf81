from lab_states import table_of
from PySide6.QtWidgets import QLabel

from practilab.core.framework.scene import Gesture
from practilab.core.labs.doe.tables import type_in_plan


def titles(student):
    combo = student.tab.source
    return [combo.itemText(index) for index in range(combo.count())]


def choose(student, title):
    student.pick(student.tab.source, student.tab.source.itemData(titles(student).index(title)))


def news(student):
    return " ".join(label.text() for label in student.window.banner.findChildren(QLabel) if label.isVisible())


def test_an_experiment_outlives_reset_and_the_lesson(student):
    student.open("doe", "plan")
    student.set(object="real", centre_1=85, step_1=5, name_1="Time")
    student.card("matrix").table.edited.emit(type_in_plan, Gesture(index=0, column=0, cells=(("7",), ("8",))))
    student.wait()
    for button, come_back in (
        ("reset", lambda: choose(student, "My experiment 1: Time = 85, u₂ = 1")),
        ("reset", lambda: student.set(object="real")),
        ("next", lambda: choose(student, "My experiment 1: Time = 85, u₂ = 1")),
    ):
        student.press(button)
        assert student.values["centre_1"] != 85
        assert "“My experiment 1: Time = 85, u₂ = 1” is kept in the list of sources" in news(student)
        come_back()
        assert not news(student)
        student.open("doe", "plan")
        assert (student.values["centre_1"], student.readout("n")) == (85, "2")
        assert student.tab.source.currentText() == "My experiment 1: Time = 85, u₂ = 1"
    choose(student, "New experiment")
    assert student.readout("n") == "0"
    assert {"My experiment 2: u₁ = 1, u₂ = 1", "My experiment 1: Time = 85, u₂ = 1"} <= set(titles(student))


def test_tables_stay_in_the_list_until_they_are_removed(student):
    student.open("density")
    for values in ([1, 2, 6], [10, 20, 30, 40]):
        student.tab.set_data(table_of(values))
    student.press("reset")
    sizes = set()
    for title in ("table", "table (2)"):
        choose(student, title)
        sizes.add(student.readout("n"))
    assert sizes == {"3", "4"}
    choose(student, "Remove this one from the list")
    assert ("table (2)" in titles(student), student.tab.source.currentText()) == (False, "Simulation")
    student.command("undo")
    assert student.tab.source.currentText() == "table (2)"
