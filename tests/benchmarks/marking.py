"""Marking 120 files by the built-in lessons, from the start of the command to its spreadsheet."""

import sys
import tempfile
from pathlib import Path

from timing import duration, practilab, print_header, print_row, verdict

sys.path.append(str(Path(__file__).parents[1]))
from hand_ins import hand_in, played

from practilab.core.labs import LABS, new_document

CLASSES = {
    "30 variants, a file for each lab": [(variant, [lab]) for variant in range(1, 31) for lab in LABS],
    "120 variants, all four labs in each file": [(variant, list(LABS)) for variant in range(1, 121)],
}
MOST_SECONDS = 10


def write_class(folder, files):
    for number, (variant, labs) in enumerate(files):
        work = new_document()
        for lab in labs:
            work = played(work, f"Student {variant}", variant, lab)
        hand_in(Path(folder, f"{number}.practilab"), work)


def main():
    print_header("Hand-ins", "`practilab mark`", "Target")
    for title, files in CLASSES.items():
        with tempfile.TemporaryDirectory() as folder:
            write_class(folder, files)
            seconds = practilab("mark", folder, "-o", Path(folder, "marks.xlsx"))
            print_row(title, duration(seconds), verdict(f"{MOST_SECONDS} s", seconds < MOST_SECONDS))
