"""Damages good inputs by a seed. Each must be refused with a sentence, or else open, compute, save and reopen equal.

A kind of input is a generator. It yields once when its input is made and once when it is read, and then uses it.
"""

import copy
import io
import json
import random
import sys
import time
import tomllib
import traceback
import warnings
import zipfile
from collections import defaultdict
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from functools import cache, partial
from itertools import islice
from pathlib import Path

import msgspec
import numpy as np
import tomlkit
from hand_ins import hand_in, heights_assignment, played
from saved_work import any_work, plain, reopened, table_state, work_with_tables

from practilab.app.launch import start_qt
from practilab.core.base.numbers import parse_number, parse_numbers
from practilab.core.base.text import LANGUAGES, InputError, Joined, Message, show
from practilab.core.course import lecture, variants
from practilab.core.course.grading import assignment, tasks
from practilab.core.course.grading.hand_in import Marker
from practilab.core.course.lessons import covering, loading, marking, playing
from practilab.core.course.report.answers import omissions
from practilab.core.course.report.parts import parts_of
from practilab.core.data import roles
from practilab.core.data.options import AmbiguousTable, ReadOptions
from practilab.core.data.selection import Selection
from practilab.core.data.tables.reader import read_table
from practilab.core.data.taking import BadCells
from practilab.core.framework import edits, sources
from practilab.core.framework.scene import Figure, LazyRows
from practilab.core.labs import LABS, new_document
from practilab.core.storage import class_folder
from practilab.core.storage.saving import document_bytes, document_from_bytes
from practilab.core.storage.spreadsheets import write_spreadsheet
from practilab.resources import FOLDER

DATA = Path(__file__).parent / "data"
MOST_BYTES = 1_500_000_000
NUMBERS = [0, 1, 2, 3, -1, 7, 999, 1000, 0.5, -0.0, 1e-300, 1e12, 1e99, 1e300, -1e300, 2**31, 2**63, 10**30, 10**400]
NUMBERS += [float("nan"), float("inf")]
TEXTS = ["", " ", "h", "n", "real", "1/0", "9^9^9", "\0", "\ud800", "a\nb", "{x}", "{{h}}", "$", "$\\frac$", "**"]
TEXTS += ["<b>", "=1+1", "../x", "ы" * 5000, "(" * 900 + "1" + ")" * 900, "-" * 3000 + "1", "$x$ " * 300, "\n" * 9000]
CELLS = ["", "NA", "-", "+", "0", "1", "2,5", "1,234", "1 000", "1e99", "-1e99", "1e400", "1e-320", "9" * 400, "999999"]
CELLS += ["Total", "Среднее", "да", "нет", "low", "high", "count", "block", "y1", "x", '"', "5–7", "[7; 5)", "1–1e100"]
CELLS += ["2024-02-30", "03/04/2025", "0001-01-01", "9999-12-31 23:59:59.9999", "25:61", "99999:00", "2024-Q5"]
CELLS += ["May-24", "1 мая 2024", "2024-05-01T00:00+99:00", "20240501", "12:00 AM", "²", "١٢", "2·10⁻³", "1e-99"]
CELLS += ["1e-170", "1e-300", "202444-01-05", "0000-01-01", "1e" + "9" * 5000]
JOINTS = ["", "", " ", ";", "; ", ",", "..", "…", "/", "%", "-", "e", "."]


def damaged_bytes(content, dice):
    content = bytearray(content)
    for _change in range(dice.choice([1, 1, 2, 8])):
        place, source = (dice.randrange(len(content) + 1) for _each in "ab")
        new = dice.choice([b"", dice.randbytes(1), b"\xff" * 4, b"9" * 9, b"[" * 5000, content[source : source + 30]])
        content[place : place + dice.choice([0, 1, len(new), len(new), 40, len(content)])] = new
    return bytes(content)


