"""Sets up whatever is missing, then starts Practilab or its tests.

python3 start.py [ARGUMENTS]              runs practilab
python3 start.py test [PYTEST ARGUMENTS]  runs the tests
python3 start.py benchmark [PARTS]        times Practilab beside its peers
python3 start.py installer                builds the Windows installer and zip, on Debian
python3 start.py wine [PYTEST ARGUMENTS]  installs and tests them under Wine
python3 start.py versions                 runs the tests on the lowest versions, and on the newest Python
"""

from __future__ import annotations  # lets an old Python get as far as the version check

import hashlib
import importlib.util
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
OLDEST_PYTHON = (3, 11)
TOOLS = {
    "test": ("[dev]", ["-m", "pytest"]),
    "benchmark": ("[benchmark]", ["tests/benchmarks"]),
    "installer": ("[installer]", [".ci/installer.py"]),
    "wine": ("[installer]", [".ci/wine.py"]),
    "versions": ("[installer]", [".ci/versions.py"]),
}
SYSTEM_PACKAGES = {
    "installer": ["nsis", "gcc-mingw-w64-x86-64-win32"],
    "wine": ["wine", "wine64", "fonts-liberation", "locales", "xvfb", "xdotool", "gcc-mingw-w64-x86-64-win32"],
}


def say(text: str) -> None:
    # Standard output is kept for results, which may be JSON.
    print(text, file=sys.stderr, flush=True)


def succeeds(*command: str | Path, quietly: bool = False) -> bool:
    output = subprocess.DEVNULL if quietly else sys.stderr
    try:
        return subprocess.call(command, stdout=output, stderr=output) == 0
    except OSError:
        return False


def install_system_packages(for_tool: list[str]) -> None:
    system = runpy.run_path(str(ROOT / "app" / "system" / "system_libraries.py"))
    if not system["is_debian"]():
        return
    packages = system["missing_for_everything"]()
    packages += [package for package in for_tool if not succeeds("dpkg", "--status", package, quietly=True)]
    if importlib.util.find_spec("ensurepip") is None and not has_pip():
        packages.append(f"python3.{sys.version_info.minor}-venv")
    if not packages:
        return
    say(f"Installing the system packages that Practilab lacks: {' '.join(packages)}")
    sudo = ["sudo"] if os.geteuid() != 0 and shutil.which("sudo") else []
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-q", "-o", "DPkg::Lock::Timeout=120"]
    succeeds(*apt, "update")  # one dead source fails this, yet the others may serve
    names = [current_name(package) for package in packages]
    if not succeeds(*apt, "install", "-y", "--no-install-recommends", *names):
        # Carry on: not every command needs them, and those that do will say so.
        say(f"They were not installed. Ask an administrator to run: apt-get install {' '.join(names)}")


def current_name(package: str) -> str:
    """Debian 13 and Ubuntu 24.04 added t64 to the names of some libraries."""
    renamed = f"{package}t64"
    return renamed if succeeds("apt-cache", "show", renamed, quietly=True) else package


def has_pip() -> bool:
    return succeeds(PYTHON, "-m", "pip", "--version", quietly=True)


def install_project(extra: str) -> None:
    """Install into .venv, unless this pyproject.toml was already installed from this folder."""
    stamp = ENVIRONMENT / "installed.txt"
    project = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    installed = stamp.read_text() if PYTHON.exists() and stamp.exists() else ""
    if installed.startswith(project) and extra in installed:
        return
    if not has_pip():
        say(f"Making a Python environment in {ENVIRONMENT}")
        if not succeeds(sys.executable, "-m", "venv", ENVIRONMENT):
            sys.exit(f"The environment could not be made. Delete {ENVIRONMENT} and try again.")
    say("Installing Practilab and its Python packages. The first time, this takes a few minutes.")
    target = f"{ROOT}{extra}"
    if not succeeds(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", target):
        sys.exit("The installation failed: see pip's message above, and check the network connection.")
    stamp.write_text((installed if installed.startswith(project) else project) + extra)


def hand_over(program: Path, arguments: list[str]) -> None:
    command = [str(program), *arguments]
    if os.name == "nt":  # there exec returns to the shell at once and loses the exit code
        sys.exit(subprocess.call(command))
    os.execv(program, command)


def main(arguments: list[str]) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Practilab needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    tool = arguments[0] if arguments else ""
    extra, runner = TOOLS.get(tool, ("", []))
    install_system_packages(SYSTEM_PACKAGES.get(tool, []))
    install_project(extra)
    if runner:
        os.chdir(ROOT)
        hand_over(PYTHON, [*runner, *arguments[1:]])
    else:
        hand_over(PROGRAMS / "practilab", arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
