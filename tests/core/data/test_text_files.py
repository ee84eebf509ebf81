import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import SAMPLE, load, names, numbers

from practilab.core.base.text import InputError
from practilab.core.data.options import AmbiguousTable, ReadOptions
from practilab.core.data.tables.reader import read_table

XY = {"x": [1.5, 2.5], "y": [10, 20]}
NUMBERED = {"1": [1.5, 2.5], "2": [10, 20]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x,y\n1.5,10\n2.5,20", XY),
        ("x;y\r1,5;10\r2,5;20\r", XY),
        ("x\ty\r\n1,5\t10\r\n2,5\t20\r\n", XY),
        ("x y\n1,5 10\n2,5 20", XY),
        ("# x y\n1.5 10\n2.5 20", XY),
        ("  x    y\n---  ---\n1.5   10\n2.5   20\n--------", XY),
        ("| x | y |\n|---|---|\n| 1.5 | 10 |\n| 2.5 | 20 |", XY),
        ("```csv\nx,y\n1.5,10\n2.5,20\n```", XY),
        ('"x","y"\n"1,5","10"\n"2,5","20"', XY),
        ('"x","y"\n"1.5","10"\n"2.5","20"', XY),
        (' x , "y" \n 1.5 , "10" \n 2.5 , 20 ', XY),
        ("x, y\n1.5, 10\n2.5, 20", XY),
        ("\ufeffsep=:\nx:y\n1,5:10\n2,5:20", XY),
        (";;;\n;x;;y\n;1,5;;10\n;;;\n\n;2,5;;20\n;;;", XY),
        ("x;y\n1,5;10;\n2,5;20;", XY),
        ("Lab 2, group B\n\nx,y\n1.5,10\n2.5,20", XY),
        ("Lab 2 of 2024\nx y\n1.5 10\n2.5 20", XY),
        ("Вариант 5\nx y\n1.5 10\n2.5 20", XY),
        ("Вариант;5\nГруппа;12\nx;y\n1,5;10\n2,5;20", XY),
        ("Вариант;5;\nname;x;y\nA;1,5;10\nB;2,5;20", XY),
        ("My lab\nVariant 5\nx y\n1.5 10\n2.5 20", XY),
        ("2024\nx;y\n1,5;10\n2,5;20", XY),
        ("x;y\nсм;кг\n1,5;10\n2,5;20", XY),
        ("x;y\n1,5;10\n2,5;20\nИтого;30", XY),
        ("n;x;y\nA;1,5;10\nB;2,5;20\nСреднее;2;15\nДисперсия;0,5;50", XY),
        ("x,y\n1.5,10\n2.5,20\n\nSource: our own, 2024 data", XY),
        ("x;y\n1,5;10\n2.5;20", XY),
        ("name,x,y\nJan 15 2024,1.5,10\nFeb 16 2024,2.5,20", XY),
        ("name;x;y\nTomsk, north;1,5;10\nOmsk, south;2,5;20", XY),
        ("1,5;10\n2,5;20", NUMBERED),
        ("1.5,10\n2.5,20", NUMBERED),
        ("1,5 10\n2,5 20", NUMBERED),
        ("1.5\t\t10\n2.5\t20", NUMBERED),
        ("Lab 2\n1.5\t10\n2.5\t20", NUMBERED),
        ("1, 2\n3, 4", {"1": [1, 3], "2": [2, 4]}),
        ("x,y\n1,2\n3,4", {"x": [1, 3], "y": [2, 4]}),
        ("x\n1,2\n3,4", {"x": [1.2, 3.4]}),
        ("Рост, см\n170,5\n165\n181,25", {"Рост, см": [170.5, 165, 181.25]}),
        ("170,5\n165\n181,25", {"1": [170.5, 165, 181.25]}),
        ("Доход\n1 234,5\n2 345,5", {"Доход": [1234.5, 2345.5]}),
        ("Рост, см   Доход\n170,5   1 234\n165,5   987", {"Рост, см": [170.5, 165.5], "Доход": [1234, 987]}),
        ('"x\nmm";y\n1;2', {"x mm": [1], "y": [2]}),
        ("x;x;\n1;2;3", {"x": [1], "x (2)": [2], "3": [3]}),
        ("x;y\n1;#Н/Д\n—;2\n3", {"x": [1, None, 3], "y": [None, 2, None]}),
        ("x;y\n1,234;0,5", {"x": [1.234], "y": [0.5]}),
        ('x,y\n"1,234",0.5', {"x": [1234], "y": [0.5]}),
        ("x\ty\n1,234\t1,234.5", {"x": [1234], "y": [1234.5]}),
        ("x\n1.234\n2.345", {"x": [1.234, 2.345]}),
        ("x;y\n" + "1,234;1\n" * 300 + "0,5;1", {"x": [1.234] * 300 + [0.5], "y": [1] * 301}),
    ],
    ids=lambda value: ascii(value)[:40] if isinstance(value, str) else "",
)
def test_reads_with_no_help(text, expected):
    table = read_table(text)
    assert numbers(table) == expected
    assert numbers(read_table(text, table.options)) == expected