def damaged_tree(tree, dice):
    """Every field is as likely as any other, however often it occurs."""
    tree = copy.deepcopy(tree)
    for _change in range(dice.choice([1, 1, 1, 2, 4])):
        places = defaultdict(list)
        for field, node, key in _places(tree, ""):
            places[field].append((node, key))
        alike = dice.choice(list(places.values()))
        (node, key), (other, other_key) = dice.choice(alike), dice.choice(alike)
        old, way = node[key], dice.randrange(8)
        if way == 0 and len(node) > 1:
            del node[key]
        elif way == 1 and isinstance(node, dict):
            node[dice.choice([other_key, *LABS, *TEXTS[:9]])] = copy.deepcopy(old)
        elif way in (2, 3, 4) and other[other_key] != old:
            node[key] = copy.deepcopy(other[other_key])
        elif way == 5 or old is None or isinstance(old, dict):
            node[key] = copy.deepcopy(dice.choice([None, True, [], {}, 1, "h", [1], ["n"]]))
        elif isinstance(old, list):
            node[key] = copy.deepcopy(dice.choice([old[::-1], old * 2, old[:1] * 9, old[1:], [dice.choice(NUMBERS)]]))
        elif isinstance(old, str):
            cut = dice.randrange(len(old) + 1)
            node[key] = dice.choice([dice.choice(TEXTS), old[:cut], old[:cut] + dice.choice(TEXTS) + old[cut:]])
        else:
            node[key] = not old if isinstance(old, bool) else dice.choice([*NUMBERS, -old, old + 1, old * 2])
    return tree


def _places(node, name):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        is_entry = isinstance(node, list) or name in ("works", "answers", "cells", "points", "settings")
        field = f"{name}[]" if is_entry or key in LABS else key
        yield (name if name == "values" and str(key) < "h" else f"{name}.{field}"), node, key
        if isinstance(child, dict | list):
            yield from _places(child, field)


def damaged_array(content, dice):
    array, packed = np.load(io.BytesIO(content)), io.BytesIO()
    odd = dice.choice([np.nan, np.inf, -np.inf, 0, -1, 0.5, 1e11, 1e49, 1e99, 1e308, 1e-170, 5e-324])
    some = np.random.default_rng(dice.randrange(99)).random(array.shape) < dice.choice([0.05, 0.5, 1])
    shapes = array[:0], array[:1], array[:2], array[1:], array[::-1], array.T, array[None], array.ravel(), array.sum()
    if dice.random() < 0.05:
        header = {"descr": "<f8", "fortran_order": False, "shape": (dice.choice([10**9, 10**12, 10**30, -1]),)}
        np.lib.format.write_array_header_1_0(packed, header)
    else:
        with np.errstate(all="ignore"):
            np.save(packed, dice.choice([np.where(some, odd, array), array * odd, array + odd, dice.choice(shapes)]))
    return packed.getvalue()


def damaged_archive(content, dice, main=".json"):
    """A whole zip with a damaged member: its checksums would give away any other damage."""
    with zipfile.ZipFile(io.BytesIO(content)) as old:
        members = {name: old.read(name) for name in old.namelist()}
    texts, arrays = ([name for name in members if name.endswith(end)] for end in (main, ".npy"))
    name = dice.choice(arrays if arrays and dice.random() < 0.25 else texts)
    if dice.random() < 0.08 or name.endswith(".xml"):
        members[name] = damaged_bytes(members[name], dice)
    elif name in arrays:
        members[name] = damaged_array(members[name], dice)
    else:
        members[name] = json.dumps(damaged_tree(json.loads(members[name]), dice)).replace("Infinity", "1e999")
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as new:
        for name, member in members.items():
            new.writestr(name, member)
    return packed.getvalue()


def damaged_cells(text, dice):
    separator = max(";\t, ", key=lambda each: (each != " " and each in text, text.count(each) * (each != ",")))
    rows = [line.split(separator) for line in text.splitlines()[: dice.choice([3, 12, 200])]]
    for _change in range(dice.choice([1, 1, 2, 5])):
        row, odd = dice.choice(rows), dice.sample(CELLS, dice.choice([1, 2, 3]))
        column = dice.randrange(len(row))
        match dice.randrange(6):
            case 0 | 1:
                row[column] = odd[0]
            case 2:
                rows.insert(dice.randrange(len(rows) + 1), list(dice.choice([row, odd])))
            case 3 | 4 as way:
                for each in rows[1:]:
                    each[column : column + way - 3] = [dice.choice(odd)]
                rows[0][column : column + way - 3] = [dice.choice(CELLS)]
            case 5:
                rows.append([_total(each[column:] for each in rows) for column in range(len(row))])
    return "\n".join(map(separator.join, rows))


