"""What the rows and columns of a table mean."""

import itertools

import numpy as np
import pytest
from tables import CASES, EXPERIMENT, PAIRS, SAMPLE, load

from practilab.core.base.text import InputError, show
from practilab.core.data.options import AmbiguousTable
from practilab.core.data.roles import choose, dataset_from, remarks
from practilab.core.data.scales import Levels
from practilab.core.data.selection import Selection
from practilab.core.data.tables.reader import read_table

HEIGHTS = "name;h\nA;170\nB;165\nC;181\nD;175\nE;160\nF;172\n"  # The sum is 1023, and the deviation 7.3959.
SIX = [170, 165, 181, 175, 160, 172]


def text_of(header, rows, separator=","):
    return "\n".join([header, *(separator.join(map(str, row)) for row in rows)])


def answers(text, needs, **chosen):
    with pytest.raises(AmbiguousTable) as question:
        load(text, needs, **chosen)
    return [dataset_from(read_table(text), needs, selection)[0] for _label, selection in question.value.readings]


@pytest.mark.parametrize(
    "footer",
    [
        "Gesamt;1023",
        ";1023",
        "Total;1023\nSkewness;-0,1\nMode;170",
        "Aaa;170,5\nBbb;7,4",
        "Count;6\nMin;160\nMax;181\nMean;170,5",
        "Ст. откл.;7,3959",
        "\nTypical;170,5",
        "Σ;1023\nx̄;170,5\ns²;54,7\n\nMeasured in 2024",
    ],
)
def test_summaries_are_known_by_their_values(footer):
    assert load(HEIGHTS + footer, SAMPLE).x.ravel().tolist() == SIX


@pytest.mark.parametrize(
    "text",
    [
        "n;h\nA;170\nB;165\nC;181\nShop 1;516\nD;175\nE;160\nF;172\nShop 2;507\nAll;1023",
        "n;h\nA;170\nB;165\nC;181\nИтого;516\nСреднее;172\nD;175\nE;160\nF;172\nИтого;507\nСреднее;169\nВсего;1023",
        "№;h\n1;170\n2;165\n3;181\n4;175\n5;160\n6;172\nNivel;170,5",
        "h\n170\n165\n181\n175\n160\n172\n1023",
        "№ п/п;Фамилия;Рост\n1;2;3\n1;А;170\n2;Б;165\n3;В;181\n4;Г;175\n5;Д;160\n6;Е;172",
        "n;h\nA;170\nB;165\nMax;181\nD;175\nE;160\nF;172",
        "Lfd;h\n3;170\n1;165\n6;181\n2;175\n5;160\n4;172",
    ],
)
def test_only_the_measurements_are_taken(text):
    assert load(text, SAMPLE).x.ravel().tolist() == SIX


@pytest.mark.parametrize("last", ["G;170,5", "Total;999"])
def test_a_row_that_may_be_either_is_asked_about(last):
    kept, excluded = answers(HEIGHTS + last, SAMPLE)
    assert (len(kept.x), len(excluded.x), excluded.excluded) == (7, 6, 1)


@pytest.mark.parametrize("labelled", [False, True])
def test_ordinary_tables_lose_no_row_and_are_seldom_asked_about(labelled):
    random, asked = np.random.default_rng(3), 0
    for _table in range(300):
        shape, law = (random.integers(4, 60), random.integers(1, 4)), random.choice([random.normal, random.lognormal])
        values = (random.choice([0, 50]) + random.choice([1, 10]) * law(size=shape)).round(random.integers(0, 4))
        rows = [[f"row{index}"] * labelled + [f"{v:.3f}0" for v in row] for index, row in enumerate(values)]
        table = read_table(text_of(";".join("abcd"[: len(rows[0])]), rows, ";"))
        assert not table.summaries, rows[-12:]
        asked += bool(table.doubtful)
    assert asked <= 9


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("c\n1.2\n2.3\n\n<0.5", 5),
        ("c\nND\n1.2\n2.3", 2),
        ("a;c\n<1;<0,5\n1,5;2\n2,5;3", 2),
        ("c;d\n<1;5\n<1;7\n<1;6\n2;9", 2),
    ],
)
def test_a_value_beyond_a_limit_is_named_wherever_it_stands(text, line):
    with pytest.raises(InputError, match=f"Line {line}, column .* is not a number"):
        load(text, SAMPLE)


def test_all_that_is_passed_over_is_named_with_its_number_in_the_file():
    table = read_table(
        "Lab 2\n№;;who;same;h;w\n" + "".join(f"{i};;a{i};7;{h};{h - 99.5}\n" for i, h in enumerate(SIX, 1))
    )
    assert list(map(str, remarks(table, choose(table, SAMPLE, Selection())[1]))) == [
        "Lines taken for titles, units or notes: 1 'Lab 2'.",
        "Column passed over, as it numbers the rows: 1 '№'.",
        "Column passed over, as it holds words, such as 'a1': 3 'who'.",
        "Column passed over, as it does not vary: 4 'same'.",
        "Column passed over, as another column is used instead: 6 'w'.",
    ]
    assert load(CASES / "oscilloscope.csv", PAIRS, x=("4",), y=("5",)).y[0] == 0.11809


