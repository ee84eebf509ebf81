"""What each release saved still opens and means the same. The expected values were recorded with that release."""

import io
import json
import math
import zipfile
from pathlib import Path

import numpy as np
import pytest

from practilab.core.base.text import InputError
from practilab.core.course import variants
from practilab.core.course.lessons.loading import lesson_of
from practilab.core.framework.parameters import Option
from practilab.core.framework.scene import Absent
from practilab.core.labs import LABS
from practilab.core.storage.saving import document_bytes, document_from_bytes, open_document
from practilab.core.studies.design import swept_values

SAVED = Path(__file__).parents[2] / "data" / "saved"


def is_judged_anew(name, found):
    """As the changelog lists: a stationary point that the data cannot tell, and errors where few runs are repeated."""
    if name.startswith("stationary_"):
        return found["stationary_kind"] is None or (name == "stationary_kind" and found[name] == "ridge")
    is_error = name == "student_critical" or (name.startswith("beta_") and name.endswith("_error"))
    return is_error and found["error_source"] in ("residual", "lenth")


def recorded(name, formats="12"):
    return [pair for each in formats for pair in json.loads((SAVED / f"{each}-{name}.json").read_bytes()).items()]


def states_in(document):
    for name, lab in LABS.items():
        if name in document.labs:
            yield name, lab, document.labs[name]
        for place, item in enumerate(document.report(name).items):
            yield f"{name} report {place}", lab, item.state
    for place, mark in enumerate(document.bookmarks):
        yield f"bookmark {place}", LABS[mark.lab], mark.state


def plain(value):
    if isinstance(value, Option):
        return value.id
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def readouts(lab, state):
    try:
        return {reading.name: plain(reading.value) for reading in lab.readings(lab.model(state))}
    except InputError as error:
        return str(error)


@pytest.mark.parametrize(("name", "expected"), recorded("readouts"), ids=dict(recorded("readouts")))
def test_saved_work_gives_the_same_readouts_also_once_saved_again(name, expected):
    document = document_from_bytes(document_bytes(open_document(SAVED / name)), name)
    found = {place: readouts(lab, state) for place, lab, state in states_in(document)}
    assert found.keys() == expected.keys()
    for place, values in expected.items():
        if isinstance(values, dict):
            if name.startswith("1-"):
                values = {key: value for key, value in values.items() if not is_judged_anew(key, found[place])}
            found[place] = {name: found[place][name] for name in values}  # Later releases have more.
            values = {name: pytest.approx(v, 1e-6, 1e-9) if isinstance(v, float) else v for name, v in values.items()}
        assert found[place] == values, place


@pytest.mark.parametrize(("lab_id", "samples"), recorded("variants", "1"), ids=LABS)
def test_a_variant_keeps_its_sample(lab_id, samples):
    for number, expected in samples.items():
        data = variants.sample_of(LABS[lab_id], int(number))
        of_y = () if data.y is None else (data.y[0], data.y.sum())
        assert [len(data.x), data.x.sum(), (data.x**2).sum(), *of_y] == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize(("lab_id", "names"), recorded("names"), ids=[*LABS] * 2)
def test_every_name_that_files_and_lessons_may_hold_is_still_known(lab_id, names):
    """To rename one of these, migrate both saved work and lessons, and then list the new name here."""
    lab = LABS[lab_id]
    known = {
        "exhibits": lab.exhibits(),
        "pages": [page.id for page in lab.pages],
        "readouts": [readout.name for readout in lab.readouts],
        "controls": [control.name for group in lab.groups for control in group.controls],
        "studies": lab.studies,
        "examples": [example.id for example in lab.examples],
    }
    for kind, present in known.items():
        assert set(names[kind].split()) <= set(present), kind
    for name, _sign, options in (entry.partition("=") for entry in names["parameters"].split()):
        parameter = lab.parameter(name)
        assert all(parameter.check(option) for option in filter(None, options.split("|")))


def test_measurements_that_lay_behind_a_simulation_become_an_experiment():
    document = open_document(SAVED / "1-hidden-measurements.practilab")
    (experiment,) = document.set_aside["doe"]
    expected = dict(recorded("readouts"))["1-hidden-measurements.practilab"]["bookmark 1"]
    found = readouts(LABS["doe"], experiment)
    assert (found["n"], found["stationary_2"]) == (18, pytest.approx(expected["stationary_2"]))


