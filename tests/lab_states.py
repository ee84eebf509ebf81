"""Sets a lab up without a window, and checks that whatever it shows can be read."""

import math
import re
from contextlib import suppress

import numpy as np
from hypothesis import strategies as st

from practilab.core.base.text import InputError, show
from practilab.core.data.dataset import Dataset
from practilab.core.framework import edits
from practilab.core.framework.lab import shown
from practilab.core.framework.parameters import Choice, Number, Switch
from practilab.core.framework.scene import Absent, Figure, Labels, Prose, Table
from practilab.core.labs import LABS

_BARE_NAN = re.compile(r"—|\bnan\b")


def table_of(x, y=None):
    x = np.array(x, dtype=float).reshape(len(x), -1)
    names = tuple(f"u{j}" for j in range(x.shape[1]))
    return Dataset("table", names, x, "y", None if y is None else np.array(y, dtype=float))


class Case:
    """One state of a lab."""

    def __init__(self, lab_id, data=None, *, state=None, **values):
        self.lab = lab = LABS[lab_id]
        self.state = edits.set_values(lab, state or edits.with_data(lab, lab.initial_state(), data), values)
        self.model = lab.model(self.state)

    def __getitem__(self, readout):
        return self.lab.readout(readout).reading(self.model).value

    def exhibit(self, name):
        return self.lab.make(self.model, self.lab.exhibits()[name])

    def layer(self, name, exhibit=None):
        return self.exhibit(exhibit or self.lab.main_figure.id).layer(name)

    def probe(self, x):
        return self.lab.overlay(self.model, x)

    def after(self, edit, gesture):
        return Case(self.lab.id, state=edits.apply_gesture(self.lab, self.state, edit, gesture))

    @property
    def notices(self):
        return "\n".join(english(notice.text) for notice in self.lab.notices(self.model))


def english(text):
    return show(text, "en")


def any_values(lab_id, **special):
    """Some of the lab's parameters, each anywhere on its slider, or as `special` says."""
    strategies = {}
    for name, parameter in LABS[lab_id].parameters().items():
        if isinstance(parameter, Number):
            strategies[name] = st.integers(0, 20).map(lambda step, number=parameter: number.at(step / 20))
        elif isinstance(parameter, Choice):
            strategies[name] = st.sampled_from([option.id for option in parameter.options])
        elif isinstance(parameter, Switch):
            strategies[name] = st.booleans()
    strategies |= special
    always = {"n": strategies.pop("n")}
    return st.fixed_dictionaries(always, optional=strategies)


def any_table(inputs=(1,), *, output=True):
    """A few rows, often tied or constant, in any units."""

    @st.composite
    def tables(draw):
        rows, columns = draw(st.integers(2, 9)), draw(st.sampled_from(inputs))
        cells = st.lists(st.sampled_from([0, 0, 1, 2, 3.7, -5, 1e4]), min_size=rows, max_size=rows)
        unit, origin = draw(st.sampled_from([(1, 0), (1e-9, 0), (1e9, 0), (1, 1e9)]))
        x = np.array([draw(cells) for _column in range(columns)]).T
        return table_of(origin + unit * x, draw(cells) if output else None)

    return tables()


def assert_readable(lab_id, data, values):
    """Each part of the lab gives content or an InputError, and no number is missing without a reason."""
    lab = LABS[lab_id]
    state = edits.with_data(lab, lab.initial_state(), data)
    for name, value in values.items():
        with suppress(InputError):
            state = edits.set_values(lab, state, {name: value})
    case = Case(lab_id, state=state)
    on_pages = (each for page in lab.pages if not page.own_notices for each in (*page.main, *page.companions))
    for exhibit in shown(on_pages, state):
        _assert_content(lab.make_or_explain(case.model, exhibit))
    for readout in lab.readouts:
        with suppress(InputError):
            for reading in lab.readings(case.model, [readout]):
                assert reading.reason if reading.value is None else reading.value == reading.value, reading
    with suppress(InputError):
        for reading in case.model.own_readings():
            assert reading.reason if reading.value is None else not _BARE_NAN.search(english(reading.shown)), reading
    with suppress(InputError):
        assert not _BARE_NAN.search(case.notices), case.notices
    with suppress(InputError):
        assert all(span.low <= span.high for span in case.model.slider_ranges().values())
        main = case.exhibit(lab.main_figure.id)
        for x in np.linspace(*main.x.range, 4).tolist() if isinstance(main, Figure) else ():
            if overlay := case.probe(x):
                assert not _BARE_NAN.search(english(overlay.text)), english(overlay.text)


def _assert_content(content):
    if isinstance(content, Absent):
        texts = [content.reason]
        assert english(content.reason)
    elif isinstance(content, Prose):
        texts = [piece for paragraph in content.paragraphs for piece in paragraph]
    elif isinstance(content, Table):
        texts = [cell for row in content.rows for cell in row]
    else:
        for axis in (content.x, content.y):
            low, high = axis.range
            assert -math.inf < low <= high < math.inf, axis
            assert low > 0 or not axis.log, axis
        assert len({layer.id for layer in content.layers}) == len(content.layers)
        texts = [content.hint, *(layer.label for layer in content.layers)]
        texts += [text for layer in content.layers if isinstance(layer, Labels) for text in layer.texts]
    assert not _BARE_NAN.search(" ".join(map(english, texts))), list(map(english, texts))
