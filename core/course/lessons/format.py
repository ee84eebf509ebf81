"""A lesson is a TOML file. This reads one, and names the place of any mistake in it."""

import re
import tomllib
from typing import Annotated

import msgspec

from practilab.core.base.text import InputError, Text, _
from practilab.core.framework.parameters import Value
from practilab.core.framework.scene import Math, Prose, Strong

Words = str | Annotated[dict[Annotated[str, msgspec.Meta(pattern="^[a-z]{2}$")], str], msgspec.Meta(min_length=1)]
"""One text, or a text for each language."""


class _Part(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Alternative(_Part, frozen=True):
    """`right` is yes, no, or a condition on the readouts."""

    text: Words
    right: bool | str = False


class Question(_Part, frozen=True):
    """Asks for the number that the formula `value` gives, or for one of `choices`.

    `hint` follows a wrong answer, and `why` a right one.
    """

    ask: Words
    hint: Words
    why: Words = ""
    value: str = ""
    tolerance: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.02
    margin: Annotated[float, msgspec.Meta(ge=0)] = 0.0
    choices: Annotated[tuple[Alternative, ...], msgspec.Meta(max_length=8)] = ()
    then: dict[str, Value] = {}


class Claim(_Part, frozen=True):
    """Something that a step's text says of its scene, as a condition that can be checked."""

    holds: str
    then: dict[str, Value] = {}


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
    report: tuple[str, ...] = ()
    question: Question | None = None
    claims: tuple[Claim, ...] = ()


class Lesson(_Part, frozen=True):
    lab: str
    title: Words
    goal: Words
    steps: Annotated[tuple[Step, ...], msgspec.Meta(min_length=1, max_length=100)]
    procedure: Annotated[tuple[Words, ...], msgspec.Meta(max_length=10)] = ()
    formulas: Words = ""


def in_language(words: Words, language: str) -> str:
    return words if isinstance(words, str) else words.get(language) or words.get("en") or next(iter(words.values()))


def prose_of(words: Words, language: str) -> Prose:
    """A blank line parts paragraphs, $…$ is a formula in LaTeX, and **…** is bold."""

    def piece(text: str) -> Text | Math | Strong:
        if len(text) > 2 and text[0] == text[-1] == "$":
            return Math((text[1:-1],))
        text = re.sub(r" ([=<>≤≥]) ", "\u00a0\\1\u00a0", text)  # A line should not break inside “n = 30”.
        text = re.sub(r"\|(?=\S)", "|\u2060", text)  # Nor after a bar of “|t|”.
        return Strong(text[2:-2]) if len(text) > 4 and text[:2] == text[-2:] == "**" else text

    paragraphs = (
        " ".join(filter(None, re.split(r"[ \t\r\n]", text)))
        for text in re.split(r"\n\s*\n", in_language(words, language))
    )
    split = (re.split(r"(\$[^$]+\$|\*\*[^*]+\*\*)", text) for text in paragraphs if text)
    return Prose(tuple(tuple(piece(text) for text in texts if text) for texts in split))


def in_each_language(key: str, words: Words) -> list[tuple[str, str]]:
    """Each text with its full key, such as text.ru."""
    return [(key, words)] if isinstance(words, str) else [(f"{key}.{code}", text) for code, text in words.items()]


def rich_texts(part: Lesson | Step) -> list[tuple[str, str]]:
    """The texts that may hold formulas, with their keys."""
    if isinstance(part, Lesson):
        named = {"goal": part.goal, "formulas": part.formulas}
    else:
        named = {"text": part.text}
        if question := part.question:
            named |= {"question.ask": question.ask, "question.hint": question.hint, "question.why": question.why}
    return [each for key, words in named.items() for each in in_each_language(key, words)]


def plain_texts(part: Lesson | Step) -> list[tuple[str, str]]:
    """The texts that are shown as they are typed, with their keys."""
    if isinstance(part, Lesson):
        key, listed = "procedure", part.procedure
    else:
        key, listed = "question.choices", tuple(each.text for each in part.question.choices) if part.question else ()
    named = {"title": part.title} | {f"{key} {number}": words for number, words in enumerate(listed, 1)}
    return [each for key, words in named.items() for each in in_each_language(key, words)]


def place_of(number: int, step: Step) -> Text:
    return _("Step {number} ({name})", number=number, name=step.id)


def parse(text: str) -> Lesson:
    try:
        return msgspec.convert(tomllib.loads(text), Lesson)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        # The library counts from 0, and people from 1.
        problem = (
            re.sub(r"\[(\d+)\]", lambda found: f" {int(found[1]) + 1}", str(error)).replace("$.", "").replace("`", "")
        )
        raise InputError(_("The lesson has a mistake: {problem}.", problem=problem[:300])) from None