@pytest.mark.parametrize(("lab", "last"), [("density", 11), ("regression", 12), ("median", 11)])
def test_a_student_on_a_lessons_last_step_is_still_there(lab, last):
    with zipfile.ZipFile(SAVED / "1-lessons.practilab") as old, zipfile.ZipFile(changed := io.BytesIO(), "w") as new:
        work = json.loads(old.read("work.json"))
        work["document"]["progress"][lab] |= {"step": last, "lesson": ""}
        for name in old.namelist():
            new.writestr(name, json.dumps(work) if name == "work.json" else old.read(name))
    step = document_from_bytes(changed.getvalue(), "work").progress[lab].step
    assert lesson_of(lab).steps[step - 1].id == "report"


@pytest.mark.parametrize("name", dict(recorded("readouts", "1")))
def test_saved_work_keeps_the_practicums_estimates_and_its_k(name):
    for _place, lab, state in states_in(open_document(SAVED / name)):
        assert state.values.get("estimator", "practicum") == "practicum"
        assert lab.id != "density" or state.values["k_rule"] == "manual"


@pytest.mark.parametrize("compared", [{}, {"compare": "noise", "options": [0.1, 0.2]}], ids=["alone", "compared"])
@pytest.mark.parametrize(
    ("factors", "plans"),
    [(2, "factorial plackett orthogonal rotatable"), (3, "factorial fractional plackett orthogonal rotatable")],
)
def test_a_study_over_all_the_plans_of_its_time_keeps_its_outcomes(factors, plans, compared):
    lab, plans = LABS["doe"], plans.split()
    outcomes = np.random.default_rng(1).uniform(4, 9, (5, 2 if compared else 1, len(plans), 1, 1))
    study = {"values": {"factors": factors}, "sweep": "plan", "readouts": ["n"], "repeats": 5, **compared}
    state = {"values": {}, "study": {"study": study, "trials": "trials.npy", "outcomes": "outcomes.npy"}}
    work = {"labs": {"doe": state}, "reports": {"doe": {"items": [{"exhibit": "study", "state": state}]}}}
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("work.json", json.dumps({"format": "practilab", "version": 1, "document": work}))
        for name, values in (("trials.npy", np.full(outcomes.shape[1:], np.nan)), ("outcomes.npy", outcomes)):
            with archive.open(name, "w") as member:
                np.save(member, values)
    document = document_from_bytes(document_bytes(document_from_bytes(packed.getvalue(), "old")), "new")
    for opened in (document.labs["doe"], document.report("doe").items[0].state):
        assert swept_values(lab, opened.study.study)[: len(plans)] == plans
        assert np.array_equal(opened.study.outcomes[:, :, : len(plans)], outcomes)
        assert np.isnan(opened.study.outcomes[:, :, len(plans) :]).all()
    for name in ("study", "study-table"):
        assert not isinstance(lab.make_or_explain(lab.model(opened), lab.exhibits()[name], None), Absent)


def test_a_saved_variant_becomes_an_apparatus_and_its_answers_stay_with_it():
    with zipfile.ZipFile(SAVED / "1-lessons.practilab") as old:
        before = json.loads(old.read("work.json"))["document"]
    document = open_document(SAVED / "1-lessons.practilab")
    for name, progress in before["progress"].items():
        answers = {
            key.partition("@")[0]: (each.given, each.attempts) for key, each in document.progress[name].answers.items()
        }
        assert answers == {key: (each["given"], each["attempts"]) for key, each in progress["answers"].items()}
    for name, state in before["labs"].items():
        if state["data"] and state["data"]["variant"] and not state["data"]["edited"]:
            assert (document.labs[name].variant.number, document.labs[name].data) == (state["data"]["variant"], None)


@pytest.mark.parametrize("name", [name for name, _readouts in recorded("readouts", "2")])
def test_no_part_of_a_file_is_lost(name):
    def parts(content):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            arrays = {name: archive.read(name) for name in archive.namelist() if name != "work.json"}
            return json.loads(archive.read("work.json")), arrays

    assert parts(document_bytes(open_document(SAVED / name))) == parts((SAVED / name).read_bytes())
