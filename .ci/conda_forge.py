"""Fetches a Python other than the one that is running."""

import shutil
import subprocess
import sys
from pathlib import Path


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def conda_python(prefix: Path, python: str, *options: str) -> Path:
    if not shutil.which("micromamba"):
        sys.exit("This takes Python from conda-forge with micromamba. Install micromamba, and run it again.")
    channel = ("--override-channels", "--channel", "conda-forge")
    run("micromamba", "create", "--quiet", "--yes", "--prefix", prefix, *channel, *options, python)
    return prefix
