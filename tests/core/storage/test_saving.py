import io
import json
import os
import random
import sys
import zipfile
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest
from saved_work import any_work, first_page, plain, reopened
from tables import SAMPLE, load

from practilab.core.base.text import InputError
from practilab.core.framework import edits, sources
from practilab.core.framework.document import Answer, Bookmark, Document, Progress, Report, ReportItem, TitlePage
from practilab.core.framework.parameters import Choice, Number
from practilab.core.framework.state import Pin, StudyResult
from practilab.core.labs import LABS, new_document
from practilab.core.storage import migrations, saving, version_2
from practilab.core.storage.saving import document_bytes, document_from_bytes, open_document

DATA = Path(__file__).parents[2] / "data"
VERSION_1 = DATA / "saved" / "1-every-part.practilab"


@pytest.mark.parametrize("seed", range(12))
def test_saving_then_opening_gives_the_same_work_and_scenes(seed):
    before = any_work(seed)
    after = reopened(before)
    assert plain(after) == plain(before)
    for name, lab in LABS.items():
        assert plain(first_page(lab, after.labs[name])) == plain(first_page(lab, before.labs[name]))
        if before.labs[name].study:
            pictures = (lab.first_scene(lab.model(each.labs[name]), lab.pages[-1], {}) for each in (before, after))
            assert plain(next(pictures)) == plain(next(pictures))


@pytest.mark.parametrize("lab", LABS.values(), ids=LABS)
def test_every_number_at_its_limits_and_every_option_can_be_opened(lab):
    states = []
    for name, parameter in lab.parameters().items():
        values = [option.id for option in parameter.options] if isinstance(parameter, Choice) else []
        for value in (parameter.limits or (parameter.low, parameter.high)) if isinstance(parameter, Number) else values:
            with suppress(InputError):
                states.append(edits.set_values(lab, lab.initial_state(), {name: value}))
    document = replace(new_document(), bookmarks=tuple(Bookmark(lab.id, lab.pages[0].id, each) for each in states))
    assert plain(reopened(document)) == plain(document)


def test_version_1_still_opens():
    work = open_document(VERSION_1)
    doe, density, regression, median = (work.labs[name] for name in ("doe", "density", "regression", "median"))
    np.testing.assert_array_equal(doe.journal.y, [10, 14, 11, 19, np.nan])
    assert (density.data.x_names, density.data.left_out, density.data.footer_lines) == (("Рост, см",), 1, (7,))
    assert density.pins[0].settings == {"h": 5.0, "n": 4, "kernel": "parabolic"}
    assert (regression.data.keeps_truth, regression.data.x[-1, 0], regression.data.y[-1]) == (True, 0.5, 3.0)
    assert regression.study.outcomes.shape == (2, 1, 2, 1, 1)
    assert median.variant.number == work.variant == 3
    assert work.revealed == {"density": (3,)}
    assert work.title_page == TitlePage("МАД", "Имя студента", "КИ-21", "Имя преподавателя")
    (item,) = work.reports["density"].items
    assert (item.caption, item.view) == ("Оценка", ((150, 190), (0, 0.1)))
    assert work.reports["density"].conclusions == "Вывод."
    assert work.progress["density"] == Progress(1, {"first": Answer(2.5, True, 2)})
    assert [mark.title for mark in work.bookmarks] == ["Журнал", "Блоки"]
    assert len(work.bookmarks[0].state.journal.y) > 0
    assert sorted(set(work.bookmarks[1].state.data.blocks)) == [0, 1]

    lab = LABS["density"]
    model = lab.model(density)
    assert [lab.readout(name).reading(model).value for name in ("n", "mean", "h")] == [4, 170, 8]
    # The parabolic kernel by hand: the points 165 and 175 are 5 from 170, and the other two are out of reach.
    curve = lab.make(model, lab.main_figure).layer("estimate")
    assert np.interp(170, curve.x, curve.y) == pytest.approx(2 * 0.75 * (1 - (5 / 8) ** 2) / (4 * 8), rel=1e-3)


def content_of(packed):
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        return json.loads(archive.read("work.json"))


def repacked(content, source=VERSION_1, **members):
    """A saved file with another JSON, or other arrays."""
    packed = io.BytesIO()
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(packed, "w") as new:
        parts = {name: old.read(name) for name in old.namelist()} | {"work.json": json.dumps(content)} | members
        for name, part in parts.items():
            new.writestr(name, part)
    return packed.getvalue()


@pytest.fixture
def content():
    return content_of(VERSION_1.read_bytes())


def test_damaged_bytes_are_refused_or_harmless():
    whole, dice = VERSION_1.read_bytes(), random.Random(1)
    expected = plain(open_document(VERSION_1))
    for _trial in range(400):
        damaged = bytearray(whole)
        place = dice.randrange(len(whole)) if dice.random() < 0.5 else -dice.randrange(1, 1500)
        damaged[place : dice.choice([place + 1, place + 9, None])] = dice.randbytes(1)
        with suppress(InputError):
            assert plain(document_from_bytes(bytes(damaged), "work")) == expected


def test_a_newer_file_says_so_whatever_it_holds():
    with pytest.raises(InputError, match=r"newer Practilab \(format 3\)"):
        document_from_bytes(repacked({"format": "practilab", "version": 3, "document": [1]}), "work")


@pytest.mark.parametrize("name", ["russian-excel.csv", "workbook.xlsx", "workbook.ods", "workbook.xls"])
def test_a_table_is_not_called_damaged_work(name):
    with pytest.raises(InputError, match="not saved Practilab work"):
        open_document(DATA / "tables" / name)


