"""Gathers the program's folder for Windows: Python, the packages without their unused parts, and the licences."""

import json
import shutil
import sys
from importlib.metadata import distributions
from pathlib import Path

from conda_forge import conda_python, run

ROOT = Path(__file__).parents[1]
PYTHON = "3.11"
QT = "6.9.3"  # Later ones need Windows' own icuuc.dll, which Wine lacks and Anaconda is reported to shadow.
TAG = f"python{PYTHON.replace('.', '')}"

_FROM_CONDA = {
    ".": f"python.exe pythonw.exe python3.dll {TAG}.dll vcruntime140.dll vcruntime140_1.dll zlib.dll DLLs Lib",
    "DLLs": "Library/bin/ffi-*.dll Library/bin/libbz2.dll Library/bin/libexpat.dll Library/bin/liblzma.dll",
}
_UNUSED = {
    "DLLs": "_*test* _hashlib.* _msi.* _sqlite3.* _ssl.* _tkinter.* xxlimited* *.ico",
    "Lib": "test ensurepip idlelib lib2to3 msilib pydoc_data sqlite3 tkinter turtle* venv site-packages/*",
    "Lib/site-packages": (
        "bin .lock *.dist-info/direct_url.json **/tests **/*.pyi **/*.pxd **/*.pyx **/*.h **/*.lib **/*.a "
        "numpy/distutils pyqtgraph/examples pyqtgraph/icons/peegee lxml/objectify.* lxml/html lxml/isoschematron "
        "scipy/cluster scipy/io scipy/ndimage scipy/odr scipy/signal scipy/stats shiboken6/vc[aco]*.dll"
    ),
}
# pyqtgraph imports OpenGL, OpenGLWidgets and Test, though we draw without them.
_QT_PARTS = ("Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets", "Test")
_FROM_QT = (
    "*.py support/*.py pyside6.abi3.dll msvcp140*.dll translations/qtbase_ru.qm plugins/platforms/qwindows.dll "
    "plugins/platforms/qoffscreen.dll plugins/iconengines/qsvgicon.dll plugins/imageformats/qsvg.dll "
) + " ".join(f"Qt{part}.pyd Qt6{part}.dll" for part in _QT_PARTS)
_CONDA_LICENCES = ("python", "bzip2", "libexpat", "libffi", "liblzma", "libzlib", "vc14_runtime")


def install_packages(target: Path, *requirements: str | Path) -> None:
    """pip would pick the dependencies of this system, where uv can pick those of Windows."""
    windows = ("--python-platform", "windows", "--python-version", PYTHON, "--link-mode", "copy")
    run(sys.executable, "-m", "uv", "pip", "install", "--quiet", *windows, "--target", target, *requirements)


def gather(folder: Path, conda: Path, scratch: Path) -> None:
    for place, patterns in _FROM_CONDA.items():
        (folder / place).mkdir(parents=True, exist_ok=True)
        for path in _matching(conda, patterns):
            (shutil.copytree if path.is_dir() else shutil.copy)(path, folder / place / path.name)
    _drop_unused(folder, "DLLs")
    _drop_unused(folder, "Lib")
    # With this file Python looks nowhere else, whatever other Pythons the computer has.
    (folder / f"{TAG}._pth").write_text("DLLs\nLib\nLib/site-packages\n", "utf-8")

    packages = folder / "Lib" / "site-packages"
    install_packages(packages, "--reinstall-package", "practilab", ROOT, f"PySide6-Essentials=={QT}")
    _drop_unused(folder, "Lib/site-packages")
    whole_qt = (packages / "PySide6").rename(scratch / "PySide6")
    for path in _matching(whole_qt, _FROM_QT):
        (packages / "PySide6" / path.relative_to(whole_qt)).parent.mkdir(parents=True, exist_ok=True)
        path.rename(packages / "PySide6" / path.relative_to(whole_qt))
    _add_licences(folder / "Licences", packages, conda)

    # Compiled now, so that the first start is quick and nothing is written beside the program later.
    compiler = conda_python(scratch / "python", f"python={PYTHON}") / "bin" / "python"
    run(compiler, "-m", "compileall", "-qf", "-j0", "--invalidation-mode=unchecked-hash", "-s", folder, folder / "Lib")


def _matching(folder: Path, patterns: str) -> list[Path]:
    """A pattern that finds nothing means that a package has changed, and the lists above need a look."""
    found = {pattern: sorted(folder.glob(pattern)) for pattern in patterns.split()}
    if missing := [pattern for pattern, paths in found.items() if not paths]:
        sys.exit(f"{folder} has no {' or '.join(missing)}.")
    return [path for paths in found.values() for path in paths]


def _drop_unused(folder: Path, place: str) -> None:
    for pattern in [*_UNUSED[place].split(), "**/__pycache__"]:
        for path in list((folder / place).glob(pattern)):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def _add_licences(folder: Path, packages: Path, conda: Path) -> None:
    names = []
    for record in (json.loads(path.read_bytes()) for path in sorted(conda.glob("conda-meta/*.json"))):
        if record["name"] in _CONDA_LICENCES:
            shutil.copytree(Path(record["extracted_package_dir"], "info", "licenses"), folder / record["name"])
            names.append(f"{record['name']} {record['version']}")
    for package in distributions(path=[str(packages)]):
        if package.name != "practilab":
            (folder / package.name).mkdir()
            # The description states the licence, and some packages carry no other word of it.
            (folder / package.name / "METADATA.txt").write_text(package.read_text("METADATA") or "", "utf-8")
            for file in package.files or ():
                if ".dist-info" in file.parts[0] and "licen" in str(file).lower():
                    shutil.copy(file.locate(), folder / package.name / "-".join(file.parts[1:]))
            names.append(f"{package.name} {package.version}")
    for licence in ("LGPL-3", "GPL-3"):  # Qt's packages carry only its commercial terms.
        shutil.copy(Path("/usr/share/common-licenses", licence), folder / "PySide6_Essentials" / f"{licence}.txt")
    shutil.copy(ROOT / "resources" / "fonts" / "LICENSE.txt", folder / "Inter.txt")
    notice = (ROOT / ".ci" / "windows" / "licences.txt").read_text("utf-8").format(qt=QT)
    (folder / "README.txt").write_text("\n".join([notice, *sorted(names, key=str.lower), ""]), "utf-8", newline="\r\n")
