"""What the tests of lessons and of the guide share."""

import re
from pathlib import Path

from practilab.core.course.lessons.marking import expected_number, right_choices

_MANUAL = (Path(__file__).parent.parent / "docs" / "lessons.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", _MANUAL, re.DOTALL)[1]
SMALL_FILE = Path(__file__).parent / "data" / "lessons" / "small.toml"
SMALL = SMALL_FILE.read_text(encoding="utf-8")


def answers(lab, state, question):
    """The right answer, as a student would round it, and some wrong ones."""
    if question.written:
        return "It grows.", [" "]
    if question.choices:
        (right,) = right_choices(lab, state, question)
        return right, [index for index in range(len(question.choices)) if index != right]
    right = expected_number(lab, state, question)
    miss = (0.13 + question.tolerance) * abs(right) + 1.5 * question.margin
    return float(f"{right:.4g}"), [right + miss, right - miss]
