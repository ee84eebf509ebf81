"""The practilab command: its arguments. The work is done in commands.py and launch.py."""

import argparse
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from practilab.app.system.imports import quicken_imports
from practilab.app.system.language import set_language, tr, usual_language
from practilab.app.system.streams import checked_streams
from practilab.core.base.text import LANGUAGES, InputError, Text, _


def main(arguments: Sequence[str] | None = None) -> int:
    # The matrices are small or thin: more threads only wait on each other, and on the window.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        with checked_streams():
            return _run(sys.argv[1:] if arguments is None else arguments)
    except InputError as error:
        with suppress(InputError, BrokenPipeError), checked_streams():
            print(f"practilab: {tr(error.message)}", file=sys.stderr)
        return 2
    except (KeyboardInterrupt, BrokenPipeError):
        return 130


def _run(arguments: Sequence[str]) -> int:
    early = argparse.ArgumentParser(prog="practilab", add_help=False)
    _add_language(early)
    chosen, rest = early.parse_known_args(arguments)
    is_command = bool(rest) and rest[0] in _COMMANDS
    with suppress(ImportError):  # If Qt cannot load, the checks before its start will say why.
        set_language(chosen.lang or usual_language(window=not is_command))
    quicken_imports()
    argparse._ = lambda text: tr(_PARSER_WORDS.get(text, text))  # type: ignore[attr-defined]
    if is_command:
        from practilab.app import commands

        getattr(commands, rest[0])(_command_parser(rest[0]).parse_intermixed_args(rest[1:]))
        return 0
    options = _window_parser().parse_args(rest)
    if options.version:
        from importlib.metadata import version

        print("practilab", version("practilab"))
        return 0
    from practilab.app.launch import open_window

    return open_window(options.file, options.lab)


_COMMANDS = {
    "run": _("print a lab's readouts"),
    "predict": _("print the estimate at given x, as CSV"),
    "export": _("write each of a lab's figures"),
    "report": _("write a lab's report as DOCX or PDF"),
    "slides": _("write a lecture's scenes as PDF or PNG slides"),
    "answers": _("print the answer key to variants"),
    "mark": _("mark a folder of hand-ins"),
    "study": _("run a ready-made study, or list them"),
}


def _lab_ids() -> tuple[str, ...]:
    from practilab.core.labs import LABS

    return tuple(LABS)


# argparse has no catalogue of its own, so its words go through ours.
_PARSER_WORDS: dict[str, Text] = {
    message.id: message
    for message in (
        _("usage: "),
        _("positional arguments"),
        _("options"),
        _("show this help message and exit"),
        _("%(prog)s: error: %(message)s\n"),
        _("the following arguments are required: %s"),
        _("unrecognized arguments: %s"),
        _("argument %(argument_name)s: %(message)s"),
        _("invalid choice: %(value)r (choose from %(choices)s)"),
        _("invalid %(type)s value: %(value)r"),
        _("ignored explicit argument %r"),
        _("expected one argument"),
        _("expected at least one argument"),
    )
}


def _add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lang", choices=LANGUAGES, help=tr(_("the language; by default, the system's")))


