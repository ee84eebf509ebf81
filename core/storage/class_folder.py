"""A folder of hand-ins. They are only read; the instructor's own marks go to one file beside them."""

import os
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from practilab.core.base.file_errors import unreadable
from practilab.core.base.text import InputError, _, printable
from practilab.core.course.grading.assignment import awaits_student
from practilab.core.course.grading.gradebook import Gradebook, Remark, compared
from practilab.core.course.grading.hand_in import Marker, Row
from practilab.core.course.lessons.loading import read_lesson_text
from practilab.core.course.lessons.playing import open_lesson
from practilab.core.framework.document import Document
from practilab.core.labs import new_document
from practilab.core.storage.saving import open_document
from practilab.core.storage.writing import SUFFIX, write_file

NOTES = "practilab-marks.json"
MOST_FILES = 5000


class Notes(msgspec.Struct, frozen=True):
    """`assignment` is the path of the instructor's file, from the folder."""

    version: Literal[1]
    assignment: Annotated[str, msgspec.Meta(pattern=r"^[^\x00]*$")] = ""
    remarks: tuple[Remark, ...] = ()


def read_notes(folder: Path) -> Notes:
    path = folder / NOTES
    try:
        return msgspec.json.decode(path.read_bytes(), type=Notes)
    except (FileNotFoundError, NotADirectoryError):
        return Notes(1)
    except OSError as error:
        raise unreadable(path, error) from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        message = _(
            "Your marks in {path} cannot be read: {problem}. Mend the file or move it away.",
            path=str(path),
            problem=str(error),
        )
        raise InputError(message) from None


def _update_notes(folder: Path, **changes: object) -> None:
    notes = msgspec.structs.replace(read_notes(folder), **changes)
    write_file(folder / NOTES, msgspec.json.format(msgspec.json.encode(notes), indent=1))


def keep_remark(folder: Path, remark: Remark) -> None:
    """It joins those on the disk, where another window may have added some."""
    _update_notes(folder, remarks=remark.among(read_notes(folder).remarks))


def remember_assignment(folder: Path, path: Path) -> None:
    """A relative path still holds when both are moved together. Two drives have none."""
    folder, path = folder.resolve(), path.resolve()
    name = os.path.relpath(path, folder) if path.drive == folder.drive else path
    _update_notes(folder, assignment=Path(name).as_posix())


def remembered_assignment(folder: Path) -> Path | None:
    name = read_notes(folder).assignment
    return (folder / name).resolve() if name else None


def open_assignment(path: Path | None) -> Document:
    """From an assignment's file or a lesson's. With neither, it is the built-in lessons."""
    if path and path.suffix.lower() == ".toml":
        return open_lesson(new_document(), read_lesson_text(path))[0]
    return open_document(path) if path else new_document()


def mark_folder(
    folder: Path, assignment_path: Path | None, language: str, progress: Callable[[float], object]
) -> Gradebook:
    """Progress runs from 0 to 1."""
    remarks, assignment = read_notes(folder).remarks, open_assignment(assignment_path)
    if assignment_path and (student := assignment.title_page.student.strip()):
        message = _(
            "{name} is a student's work ({student}). Choose the assignment that you handed out.",
            name=assignment_path.name,
            student=printable(student),
        )
        raise InputError(message)
    paths = [
        path for path in _hand_ins(folder) if not (assignment_path and path.resolve() == assignment_path.resolve())
    ]
    if not paths:
        raise InputError(_("There is no saved work in {path} or its subfolders.", path=str(folder)))
    marker, rows = Marker(assignment, language), []
    for done, path in enumerate(paths, 1):
        rows += _mark_file(marker, path, path.relative_to(folder).as_posix())
        progress(done / len(paths))
    return Gradebook(assignment, compared(rows), remarks)


def _hand_ins(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise InputError(_("There is no folder {path}.", path=str(folder)))
    found = list(islice(filter(_is_saved_work, folder.rglob("*")), MOST_FILES + 1))
    if len(found) > MOST_FILES:
        raise InputError(_("At most {limit} files can be marked at once.", limit=MOST_FILES))
    return sorted(found, key=lambda path: path.as_posix().casefold())


def _is_saved_work(path: Path) -> bool:
    """A zip made on a Mac has a small “._” twin of every file."""
    return path.suffix.lower() == SUFFIX and not path.name.startswith("._") and path.is_file()


def _mark_file(marker: Marker, path: Path, name: str) -> list[Row]:
    name = name.encode(errors="replace").decode()  # A name from an old zip may not be valid Unicode.
    try:
        if awaits_student(work := open_document(path)):
            return [Row(name, facts=(_("This is an assignment that nobody has begun."),))]
        return marker.rows(work, name)
    except InputError as error:
        return [Row(name, facts=(error.message,))]
    except Exception as error:  # Whatever one file holds, the rest of the class must be marked.
        return [Row(name, facts=(_("It could not be marked: {problem}", problem=repr(error)[:200]),))]
