"""Loading a student's file, and calling its functions."""

import ast
import importlib
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from ..._support.checkout import checkout
from ..._support.errors import HogfaceError

FILE_NAME = "student.py"
FUNCTIONS = ("positive_features", "negative_features", "train", "detect", "hard_negatives")


class StudentError(HogfaceError):
    """The student's code raised an exception, or broke a function's contract."""


def handout_folder() -> Path:
    """The files that a student starts from."""
    return (checkout() or Path(__file__).parents[2]) / "project"


def untouched_functions(source: bytes) -> set[str]:
    """Which of the five functions still have the body that they were handed out with."""

    def bodies(text: bytes) -> dict[str, list[str]]:
        return {
            node.name: [ast.dump(line) for line in node.body[bool(ast.get_docstring(node)) :]]
            for node in ast.parse(text).body
            if isinstance(node, ast.FunctionDef)
        }

    theirs, starter = bodies(source), bodies((handout_folder() / FILE_NAME).read_bytes())
    return {name for name in FUNCTIONS if theirs.get(name) == starter[name]}


class StudentFile:
    """A student's file, freshly run, with other values for some of its `settings`."""

    def __init__(self, path: Path, settings: Mapping[str, Any] | None = None) -> None:
        self.path, self.module = path.absolute(), ModuleType("student")
        self.module.__file__ = str(self.path)
        source = self.path.read_bytes()
        with self._blame(f"Loading {path.name}"):
            tree = ast.parse(source, self.path)
        _override(tree, settings or {}, path.name)
        vars(self.module)["__settings__"] = settings
        _forget_neighbours(self.path.parent)
        sys.modules["student"] = self.module  # dataclasses and pickle look for it there
        with self._blame(f"Loading {path.name}"):
            exec(compile(tree, self.path, "exec"), vars(self.module))
        # A later import or assignment may have put another function in a starter's place.
        self.untouched = {
            name
            for name in untouched_functions(source)
            if getattr(vars(self.module).get(name), "__module__", None) == "student"
            and vars(self.module)[name].__name__ == name
        }

    def has(self, name: str) -> bool:
        """Whether the file defines this function."""
        return callable(getattr(self.module, name, None))

    def call(self, name: str, *arguments: Any) -> Any:
        """Call one of the file's functions."""
        if not self.has(name):
            raise StudentError(f"{self.path.name} has no function called {name}.")
        with self._blame(name):
            return getattr(self.module, name)(*arguments)

    @contextmanager
    def _blame(self, doing: str) -> Iterator[None]:
        """Turn an exception into a message that shows the student's lines and no others."""
        try:
            yield
        except (Exception, SystemExit) as error:
            folder = self.path.parent
            own = [
                frame
                for frame in traceback.extract_tb(error.__traceback__)
                if Path(frame.filename).is_relative_to(folder)
                and not {"site-packages", "hogface"}
                & {*Path(frame.filename).parts[len(folder.parts) :]}
            ]
            lines = [*traceback.format_list(own[-6:]), *traceback.format_exception_only(error)]
            if isinstance(error, EOFError):
                lines.append("Nobody is there to answer input().")
            if "!ssize.empty()" in str(error):
                lines.append("The picture is empty. Does a slice lie outside it? y comes before x.")
            text = "".join(lines).replace(str(folder / "_")[:-1], "").rstrip()
            raise StudentError(f"{doing} stopped with an error:\n{text}") from error


def _override(tree: ast.Module, settings: Mapping[str, Any], file: str) -> None:
    """Change the assignments themselves, so that whatever is derived from a setting follows it."""
    assignments = [
        (target.id, node)
        for node in tree.body
        if isinstance(node, ast.Assign | ast.AnnAssign)
        for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
        if isinstance(target, ast.Name)
    ]
    known = dict(assignments)
    if unknown := [name for name in settings if name not in known]:
        raise HogfaceError(
            f"{file} has no line `{unknown[0]} = ...` outside its functions. "
            f"Its settings are: {', '.join(known) or 'none'}"
        )
    for name, node in assignments:
        if name in settings:
            node.value = ast.parse(f"__settings__[{name!r}]", mode="eval").body


def _forget_neighbours(folder: Path) -> None:
    """Let the student import the other files in `folder`, and get them as they are now."""
    if str(folder) in sys.path:
        sys.path.remove(str(folder))
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True  # it would hide a second edit within the same second
    for name, module in list(sys.modules.items()):
        top, file = folder / name.partition(".")[0], getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and (file == f"{top}.py" or Path(file).is_relative_to(top)):
            del sys.modules[name]
    importlib.invalidate_caches()
