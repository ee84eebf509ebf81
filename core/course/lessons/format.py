"""A lesson is a TOML file. This reads one, and names the place of any mistake in it."""

import re
import tomllib
from collections.abc import Callable
from typing import Annotated

import msgspec

from practilab.core.base.text import InputError, Text, _
from practilab.core.framework.parameters import Value
from practilab.core.framework.scene import ListMark, Math, Prose, Strong

Words = str | Annotated[dict[Annotated[str, msgspec.Meta(pattern="^[a-z]{2}$")], str], msgspec.Meta(min_length=1)]
"""One text, or a text for each language."""


class _Part(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Alternative(_Part, frozen=True):
    """`right` is yes, no, or a condition on the readouts."""

    text: Words
    right: bool | str = False


class Slip(_Part, frozen=True):
    """The number that a usual mistake gives, and what to say to it."""

    value: str
    advice: Words


class Question(_Part, frozen=True):
    """Asks for the number that the formula `value` gives, for one of `choices`, or for a `written` answer.

    `hint` follows a wrong answer, and `why` a right one.
    """

    ask: Words
    hint: Words = ""
    why: Words = ""
    value: str = ""
    tolerance: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.02
    margin: Annotated[float, msgspec.Meta(ge=0)] = 0.0
    choices: Annotated[tuple[Alternative, ...], msgspec.Meta(max_length=8)] = ()
    then: dict[str, Value] = {}
    written: bool = False
    slips: Annotated[tuple[Slip, ...], msgspec.Meta(max_length=8)] = ()


class Entry(_Part, frozen=True):
    """An exhibit for the report. It shows the step's scene, changed by `set`, unless it is taken `as_left`."""

    exhibit: str
    caption: Words = ""
    says: Words = ""
    set: dict[str, Value] = {}
    as_left: bool = False


class Claim(_Part, frozen=True):
    """Something that a step's text says of its scene, as a condition that can be checked."""

    holds: str
    then: dict[str, Value] = {}


class CarriedTable(_Part, frozen=True):
    """The instructor's data, as the text of a CSV file."""

    name: str
    text: str


class Step(_Part, frozen=True):
    id: str
    title: Words
    text: Words
    page: str = ""
    set: dict[str, Value] = {}
    example: str = ""
    own: bool = False
    keep: bool = False
    point: str = ""
    study: str = ""
    report: tuple[str | Entry, ...] = ()
    question: Question | None = None
    claims: tuple[Claim, ...] = ()
    change: dict[str, Value] = {}
    worksheet: str = ""
    covers: tuple[str, ...] = ()
    own_study: bool = False
    section: Words = ""
    table: str = ""
    x: tuple[str, ...] = ()
    y: tuple[str, ...] = ()
    block: str | None = None

    @property
    def has_study(self) -> bool:
        return bool(self.study or self.own_study)

    @property
    def entries(self) -> tuple[Entry, ...]:
        return tuple(Entry(each, as_left=True) if isinstance(each, str) else each for each in self.report)


class Lesson(_Part, frozen=True):
    lab: str
    title: Words
    goal: Words
    steps: Annotated[tuple[Step, ...], msgspec.Meta(min_length=1, max_length=100)]
    procedure: Annotated[tuple[Words, ...], msgspec.Meta(max_length=10)] = ()
    formulas: Words = ""
    task: Words = ""
    data: tuple[Entry, ...] = ()
    tables: Annotated[tuple[CarriedTable, ...], msgspec.Meta(max_length=100)] = ()


_PLACEHOLDER = re.compile(r"\$[^$]+\$|\{\{([^{}]+)\}\}")


def placeholders(text: str) -> list[str]:
    """In what an entry `says`, {{h}} stands for the value of an expression. Within a formula it is only LaTeX."""
    return list(filter(None, _PLACEHOLDER.findall(text)))


def filled(text: str, value_of: Callable[[str], str]) -> str:
    return _PLACEHOLDER.sub(lambda found: value_of(found[1]) if found[1] else found[0], text)


def in_language(words: Words, language: str) -> str:
    return words if isinstance(words, str) else words.get(language) or words.get("en") or next(iter(words.values()))


def prose_of(words: Words, language: str) -> Prose:
    """A blank line parts paragraphs, $…$ is a formula in LaTeX, **…** is bold, and “- ” or “1. ” starts an item."""

    def piece(text: str) -> Text | Math | Strong:
        if len(text) > 2 and text[0] == text[-1] == "$":
            return Math((text[1:-1],))
        text = re.sub(r" ([=<>≤≥]) ", "\u00a0\\1\u00a0", text)  # A line should not break inside “n = 30”.
        text = re.sub(r"\|(?=\S)", "|\u2060", text)  # Nor after a bar of “|t|”.
        return Strong(text[2:-2]) if len(text) > 4 and text[:2] == text[-2:] == "**" else text

    def paragraph(mark: str, text: str) -> tuple[Text | Math | Strong, ...]:
        texts = re.split(r"(\$[^$]+\$|\*\*[^*]+\*\*)", " ".join(filter(None, re.split(r"[ \t\r\n]", text))))
        pieces = tuple(piece(each) for each in texts if each)
        return (ListMark(f"{mark.replace('-', '•')}\u2002"), *pieces) if mark else pieces

    blocks = re.split(r"\n\s*\n", in_language(words, language))
    return Prose(tuple(filter(None, (paragraph(*item) for block in blocks for item in _items(block)))))


def _items(block: str) -> list[tuple[str, str]]:
    """Each item with its mark, after the text that leads to them. One mark alone may be where a line was wrapped."""
    found = re.finditer(r"\$[^$]+\$|^[ \t]*(-|\d{1,2}\.)[ \t]+", block, re.MULTILINE)
    marks = [each for each in found if each[1]]
    if len(marks) < 2:
        return [("", block)]
    ends = [*(mark.start() for mark in marks), len(block)]
    return [
        ("", block[: ends[0]]),
        *((mark[1], block[mark.end() : end]) for mark, end in zip(marks, ends[1:], strict=True)),
    ]


def in_each_language(key: str, words: Words) -> list[tuple[str, str]]:
    """Each text with its full key, such as text.ru."""
    return [(key, words)] if isinstance(words, str) else [(f"{key}.{code}", text) for code, text in words.items()]


def entries_of(part: Lesson | Step) -> tuple[Entry, ...]:
    return part.data if isinstance(part, Lesson) else part.entries


def rich_texts(part: Lesson | Step) -> list[tuple[str, str]]:
    """The texts that may hold formulas, with their keys."""
    if isinstance(part, Lesson):
        named = {"goal": part.goal, "formulas": part.formulas, "task": part.task}
    else:
        named = {"text": part.text}
        if question := part.question:
            named |= {"question.ask": question.ask, "question.hint": question.hint, "question.why": question.why}
            named |= {f"question.slips {number}": slip.advice for number, slip in enumerate(question.slips, 1)}
    named |= {f"says {number}": entry.says for number, entry in enumerate(entries_of(part), 1)}
    return [each for key, words in named.items() for each in in_each_language(key, words)]


def plain_texts(part: Lesson | Step) -> list[tuple[str, str]]:
    """The texts that are shown as they are typed, with their keys."""
    if isinstance(part, Lesson):
        key, listed = "procedure", part.procedure
    else:
        key, listed = "question.choices", tuple(each.text for each in part.question.choices) if part.question else ()
    named = {"title": part.title} | {f"{key} {number}": words for number, words in enumerate(listed, 1)}
    named |= {f"caption {number}": entry.caption for number, entry in enumerate(entries_of(part), 1)}
    if isinstance(part, Step):
        named["section"] = part.section
    return [each for key, words in named.items() for each in in_each_language(key, words)]


def place_of(number: int, step: Step) -> Text:
    return _("Step {number} ({name})", number=number, name=step.id)


def parse(text: str) -> Lesson:
    try:
        return msgspec.convert(tomllib.loads(text), Lesson)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        # The library counts from 0, and people from 1.
        problem = re.sub(r"\[(\d+)\]", lambda found: f" {int(found[1]) + 1}", str(error))
        problem = problem.replace("$.", "").replace("`", "")
        raise InputError(_("The lesson has a mistake: {problem}.", problem=problem[:300])) from None
