import json
import multiprocessing
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication

from practilab.app.window import import_dialog
from practilab.app.window.import_dialog import ImportDialog
from practilab.app.window.opening import import_table
from practilab.core.data.options import AmbiguousTable, ReadOptions
from practilab.core.data.tables import limits

TABLES = Path(__file__).parents[2] / "data" / "tables"
EXPECTED = json.loads((TABLES / "expected.json").read_text(encoding="utf-8"))


def settled(student):
    (dialog,) = [each for each in student.window.findChildren(ImportDialog) if each.isVisible()]
    student.qtbot.waitUntil(dialog.progress.isHidden, timeout=30_000)
    return dialog


def drop(student, path):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(path))])
    keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    student.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, content, *keys))
    return settled(student)


def paste(student, text):
    QGuiApplication.clipboard().setText(text)
    student.command("paste-table")
    return settled(student)


def accept(student, dialog):
    with student.qtbot.waitSignal(dialog.accepted, timeout=30_000):
        dialog.open_button.click()
    return student.tab.state.data


def test_every_sample_file_reads_with_no_help(student):
    student.open("density")
    for name, expected in EXPECTED.items():
        if "mean" in expected:
            data = accept(student, drop(student, TABLES / name))
            assert (data.x_names[0], len(data.x), data.x.mean()) == tuple(map(expected.get, ("column", "n", "mean")))


def test_pasted_cells_load_with_a_count_of_the_gaps_and_can_be_undone(student):
    student.open("regression")
    dialog = paste(student, "t\tv\r\n1\t2,5\r\n2\t\r\n3\t−4\r\n4\t1 000\r\n")
    assert not dialog.combos["encoding"].isVisible()
    assert accept(student, dialog).y.tolist() == [2.5, -4, 1000]
    student.wait()
    assert "empty or NA cell: 1" in student.messages
    student.command("undo")
    assert student.tab.state.data is None


def test_a_question_shows_the_lines_and_is_answered_with_a_button(student):
    student.open("density")
    dialog = paste(student, "170,25\n\n165,5\n181,75\n")
    assert dialog.rows.table.rows == ((1, "170,25"), (3, "165,5"), (4, "181,75"))
    assert "--" not in dialog.problem.text()
    assert not dialog.open_button.isEnabled()
    next(each for each in dialog.readings if each.text() == "One column").click()
    assert accept(student, settled(student)).x.ravel().tolist() == [170.25, 165.5, 181.75]


@pytest.mark.parametrize(("sheets", "buttons"), [(2, 2), (9, 0)])
def test_every_sheet_in_question_is_on_offer(student, monkeypatch, sheets, buttons):
    def ask(*_arguments):
        raise AmbiguousTable("Which?", "sheet", tuple((str(n), ReadOptions(sheet=str(n))) for n in range(sheets)))

    monkeypatch.setattr(import_dialog, "read_table", ask)
    dialog = paste(student, "1\n2\n")
    assert (len(dialog.readings), dialog.combos["sheet"].count()) == (buttons, 1 + sheets)
    assert dialog.combos["sheet"].isVisible()


def test_a_typo_is_named_while_its_column_is_chosen(student):
    student.open("density")
    dialog = drop(student, TABLES / "typo.csv")
    assert dialog.problem.text() == "Line 6, column height: '17o.5' is not a number."
    dialog.x_list.setCurrentRow(1)
    assert dialog.problem.text() == ""
    assert accept(student, dialog).x_names == ("weight",)


def test_the_chosen_columns_outlive_a_change_of_options(student):
    student.open("density")
    dialog = paste(student, "a;b\n1;2,5\n2;1,250\n")
    dialog.x_list.setCurrentRow(1)
    student.pick(dialog.combos["decimal"], ".")
    assert accept(student, settled(student)).x.ravel().tolist() == [2.5, 1250]


def test_a_wrong_encoding_can_be_put_right(student):
    student.open("density")
    dialog = drop(student, TABLES / "russian-excel.csv")
    student.pick(dialog.combos["encoding"], "utf-8")
    assert "not text in utf-8" in settled(student).problem.text()
    student.pick(dialog.combos["encoding"], "cp1251")
    assert accept(student, settled(student)).x_names == ("Рост, см",)


@pytest.mark.parametrize("after_progress", [False, True])
def test_cancel_ends_a_large_load_and_changes_nothing(student, tmp_path, after_progress):
    student.open("density")
    (path := tmp_path / "large.csv").write_text("x;y\n" + "1,5;2,5\n" * 900_000)
    import_table(student.window.workspace, path)
    (dialog,) = student.window.findChildren(ImportDialog)
    if after_progress:
        student.qtbot.waitUntil(lambda: dialog.progress.value() > 0, timeout=30_000)
    dialog.reject()
    student.wait()
    assert student.tab.state.data is None
    assert not multiprocessing.active_children()


def test_a_table_over_the_limit_is_refused_before_any_choice(student, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 100)
    dialog = paste(student, "1;2\n" * 1000)
    assert "too many rows" in dialog.problem.text()
    assert not dialog.open_button.isEnabled()