def test_a_pickle_is_never_loaded(content):
    array = io.BytesIO()
    np.save(array, np.array([{}], dtype=object), allow_pickle=True)
    with pytest.raises(InputError, match="damaged"):
        document_from_bytes(
            repacked(content, **{content["document"]["labs"]["density"]["data"]["x"]: array.getvalue()}), "work"
        )


@pytest.mark.parametrize("shape", ["(1000000000000,)", f"({10**30},)", "((4,)"])
def test_an_array_that_is_not_what_its_header_says_is_named(content, shape):
    header = f"{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}}}".ljust(118).encode()
    name = content["document"]["labs"]["density"]["data"]["x"]
    with pytest.raises(InputError, match=f"“{name}” is not valid"):
        document_from_bytes(repacked(content, **{name: b"\x93NUMPY\1\0v\0" + header + bytes(32)}), "work")


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems allow no such name.")
def test_a_table_whose_name_is_not_unicode_can_be_saved(tmp_path):
    (path := tmp_path / os.fsdecode("Рост 2.csv".encode("cp1251"))).write_text("x\n1\n2\n4\n")
    work = sources.show_data(new_document(), LABS["density"], load(path, SAMPLE))
    assert reopened(work).labs["density"].data.name.strip() == "2.csv"


@pytest.mark.parametrize(
    "moments",
    [
        ["2024-01-01;1", "2024-01-02;2", "2024-01-04;3", "202444-01-05;4"],
        ["2024-01-01;", "2024-01-02;", ";9:30", ";9:45"],
    ],
    ids=["mistyped year", "no row has both a date and a time"],
)
def test_odd_dates_in_another_column_do_not_keep_the_work_from_opening(moments):
    text = "\n".join(["x;date;time", *map(";".join, zip(["1.5", "7", "2", "4"], moments, strict=True))])
    work = sources.show_data(new_document(), LABS["density"], load(text, SAMPLE, x=("x",)))
    assert plain(reopened(work)) == plain(work)
    with pytest.raises(InputError, match=r"not a date|two complete rows"):
        load(text, SAMPLE, x=("date" if "202444" in text else "time",), count="")


def test_labs_and_parameters_added_since_take_their_defaults(content):
    del content["document"]["labs"]["median"]
    del content["document"]["labs"]["density"]["values"]["kernel"]
    work = document_from_bytes(repacked(content), "work")
    assert work.labs["median"] == LABS["median"].initial_state()
    assert work.labs["density"].values["kernel"] == "parabolic"


def test_shared_data_are_stored_once():
    work = open_document(VERSION_1)
    (item,) = work.reports["density"].items
    more = work.with_report("density", Report((item,) * 20))
    sizes = [len(zipfile.ZipFile(io.BytesIO(document_bytes(each))).namelist()) for each in (work, more)]
    assert sizes[0] == sizes[1]


def test_what_opening_would_refuse_for_its_size_is_never_written(monkeypatch):
    work = new_document().with_report("doe", Report(conclusions="a" * 100_000))
    monkeypatch.setattr(saving, "_MOST_INFLATION", 50_000)
    assert reopened(work).reports == work.reports
    monkeypatch.setattr(saving, "_MOST_BYTES", 50_000)
    with pytest.raises(InputError, match="larger than the limit"):
        document_bytes(work)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"variant": 3,\n  "revealed"', '"variant": 3\n  "revealed"', r"work.json has a mistake: .* line \d+ column 3"),
        ('"journal"', '"jurnal"', "unknown field `jurnal`"),
        ('"kernel"', '"kernal"', "no parameter “kernal”"),
        ("arrays/0.npy", "arrays/O.npy", "“arrays/O.npy” is missing"),
        ('"seed": 1', '"seed": NaN', "eed"),
        ('"low": ', '"low": 1e999, "high": ', "got `str`.*low"),
        ('"caption": "', r'"caption": "\ud800', "surrogates"),
        pytest.param('"right": ', '"right": ' + "[" * 100_000, "work.json has a mistake", id="nested"),
    ],
)
def test_a_typo_in_the_text_is_named_and_not_blamed_on_copying(old, new, cause):
    whole = io.BytesIO(document_bytes(open_document(VERSION_1)))
    text = zipfile.ZipFile(whole).read("work.json").decode()
    assert old in text
    with pytest.raises(InputError, match=cause) as refusal:
        document_from_bytes(repacked({}, whole, **{"work.json": text.replace(old, new, 1)}), "work")
    assert "copied" not in str(refusal.value)


def test_version_1_ignores_unknown_fields_as_its_manual_said(content):
    content["document"]["remark"] = content["document"]["labs"]["doe"]["remark"] = "text"
    assert plain(document_from_bytes(repacked(content), "work")) == plain(open_document(VERSION_1))


@pytest.mark.parametrize("lab", LABS.values(), ids=LABS)
def test_the_format_has_a_place_for_all_that_a_lab_holds(lab):
    assert {field.name for field in fields(lab.state_type)} <= set(version_2.State.__struct_fields__)


@pytest.mark.parametrize("part", [Document, Report, ReportItem, Progress, Answer, Bookmark, Pin, StudyResult])
def test_the_format_has_a_place_for_every_field(part):
    schema = getattr(version_2, "Work" if part is Document else part.__name__)
    assert len(fields(part)) == len(schema.__struct_fields__)


def test_a_later_version_is_one_more_migration(monkeypatch):
    """Here version 3 reverses the meaning of a switch, and a file of version 1 passes through both migrations."""

    def reverse(work, _arrays):
        values = work["labs"]["regression"]["values"]
        values["show_halves"] = not values["show_halves"]

    monkeypatch.setitem(migrations._EARLIER, 2, (version_2.Work, reverse))
    monkeypatch.setattr(migrations, "VERSION", 3)
    work = open_document(VERSION_1)
    assert work.labs["regression"].values["show_halves"] is True
    assert work.labs["doe"].journal.y[3] == 19
