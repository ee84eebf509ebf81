"""Covers what would give a hand calculation away, until it is done or the student asks to see it."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from practilab.core.base.memo import memo
from practilab.core.base.text import Text, _
from practilab.core.course import variants
from practilab.core.course.lessons import playing
from practilab.core.course.lessons.format import Step
from practilab.core.framework.document import Document, Progress, Rules
from practilab.core.framework.lab import Lab
from practilab.core.framework.scene import Absent, Scene

NOTICES, PROBE = "notices", "probe"
"""These can be covered, besides exhibits and readouts."""


def covering_steps(document: Document, lab: Lab[Any], present: Step | None, is_own: bool) -> Iterator[tuple[int, Step]]:
    """A step covers its own scene. One on the student's own sample covers that sample wherever it is."""
    for number, step in enumerate(playing.current_lesson(document, lab.id).steps, 1):
        applies = step.covers and (step == present or (step.own and is_own))
        if applies and number in _pending(document.progress_in(lab.id), lab, document.variant, document.rules.attempts):
            yield number, step


def _covering_now(document: Document, lab: Lab[Any]) -> list[tuple[int, Step]]:
    present = playing.current_step(document, lab.id)
    is_own = variants.is_on_view(document, lab) or (present is not None and present.own)
    return [] if document.labs[lab.id].own_work() else list(covering_steps(document, lab, present, is_own))


@memo
def _pending(progress: Progress, lab: Lab[Any], variant: int, attempts: int) -> frozenset[int]:
    """It is asked for at every frame, and so is kept with the progress that it follows from."""
    document = Document(
        {lab.id: lab.initial_state()}, progress={lab.id: progress}, variant=variant, rules=Rules(attempts=attempts)
    )
    return frozenset(
        number
        for number, step in enumerate(playing.current_lesson(document, lab.id).steps, 1)
        if step.covers
        and playing.has_attempts(document, lab.id, step)
        and not (playing.work_on(document, lab.id, step).uncovered or playing.is_done(document, lab, step))
    )


def covered_names(document: Document, lab: Lab[Any]) -> dict[str, Text]:
    """With the reason for each. Of the steps that cover it, that names the present one, or else the first."""
    present = document.progress_in(lab.id).step
    by_urgency = sorted(_covering_now(document, lab), key=lambda each: (each[0] != present, each[0]))

    def reason(number: int) -> Text:
        if document.rules.shows_answers:
            return _("Covered until you finish step {number} of the guide, or press “Uncover”.", number=number)
        return _("Covered until you finish step {number} of the guide.", number=number)

    return {name: reason(number) for number, step in reversed(by_urgency) for name in step.covers}


def uncover(document: Document, lab: Lab[Any], names: Collection[str]) -> Document:
    for _number, step in _covering_now(document, lab):
        if any(name in names for name in step.covers):
            document = playing.with_work(document, lab.id, step, uncovered=True)
    return document


def cover(scene: Scene, covered: Mapping[str, Text]) -> Scene:
    return replace(
        scene,
        exhibits={
            name: Absent(covered[name]) if name in covered else content for name, content in scene.exhibits.items()
        },
        readings=tuple(
            replace(each, value=None, reason=covered[each.name]) if each.name in covered else each
            for each in scene.readings
        ),
        notices=tuple(each for each in scene.notices if each.warning or NOTICES not in covered),
    )
