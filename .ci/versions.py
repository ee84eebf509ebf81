"""Runs the tests on the lowest versions that pyproject.toml allows, and on the newest of everything.

python3 start.py versions [PYTEST ARGUMENTS]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from conda_forge import conda_python, run

ROOT = Path(__file__).parents[1]
# The second is the newest Python that conda-forge has.
TRIALS = {"lowest-direct": "python=3.11", "highest": "python"}


def passes(resolution: str, python: str, arguments: list[str]) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        program = conda_python(Path(folder, "python"), python) / "bin" / "python"
        packages = ("--resolution", resolution, "--editable", f"{ROOT}[dev]")
        run(sys.executable, "-m", "uv", "pip", "install", "--python", program, *packages)
        run(program, "--version")
        return subprocess.call([program, "-m", "pytest", *arguments], cwd=ROOT) == 0


if __name__ == "__main__":
    failed = [resolution for resolution, python in TRIALS.items() if not passes(resolution, python, sys.argv[1:])]
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
