"""Choosing the data that a class is marked on."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...._support.arrays import Pixels
from ...._support.commands import command
from ...._support.errors import HogfaceError
from ....formats.scenes import Scene
from ....training.svm import train_svm
from ....vision.hog import hog
from ...datasets import catalogue, loading, practice
from .exam import Exam
from .limits import Limits
from .marker import Marker


@dataclass(frozen=True)
class Setting:
    """The teacher's own `scenes`, read from `labels`, or else the test scenes."""

    on_practice: bool
    labels: Path | None = None
    scenes: Sequence[Scene] | None = None

    def __post_init__(self) -> None:
        if not self.on_practice and loading.using_practice():
            raise HogfaceError(
                f"marking needs the course data set: get it with {command('data course')}. "
                "To try the marker on practice data, whose APs mean nothing, add --practice"
            )

    def __str__(self) -> str:
        if self.scenes is None:
            return "PRACTICE DATA" if self.on_practice else "the CMU+MIT test scenes"
        return "the teacher's pictures" + ", trained on PRACTICE DATA" * self.on_practice

    def marker(self, scratch: Path, output: Path, seed: int, limits: Limits) -> Marker:
        """Prepare the pictures in `scratch`."""
        faces = practice.faces() if self.on_practice else loading.load_faces()
        load = practice.scenes if self.on_practice else loading.load_scenes
        images = [scene.image for scene in load("non-face")]
        scenes = load("test") if self.scenes is None else self.scenes
        exam = Exam(scratch / "pictures", faces, images, scenes, seed)
        data = scratch / "no data" if self.on_practice else catalogue.data_folder()
        if self.on_practice:
            data.mkdir()
        answers = [data / "course" / "test_scenes", *filter(None, [self.labels])]
        answers += [scene.source for scene in scenes if isinstance(scene.source, Path)]
        _compile(faces[0])
        return Marker(exam, limits, output, data, [path.resolve() for path in answers])


def _compile(face: Pixels) -> None:
    """The first use on a computer compiles these, which must not count as a student's time."""
    hog(face)
    train_svm(np.eye(2), [1, -1])
