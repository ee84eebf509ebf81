import io
import json
import random
import zipfile
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from pathlib import Path

import numpy as np
import pytest

from practilab.core.base.text import InputError
from practilab.core.course import variants
from practilab.core.course.lessons import playing
from practilab.core.course.lessons.loading import lesson_of
from practilab.core.course.lessons.marking import Verdict
from practilab.core.course.report.composing import compose
from practilab.core.course.report.parts import add_item, parts_of
from practilab.core.data.examples import EXAMPLES
from practilab.core.framework import edits
from practilab.core.framework.document import Answer, Bookmark, Document, Progress, Report, ReportItem, TitlePage
from practilab.core.framework.lab import shown
from practilab.core.framework.model import Action
from practilab.core.framework.parameters import Choice, Number, Switch
from practilab.core.framework.scene import Figure, Gesture
from practilab.core.framework.state import Pin, StudyResult
from practilab.core.labs import LABS, new_document
from practilab.core.labs.doe.search import move_plan
from practilab.core.labs.doe.tables import type_in_plan
from practilab.core.labs.smoothing.editing import add_point, move_point, remove_point
from practilab.core.storage import migrations, saving, version_2
from practilab.core.storage.saving import document_bytes, document_from_bytes, open_document
from practilab.core.studies import design

DATA = Path(__file__).parents[2] / "data"
VERSION_1 = DATA / "saved" / "1-every-part.practilab"


def plain(value):
    """Something that == compares by content, and in which NaN equals NaN."""
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value) if field.compare}
    if isinstance(value, dict):
        return {str(getattr(key, "name", key)): plain(each) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return [plain(each) for each in value]
    if isinstance(value, np.ndarray):
        return value.shape, value.astype(float).tobytes()
    return "NaN" if value != value else value


def reopened(document):
    return document_from_bytes(document_bytes(document), "work")


def first_page(lab, state):
    try:
        model = lab.model(state)
        return lab.first_scene(model, lab.pages[0], {}), lab.readings(model, lab.pages[0].readouts)
    except InputError as error:
        return error.message


def set_a_value(lab, state, dice):
    applying = [each for each in lab.parameters().values() if each.when(state.settings) and each.name != "n"]
    match parameter := dice.choice(applying):
        case Number():
            value = parameter.at(dice.choice([0, 1, dice.random()]))
        case Choice():
            value = dice.choice(parameter.options).id
        case Switch():
            value = not state.values[parameter.name]
        case _:
            value = dice.choice(["Выход, %", "x", ""])
    return edits.set_values(lab, state, {parameter.name: value})


def press_a_button(lab, state, dice):
    controls = (control for group in lab.groups for control in group.controls)
    actions = [each for each in controls if isinstance(each, Action) and each.when(state.settings)]
    return dice.choice(actions).apply(lab.model(state)) if actions else state


def use_the_mouse(lab, state, dice):
    settings = state.settings
    if lab.id == "doe" and not settings.has_data:
        name = move_plan if settings.simulated else type_in_plan
    elif lab.id in ("regression", "median") and settings.inputs == 1:
        name = dice.choice([move_point, add_point, remove_point])
    else:
        return state
    cells = tuple((f"{dice.random():.3f}",) for _row in range(4))
    gesture = Gesture(dice.uniform(-9, 9), dice.uniform(-9, 9), (0.5, 0.5), 0, 0, cells)
    return edits.apply_gesture(lab, state, name, gesture)


def pin_the_curve(lab, state, dice):
    model = lab.model(state)
    figure = lab.make(model, lab.main_figure)
    return edits.pin(lab, state) if isinstance(figure, Figure) else state


def change_the_source(lab, state, dice):
    if lab.id == "doe" and dice.random() < 0.5:
        return edits.set_values(lab, edits.with_data(lab, state, None), {"object": "real"})
    names = [example.id for example in lab.examples]
    return edits.with_data(lab, state, EXAMPLES[dice.choice(names)].load() if dice.random() < 0.6 else None)


def finish_a_study(lab, state, dice):
    study = design.ready_made(lab, dice.choice(list(lab.studies)))
    shape = (*design.shape(lab, study), 6 if study.tuned else 1)
    trials = np.ones(shape) * np.arange(1, shape[-1] + 1) if study.tuned else np.full(shape, np.nan)
    outcomes = np.random.default_rng(dice.randrange(99)).random((3, *shape))
    return replace(state, study=StudyResult(study, trials, outcomes))


def any_work(seed):
    """What a student might make of every lab in a few minutes."""
    dice = random.Random(seed)
    document = variants.choose_variant(new_document(), dice.choice([0, 0, 7]))
    steps = [*[set_a_value] * 6, *[press_a_button, use_the_mouse, pin_the_curve] * 2, change_the_source, finish_a_study]
    for name, lab in LABS.items():
        if document.variant and dice.random() < 0.5:
            document = variants.reveal(document, name)
        document = playing.go_to_step(lab, document, dice.randrange(len(lesson_of(name).steps) + 1))
        if step := playing.current_step(document, name):
            document = playing.record_answer(document, name, step, Verdict(0, dice.random() < 0.5))
        state = edits.set_values(lab, document.labs[name], {"n": 30} if "n" in lab.parameters() else {})
        for step in dice.sample(steps, len(steps)):
            with suppress(InputError), np.errstate(all="ignore"):
                state = step(lab, state, dice)
            exhibit = dice.choice(shown(lab.exhibits().values(), state)).id
            document = add_item(
                document.with_edit(name, state), name, ReportItem(exhibit, state, dice.choice(["", "Рис. «β»"]))
            )
        bookmark = Bookmark(name, dice.choice(lab.pages).id, state, "Сцена")
        document = replace(document.with_lab(name, state), bookmarks=(*document.bookmarks, bookmark))
    return replace(document, title_page=TitlePage(student="Имя студента"))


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


def places_in(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(child, dict | list):
            yield from places_in(child)


ODD_VALUES = [None, True, -1, 0, 1, 3, 0.5, 1e300, -1e300, 10**30, "", "h", "nonsense", [], {}, [1], ["n"]]


@pytest.mark.parametrize("seed", range(4))
def test_odd_values_are_refused_or_give_scenes(seed):
    dice = random.Random(seed)
    usual = open_document(VERSION_1)
    whole = document_bytes(usual) if seed % 2 else VERSION_1.read_bytes()
    for _trial in range(150):
        content = content_of(whole)
        places = list(places_in(content))
        # Parameters far outnumber the other fields, so half of the trials pass over them.
        node, key = dice.choice(places if dice.random() < 0.5 else [each for each in places if len(each[0]) < 20])
        is_array = str(node[key]).startswith("arrays/")
        node[key] = f"arrays/{dice.randrange(20)}.npy" if is_array else dice.choice(ODD_VALUES)
        try:
            work = document_from_bytes(repacked(content, io.BytesIO(whole)), "work")
        except InputError:
            continue
        for name, lab in LABS.items():
            if plain(work.labs[name]) != plain(usual.labs[name]):
                first_page(lab, work.labs[name])
                with suppress(InputError):
                    lab.first_scene(lab.model(work.labs[name]), lab.pages[-1], {})
            if plain((work.report(name), work.progress_in(name))) != plain(
                (usual.report(name), usual.progress_in(name))
            ):
                list(compose(work, lab, parts_of(work, lab), "en"))
        for mark, usual_mark in zip(work.bookmarks, usual.bookmarks, strict=False):
            if plain(mark) != plain(usual_mark):
                first_page(LABS[mark.lab], mark.state)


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
