"""Finds a lesson: the built-in one, or an instructor's file or text."""

from functools import cache, lru_cache
from pathlib import Path

from practilab.core.base.file_errors import unreadable
from practilab.core.base.text import InputError, _
from practilab.core.course.lessons.checking import check_lesson
from practilab.core.course.lessons.format import Lesson, parse
from practilab.resources import FOLDER

_LONGEST = 500_000


@cache
def _built_in(lab_id: str) -> Lesson:
    path = FOLDER / "lessons" / f"{lab_id}.toml"
    return parse(path.read_text(encoding="utf-8")) if path.exists() else Lesson(lab_id, "", "", ())


def check_length(length: int) -> None:
    if length > _LONGEST:
        raise InputError(_("A lesson can be at most {limit} kB long.", limit=_LONGEST // 1000))


@lru_cache(maxsize=8)
def parse_lesson(text: str) -> Lesson:
    check_length(len(text))
    lesson = parse(text)
    check_lesson(lesson)
    return lesson


def lesson_of(lab_id: str, text: str = "") -> Lesson:
    """The instructor's lesson with this text, or else the lab's own, which has no steps if none is written."""
    lesson = parse_lesson(text) if text else _built_in(lab_id)
    if lesson.lab != lab_id:
        raise InputError(_("The lesson is for another lab."))
    return lesson


def read_lesson_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            return file.read(_LONGEST + 1)
    except OSError as error:
        raise unreadable(path, error) from None
    except UnicodeError:
        raise InputError(_("A lesson must be saved in the encoding UTF-8.")) from None