@pytest.mark.parametrize(
    ("header", "rows", "n"),
    [
        ("оценка,частота", [(2, 3), (3, 10), (4, 12), (5, 5)], 30),
        ("Größe,Leute", [(150, 1), (155, 4), (160, 9), (165, 5), (170, 2)], 21),
        ("class,people", [("150-160", 5), ("160-170", 4), ("170-180", 6)], 15),
    ],
)
def test_values_with_frequencies_are_their_sample(header, rows, n):
    data = load(text_of(header, rows), SAMPLE)
    values = [np.mean([float(end) for end in str(value).split("-")]) for value, _count in rows]
    assert (len(data.x), data.x.mean()) == (n, pytest.approx(np.average(values, weights=[row[1] for row in rows])))


def test_whole_numbers_that_may_be_frequencies_are_asked_about():
    grouped, plain = answers("a,b\n150,51\n155,64\n160,59\n170,75", SAMPLE)
    assert (len(grouped.x), len(plain.x)) == (249, 4)


@pytest.mark.parametrize(
    ("cells", "hours"),
    [
        (["2024-02-28", "2024-03-01", "2024-03-02"], [0, 48, 72]),
        (["01.02.2024", "02.02.2024", "05.02.2024"], [0, 24, 96]),
        (["12/02/2024", "13/02/2024", "15/02/2024"], [0, 24, 72]),
        (["2/12/24", "2/13/24", "2/15/24"], [0, 24, 72]),
        (["Feb 28, 2024", "Mar 1, 2024", "Mar 2, 2024"], [0, 48, 72]),
        (["30 апреля 2024 г.", "1 мая 2024", "3 май 2024"], [0, 24, 72]),
        (["Jan-24", "Feb-24", "Mar-24"], [0, 31 * 24, 60 * 24]),
        (["22:00", "23:30", "04:00"], [0, 1.5, 6]),
        (["2024-03-31T00:00:00+01:00", "2024-03-31T04:00:00+02:00", "2024-03-31T08:00:00Z"], [0, 3, 9]),
        (["2024-01-01;11:00 PM", "2024-01-02;1:00 AM", "2024-01-02;1:00 PM"], [0, 2, 14]),
    ],
)
def test_dates_and_times_are_inputs(cells, hours):
    data = load(text_of(f"{'day;' * (';' in cells[0])}when;v", zip(cells, [5.5, 1.5, 2.25], strict=True), ";"), PAIRS)
    assert (data.x_names, data.y.tolist()) == (("when",), [5.5, 1.5, 2.25])
    assert (data.x[:, 0] - data.x[0]) * data.scale().unit / 3600 == pytest.approx(hours)


def test_a_date_that_reads_both_ways_is_asked_about_only_when_it_is_used():
    text = "when,a,b\n03/04/2025,1.5,7\n04/04/2025,2.25,9\n05/04/2025,0.5,1"
    assert [str(show(each.scale().show(each.x[-1, 0]), "en")) for each in answers(text, PAIRS)] == [
        "2025-04-05",
        "2025-05-04",
    ]
    assert load(text, PAIRS, x=("a",)).y.tolist() == [7, 9, 1]
    with pytest.raises(InputError, match="Line 3, column when: '31/31/2025' is not a date"):
        load(text.replace("04/04", "31/31"), PAIRS, day_first=True)


CUBE = [list(run) for run in itertools.product((10, 20), (1, 3))]
COMPOSITE = [*CUBE, [15, 2], [15, 2], [8, 2], [22, 2], [15, 0.6], [15, 3.4], [15, 2], [15, 2]]
KINDS = ["cube"] * 4 + ["centre"] * 2 + ["star"] * 4 + ["centre"] * 2


@pytest.mark.parametrize(
    ("extra", "blocks"),
    [
        ({"Lauf": [7, 2, 11, 4, 9, 1, 12, 5, 3, 10, 8, 6]}, 0),
        ({"Art": KINDS}, 0),
        ({"Mitte": [int(kind != "centre") for kind in KINDS]}, 0),
        ({"Folge": [3, 1, 2, 6, 4, 5, 2, 4, 6, 1, 3, 5], "Tag": [1] * 6 + [2] * 6}, 2),
        ({"Ofen": list("abcabcabcabc")}, 3),
        ({"Blocks": [1] * 12, "Note": ["", "spilt"] + [""] * 10}, 0),
    ],
    ids=lambda value: "+".join(value) if isinstance(value, dict) else "",
)
def test_a_worksheets_factors_are_found_by_their_shape(extra, blocks):
    y = np.random.default_rng(0).normal(50, 5, (12, 2)).round(2).tolist()
    rows = [(*more, *run, *measured) for *more, run, measured in zip(*extra.values(), COMPOSITE, y, strict=True)]
    data = load(text_of(",".join([*extra, "T,P,Ausbeute,Reinheit"]), rows), EXPERIMENT)
    assert (data.x_names, data.y_name) == (("T", "P"), "Ausbeute")
    assert (0 if data.blocks is None else len(set(data.blocks))) == blocks


