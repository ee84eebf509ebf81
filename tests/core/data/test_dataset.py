import multiprocessing
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from tables import EXPERIMENT, PAIRS, SAMPLE, load

from practilab.core.base.processes import Process
from practilab.core.base.text import InputError
from practilab.core.data.dataset import Dataset
from practilab.core.data.loading import is_light, read_safely
from practilab.core.data.options import AmbiguousTable, ReadOptions
from practilab.core.data.roles import choose
from practilab.core.data.selection import Needs, Selection
from practilab.core.data.tables.reader import read_table

TABLES = Path(__file__).parents[2] / "data" / "tables"


def test_the_first_columns_of_numbers_are_taken_but_not_a_row_counter():
    data = load("№;Имя;Рост;Вес\n1;а;170,5;68\n2;б;165;59\n", PAIRS)
    assert (data.x_names, data.y_name, data.x.tolist(), data.y.tolist()) == (
        ("Рост",),
        "Вес",
        [[170.5], [165]],
        [68, 59],
    )


def test_names_match_regardless_of_case_and_padding_or_by_number():
    data = load("a;b;c\n1;5;7\n2;6;9\n", PAIRS, x=(" C ",), y=("2",))
    assert (data.x_names, data.y_name) == (("c",), "b")


def test_only_gaps_in_the_chosen_columns_leave_a_row_out():
    text = "x;y;z\n1;5;\nNA;6;1\n3;;1\n4;8;oops\n"
    assert (load(text, SAMPLE).x.ravel().tolist(), load(text, SAMPLE).left_out) == ([1, 3, 4], 1)
    assert (load(text, PAIRS).y.tolist(), load(text, PAIRS).left_out) == ([5, 8], 2)


@pytest.mark.parametrize("chosen", [{}, {"y": ("y",)}])
def test_replicate_columns_become_runs(chosen):
    data = load("Опыт;T;P;y1;y2\n1;10;1;5;6\n2;20;2;7;\n", EXPERIMENT, **chosen)
    assert (data.x.tolist(), data.y.tolist(), data.left_out) == ([[10, 1], [10, 1], [20, 2]], [5, 6, 7], 1)


def test_blocks_are_numbered_as_they_come():
    data = load("T;P;Блок;y\n1;1;утро;5\n2;1;Вечер;6\n1;2;Утро;7\n2;2;NA;8\n", EXPERIMENT)
    assert (data.blocks.tolist(), data.left_out) == ([0, 1, 0], 1)


@pytest.mark.parametrize(
    ("text", "needs", "columns", "cause"),
    [
        ("x\n1\n2\n", PAIRS, {}, "output y"),
        ("x;y\n1;2\n3;\n", PAIRS, {}, "two complete rows"),
        ("x;y\n1;2\n3;4\n", PAIRS, {"x": ("x", "y")}, "at most 1"),
        ("x;y\n1;2\n3;4\n", PAIRS, {"x": ("z",)}, "no column 'z'"),
        ("x\n1\n1e200\n", SAMPLE, {}, "rescale"),
        ("x\n1\n2\n3\n", Needs(output=False, most_rows=2), {}, "at most 2 rows"),
        ("a;b;y\n1;2;3\n4;5;7\n", EXPERIMENT, {"x": ("a", "A")}, "a is chosen twice"),
        ("a;b;y\n1;2;3\n4;5;7\n", EXPERIMENT, {"x": ("a", "b"), "y": ("b",)}, "b is chosen twice"),
        ("a;b;y\n1;2;3\n4;5;7\n", EXPERIMENT, {"x": ("a", "b"), "block": "a"}, "a is chosen twice"),
    ],
)
def test_a_choice_that_cannot_work_is_explained(text, needs, columns, cause):
    with pytest.raises(InputError, match=cause):
        load(text, needs, **columns)


def test_columns_must_be_of_one_length():
    with pytest.raises(InputError, match="differ in length"):
        Dataset("", ("x",), np.zeros((3, 1)), "y", np.zeros(2))


def test_a_workbook_is_read_in_another_process_whatever_its_name(tmp_path):
    path = Path(shutil.copy(TABLES / "workbook.xlsx", tmp_path / "table.csv"))
    shares = []
    assert is_light(TABLES / "russian-excel.csv")
    assert not is_light(path)
    assert read_safely(path, ReadOptions(), shares.append).columns[1].values.mean() == 169.875
    assert shares[-1] == 1
    assert not multiprocessing.active_children()


def test_a_question_crosses_from_the_other_process_whole(tmp_path):
    (path := tmp_path / "table.txt").write_text("170,25\n165,5\n" * 100_000)
    with pytest.raises(AmbiguousTable, match="--separator none") as caught:
        read_safely(path, ReadOptions(), lambda _share: None)
    assert (len(caught.value.readings), caught.value.lines[0]) == (2, (1, "170,25"))


class Sudden:
    def __reduce__(self):
        return os._exit, (1,)


def test_a_process_that_dies_leaves_a_message():
    process = Process()
    with pytest.raises(InputError, match="ended without a result"):
        process.call(print, (Sudden(),), print)
    process.stop()


@pytest.mark.parametrize(
    ("header", "needs", "chosen", "expected"),
    [
        ("A,B,Yield,Yield2", EXPERIMENT, {"y": ("Yield",)}, Selection(("A", "B"), ("Yield",))),
        ("A,B,Yield1,Yield2", EXPERIMENT, {}, Selection(("A", "B"), ("Yield1", "Yield2"))),
        ("A,B,Yield1,Yield2", EXPERIMENT, {"y": ("yield",)}, Selection(("A", "B"), ("Yield1", "Yield2"))),
        ("A,B,y,block", EXPERIMENT, {"x": ("A", "B")}, Selection(("A", "B"), ("y",), "block")),
        ("№,u₁,u₂,y₁,y₂,ȳ,s²", EXPERIMENT, {}, Selection(("u₁", "u₂"), ("y₁", "y₂"))),
        ("y,A,B", EXPERIMENT, {}, Selection(("A", "B"), ("y",))),
        ("v1,v2,v3", EXPERIMENT, {}, Selection(("v1", "v2"), ("v3",))),
        ("id,t,v", PAIRS, {}, Selection(("t",), ("v",))),
        (",t,v", PAIRS, {}, Selection(("t",), ("v",))),
        ("w,Y,X", PAIRS, {}, Selection(("X",), ("Y",))),
    ],
)
def test_default_columns(header, needs, chosen, expected):
    rows = (
        ",".join(str(row + 0.3 * column) for column in range(header.count(",") + 1))
        for row in (0, 1, 2, 3)[: 3 if needs.experiment else 4]
    )
    assert choose(read_table("\n".join([header, *rows])), needs, Selection(**chosen))[0].names == expected.names


def test_an_impossible_time_zone_spoils_only_its_own_row():
    rows = [f"2024-05-0{day}T00:00+{zone}:00;{day * day}" for day, zone in enumerate(["99", "03", "03", "09", "03"], 1)]
    table = read_table("\n".join(["t;y", *rows]))
    assert table.columns[0].values[0] == np.inf
    assert np.diff(table.columns[0].values[1:]).tolist() == [24 * 3600, 18 * 3600, 30 * 3600]
