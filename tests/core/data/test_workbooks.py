import zipfile

import pytest
from tables import SAMPLE, load, numbers

from practilab.core.base.text import InputError
from practilab.core.data.options import AmbiguousTable, ReadOptions
from practilab.core.data.tables import limits
from practilab.core.data.tables.reader import read_table

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def relation(name, kind, target):
    return f'<Relationship Id="{name}" Type="{RELATIONS}/{kind}" Target="{target}"/>'


def cell_xml(place, value):
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
    return f'<c r="{place}"><v>{value}</v></c>'


@pytest.fixture
def xlsx(tmp_path):
    def write(*, dimension="A1", **sheets):
        """Each sheet's rows start at C3."""
        path = tmp_path / "book.xlsx"
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
            entries = links = ""
            for number, (name, rows) in enumerate(sheets.items(), 1):
                entries += f'<sheet name="{name}" sheetId="{number}" r:id="r{number}"/>'
                links += relation(f"r{number}", "worksheet", f"worksheets/{number}.xml")
                body = "".join(
                    f'<row r="{line}">{"".join(map(cell_xml, [f"C{line}", f"D{line}"], row))}</row>'
                    for line, row in enumerate(rows, 3)
                )
                book.writestr(
                    f"xl/worksheets/{number}.xml",
                    f'<worksheet><dimension ref="{dimension}"/><sheetData>{body}</sheetData></worksheet>',
                )
            main = relation("r", "officeDocument", "xl/workbook.xml")
            book.writestr("_rels/.rels", f"<Relationships>{main}</Relationships>")
            book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
            book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{RELATIONS}"><sheets>{entries}</sheets></workbook>')
        return path

    return write


def test_takes_the_only_sheet_with_a_table(xlsx):
    table = read_table(xlsx(Empty=[], Cover=[["Variant", 5]], Data=[["x"], [1], [2]]))
    assert table.sheets == ("Empty", "Cover", "Data")
    assert table.options.sheet == "Data"
    assert numbers(table)["x"] == [1, 2]


def test_asks_which_of_several_sheets(xlsx):
    path = xlsx(First=[[1], [2]], Second=[[3], [4]])
    with pytest.raises(AmbiguousTable, match="--sheet") as question:
        read_table(path)
    assert [numbers(read_table(path, options)) for _label, options in question.value.readings] == [
        {"3": [1, 2]},
        {"3": [3, 4]},
    ]
    for name in (" second", "2"):
        assert read_table(path, ReadOptions(sheet=name)).options.sheet == "Second"
    with pytest.raises(InputError, match=r"no sheet 'Third'. The sheets are: First, Second"):
        read_table(path, ReadOptions(sheet="Third"))


@pytest.mark.parametrize("decimal", [None, ".", ","])
def test_true_numbers_ignore_the_decimal_mark(xlsx, decimal):
    table = read_table(xlsx(Data=[["x"], [1.234], ["2,5"]]), ReadOptions(decimal=decimal))
    assert numbers(table)["x"] == [1.234, 2.5]


def test_typo_is_named_by_the_sheets_own_row(xlsx):
    with pytest.raises(InputError, match="Line 5, column x: '2o'"):
        load(xlsx(Data=[["x"], [1], ["2o"], [3]]), SAMPLE)


def test_empty_workbook(xlsx):
    with pytest.raises(InputError, match="no column of numbers"):
        read_table(xlsx(Data=[]))


def test_refuses_what_would_unpack_huge(xlsx, monkeypatch):
    with pytest.raises(InputError, match="reaches cell XFD1048576"):
        read_table(xlsx(dimension="A1:XFD1048576", Data=[[1]]))
    monkeypatch.setattr(limits, "MAX_MEGABYTES", 1)
    with pytest.raises(InputError, match="too large"):
        read_table(xlsx(Data=[["a" * 2**20]]))


def test_refuses_too_many_rows(xlsx, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 10)
    with pytest.raises(InputError, match="too many rows"):
        read_table(xlsx(Data=[[1]] * 300))
