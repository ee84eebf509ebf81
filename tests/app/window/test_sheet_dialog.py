"""One data sheet for all the labs."""

import numpy as np
import pytest
from tables import CASES, RIGHT

from practilab.app.window.opening import import_table
from practilab.app.window.sheet_dialog import SheetDialog
from practilab.core.base.text import show
from practilab.core.data.examples import row_notices
from practilab.core.storage.saving import document_bytes, document_from_bytes


def sheet(student):
    (dialog,) = [each for each in student.window.findChildren(SheetDialog) if each.isVisible()]
    student.qtbot.waitUntil(lambda: bool(dialog.table or dialog.problem.text()), timeout=30_000)
    return dialog


def apply(student, dialog):
    assert dialog.open_button.isEnabled(), dialog.problem.text()
    dialog.open_button.click()
    student.wait()


def opened(student, lab, name):
    student.open(lab)
    import_table(student.window.workspace, CASES / name)
    return sheet(student)


def choose(student, title):
    student.pick(student.tab.source, student.tab.source.itemData(student.tab.source.findText(title)))


def test_every_case_opens_rightly_and_is_saved_whole(student):
    for name, (lab_id, expected) in RIGHT.items():
        apply(student, opened(student, lab_id, name))
        state, lab = (
            document_from_bytes(document_bytes(student.window.session.document), "").labs[lab_id],
            student.tab.lab,
        )
        values = {each.name: each.value for each in lab.readings(lab.model(state), map(lab.readout, expected))}
        assert values == pytest.approx(expected, rel=1e-4), name


def test_questions_are_answered_with_buttons(student):
    dialog = opened(student, "doe", "y1-y2-differ.csv")
    assert not dialog.open_button.isEnabled()
    next(each for each in dialog.readings if each.text() == "Y2 alone").click()
    apply(student, dialog)
    assert student.tab.state.data.y_name == "Y2"
    dialog = opened(student, "density", "below-limit.csv")
    assert "Line 2" in dialog.problem.text()
    dialog.readings[0].click()
    apply(student, dialog)
    assert (student.readout("n"), "Rows excluded: 2. Lines: 2, 3." in student.messages) == ("4", True)


def test_a_table_is_offered_in_every_tab_with_its_exclusions(student):
    apply(student, opened(student, "regression", "dates.csv"))
    assert student.readout("h").endswith(" days")
    assert [text for _x, text in student.card("estimate").canvas.geometry_now.x_ticks][:2] == [
        "2024-01-01",
        "2024-01-15",
    ]
    student.click("estimate", (1, 9.3), double=True)
    assert student.layer("estimate", "excluded").y.tolist() == [9.3]
    student.open("density")
    choose(student, "dates.csv")
    assert (student.tab.state.data.x_names, student.readout("n")) == (("Temp",), "119")
    student.press("sheet")
    dialog = sheet(student)
    assert [show(cell, "en") for cell in dialog.rows.table.rows[1][:2]] == ["☐ 3", "2024-01-02"]
    dialog.x_list.setCurrentRow(2)
    dialog.rows.clicked.emit(dialog.rows.model().index(0, 0))
    apply(student, dialog)
    assert (student.tab.state.data.x_names, student.readout("n")) == (("Humidity",), "118")
    student.open("regression")
    assert "Rows excluded: 2." in show(tuple(row_notices(student.tab.state.data)), "en")
    student.click("estimate", (1, 9.3), double=True)
    assert [len(student.window.session.document.labs[name].data.x) for name in ("regression", "density")] == [119, 119]
    choose(student, "Remove this one from the list")
    document = student.window.session.document
    assert (document.tables, document.labs["density"].data) == ({}, None)


def test_a_tick_or_a_run_is_excluded_from_its_plot(student):
    apply(student, opened(student, "density", "counter.csv"))
    student.click("estimates", (180, 0), double=True)
    assert student.tab.state.data.x.ravel().tolist() == [170, 165, 175]
    apply(student, opened(student, "doe", "text-factor.csv"))
    assert student.card("summary").table.table.rows[0][3] == "A"
    student.open("doe", "effects")
    runs, before = student.layer("residuals", "residuals"), student.tab.state.data
    fit = student.tab.board.model.fit
    worst, row = int(np.abs(runs.y).argmax()), int(np.abs(before.y - fit.predict(before.x)).argmax())
    student.click("residuals", (runs.x[worst], runs.y[worst]), double=True)
    assert student.tab.state.data.selection.rows.excluded == {row + 2}


def test_a_lab_that_cannot_use_a_table_unasked_shows_its_sheet(student):
    apply(student, opened(student, "density", "counter.csv"))
    student.open("doe")
    choose(student, "counter.csv")
    assert "Input columns chosen" in sheet(student).problem.text()
