import json
import pickle
import random
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from practilab.core.base.cancelling import Cancelled, cancelled_when
from practilab.core.base.text import InputError
from practilab.core.data.dataset import Columns, Needs
from practilab.core.data.loading import load_dataset
from practilab.core.data.tables import AmbiguousTable, ReadOptions, limits, read_table

FOLDER = Path(__file__).parents[2] / "data" / "tables"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
EXPECTED |= dict.fromkeys(["workbook.xls", "workbook.ods"], EXPECTED["workbook.xlsx"])


@pytest.mark.parametrize("name", [name for name, expected in EXPECTED.items() if "n" in expected])
def test_sample_files(name):
    data = load_dataset(FOLDER / name, name, ReadOptions(), Needs(output=False), Columns((EXPECTED[name]["column"],)))
    values, left_out = data.x, data.left_out
    assert values.shape == (EXPECTED[name]["n"], 1)
    assert values.mean() == EXPECTED[name]["mean"]
    assert left_out == 8 - len(values)


def test_typo_spoils_only_its_own_column():
    table = read_table(FOLDER / "typo.csv")
    assert table.numeric == ("height", "weight")
    assert table.numbers("weight")[4] == 73
    with pytest.raises(InputError) as error:
        table.numbers("height")
    assert str(error.value) == "Line 6, column height: '17o.5' is not a number."


def test_table_and_question_cross_between_processes():
    table = pickle.loads(pickle.dumps(read_table(FOLDER / "russian-excel.csv")))
    assert table.options == ReadOptions(separator=";", decimal=",", encoding="cp1251", header=True)
    assert table.head[0] == ("170,25", "68,5")
    with pytest.raises(AmbiguousTable, match="--separator none") as question:
        read_table(FOLDER / "ambiguous.txt")
    assert pickle.loads(pickle.dumps(question.value)).readings == question.value.readings


def test_columns_by_name_or_number():
    table = read_table("Block;Рост  см;y\nB1;1;\nNA;2;5\n;3;6\nTotal;6;11")
    assert table.find(" рост СМ ") == table.find("2") == "Рост см"
    assert table.labels("block") == ("B1", "", "")
    assert table.footer_lines == (5,)
    np.testing.assert_array_equal([table.numbers("y"), table.numbers("2")], [[np.nan, 5, 6], [1, 2, 3]])
    with pytest.raises(InputError, match=r"no column '4'. The columns are: 'Block', 'Рост см', 'y'"):
        table.find("4")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1251"])
def test_encodings(tmp_path, encoding):
    path = tmp_path / "misnamed.xls"
    path.write_bytes("Рост;Доход\r\n170,5;1\u00a0200\r\n".encode(encoding))
    assert [read_table(path).numbers(name).tolist() for name in ("рост", "доход")] == [[170.5], [1200]]


def test_chosen_encoding(tmp_path):
    path = tmp_path / "dos.txt"
    path.write_bytes("Рост\n170\n".encode("cp866"))
    assert read_table(path, ReadOptions(encoding="cp866")).names == ("Рост",)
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
        read_table("1\n" * 1_001_000, rows=5)


def test_only_rows_of_data_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 500)
    assert read_table("Lab 2\nx;y\n" + "1;2\n" * 500 + ";\n" * 1000).row_count == 500
    with pytest.raises(InputError, match="too many rows"):
        read_table("1;2\n" * 501)


LONG = "x;y\n" + "".join(f"{row};0,5\n" for row in range(10_000))


@pytest.mark.parametrize("rows", [1, 70, 2_000, 9_995, 20_000])
def test_preview_reads_the_first_rows(rows):
    table = read_table(LONG, rows=rows)
    assert table.numbers("x").tolist() == list(range(min(rows, 10_000)))
    assert len(table.head) == min(rows, 50)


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
            assert len(table.head) == min(table.row_count, 50) > 0
            assert all(len(table.labels(name)) == table.row_count for name in table.names)
            assert all(len(table.numbers(name)) == table.row_count for name in table.numeric)
