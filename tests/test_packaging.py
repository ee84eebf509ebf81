import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def modules_loaded_by(*names):
    code = f"import sys, {', '.join(names)}; print(*sys.modules)"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return {name.partition(".")[0] for name in result.stdout.split()}


def test_core_imports_no_qt():
    paths = (path.relative_to(ROOT).with_suffix("") for path in (ROOT / "core").rglob("*.py"))
    names = [".".join(("practilab", *path.parts)).removesuffix(".__init__") for path in paths]
    assert "practilab.core.data.tables.workbook" in names
    assert not modules_loaded_by(*names) & {"PySide6", "shiboken6", "pyqtgraph"}


def test_the_window_opens_before_the_slow_libraries_load():
    assert not modules_loaded_by("practilab.app.window.main_window") & {"pyqtgraph", "scipy", "ziamath", "docx"}


def test_start_up_modules_load_nothing_heavy():
    loaded = modules_loaded_by("practilab.core.data.tables", "practilab.app.system.preflight")
    assert not loaded & {"chardet", "python_calamine", "scipy", "PySide6"}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as archive:
        return {name for name in archive.namelist() if ".dist-info/" not in name}


def test_wheel_installs_one_top_level_package(wheel):
    assert {tuple(name.split("/")[:2]) for name in wheel} == {
        ("practilab", "app"),
        ("practilab", "core"),
        ("practilab", "resources"),
    }


def test_wheel_holds_every_resource(wheel):
    files = (path for path in (ROOT / "resources").rglob("*") if path.is_file())
    shipped = (path for path in files if path.suffix != ".pyc" and not path.name.startswith("."))
    resources = {f"practilab/{path.relative_to(ROOT).as_posix()}" for path in shipped}
    assert "practilab/resources/data/mcycle.csv" in resources
    assert resources <= wheel


def test_a_clone_with_a_russian_path_installs_in_any_code_page(tmp_path):
    clone = tmp_path / "Иван"
    for name in ("pyproject.toml", "README.md", ".ci/editable.py", "resources/__init__.py"):
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, clone / name)
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel:editable"], cwd=clone, check=True)
    with zipfile.ZipFile(next(clone.glob("dist/*.whl"))) as archive:
        assert all(archive.read(name).isascii() for name in archive.namelist() if ".dist-info/" not in name)
        code = (
            f"import sys; sys.path[0] = {archive.filename!a}; import practilab.resources as r; print(ascii(r.FOLDER))"
        )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ascii(clone / "resources")
