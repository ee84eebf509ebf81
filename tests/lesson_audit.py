"""What the tests of the experiments and density lessons share: their keys, what is on view, and their studies."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass, replace

import numpy as np

from practilab.core.course.lessons.covering import PROBE, cover
from practilab.core.course.lessons.loading import lesson_of
from practilab.core.course.lessons.marking import expected_number, right_choices
from practilab.core.course.lessons.scenes import set_scene
from practilab.core.framework.scene import Scene
from practilab.core.framework.state import StudyResult
from practilab.core.framework.worksheet import Blank
from practilab.core.labs import LABS
from practilab.core.simulation.streams import derived_seeds
from practilab.core.studies.design import ready_made
from practilab.core.studies.running import choose_trials, run_repeats
from practilab.core.studies.summary import summarise


def numbers_in(thing):
    """Those that are printed. A curve's arrays are only drawn."""
    if isinstance(thing, int | float):
        yield float(thing)
    elif isinstance(thing, str):
        yield from map(float, re.findall(r"\d+\.\d+", thing))
    elif is_dataclass(thing):
        yield from numbers_in([getattr(thing, each.name) for each in fields(thing)])
    elif isinstance(thing, Mapping | Sequence):
        for part in thing.values() if isinstance(thing, Mapping) else thing:
            yield from numbers_in(part)


class Audit:
    def __init__(self, lab_id):
        self.lab, self.lesson = LABS[lab_id], lesson_of(lab_id)
        self.steps = {step.id: step for step in self.lesson.steps}
        self.marked = [s.id for s in self.lesson.steps if s.worksheet or (s.question and not s.question.written)]
        self.covering = [step.id for step in self.lesson.steps if step.covers]

    def scene(self, name, variant):
        return set_scene(self.lab, self.lesson, self.steps[name], variant, None)

    def model(self, name, variant):
        return self.lab.model(self.scene(name, variant))

    def sheet(self, name, variant):
        return self.lab.worksheets[self.steps[name].worksheet](self.model(name, variant))

    def given(self, name, variant):
        """The worksheet's table as it is printed, with None for each blank."""
        return [[None if isinstance(cell, Blank) else cell for cell in row] for row in self.sheet(name, variant).rows]

    def key(self, name, variant):
        """A worksheet's values by name, the English text of the one right choice, or a number."""
        step, scene = self.steps[name], self.scene(name, variant)
        if step.worksheet:
            assert step.question is None, "the question needs a check of its own"
            return {blank.name: blank.value for blank in self.sheet(name, variant).blanks}
        if step.question.choices:
            (right,) = right_choices(self.lab, scene, step.question)
            return step.question.choices[right].text["en"]
        return expected_number(self.lab, scene, step.question)

    def allowed(self, name, variant):
        question = self.steps[name].question
        return max(question.margin, question.tolerance * abs(self.key(name, variant)))

    def differs(self, name, variants=range(1, 13)):
        """Whether a classmate's answer is usually wrong."""
        keys = [self.key(name, variant) for variant in variants]
        if isinstance(keys[0], float):
            passes = [abs(a - b) <= self.allowed(name, v) for v, a in zip(variants, keys, strict=True) for b in keys]
        else:
            passes = [a == b for a in keys for b in keys]
        return np.mean(passes) < 0.35

    def share_that_differs(self):
        questions = sum(bool(step.worksheet) + bool(step.question) for step in self.lesson.steps)
        return sum(map(self.differs, self.marked)) / questions

    def on_view(self, name, variant, covers, probed_at=()):
        """Every number on every page of the step's scene."""
        lab, state = self.lab, self.scene(name, variant)
        model, whole = lab.model(state), lab.whole_scene(state)
        readings = lab.readings(model, [readout for page in lab.pages for readout in page.readouts])
        scene = cover(Scene(whole.exhibits, readings, whole.notices), dict.fromkeys(covers, ""))
        probes = [] if PROBE in covers else [lab.overlay(model, x) for x in probed_at]
        return np.abs(list(numbers_in([scene, probes])))

    def leaks(self, name, covers, probed_at=lambda variant: ()):
        """The answers that can be read off in most variants, which chance does not explain."""
        found = []
        for variant in (2, 7, 31, 58, 140, 412, 777, 999):
            key, shown = self.key(name, variant), self.on_view(name, variant, covers, probed_at(variant))
            answers = key if isinstance(key, dict) else {"answer": key}
            sizes = {each: abs(value) for each, value in answers.items()}
            found += [each for each, size in sizes.items() if (np.abs(shown - size) < min(0.01 * size, 0.015)).any()]
        return {each for each in found if found.count(each) >= 6}

    def summary(self, study, repeats):
        study = replace(ready_made(self.lab, study) if isinstance(study, str) else study, repeats=repeats)
        trials = choose_trials(self.lab, study)
        outcomes = run_repeats(self.lab, study, trials, derived_seeds(study.seed, repeats))
        return summarise(StudyResult(study, trials, outcomes), self.lab)
