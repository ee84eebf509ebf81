import io
import json
import re
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from practilab.core.base.text import InputError, show
from practilab.core.course import variants
from practilab.core.framework import edits
from practilab.core.framework.scene import Figure
from practilab.core.labs import LABS, new_document
from practilab.core.storage.saving import document_bytes, document_from_bytes
from practilab.core.studies.design import ready_made
from practilab.core.studies.exhibits import study_notices
from practilab.core.studies.form import StudyForm
from practilab.core.studies.running import run_study

labs = pytest.mark.parametrize("lab", LABS.values(), ids=list(LABS))


@labs
def test_no_two_variants_are_alike(lab):
    objects = {tuple(lab.variant_values(number).values())[:-1] for number in range(1, 1000)}
    assert len(objects) == 999


@labs
@settings(max_examples=5)
@given(number=st.integers(1, 999))
def test_a_hidden_variant_shows_no_truth_and_reveals_the_same_sample(lab, number):
    document = variants.choose_variant(new_document(), number)
    state = document.labs[lab.id]
    sample = lab.model(state).dataset()
    hidden = lab.whole_scene(state)
    figures = [content for content in hidden.exhibits.values() if isinstance(content, Figure)]
    assert not any(figure.layer("truth") or figure.layer("outliers") for figure in figures)
    assert not any(word in each.name for each in hidden.readings for word in ("sigma", "exact", "best"))
    shown = variants.reveal(document, lab.id).labs[lab.id]
    assert shown.settings.knows_truth
    again = lab.model(shown).dataset()
    assert np.array_equal(again.x, sample.x)
    assert np.array_equal(again.y, sample.y)
    table = variants.key_table(lab, [number], "en")
    key = dict(zip(table.columns, table.rows[0], strict=True))
    for reading in hidden.readings:
        if isinstance(reading.value, float) and reading.name in key:
            assert key[reading.name] == pytest.approx(reading.value)


@labs
def test_a_variant_has_its_sample_whatever_was_simulated_before(lab):
    changes = {"doe": {"factors": 3, "low_1": -9, "plan": "rotatable", "replicates": 5}, "density": {"law": "cauchy"}}
    typed = {"object": "formula", "x_max": 3, "inputs": "normal", "growing": True}
    used = edits.set_values(lab, lab.initial_state(), changes.get(lab.id, typed))
    sample = lab.model(variants.choose_variant(new_document().with_lab(lab.id, used), 5).labs[lab.id]).dataset()
    assert np.array_equal(sample.x, variants.sample_of(lab, 5).x)
    assert np.array_equal(sample.y, variants.sample_of(lab, 5).y)


def test_a_variant_is_the_same_on_every_machine():
    assert LABS["median"].variant_values(3)["formula"] == "1.7*sin(0.6*x + 5.7) -0.1*x +8"
    assert np.median(variants.sample_of(LABS["median"], 3).y) == pytest.approx(8.006266045, abs=1e-9)


def test_the_english_key_has_the_names_that_programs_read():
    table = variants.key_table(LABS["regression"], [1], "en")
    assert " ".join(table.columns) == (
        "variant object formula n noise seed sum_of_loo_squares sum_of_split_squares beta_by_split best_beta "
        "step beta h c loo split error sigma"
    )
    assert table.rows[0][:2] == (1, "formula")


@labs
def test_the_russian_key_has_the_same_numbers_under_distinct_russian_headings(lab):
    english, russian = (variants.key_table(lab, [2], language) for language in ("en", "ru"))
    headings = [show(column, "ru") for column in russian.columns]
    assert len(set(headings)) == len(english.columns)
    assert not re.search("[A-Za-z_]{3}", " ".join(headings))
    for name, plain, shown in zip(english.columns, english.rows[0], russian.rows[0], strict=True):
        if isinstance(plain, str) and name != "formula":
            assert re.fullmatch("[А-яё ]+", show(shown, "ru"))
        else:
            assert shown == plain


def test_lists_of_variants():
    assert variants.parse_variants("3, 7-9,999") == [3, 7, 8, 9, 999]
    for text in ("", "0", "5-3", "1000", "1-", "x"):
        with pytest.raises(InputError):
            variants.parse_variants(text)


@labs
def test_a_variant_is_an_apparatus_whose_object_cannot_be_set_or_read(lab):
    start = variants.start_of(lab, 7)
    changes = {"centre_1": -2, "plan": "factorial"} if lab.id == "doe" else {"n": 40}
    state = edits.new_sample(lab, edits.set_values(lab, start, changes))
    hidden, known = (lab.model(each).dataset() for each in (state, state.revealed()))
    assert len(hidden.x) == (15 if lab.id == "doe" else 40)
    assert (np.array_equal(hidden.x, known.x), np.array_equal(hidden.y, known.y)) == (True, True)
    name = "mean_1" if lab.id == "density" else "formula"
    with pytest.raises(InputError, match="hidden object"):
        edits.set_values(lab, state, {name: 1})
    form = StudyForm(lab, ready_made(lab, next(iter(lab.studies))))
    form.start_from(state)
    study = replace(form.study, repeats=2, points=2)
    *_partial, result = run_study(lab, study)
    told = " ".join(show(notice.text, "en") for notice in study_notices(lab, result))
    saved = document_bytes(new_document().with_lab(lab.id, replace(state, study=result)))
    work = json.loads(zipfile.ZipFile(io.BytesIO(saved)).read("work.json"))["document"]["labs"][lab.id]
    assert ("variant 7" in told, name in told, np.isfinite(result.outcomes).any()) == (True, False, True)
    assert work["values"][name] == work["study"]["study"]["values"][name] == lab.parameter(name).default
    assert document_from_bytes(saved, "work").labs[lab.id].variant == start.variant
