import ast
import importlib
import pkgutil
from importlib.util import resolve_name
from pathlib import Path

import pytest

import hogface

LAYERS = ["_support", "vision", "formats", "detection", "training", "showing", "course", "cli"]
PACKAGE = Path(hogface.__file__).parent


def imported_by(path):
    package = ".".join(path.relative_to(PACKAGE.parent).parent.parts)
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_from_itself_and_those_above(layer):
    allowed = tuple(f"hogface.{name}." for name in LAYERS[: LAYERS.index(layer) + 1])
    paths = list((PACKAGE / layer).rglob("*.py"))
    ours = [(p.name, name) for p in paths for name in imported_by(p) if name.startswith("hogface")]
    assert ours
    assert [pair for pair in ours if not pair[1].startswith(allowed)] == []


def test_every_module_is_in_a_layer_and_every_public_name_exists():
    folders = {path.relative_to(PACKAGE).parts[0] for path in PACKAGE.rglob("*.py")}
    assert folders == {*LAYERS, "__init__.py", "__main__.py"}
    assert all(getattr(hogface, name) is not None for name in hogface.__all__)


@pytest.mark.parametrize("stub", sorted(PACKAGE.rglob("__init__.pyi")), ids=lambda p: p.parent.name)
def test_no_lazy_name_is_also_a_modules(stub):
    """Importing the module would replace the function, and which comes first is chance."""
    package = importlib.import_module(".".join(stub.parent.relative_to(PACKAGE.parent).parts))
    modules = {module.name for module in pkgutil.iter_modules(package.__path__)}
    assert not modules & set(package.__all__)
    assert all(getattr(package, name) is not None for name in package.__all__)