def _total(cells):
    total = 0
    for cell in cells:
        with suppress(ValueError, IndexError):
            total += float(cell[0].replace(",", "."))
    return f"{total:.10g}"


def read_out(value):
    """Every text in it can be shown in every language, and every figure has axes that can be drawn."""
    if isinstance(value, Message | Joined):
        assert all(isinstance(show(value, code), str) for code in LANGUAGES)
    elif isinstance(value, Figure):
        assert all(-np.inf < axis.range[0] <= axis.range[1] < np.inf for axis in (value.x, value.y)), (value.x, value.y)
        read_out((value.x, value.y, value.layers))
    elif is_dataclass(value) and not isinstance(value, LazyRows):
        read_out([getattr(value, field.name) for field in fields(value)])
    elif isinstance(value, dict | tuple | list | LazyRows):
        for each in islice(value.values() if isinstance(value, dict) else value, 40):
            read_out(each)


def use(document, usual, dice, folder):
    """Do what the window would with all that differs from the `usual` work."""
    from practilab.app.export.report_file import write_report
    from practilab.app.plot.export import Sheet, figure_bytes

    def changed(parts):
        with suppress(InputError):
            before = [plain(each) for each in parts(usual)]
            return [each for each in parts(document) if plain(each) not in before]
        return []

    def draw(contents):
        read_out(contents)
        if figures := [each for each in contents.values() if isinstance(each, Figure)]:
            assert figure_bytes(dice.choice(figures), "", Sheet(dpi=72), "png")

    assert plain(reopened(document)) == plain(document)
    for table in changed(lambda work: work.tables):
        read_out([[column.shown(row) for row in range(len(table.lines))[:40]] for column in table.columns])
        with suppress(InputError):
            lab = dice.choice(list(LABS.values()))
            roles.dataset_from(table, lab.needs, sources.selection_in(document, lab.id, table))
    for scene in changed(lambda work: work.bookmarks):
        draw(lecture.slide_of(lecture.as_presented(document, scene)).contents)
    for name, lab in LABS.items():
        for state in changed(partial(_states, name=name)):
            read_out(state.title())
            with suppress(InputError):
                read_out(scene := lab.whole_scene(state))
                draw(scene.exhibits)
        parts = changed(partial(parts_of, lab=lab))
        if parts or changed(partial(_course, name=name)):
            with suppress(InputError):
                read_out((covering.covered_names(document, lab), omissions(document, lab)))
                write_report(folder / dice.choice(["report.pdf", "report.docx"]), document, lab, parts[:2])
            with suppress(InputError):
                playing.go_to_step(lab, document, dice.randrange(len(playing.current_lesson(document, name).steps)) + 1)


def _states(work, name):
    left = (each.state for each in work.progress_in(name).works.values() if each.state)
    states = work.labs[name], *work.set_aside.get(name, ()), *left
    return [each for each in states if each.values.get("n", 0) < 20_000]  # A large sample is slow by right.


def _course(work, name):
    is_begun = name in work.progress
    return [(work.progress_in(name), work.report(name).conclusions, is_begun and (work.title_page, work.rules))]


@cache
def good_work(name):
    """The file, and the work in it."""
    makers = {
        "tables": work_with_tables,
        "assignment": partial(heights_assignment, attempts=2),
        "heights": lambda: played(heights_assignment(), "Ann", 1, "density"),
        **{each: partial(played, new_document(), "Boris", 2, each) for each in LABS},
        **{seed: partial(any_work, seed) for seed in range(4)},
    }
    content = document_bytes(makers[name]()) if name in makers else name.read_bytes()
    return content, document_from_bytes(content, "work")


