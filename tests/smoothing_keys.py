"""What the tests of the regression and median lessons share: plain formulas, and the checks that both lessons get."""

import math
import re
from dataclasses import replace

import numpy as np

from practilab.core.base.text import show
from practilab.core.course.lessons import marking, playing
from practilab.core.course.lessons.covering import cover, covered_names
from practilab.core.course.lessons.loading import lesson_of
from practilab.core.course.lessons.scenes import set_scene
from practilab.core.course.report.blocks import Captioned, Heading
from practilab.core.course.report.composing import compose
from practilab.core.course.report.parts import parts_of
from practilab.core.course.variants import choose_variant
from practilab.core.framework.scene import Figure, Labels, Table
from practilab.core.labs import LABS, new_document
from practilab.core.studies.design import ready_made, swept_values
from practilab.core.studies.running import choose_trials, run_repeats

VARIANTS = (0, 1, 7, 23, 500, 999)
"""0 is a student with no variant."""


def weights(x, at, h):
    """The parabolic kernel, with a row for each place."""
    z = (np.atleast_1d(at)[:, None] - x) / h
    return np.where(np.abs(z) < 1 - 1e-9, 0.75 * (1 - z**2), 0)


def means(w, y):
    return w @ y / w.sum(axis=1)


def sample(scene, **changes):
    """The bare numbers of a scene's simulation."""
    state = scene.with_values(changes)
    x, y, _outliers = state.channel().draw(state.values["n"], state.values["seed"])
    return x[:, 0], y


def working_of(blank):
    """The value of the last expression in a blank's substitution."""
    latex = "".join(part if isinstance(part, str) else f"({getattr(part, 'value', part)})" for part in blank.working)
    plain = re.sub(r"\\frac\{(.*)\}\{(.*)\}", r"(\1)/(\2)", latex.split("=")[-1]).replace(r"\cdot", "*")
    return eval(plain)


