"""Marking 120 files by the built-in lessons, from the start of the command to its spreadsheet."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import duration, print_header, print_row

sys.path.append(str(Path(__file__).parents[1]))
from hand_ins import hand_in, played

from practilab.core.labs import LABS, new_document

CLASSES = {
    "30 variants, a file for each lab": [(variant, [lab]) for variant in range(1, 31) for lab in LABS],
    "120 variants, all four labs in each file": [(variant, list(LABS)) for variant in range(1, 121)],
}


def main():
    print_header("Hand-ins", "`practilab mark`")
    for title, files in CLASSES.items():
        with tempfile.TemporaryDirectory() as folder:
            for number, (variant, labs) in enumerate(files):
                work = new_document()
                for lab in labs:
                    work = played(work, f"Student {variant}", variant, lab)
                hand_in(Path(folder, f"{number}.practilab"), work)
            command = [sys.executable, "-c", "from practilab.app.cli import main; main()", "mark", folder]
            began = time.perf_counter()
            subprocess.run([*command, "-o", Path(folder, "marks.xlsx")], check=True, capture_output=True)
            print_row(title, duration(time.perf_counter() - began))