def test_a_generated_factor_is_a_factor_and_r_writes_no_heading_over_row_numbers():
    rows = [(i, a, b, c, a * b * c, 3.1 * i) for i, (a, b, c) in enumerate(itertools.product((-1, 1), repeat=3), 1)]
    assert load(text_of("A B C D y", rows, " "), EXPERIMENT).x_names == ("A", "B", "C", "D")


@pytest.mark.parametrize("levels", [("A", "B"), ("low", "high"), ("−", "+"), ("нет", "да"), ("нижний", "верхний")])
def test_two_levels_in_words_are_coded_and_keep_their_names(levels):
    data = load(
        text_of("T;K;y", [(1, levels[1], 5.5), (2, levels[1], 7), (1, levels[0], 3), (2, levels[0], 9)], ";"),
        EXPERIMENT,
    )
    assert (data.x[:, 1].tolist(), data.scale(1)) == ([1, 1, -1, -1], Levels(*levels))


def test_signs_may_have_a_centre_but_three_words_are_no_factor():
    assert load("A,B,y\n-,-,1.5\n+,-,2\n-,+,4\n+,+,8\n0,0,3", EXPERIMENT).x[:, 0].tolist() == [-1, 1, -1, 1, 0]
    with pytest.raises(InputError, match=r"3 different ones.*blocks"):
        load("A,B,y\n1,a,1.5\n2,b,2\n1,c,4\n2,a,8", EXPERIMENT, x=("A", "B"))


def test_numbered_responses_are_replicates_only_if_they_agree():
    first, second, pooled = answers(CASES / "y1-y2-differ.csv", EXPERIMENT)
    assert (round(first.y.mean()), round(second.y.mean()), len(pooled.y)) == (77, 60, 34)
    random = np.random.default_rng(1)
    for _table in range(100):
        y = (random.normal(50, 5, (12, 1)) + random.normal(size=(12, 3))).round(2).tolist()
        rows = [run + measured for run, measured in zip(COMPOSITE, y, strict=True)]
        assert len(load(text_of("T,P,y1,y2,y3", rows), EXPERIMENT).y) == 36


def test_a_heading_of_two_rows_names_columns_by_the_lower():
    text = "№ опыта;Факторы;;Отклик;\n;T;P;y1;y2\n1;2;3;4;5\n1;10;1;5;6\n2;20;1;7;7,5\n3;10;3;9;8\n4;20;3;2;2,5"
    data = load(text, EXPERIMENT)
    assert (data.selection.names, len(data.y)) == (("T", "P", "y1", "y2"), 8)


@pytest.mark.parametrize(
    "text",
    [
        "n;h;w\nA;170;6,2\nB;165;5,1\nC;181;8,4\nD;175;7,7\nE;160;5,3\nF;172;6,9\nAlle;1023;6,6",
        "n;h;w\nA;170;6,2\nB;165;5,1\nC;181;8,4\nD;175;7,7\nE;160;5,3\nF;172;6,9\nFehler;3,02;0,54",
        "n;h;w\nLand;1023;39,6\nA;170;6,2\nB;165;5,1\nC;181;8,4\nD;175;7,7\nE;160;5,3\nF;172;6,9",
    ],
    ids=["a sum beside a mean", "standard errors", "a total above its parts"],
)
def test_less_usual_summaries_are_left_out(text):
    assert load(text, PAIRS).x.ravel().tolist() == SIX


def test_subtotals_that_might_be_luck_are_asked_about():
    text = "g;h\nA;170,2\nA;165,1\nA;181,7\nMittel;172,33\nB;175,4\nB;160,3\nB;172,9\nMittel;169,53"
    assert [len(each.x) for each in answers(text, SAMPLE)] == [8, 6]
    text = "n;h\nA;170\nB;165\nC;181\nSumme;516\n" + "".join(f"D;{h}\n" for h in SIX * 3)
    assert [len(each.x) for each in answers(text, SAMPLE)] == [22, 21]


def test_a_run_of_numbers_that_starts_late_is_an_input():
    assert load(text_of("Temp,a,b", [(20 + i, h, h / 7) for i, h in enumerate(SIX)]), PAIRS).x_names == ("Temp",)


