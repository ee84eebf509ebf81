"""Tries the built installer under Wine, as a Russian user would, and runs the tests on what it installed.

python3 start.py wine [PYTEST ARGUMENTS]

Wine's own folder, with the walk's screenshots and reports, is left in dist/wine.
"""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from conda_forge import run
from installer import BUILD, DIST, INSTALLER, PORTABLE, PROJECT, SOURCES
from windows_folder import TAG, install_packages

USER = "Иван"
HOME = DIST / "wine"
DRIVE = HOME / "prefix" / "drive_c"
PROFILE = DRIVE / "users" / USER
INSTALLED = PROFILE / "AppData" / "Local" / "Programs" / "Practilab"
SHORTCUTS = (
    PROFILE / "Desktop" / "Practilab.lnk",
    PROFILE / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Practilab.lnk",
)
WHOLE_LAB = "tests/app/window/test_whole_lab.py"
# Between them they use a worker process and every part of scipy that the program needs.
_COMMANDS = (
    "study doe plans --repeats=8",
    "run median --set model_formula=a*exp(-((x-b)/c)^2)",
    "run doe --set object=saddle",
    "predict median --data mcycle.csv --set quantile=0.9",
)
_ENVIRONMENT = {
    "PATH": os.environ["PATH"],
    "HOME": str(HOME),
    "USER": USER,
    "LC_ALL": "ru_RU.UTF-8",
    "LOCPATH": str(HOME),
    "WINEPREFIX": str(DRIVE.parent),
    "WINEDEBUG": "-all",
    # No dialog waits after a crash or offers a download. Wine's own C library lacks functions that numpy needs.
    "WINEDLLOVERRIDES": "winedbg.exe,mscoree,mshtml,winemenubuilder.exe=d;ucrtbase=n,b",
}


def wine(*command: str | Path, minutes: int = 3, **variables: str) -> int:
    """The output is passed on by `cat`, because Python under Wine cannot start with a file for it."""
    copier = subprocess.Popen(["cat"], stdin=subprocess.PIPE)
    assert copier.stdin
    with copier.stdin as pipe:
        limited = ["timeout", f"{minutes}m", "wine", *command]
        return subprocess.run(limited, env=_ENVIRONMENT | variables, input=b"", stdout=pipe, stderr=pipe).returncode


def check(claim: str, holds: bool) -> None:
    print(f"{'ok' if holds else 'FAILED'}: {claim}", flush=True)
    if not holds:
        sys.exit(1)


def soon(condition: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + 120
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.5)
    return condition()


def press(keys: str) -> bool:
    """With no window manager, only a click gives the window the keyboard."""
    return xdotool("mousemove", "700", "40", "click", "1", "key", keys)


def xdotool(*command: str) -> bool:
    return subprocess.run(["xdotool", *command], env=_ENVIRONMENT, capture_output=True).returncode == 0


@contextmanager
def new_windows() -> Iterator[None]:
    shutil.rmtree(HOME, ignore_errors=True)
    HOME.mkdir()
    run("localedef", "-i", "ru_RU", "-f", "UTF-8", HOME / _ENVIRONMENT["LC_ALL"])
    screen = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1366x768x24"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as display:
        assert display.stdout
        _ENVIRONMENT["DISPLAY"] = f":{int(display.stdout.readline())}"
        try:
            wine("wineboot", "--init")
            wine("winecfg", "-v", "win10")
            system = DRIVE / "windows" / "system32"
            stand_in = SOURCES / "wine8" / "random_bytes.c"
            run("x86_64-w64-mingw32-gcc", "-shared", stand_in, "-o", system / "bcryptprimitives.dll")
            (system / "ucrtbase.dll").unlink()
            shutil.copy(BUILD / "conda" / "ucrtbase.dll", system)
            yield
        finally:
            subprocess.run(["wineserver", "--kill"], env=_ENVIRONMENT)
            display.terminate()


def add_to_python(folder: Path, *extras: Path) -> None:
    """Only the list of places changes, so the installed files are what is tested."""
    places = [f"Z:{extra}" for extra in (*extras, SOURCES / "wine8")]
    usual = (BUILD / "Practilab" / f"{TAG}._pth").read_text("utf-8")
    (folder / f"{TAG}._pth").write_text("\n".join([*places, usual, "import site\n"]), "utf-8")