def saved_work(names, dice, folder):
    good, usual = good_work(dice.choice(names))
    is_whole = dice.random() < 0.9
    content = (damaged_archive if is_whole else damaged_bytes)(good, dice)
    yield (folder / "input.practilab").write_bytes(content)
    try:
        document = document_from_bytes(content, "work")
    except InputError as error:  # Whatever stops the opening is called damage, so look at what did.
        if is_whole and not isinstance(error.__cause__, InputError | msgspec.ValidationError | None):
            raise error.__cause__ from None
        raise
    yield
    use(document, usual, dice, folder)
    if assignment.awaits_student(document):
        with suppress(InputError):
            assignment.enrol(document, "Ann", "", 1)
            read_out(Marker(document, "en").rows(good_work("heights")[1], "file"))
            read_out(tasks.key_table(document, LABS[document.rules.labs[0]], [1], "en"))


def lesson(dice, folder):
    path = dice.choice(sorted([*(DATA / "lessons").glob("*.toml"), *(FOLDER / "lessons").glob("*.toml")]))
    tree = tomllib.loads(path.read_text("utf-8"))
    first = dice.randrange(len(tree["steps"]))
    tree["steps"] = tree["steps"][first : first + 2]
    if dice.random() < 0.15:
        content = damaged_bytes(tomlkit.dumps(tree).encode(), dice)
    else:  # TOML has no null.
        tree = json.loads(json.dumps(damaged_tree(tree, dice)).replace("null", "0"))
        content = tomlkit.dumps(tree).encode(errors="replace")
    yield (folder / "input.toml").write_bytes(content)
    document, lab_id = playing.open_lesson(new_document(), loading.read_lesson_text(folder / "input.toml"))
    yield
    with suppress(InputError):
        read_out(tasks.key_table(document, LABS[lab_id], [2], "ru"))
        document = playing.choose_variant(document, dice.choice([0, 2]))
        document = playing.go_to_step(LABS[lab_id], document, len(playing.current_lesson(document, lab_id).steps))
    use(document, new_document(), dice, folder)


def hand_ins(dice, folder):
    name, folder = dice.choice(["heights", "heights", "doe", "density"]), folder / "class"
    good, work = good_work(name)
    hand_in(folder / "first.practilab", work)
    (folder / "second.practilab").write_bytes(damaged_archive(good, dice))
    (folder.parent / "set.practilab").write_bytes(good_work("assignment")[0])
    remark = {"file": "first.practilab", "student": "Ann", "task": "density/question/why", "text": "", "points": 1.5}
    notes = {
        "version": 1,
        "assignment": "../set.practilab" * (name == "heights"),
        "remarks": [remark | {"comment": ""}],
    }
    content = json.dumps(damaged_tree(notes, dice) if dice.random() < 0.4 else notes).encode()
    yield (folder / class_folder.NOTES).write_bytes(damaged_bytes(content, dice) if dice.random() < 0.15 else content)
    book = class_folder.mark_folder(folder, class_folder.remembered_assignment(folder), "en", lambda _share: None)
    yield
    read_out(sheets := book.sheets("ru"))
    write_spreadsheet(folder / dice.choice(["marks.csv", "marks.xlsx"]), sheets, "ru")
    for row in book.rows:
        if any(show(fact, "en").startswith("It could not be marked") for fact in row.facts):
            Marker(book.assignment, "en").rows(class_folder.open_document(folder / row.file), row.file)
        for mark in row.marks:
            assert 0 <= (book.earned(row, mark) or 0) <= mark.task.points
    for remark in book.remarks:
        class_folder.keep_remark(folder, remark)
        assert remark in class_folder.read_notes(folder).remarks


def table(dice, folder):
    found = [*(DATA / "cases").iterdir(), *(DATA / "tables").iterdir()]
    path = dice.choice(sorted(each for each in found if each.suffix not in (".md", ".json", ".toml", ".xls")))
    content, lab = path.read_bytes(), dice.choice(list(LABS.values()))
    if zipfile.is_zipfile(path):
        content = damaged_archive(content, dice, ".xml")
    elif dice.random() < 0.15:
        content = damaged_bytes(content, dice)
    else:
        content = damaged_cells(content.decode(errors="replace"), dice).encode()
    yield (folder / "input.csv").write_bytes(content)
    read = _answering(partial(read_table, folder / "input.csv"), ReadOptions(), dice)
    data, passed_over = _answering(partial(roles.dataset_from, read, lab.needs), Selection(), dice, read)
    yield
    read_out(list(roles.remarks(read, passed_over)))
    use(sources.show_data(new_document(), lab, data), new_document(), dice, folder)


