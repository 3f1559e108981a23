"""Noticing code that uses a finished detector, or goes for the answers. A person then decides."""

import ast
import errno
import functools
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ....detection import detector

#: Other libraries' detectors, and hogface's own scanning. These cannot be watched as they run.
_FINISHED = re.compile(
    r"\b(CascadeClassifier|FaceDetectorYN\w*|get_frontal_face_detector|lbp_frontal_face_cascade_filename)\b"
    r"|^(face_recognition|mediapipe|facenet_pytorch|mtcnn|hogface\.detection\.scan)\b"
)


def flags_in_source(files: Sequence[Path]) -> Iterator[str]:
    """What these files' code names. Comments and strings do not count."""
    for file in files:
        try:
            tree = ast.parse(file.read_bytes())
        except (SyntaxError, ValueError, OSError):
            continue  # it cannot have run
        for node in ast.walk(tree):
            names = [node.attr] if isinstance(node, ast.Attribute) else []
            if isinstance(node, ast.Import | ast.ImportFrom):
                package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                names = [package + alias.name for alias in node.names]
            for match in filter(None, map(_FINISHED.search, names)):
                yield f"uses a finished detector: {match[0]}, in {file.name}"


def watch(answers: Sequence[str], flag: Callable[[str], None]) -> None:
    """From now on, flag any use of hogface's detectors, and refuse to open the `answers`."""
    finished = "uses one of hogface's finished detectors"
    models = Path(detector.__file__).resolve().parents[1] / "models"

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str | bytes | os.PathLike):
            path = Path(os.path.realpath(os.fsdecode(arguments[0])))
            if path.parent == models:
                flag(finished)
            elif path.name == "ground_truth_bboxes.txt" or not secret.isdisjoint(
                (path, *path.parents)
            ):
                flag("tries to read the test pictures or their labels")
                raise PermissionError(errno.EACCES, "hand-ins may not read the test scenes")
        elif event == "subprocess.Popen" and re.search(r"hogface\W+detect\b", str(arguments[1])):
            flag(finished)

    def watched(method: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(method)
        def flagging(*arguments: Any, **options: Any) -> Any:
            flag(finished)
            return method(*arguments, **options)

        return flagging

    secret = set(map(Path, answers))
    sys.addaudithook(audit)
    for name in ("__init__", "detect"):  # one that was pickled is never initialised
        setattr(detector.Detector, name, watched(getattr(detector.Detector, name)))
