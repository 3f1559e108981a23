"""What the project's notebooks use: the student's file, reloaded whenever it is saved."""

import html
import itertools
import math
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd
from IPython import get_ipython
from IPython.display import display
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..._support.commands import command
from ..._support.errors import HogfaceError
from ..._support.progress import progress
from ...detection.evaluation import WRONG, Evaluation, Verdict, evaluate
from ...formats.scenes import Scene
from ...showing.plots.judging import close_ups
from ...showing.plots.style import draw_picture, frame, label
from ...showing.plots.weights import draw_glyphs, edge_strengths
from ...vision.boxes import Detections, iou
from ...vision.hog import VARIANTS, Hog
from ...vision.images import as_grey
from ..datasets.loading import load_faces, load_scenes, using_practice
from ..findings import COLOURS, note, table
from .attempt import Attempt
from .milestones import MILESTONES, Outcome, check_milestone, shortfall
from .models import template_in
from .student_file import FILE_NAME, StudentError, StudentFile

_TONES = {"right": "good", "wrong": "bad", "unanswered": "plain"}


class Project:
    """A student's detector. Each use reads the file again if it, or one beside it, has changed.

    `settings` replace the values that the file gives them: ``Project(CELL_SIZE=4)``.
    """

    def __init__(self, file: str | Path = FILE_NAME, **settings: Any) -> None:
        self.file, self.settings = Path(file).absolute(), settings
        if not self.file.is_file():
            raise HogfaceError(f"there is no {self.file}: {command('project DIR')} writes one")
        self._sources: list[bytes] = []
        self._scores: dict[str, Evaluation] = {}

    @property
    def attempt(self) -> Attempt:
        """The file as it is now, with its `positives`, `negatives`, `hard` and `model`."""
        files = [self.file, *sorted(self.file.parent.glob("[!.]*.py"))]
        if (sources := [file.read_bytes() for file in files]) != self._sources:
            images = [scene.image for scene in load_scenes("non-face")]
            self._attempt = Attempt(StudentFile(self.file, self.settings), load_faces(), images)
            self._sources, self._scores = sources, {}
        return self._attempt

    @property
    def student(self) -> ModuleType:
        """The file as a module, to try your own functions: ``project.student.train(...)``."""
        return self.attempt.file.module

    @property
    def model(self) -> Any:
        """The trained model, after mining if there is any."""
        return self.attempt.model

    def but(self, **settings: Any) -> "Project":
        """The same file with other values for some of its settings."""
        return Project(self.file, **self.settings | settings)

    def check(self, *milestones: str) -> None:
        """Check the milestones that are named, or all of them."""
        for name in milestones or MILESTONES:
            try:
                status, message = check_milestone(name, self.attempt)
            except StudentError as error:  # the file does not load
                status, message = Outcome("wrong", f"✗ Not yet. {error}")
            text = f"{name.capitalize()}: {message}"
            style = f"border-left: 4px solid {COLOURS[_TONES[status]]}; padding: 0.2em 0.7em"
            style += "; white-space: pre-wrap" + "; font-family: monospace" * ("\n" in text)
            shown = f'<div style="{style}">{html.escape(text)}</div>'
            if get_ipython():
                display({"text/html": shown, "text/plain": text}, raw=True)
            else:
                print(text)

    def detect(self, picture: Scene | ArrayLike) -> Detections:
        """What your detector finds in a picture, strongest first."""
        image = picture.image if isinstance(picture, Scene) else as_grey(picture)
        return self.attempt.detect(image, self.model)

    def measure(self, on: str = "test") -> Evaluation:
        """Train, scan the ``"test"`` or the ``"validation"`` scenes, and score the boxes."""
        result = self._measure(on)
        usual = on == "test" and not self.settings and not using_practice()
        if usual and (advice := shortfall(result.ap, self.attempt)):
            if get_ipython():
                note(advice, "bad")
            else:
                print(advice)
        return result

    def _measure(self, on: str = "test") -> Evaluation:
        attempt, scenes = self.attempt, load_scenes(on)
        if on not in self._scores:
            model = attempt.model
            found = [attempt.detect(s.image, model) for s in progress(scenes, "Scanning")]
            self._scores[on] = evaluate(found, scenes)
        return self._scores[on]

    def table(self, on: str = "test", **choices: Iterable[Any]) -> pd.DataFrame:
        """Train and measure afresh for every combination: ``table(CELL_SIZE=[6, 4])``."""
        lists = [
            list(values)
            if isinstance(values, Iterable) and not isinstance(values, str)
            else [values]
            for values in choices.values()
        ]
        rows = []
        for values in itertools.product(*lists):
            settings, start = dict(zip(choices, values, strict=True)), time.perf_counter()
            variant = self.but(**settings)
            result = variant._measure(on)
            figures = {
                "AP": result.ap,
                "recall at 10 false positives": result.recall_at(10),
                "seconds": time.perf_counter() - start,
            }
            rows.append(settings | {name: round(value, 1) for name, value in figures.items()})
            status, message = check_milestone("one scale", variant.attempt)
            if status == "wrong":
                note(
                    f"With {settings} the check of one scale fails. Does your code have a number "
                    f"where it should have the setting's name? {message}",
                    "bad",
                )
        return table(rows)

    def template(self, weights: ArrayLike | None = None) -> Figure:
        """Draw the model's weights, or these `weights`, as well as their layout can be told."""
        attempt, title = self.attempt, "Your template"
        if weights is None:
            weights = template_in(attempt.model, attempt.positives, attempt.negatives)
        if weights is None:
            weights = attempt.positives.mean(axis=0) - attempt.negatives.mean(axis=0)
            title = "Your model has no template: the mean face less the mean negative"
        return _draw_weights(np.ravel(weights), title)

    def false_positives(self, count: int = 16) -> Figure:
        """The wrong boxes that score highest on the test scenes."""
        result, scenes = self._measure(), load_scenes("test")
        proper = (result.boxes[:, 2:] > result.boxes[:, :2]).all(axis=1)
        errors = []
        for i in np.flatnonzero(np.isin(result.verdicts, WRONG) & proper)[:count]:
            scene, box = scenes[result.picture[i]], result.boxes[i]
            kind = "misplaced" if iou(box, scene.boxes).max(initial=0) > 0.05 else "no label"
            kind = "repeat" if result.verdicts[i] == Verdict.DUPLICATE else kind
            errors.append((scene.image, box, f"{result.scores[i]:.1f}, {kind}"))
        return close_ups(errors, "false positive", "Your strongest false positives")

    def misses(self, count: int = 16) -> Figure:
        """The test faces that were not found, or that score lowest, from different pictures."""
        scores, scenes = self._measure().object_scores(), load_scenes("test")
        faces = [(scene, box) for scene in scenes for box in scene.boxes]
        worst: dict[str, tuple[Any, Any, str]] = {}
        for index in np.argsort(scores, kind="stable"):
            (scene, box), score = faces[index], scores[index]
            verdict = f"{score:.1f}" if np.isfinite(score) else "missed"
            worst.setdefault(scene.name, (scene.image, box, f"{verdict}, {box[2] - box[0]:.0f} px"))
        return close_ups([*worst.values()][:count], "miss", "The faces that you find hardest")

    def confident(self, picture: Scene | ArrayLike, false_positives: int = 30) -> Detections:
        """The detections above the score at which the test scenes get so many false positives."""
        result, found = self._measure(), self.detect(picture)
        wrong = result.scores[np.isin(result.verdicts, WRONG)]
        return found.above(wrong[false_positives]) if len(wrong) > false_positives else found


def _draw_weights(weights: np.ndarray, title: str) -> Figure:
    """As HoG's edges if there are as many weights as `hog` gives, else as pixels or a line."""
    layouts: Sequence[Hog] = [Hog(variant=variant) for variant in VARIANTS]
    for hog in layouts:
        cells = math.isqrt(len(weights) // hog.channels)
        if cells * cells * hog.channels == len(weights) != 36 * 36:
            strengths = edge_strengths(weights.reshape(cells, cells, -1), hog)
            figure, axes = frame(title, 2, 1, (3.2, 3.4))
            for one, sign, name in zip(axes, (1, -1), ("rewards", "penalises"), strict=True):
                draw_glyphs(one, sign * strengths, f"edges that it {name}", abs(strengths).max())
            return figure
    figure, (one,) = frame(title, each=(6.4, 3.2))
    if len(weights) == 36 * 36:
        draw_picture(one, weights.reshape(36, 36), "read as a weight for each pixel")
    else:
        one.plot(weights)
        label(one, "feature (these are not laid out as hf.hog's are)", "weight")
    return figure