def _window_parser() -> argparse.ArgumentParser:
    lines = (f"  {name:9}{tr(purpose)}" for name, purpose in _COMMANDS.items())
    parser = argparse.ArgumentParser(
        "practilab",
        description=tr(_("Open the laboratory for the practicum “Methods of data analysis”.")),
        epilog="\n".join([tr(_("Commands that need no display (each has --help):")), *lines]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help=tr(_("saved work")))
    parser.add_argument("--version", action="store_true", help=tr(_("print the version")))
    parser.add_argument("--lab", choices=_lab_ids(), help=tr(_("the tab to start on")))
    _add_language(parser)
    return parser


def _command_parser(command: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(f"practilab {command}", description=tr(_COMMANDS[command]))
    add = parser.add_argument
    _add_language(parser)
    if command == "slides":
        add("file", type=Path, metavar="FILE", help=tr(_("saved work")))
        add("-o", "--output", type=Path, required=True, metavar="PATH", help=tr(_("a .pdf file, or a folder for PNG")))
        add("--dark", action="store_true", help=tr(_("use the dark theme")))
        return parser
    if command in ("mark", "answers"):
        add("--assignment", type=Path, metavar="FILE", help=tr(_("your own copy of the assignment, or a lesson")))
    if command == "mark":
        add("folder", type=Path, metavar="FOLDER", help=tr(_("the folder of saved work, with its subfolders")))
        add("-o", "--output", type=Path, required=True, metavar="PATH", help=tr(_("a .csv or .xlsx file")))
        return parser
    add("lab", choices=_lab_ids(), help=tr(_("the lab")))
    if command == "answers":
        add("--variants", required=True, metavar="1-30", help=tr(_("numbers and ranges, such as 1-30 or 3,7")))
        add("--questions", action="store_true", help=tr(_("print the answer to each question of the lesson")))
        add("--samples", type=Path, metavar="FOLDER", help=tr(_("also write each variant's sample to this folder")))
        return parser
    if command == "report":
        add("-o", "--output", type=Path, required=True, metavar="PATH", help=tr(_("a .docx or .pdf file")))
        add(
            "--collected",
            action="store_true",
            help=tr(_("use the lesson's and the added items of FILE, not the current figures")),
        )
    if command == "study":
        add("name", nargs="?", metavar="NAME", help=tr(_("the study; leave it out to see the list")))
        add("--repeats", type=int, help=tr(_("how many samples to average over")))
        add("-o", "--output", type=Path, metavar="CSV", help=tr(_("also write the table to this file")))
    else:
        add("file", nargs="?", type=Path, metavar="FILE", help=tr(_("saved work")))
        add("--variant", type=int, metavar="N", help=tr(_("use this variant's sample")))
        add("--reveal", action="store_true", help=tr(_("show the variant's truth")))
        _add_table_options(parser)
    add("--set", nargs="+", action="extend", default=[], metavar="NAME=VALUE", help=tr(_("set parameters")))
    if command in ("run", "study"):
        add("--json", action="store_true", help=tr(_("print JSON, with unrounded numbers")))
    if command == "predict":
        # Before Python 3.13 a value such as -1e3 or -3..7 would be taken for an option.
        parser._negative_number_matcher = re.compile(r"-[.,]?\d")
        add("--at", nargs="+", action="extend", metavar="X", help=tr(_("values of x, or a grid such as 0..10")))
        add("--residuals", action="store_true", help=tr(_("print the sample's fitted values and residuals instead")))
    if command == "export":
        add("-o", "--output", type=Path, required=True, metavar="FOLDER", help=tr(_("the folder to write to")))
        add("--format", choices=("png", "svg", "pdf"), default="png", help=tr(_("the file format")))
        add(
            "--size", nargs=2, type=float, default=(170, 105), metavar=("WIDTH", "HEIGHT"), help=tr(_("in millimetres"))
        )
        add("--dpi", type=float, default=300, help=tr(_("dots per inch, for PNG")))
        add("--mono", action="store_true", help=tr(_("black and white")))
    return parser


def _add_table_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(tr(_("your own data"))).add_argument
    add("--data", type=Path, metavar="TABLE", help=tr(_("a text table or a workbook")))
    add_list = partial(add, nargs="+", action="extend", default=[], metavar="COLUMN")
    add_list("--x", help=tr(_("the input columns, by name or number")))
    add_list("--y", help=tr(_("the output column, or its replicates")))
    add("--block", metavar="COLUMN", help=tr(_("the block column of an experiment, or none")))
    add("--count", metavar="COLUMN", help=tr(_("the frequencies of a sample's values, or none")))
    add("--dates", choices=("day-first", "month-first"), help=tr(_("how to read a date such as 03/04/2025")))
    add_list("--exclude", type=int, metavar="LINE", help=tr(_("leave out the rows on these lines")))
    add_list("--include", type=int, metavar="LINE", help=tr(_("keep these rows, though they look like totals")))
    add("--sheet", help=tr(_("the workbook's sheet")))
    add("--separator", help=tr(_("one sign, or tab, space, comma, semicolon or none")))
    add("--decimal", help=tr(_("point or comma")))
    add("--encoding", help=tr(_("such as utf-8 or cp1251")))
    add("--header", action=argparse.BooleanOptionalAction, help=tr(_("whether the first row holds names")))
