import json
import pickle
import random
from contextlib import suppress
from pathlib import Path

import pytest
from tables import EXPERIMENT, PAIRS, SAMPLE, load, names, numbers

from practilab.core.base.cancelling import Cancelled, cancelled_when
from practilab.core.base.text import InputError
from practilab.core.data.options import AmbiguousTable, ReadOptions
from practilab.core.data.roles import dataset_from
from practilab.core.data.selection import Selection
from practilab.core.data.tables import limits, text_file
from practilab.core.data.tables.reader import read_table

FOLDER = Path(__file__).parents[2] / "data" / "tables"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
EXPECTED |= dict.fromkeys(["workbook.xls", "workbook.ods"], EXPECTED["workbook.xlsx"])


@pytest.mark.parametrize("name", [name for name, expected in EXPECTED.items() if "n" in expected])
def test_sample_files(name):
    data = load(FOLDER / name, SAMPLE, x=(EXPECTED[name]["column"],))
    values, left_out = data.x, data.left_out
    assert values.shape == (EXPECTED[name]["n"], 1)
    assert values.mean() == EXPECTED[name]["mean"]
    assert left_out == 8 - len(values)


def test_typo_spoils_only_its_own_column():
    assert load(FOLDER / "typo.csv", SAMPLE, x=("weight",)).x[4] == 73
    with pytest.raises(InputError) as error:
        load(FOLDER / "typo.csv", SAMPLE)
    assert str(error.value) == "Line 6, column height: '17o.5' is not a number."


def test_table_and_question_cross_between_processes():
    table = pickle.loads(pickle.dumps(read_table(FOLDER / "russian-excel.csv")))
    assert table.options == ReadOptions(separator=";", decimal=",", encoding="cp1251", header=True)
    assert [each.values[0] for each in table.columns] == [170.25, 68.5]
    with pytest.raises(AmbiguousTable, match="--separator none") as question:
        read_table(FOLDER / "ambiguous.txt")
    assert pickle.loads(pickle.dumps(question.value)).readings == question.value.readings


def test_columns_by_name_or_number():
    table = read_table("Block;Рост  см;y\nB1;1;\nNA;2;5\n;3;6\nTotal;6;11")
    assert table.find(" рост СМ ") is table.find("2") is table.columns[1]
    assert table.find("block").cells() == ["B1", "NA", "", "Total"]
    assert (table.summaries, numbers(table)) == ({5}, {"Рост см": [1, 2, 3], "y": [None, 5, 6]})
    with pytest.raises(InputError, match=r"no column '4'. The columns are: 1 'Block', 2 'Рост см', 3 'y'"):
        table.find("4")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1251"])
def test_encodings(tmp_path, encoding):
    path = tmp_path / "misnamed.xls"
    path.write_bytes("Рост;Доход\r\n170,5;1\u00a0200\r\n".encode(encoding))
    assert [read_table(path).find(name).values.tolist() for name in ("рост", "доход")] == [[170.5], [1200]]


def test_chosen_encoding(tmp_path):
    path = tmp_path / "dos.txt"
    path.write_bytes("Рост\n170\n".encode("cp866"))
    assert names(read_table(path, ReadOptions(encoding="cp866"))) == ("Рост",)
    with pytest.raises(InputError, match="not text in utf-8"):
        read_table(path, ReadOptions(encoding="utf-8"))


def test_options_take_words():
    assert ReadOptions(separator="Tab", decimal="comma") == ReadOptions(separator="\t", decimal=",")
    assert ReadOptions(separator="none").separator == ""


@pytest.mark.parametrize(
    "option",
    [{"separator": "ab"}, {"separator": '"'}, {"decimal": ";"}, {"encoding": "hex"}, {"header": "yes"}],
)
def test_bad_option_is_blamed(option):
    with pytest.raises(InputError) as error:
        ReadOptions(**option)
    assert {error.value.parameter} == set(option)


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "empty"), (b"\x89PNG\r\n\x1a\n\0\0\0", "neither text nor"), (b"PK\x03\x04 cut short", "damaged")],
)
def test_bad_file(tmp_path, content, message):
    (tmp_path / "table").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_table(tmp_path / "table")


def test_bad_path(tmp_path):
    with pytest.raises(InputError, match="There is no file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="is a folder"):
        read_table(tmp_path)


def test_size_limits(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(201 * 2**20)
    with pytest.raises(InputError, match="200 MB"):
        read_table(tmp_path / "huge.csv")
    with pytest.raises(InputError, match="too many rows"):
        read_table("1\n" * 1_001_000)


def test_only_rows_of_data_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 500)
    assert read_table("Lab 2\nx;y\n" + "1;2\n" * 500 + ";\n" * 1000).lines.size == 500
    with pytest.raises(InputError, match="too many rows"):
        read_table("1;2\n" * 501)


LONG = "x;y\n" + "".join(f"{row};0,5\n" for row in range(10_000))


def test_progress_and_cancelling():
    shares = []
    read_table(LONG, progress=shares.append)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    shares.clear()
    with cancelled_when(lambda: len(shares) == 3), pytest.raises(Cancelled):
        read_table(LONG, progress=shares.append)
    assert shares[-1] < 0.5


def test_any_bytes_give_a_table_or_an_input_error(tmp_path):
    chance = random.Random(1)
    samples = [(FOLDER / name).read_bytes() for name in EXPECTED]
    pieces = [*'0123456789,,;;..\t\t  \n\n\n\n\r"-−e|#x\0Ж', "NA", "sep=", "Total", "1,234", "---"]
    for _attempt in range(1500):
        data = bytearray(chance.choice(samples))
        for _edit in range(chance.randint(1, 4)):
            data[chance.randrange(len(data))] = chance.randrange(256)
        typed = "".join(chance.choices(pieces, k=chance.randrange(40))).encode()
        (tmp_path / "table").write_bytes(chance.choice([data, typed, typed, chance.randbytes(20)]))
        options = ReadOptions(
            separator=chance.choice([None, None, ",", " ", ""]), header=chance.choice([None, True, False])
        )
        with suppress(InputError):
            table = read_table(tmp_path / "table", options)
            assert all(len(column.cells()) == len(table.lines) > 0 for column in table.columns)
            assert all(len(table.quote(line)) <= 40 for line in table.lines)
            dataset_from(table, chance.choice([SAMPLE, PAIRS, EXPERIMENT]), Selection())


@pytest.mark.parametrize("separator", ",;\t ")
def test_a_table_of_one_endless_line_is_refused_before_it_is_split(separator, monkeypatch):
    monkeypatch.setattr(text_file, "choose_separator", None)
    with pytest.raises(InputError, match="too many columns: the limit is 1000"):
        read_table(separator.join(["1.25"] * 600_000))


def test_the_limit_on_columns_is_exact():
    row = ",".join(["1.5"] * 1000)
    assert len(read_table(f"{row}\n{row}").columns) == 1000
    with pytest.raises(InputError, match="too many columns"):
        read_table(f"{row},2\n{row},3")