def test_frequencies_may_stand_anywhere():
    assert len(load("i;xi;ni\n1;150;3\n2;160;10\n3;170;12\n4;180;5", SAMPLE).x) == 30
    assert len(load("value,count\n1,12\n2,\n3,5\n4,3", SAMPLE).x) == 20
    assert len(load("value,count\nNA,12\n2,4\n3,5\n4,3", SAMPLE).x) == 12
    assert len(load("h,w,n\n150,50,3\n160,55,2\n170,70,5\n180,81,4", SAMPLE).x) == 4
    for text in ("value,count\n3,12\n2,10\n4,5\n1,3", "count,v\n3,15\n10,16\n12,17\n5,18", "k,a\n0,15\n1,9\n2,5\n3,1"):
        assert len(answers(text, SAMPLE)[0].x) == 30


@pytest.mark.parametrize(
    ("cells", "hours"),
    [
        (["01MAR2024", "02MAR2024", "05MAR2024"], 96),
        (["20240228", "20240229", "20240301"], 48),
        (["Fri Mar 1 10:00:00 2024", "Sat Mar 2 10:00:00 2024", "Sun Mar 3 11:00:00 2024"], 49),
        (["10:00 01.03.2024", "11:00 01.03.2024", "12:00 02.03.2024"], 26),
        (["01.2024", "02.2024", "03.2024"], 60 * 24),
        (["2024-Q1", "2024-Q2", "2024-Q3"], 182 * 24),
        (["1 сент. 2024", "2 сент. 2024", "1 нояб. 2024"], 61 * 24),
        (["23:00:00", "25:00:00", "49:30:00"], 26.5),
        (["2024-03-01 10:00:00:000", "2024-03-01 10:00:01:000", "2024-03-01 10:00:01:800"], 0.0005),
    ],
)
def test_dates_as_other_programs_write_them(cells, hours):
    data = load(text_of("when;a;b", zip(cells, [5, 1, 2], [7, 9, 3], strict=True), ";"), PAIRS)
    assert (data.x[-1, 0] - data.x[0, 0]) * data.scale().unit / 3600 == pytest.approx(hours)


SIGNED = [list(run) for run in itertools.product((-1, 1), repeat=3)]
NOISY = (
    (np.random.default_rng(2).normal(50, 5, (8, 1)) + np.random.default_rng(3).normal(size=(8, 2))).round(1).tolist()
)


@pytest.mark.parametrize(
    ("header", "row", "used"),
    [
        ("Pattern;A;B;C;Y", lambda a, b, c, y, z: ("".join("0+-"[v] for v in (a, b, c)), a, b, c, y), "A B C Y"),
        ("x1;x2;x3;x1x2;x1·x2·x3;y", lambda a, b, c, y, z: (a, b, c, a * b, a * b * c, y), "x1 x2 x3 y"),
        ("x1;x2;T;P;y", lambda a, b, c, y, z: (a, b, 50 + 10 * a, 3 + b, y), "T P y"),
        ("A;B;left;right;y", lambda a, b, c, y, z: (a, b, y, z, round((y + z) / 2, 2)), "A B left right"),
        ("A;B;y1 (g);y2 (g)", lambda a, b, c, y, z: (a, b, y, z), "A B y1 (g) y2 (g)"),
        ("A;B;R;FITS;RESI", lambda a, b, c, y, z: (a, b, y, 50 + 3 * a + b, z), "A B R"),
        ("Day;T;R", lambda a, b, c, y, z: (5 + 2 * a, b, y), "Day T R"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_working_columns_of_a_journal_are_neither_factors_nor_responses(header, row, used):
    rows = [row(*run, *measured) for run, measured in zip(SIGNED, NOISY, strict=True)]
    assert " ".join(load(text_of(header, rows, ";"), EXPERIMENT).selection.names) == used


def test_a_mistyped_level_does_not_turn_a_factor_into_blocks():
    rows = [(a, b, word, y) for (a, b, _c), word, (y, _z) in zip(SIGNED, "PQPQPQPW", NOISY, strict=True)]
    with pytest.raises(InputError, match="3 different ones"):
        load(text_of("A,B,K,R", rows), EXPERIMENT)


def test_a_row_of_gaps_does_not_hide_the_shape_of_a_plan():
    text = (CASES / "minitab.csv").read_text().replace("\n", "\n-,-,-,-,-,-,-\n", 1)
    assert load(text, EXPERIMENT).selection.names == ("Time", "Temp", "Yield", "Blocks")


def test_an_estimate_in_the_first_run_is_not_a_row_of_units():
    with pytest.raises(InputError, match="Line 2, column y"):
        load("A,B,y\n-,-,about 5.5\n+,-,2\n-,+,4\n+,+,8", EXPERIMENT)