@pytest.mark.parametrize(
    ("text", "option", "readings"),
    [
        ("170,25\n165,5", "--separator", [{"1": [170, 165], "2": [25, 5]}, {"1": [170.25, 165.5]}]),
        ("Рост, см\n170,25", "--separator", [{"Рост": [170], "см": [25]}, {"Рост, см": [170.25]}]),
        ("1 234\n2 345", "--separator", [{"1": [1, 2], "2": [234, 345]}, {"1": [1234, 2345]}]),
        ("x\ty\n1,234\t5", "--decimal", [{"x": [1234], "y": [5]}, {"x": [1.234], "y": [5]}]),
        ("x;y\n1.234;0,5", "--decimal", [{"x": [1.234], "y": [0.5]}, {"x": [1234], "y": [0.5]}]),
    ],
)
def test_asks_instead_of_guessing(text, option, readings):
    with pytest.raises(AmbiguousTable, match=option) as question:
        read_table(text)
    assert [numbers(read_table(text, options)) for _label, options in question.value.readings] == readings


@pytest.mark.parametrize("text", ["t;1\n5;6\n7;8", "Region;2023;2024\nA;5;9\nB;7;3"])
def test_asks_about_a_header_that_has_numbers(text):
    with pytest.raises(AmbiguousTable, match="--no-header") as question:
        read_table(text)
    with_header, without = (read_table(text, options) for _label, options in question.value.readings)
    assert (";".join(names(with_header)), len(with_header.lines)) == (text.split()[0], 2)
    assert (names(without)[:2], len(without.lines)) == (("1", "2"), 3)


def test_decimal_mark_settles_one_column_or_two():
    assert numbers(read_table("1,5\n2,5", ReadOptions(decimal="comma"))) == {"1": [1.5, 2.5]}
    assert numbers(read_table("1,5\n2,5", ReadOptions(decimal="point"))) == {"1": [1, 2], "2": [5, 5]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x\n170,25\n17o,5\n165,5", "Line 3, column x: '17o,5' is not a number."),
        ("x\n1\nabc\n2\n3", "Line 3, column x: 'abc'"),
        ("x\n1\n2\nabc", "Line 4, column x: 'abc'"),
        ("x;y\nabc;1\n2;3\n4;5", "Line 2, column x: 'abc'"),
        ("x\n17o.5\n1\n2", "Line 2, column x: '17o.5'"),
        ("17o.5\n1\n2", "Line 1, column 1: '17o.5'"),
        ("x\n1\ninf\n2", "Line 3, column x: 'inf'"),
        ("x\n1\n1e999\n2", "Line 3, column x: '1e999'"),
        ('x;note\n\n1;"two\nlines"\n2;\n1..5;', "Line 6, column x: '1..5'"),
        ("x\n" + "1\n" * 5000 + "1-\n2", "Line 5002, column x: '1-'"),
        ("x,y\n1.5,2\n2,5,3\n3.5,4", "Line 3 has the wrong number of cells: 3 instead of 2"),
        ("x y\n1.5 2\n    3\n3.5 4\n4.5 5", "Line 3 has the wrong number of cells: 1 instead of 2"),
        ('x;note\n1;a\n2;"b\n3;c\n', "Line 3 has a quote that is never closed"),
        (" \n\n", "The table is empty"),
        ("x,y\n", "no column of numbers"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_names_the_fault(text, message):
    with pytest.raises(InputError, match=message):
        load(text, SAMPLE, x=("1",))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 2), min_size=1, max_size=8),
    st.sampled_from([",.", ";,", ";.", "\t,", "\t.", " .", " ,"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["", "Lab 2\n\n"]),
)
def test_any_numbers_come_back_exactly(rows, dialect, line_end, title):
    separator, decimal = dialect
    lines = [separator.join(repr(value).replace(".", decimal) for value in row) for row in [(0.5, 0.5), *rows]]
    table = read_table(title + line_end.join([f"x{separator}y", *lines]))
    np.testing.assert_array_equal(np.column_stack([each.values for each in table.columns])[1:], rows)
