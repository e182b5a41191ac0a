"""Imports run one way, and what runs in the reader's browser needs numpy alone."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "lib" / "svm_sparsity"

# From the lowest floor up: its modules, and the third-party packages that it may import.
FLOORS = [
    ({"_bisection", "_checks", "losses", "kernels", "scene"}, set()),
    ({"__init__", "_fit", "_model", "_sample", "solver"}, set()),
    ({"theory"}, {"scipy"}),
    (
        {"distributions", "datasets", "experiments", "estimators"},
        {"scipy", "tqdm", "sklearn", "charset_normalizer"},
    ),
    ({"explorers", "playground"}, {"scipy", "sklearn"}),
    ({"display"}, {"matplotlib", "ipywidgets", "IPython", "PIL"}),
]
FLOOR_OF = {name: floor for floor, (names, _) in enumerate(FLOORS) for name in names}


def imports(path):
    package = ".".join(path.relative_to(PACKAGE.parent).parts[:-1])
    tree = ast.parse(path.read_text(encoding="utf-8"))
    for_types = {
        inner
        for node in ast.walk(tree)
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
        for inner in ast.walk(node)
    }
    for node in set(ast.walk(tree)) - for_types:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize(
    "path", sorted(PACKAGE.rglob("*.py")), ids=lambda path: str(path.relative_to(PACKAGE))
)
def test_imports_run_one_way(path):
    floor = FLOOR_OF[path.relative_to(PACKAGE).parts[0].removesuffix(".py")]
    allowed = FLOORS[floor][1] | {"numpy"} | sys.stdlib_module_names
    for name in imports(path):
        top, *inside = name.split(".")
        if top == "svm_sparsity":
            assert FLOOR_OF.get(inside[0], FLOOR_OF["__init__"]) <= floor, name
        else:
            assert top in allowed, name


@pytest.mark.parametrize(
    "module",
    ["", ".theory.margin", ".scene", ".explorers.panels"],
)
def test_importing_loads_numpy_alone(module):
    code = f"""
import sys, numpy, numpy.random, numpy.typing
before = set(sys.modules)
import svm_sparsity{module}
print(*{{name.split(".")[0] for name in set(sys.modules) - before}} - sys.stdlib_module_names)
"""
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert set(loaded.stdout.split()) - {"numpy"} == {"svm_sparsity"}
