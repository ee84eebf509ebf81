import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from practilab.core.base.text import InputError
from practilab.core.course import variants
from practilab.core.framework import edits
from practilab.core.framework.scene import Figure
from practilab.core.labs import LABS, new_document

labs = pytest.mark.parametrize("lab", LABS.values(), ids=list(LABS))


@labs
def test_no_two_variants_are_alike(lab):
    objects = {tuple(variants.object_values(lab, number).values())[:-1] for number in range(1, 1000)}
    assert len(objects) == 999


@labs
@settings(max_examples=5)
@given(number=st.integers(1, 999))
def test_a_hidden_variant_shows_no_truth_and_reveals_the_same_sample(lab, number):
    document = variants.choose_variant(new_document(), number)
    state = document.labs[lab.id]
    assert state.values == edits.with_data(lab, lab.initial_state(), state.data).values
    hidden = lab.whole_scene(state)
    figures = [content for content in hidden.exhibits.values() if isinstance(content, Figure)]
    assert not any(figure.layer("truth") or figure.layer("outliers") for figure in figures)
    assert not any(word in each.name for each in hidden.readings for word in ("sigma", "exact", "best"))
    shown = variants.reveal(document, lab.id).labs[lab.id]
    assert shown.settings.knows_truth
    again = lab.model(shown).dataset()
    assert np.array_equal(again.x, state.data.x)
    assert np.array_equal(again.y, state.data.y)
    key = variants.answer_key(lab, number)
    for reading in hidden.readings:
        if isinstance(reading.value, float) and reading.name in key:
            assert key[reading.name] == pytest.approx(reading.value)


@labs
def test_revealing_gives_the_variants_sample_whatever_was_simulated_before(lab):
    changes = {"doe": {"factors": 3, "low_1": -9, "plan": "rotatable", "replicates": 5}, "density": {"law": "cauchy"}}
    typed = {"object": "formula", "x_max": 3, "inputs": "normal", "growing": True}
    used = edits.set_values(lab, lab.initial_state(), changes.get(lab.id, typed))
    sample = lab.model(variants.variant_state(lab, used, 5, revealed=True)).dataset()
    assert np.array_equal(sample.x, variants.sample_of(lab, 5).x)
    assert np.array_equal(sample.y, variants.sample_of(lab, 5).y)


def test_a_variant_is_the_same_on_every_machine():
    assert variants.object_values(LABS["median"], 3)["formula"] == "1.7*sin(0.6*x + 5.7) -0.1*x +8"
    assert np.median(variants.sample_of(LABS["median"], 3).y) == pytest.approx(8.006266045, abs=1e-9)


def test_lists_of_variants():
    assert variants.parse_variants("3, 7-9,999") == [3, 7, 8, 9, 999]
    for text in ("", "0", "5-3", "1000", "1-", "x"):
        with pytest.raises(InputError):
            variants.parse_variants(text)