def _answering(read, choice, dice, table=None):
    for _question in range(4):
        try:
            return read(choice)
        except AmbiguousTable as error:
            read_out(error.readings)
            choice = dice.choice(error.readings)[1]
        except BadCells as error:
            choice = replace(choice, rows=choice.rows.excluding(error.lines, table))
    return read(choice)


def _any_text(dice, folder):
    pieces = dice.choice([CELLS, CELLS[4:9], ["0", "1", "10"], ["2024-05-01", "9:30", "0001-01-01"], [*CELLS, *TEXTS]])
    text = "".join(dice.choice(JOINTS) + dice.choice(pieces) for _piece in range(dice.choice([1, 1, 2, 4])))
    text = dice.choice([text, text, "..".join(dice.choices(pieces, k=2))])
    text = dice.choice([*[text] * 8, ((text + ";") * 5000)[:29_000].rpartition(";")[0], (text * 9000)[:29_000]])
    (folder / "input.txt").write_bytes(text.encode(errors="replace"))
    return text


def typed(dice, folder):
    lab, text = dice.choice(list(LABS.values())), _any_text(dice, folder)
    yield
    for read in (parse_number, partial(parse_numbers, whole=True), marking.readings_of, variants.parse_variants):
        with suppress(InputError):
            assert np.isfinite(read(text)).all()
    state = edits.set_values(lab, lab.initial_state(), {dice.choice(list(lab.parameters())): text})
    yield
    use(new_document().with_lab(lab.id, state), new_document(), dice, folder)


def grid(dice, folder):
    tables = [
        ("density", "totals.csv"),
        ("regression", "dates.csv"),
        ("median", "logger.csv"),
        ("doe", "text-factor.csv"),
    ]
    lab_id, name = dice.choice([*tables, ("median", "five-inputs.csv")])
    lab, values = LABS[lab_id], {"at": _any_text(dice, folder), "grid_points": dice.choice([2, 11, 11, 100_000])}
    values |= {"log_x": dice.random() < 0.3, "estimator": dice.choice(["practicum", "recommended"])}
    state = dice.choice([lab.initial_state(), table_state(lab_id, name)])
    yield
    state = edits.set_values(lab, state, {key: value for key, value in values.items() if key in lab.parameters()})
    read_out(lab.make(lab.model(state), lab.exhibits()["predictions"]))
    yield
    assert plain(reopened(document := new_document().with_lab(lab_id, state))) == plain(document)


_FORMAT_1 = sorted((DATA / "saved").glob("1-*.practilab"))
KINDS = {
    "format-1": partial(saved_work, _FORMAT_1),
    "format-2": partial(saved_work, [*["tables"] * 5, "heights", *LABS, *range(4)]),
    "assignment": partial(saved_work, ["assignment"]),
    "lesson": lesson,
    "hand-ins": hand_ins,
    "table": table,
    "typed": typed,
    "grid": grid,
}


@cache
def _prepare_process():
    warnings.simplefilter("error", RuntimeWarning)
    start_qt(window=False)
    if sys.platform == "linux":  # Windows has no such limit, and macOS ignores it.
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))


def attempt(kind, seed, folder, most_seconds):
    """For a process of its own. Gives "opened" or "refused", or else the place of a fault and its traceback."""
    _prepare_process()
    steps, outcome = KINDS[kind](random.Random(f"{kind} {seed}"), folder), "opened"
    try:
        next(steps)
        start = time.process_time()
        try:
            next(steps)
        except InputError as error:
            outcome, sentences = "refused", [show(error.message, code).strip() for code in LANGUAGES]
            assert all(sentences)
        assert time.process_time() - start < most_seconds, f"It was {outcome} in {time.process_time() - start:.0f} s"
        next(steps, None)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        place = next(each for each in reversed(frames) if "site-packages" not in each.filename)
        return f"{type(error).__name__} at {place.filename}:{place.lineno}", traceback.format_exc(-6)[-3000:]
    return outcome, ""