class Keys:
    def __init__(self, lab_id):
        self.lab, self.lesson = LABS[lab_id], lesson_of(lab_id, "")
        self.steps = {step.id: step for step in self.lesson.steps}
        self.marked = [step.id for step in self.lesson.steps if step.question and not step.question.written]
        self.sheets = [step.id for step in self.lesson.steps if step.worksheet]

    def scene(self, name, variant=0):
        return set_scene(self.lab, self.lesson, self.steps[name], variant, None)

    def sheet(self, name, variant):
        return self.lab.worksheets[self.steps[name].worksheet](self.lab.model(self.scene(name, variant)))

    def key(self, name, variant):
        """A number, the text of the right choice, or a worksheet's last result."""
        question, scene = self.steps[name].question, self.scene(name, variant)
        if question is None:
            return self.sheet(name, variant).blanks[-1].value
        if question.choices:
            (right,) = marking.right_choices(self.lab, scene, question)
            text = question.choices[right].text
            return text if isinstance(text, str) else text["en"]
        return marking.expected_number(self.lab, scene, question)

    def check_key(self, name, calculation):
        """The separate answer is accepted, and one that is a little off is not."""
        step = self.steps[name]
        for variant in VARIANTS if step.own else (0,):
            scene = self.scene(name, variant)
            answer = calculation(scene)
            if step.question.choices:
                assert self.key(name, variant) == answer
                continue
            assert marking.is_right(self.lab, scene, step.question, answer), (variant, answer, self.key(name, variant))
            if step.own:
                assert math.isclose(self.key(name, variant), answer, rel_tol=0.005, abs_tol=step.question.margin / 4)
            off = 0.1 * abs(answer) + 2 * step.question.margin
            assert not any(marking.is_right(self.lab, scene, step.question, answer + each) for each in (-off, off))

    def check_sheet(self, name, calculation):
        """`calculation` passes each result through a rounding: none for the key, and then as a student would."""
        for variant in (*VARIANTS, *range(30, 70)):
            sheet, scene = self.sheet(name, variant), self.scene(name, variant)
            exact, by_hand = calculation(scene, sheet, float), calculation(scene, sheet, None)
            assert exact.keys() == {blank.name for blank in sheet.blanks}
            for blank in sheet.blanks:
                assert math.isclose(blank.value, exact[blank.name], abs_tol=1e-9), (variant, blank.name)
                assert marking.judge_blank(blank, by_hand[blank.name]).right, (variant, blank.name)
                assert not marking.judge_blank(blank, blank.value + 0.05 + 0.03 * abs(blank.value)).right
                if blank.working and blank.name != "median":
                    assert math.isclose(working_of(blank), blank.value, abs_tol=1e-9), (variant, blank.name)

    def varying_share(self):
        """A question varies if most of a class would be wrong to copy the first student's answer."""
        varying = 0
        for name in self.marked + self.sheets:
            if self.steps[name].own:
                first, *others = (self.key(name, variant) for variant in range(1, 9))
                varying += sum(not math.isclose(first, each, rel_tol=0.02) for each in others) > len(others) / 2
        return varying / sum(bool(step.question or step.worksheet) for step in self.lesson.steps)

    def repeats(self, name, count):
        """The swept values of a step's study, and its outcomes as [repeat, option, point, readout, trial]."""
        study = replace(ready_made(self.lab, self.steps[name].study), repeats=count)
        outcomes = run_repeats(self.lab, study, choose_trials(self.lab, study), tuple(range(1, count + 1)))
        return swept_values(self.lab, study), outcomes

    def document_on(self, name, variant):
        number = self.lesson.steps.index(self.steps[name]) + 1
        return playing.go_to_step(self.lab, choose_variant(new_document(), variant), number)

    def on_view(self, name, variant, changes):
        """The numbers on every page by their place, when only this step is left to do."""
        document, found = self.document_on(name, variant), {}
        for step in self.lesson.steps:
            if step.id != name:
                document = playing.with_work(document, self.lab.id, step, uncovered=True)
        state = document.labs[self.lab.id].with_values(changes)
        scene = cover(self.lab.whole_scene(state), covered_names(document, self.lab))
        found |= {each.name: each.value for each in scene.readings}
        for exhibit, content in scene.exhibits.items():
            if isinstance(content, Table):
                found |= {(exhibit, i, j): cell for i, row in enumerate(content.rows) for j, cell in enumerate(row)}
            elif isinstance(content, Figure):
                labels = [each for layer in content.layers if isinstance(layer, Labels) for each in layer.texts]
                found |= {(exhibit, i): each for i, each in enumerate(labels)}
        for notice in scene.notices:
            numbers = re.findall(r"-?\d+\.\d+", show(notice.text, "en").replace("−", "-"))
            found |= {("notice", i): float(each) for i, each in enumerate(numbers)}
        return {place: value for place, value in found.items() if isinstance(value, float)}

    def leaks(self, name, answer_of, changes_of=lambda variant: {}):
        """The exhibits and readouts that show the answer for every variant tried, and so not by chance."""
        rounding = 0.006 if self.steps[name].worksheet else 1e-6

        def showing(variant):
            numbers, answer = self.on_view(name, variant, changes_of(variant)), answer_of(variant)
            close = (place for place, value in numbers.items() if abs(value - answer) <= rounding)
            return {place if isinstance(place, str) else place[0] for place in close}

        return set.intersection(*map(showing, (1, 7, 23, 500)))

    def check_report(self, variant):
        """With every step visited and uncovered, each figure has a caption of its own and no gap in its sentence."""
        document = choose_variant(new_document(), variant)
        for number, step in enumerate(self.lesson.steps, 1):
            document = playing.go_to_step(self.lab, document, number)
            document = playing.with_work(document, self.lab.id, step, uncovered=True)
        blocks = list(compose(document, self.lab, parts_of(document, self.lab), "en"))
        headings = [show(each.text, "en") for each in blocks if isinstance(each, Heading)]
        assert {"2 Task", "3 Initial data"} <= set(headings)
        captions = [show(each.caption, "en").split(" – ", 1)[1] for each in blocks if isinstance(each, Captioned)]
        assert len(set(captions)) == len(captions) > 10
        paragraphs = (pieces for each in blocks for pieces in getattr(each, "paragraphs", ()))
        assert not any("—" in piece for pieces in paragraphs for piece in pieces if isinstance(piece, str))