def test_tools() -> tuple[Path, Path]:
    """The tests compare with scipy.stats, which the program goes without."""
    wanted = PROJECT["optional-dependencies"]["dev"]
    install_packages(HOME / "tools", *(each for each in wanted if not each.startswith(("mypy", "ruff", "scipy-stubs"))))
    (scipy,) = (INSTALLED / "Lib" / "site-packages").glob("scipy-*.dist-info")
    install_packages(HOME / "scipy", "--no-deps", scipy.stem.replace("-", "=="))
    return HOME / "tools", HOME / "scipy"


def pytest(*arguments: str, **variables: str) -> bool:
    command = (INSTALLED / "python.exe", "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments)
    return wine(*command, minutes=60, **variables) == 0


def is_registered() -> bool:
    return wine("cmd", "/c", r"reg query HKCU\Software\Classes\.practilab >nul 2>&1") == 0


def try_opening(work: Path) -> None:
    """Wine does not see a user's own file types, so ours is copied to where it looks."""
    for key in (".practilab", "Practilab.Work"):
        wine("reg", "copy", rf"HKCU\Software\Classes\{key}", rf"HKLM\Software\Classes\{key}", "/s", "/f")
    wine("start", "/unix", work)
    title = ("search", "--onlyvisible", "--name", f"{work.stem}.*Practilab")
    check("a double click opens saved work", soon(lambda: xdotool(*title)))
    check("the installer leaves a running program alone", wine(INSTALLER, "/S") == 2)
    check("Ctrl+Q closes it", soon(lambda: press("ctrl+q") and not xdotool(*title)))


def try_portable() -> None:
    shutil.unpack_archive(PORTABLE, DRIVE / "Флешка")
    folder = DRIVE / "Флешка" / "Practilab"
    add_to_python(folder)
    wine("start", "/unix", folder / "Practilab.exe")
    check("the zip opens a window", soon(lambda: xdotool("search", "--onlyvisible", "--name", "Practilab")))
    check("its recovery copy stays with it", soon(lambda: press("F9") and any(folder.glob("Settings/*.practilab"))))


def main(arguments: list[str]) -> None:
    if not INSTALLER.exists():
        sys.exit("Build the installer first: python3 start.py installer")
    with new_windows():
        check("it installs", wine(INSTALLER, "/S") == 0 and is_registered())
        check("it adds the shortcuts", all(path.exists() for path in SHORTCUTS))
        check("its command works", wine(INSTALLED / "practilab.com", "--version") == 0)
        tools, scipy = test_tools()

        add_to_python(INSTALLED, tools)
        walk = pytest(WHOLE_LAB, r"--basetemp=C:\Работы", WINEQT_QPA_PLATFORM="windows")
        check("a whole lab is done in the real window", walk)
        work = Path(shutil.copy(next((DRIVE / "Работы").rglob("Иванов.practilab")), INSTALLED / "Lib"))
        saved = work.read_bytes()
        for command in (("report", "regression", work, "-o", "C:/отчёт.pdf"), *map(str.split, _COMMANDS)):
            check(f"practilab {command[0]} works", wine(INSTALLED / "practilab.com", *command) == 0)
        try_opening(work)

        add_to_python(INSTALLED, tools, scipy)
        suite = pytest(*arguments)

        check("it upgrades", wine(INSTALLER, "/S") == 0 and is_registered())
        check("the upgrade replaces its files", "import site" not in (INSTALLED / f"{TAG}._pth").read_text("utf-8"))
        wine(INSTALLED / "Uninstall.exe", "/S")
        check("it uninstalls", soon(lambda: not any(path.exists() for path in SHORTCUTS) and not is_registered()))
        left = [path for path in INSTALLED.rglob("*") if path.is_file()]
        check("only the work saved among its files is left", left == [work] and work.read_bytes() == saved)
        try_portable()
        check("the tests pass", suite)


if __name__ == "__main__":
    main(sys.argv[1:])
