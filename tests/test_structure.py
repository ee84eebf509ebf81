"""The layers of docs/architecture.md. Local imports and those under TYPE_CHECKING count too."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from practilab.core.labs import LABS

ROOT = Path(__file__).parents[1]
LAYERS = (
    "core.base",
    "core.formula",
    "core.kernel",
    "core.fitting",
    "core.density core.regression core.median core.characteristics core.doe",
    "core.simulation",
    "core.data",
    "core.framework",
    "core.studies",
    "core.labs",
    "core.course",
    "core.storage",
    "app.system",
    "app.plot",
    "app.widgets",
    "app.export",
    "app.tab",
    "app.lecture app.grading",
    "app.window",
    "app.launch app.commands app.cli",
)
LEVELS = {part: level for level, parts in enumerate(LAYERS) for part in parts.split()}


@pytest.fixture(scope="module")
def imports():
    """For each module, those of the project that it imports."""
    paths = (path for folder in ("core", "app") for path in (ROOT / folder).rglob("*.py"))
    modules = {".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path for path in paths}
    assert len(modules) > 150

    def targets(path):
        for node in ast.walk(ast.parse(path.read_bytes())):
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                name = f"{getattr(node, 'module', '')}.{alias.name}".lstrip(".").removeprefix("practilab.")
                yield name if name in modules else name.rpartition(".")[0]

    return {name: set(targets(path)) & modules.keys() for name, path in modules.items()}


def package(module, depth=2):
    return ".".join(module.split(".")[:depth])


def test_every_module_belongs_to_a_layer(imports):
    assert {package(module) for module in imports} - {"core", "app"} == LEVELS.keys()


def test_a_package_imports_only_from_the_layers_before_it(imports):
    pairs = ((module, target) for module, targets in imports.items() for target in targets)
    assert [pair for pair in pairs if LEVELS[package(pair[0])] < LEVELS[package(pair[1])]] == []


def test_no_import_runs_in_a_circle(imports):
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)  # Its CycleError names the circle.


def test_no_lab_imports_another(imports):
    labs = {f"core.labs.{name}" for name in LABS}
    for module, targets in imports.items():
        if module.startswith("core.labs."):
            assert {package(target, 3) for target in targets} & labs <= {package(module, 3)}, module


def test_the_tests_mirror_the_packages():
    folders = {path.parent.relative_to(ROOT / "tests") for path in (ROOT / "tests").rglob("test_*.py")}
    assert [folder for folder in folders if not (ROOT / folder).is_dir()] == []
