"""Every parameter of a detector, as one value."""

import dataclasses
import difflib
import functools
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Literal, TypeVar

import numpy as np

from .._support.errors import HogfaceError, as_count, require_call, require_number, require_whole
from ..vision.boxes import DEFAULT_IOU
from ..vision.hog import HALO, Hog
from ..vision.own_features import FeatureFunction, OwnFeatures

Class = TypeVar("Class", bound=type)

CHOICES: dict[str, tuple[str, ...]] = {
    "framing": ("head", "tight", "whole"),
    "sampling": ("random", "corner", "grid"),
    "mining": ("none", "replace", "add", "top"),
}

#: What can be changed in a detector that is already trained.
SCAN_PARAMETERS = (
    *("scales", "step", "padding", "floor"),
    *("overlap", "centre_rule", "suppression", "box_scale"),
)

#: The parameters that are whole numbers, and the least and the most that each may be.
COUNTS = {
    "negatives": (1, None),
    "augment": (0, None),
    "mining_top": (1, None),
    "mining_rounds": (0, None),
    "step": (1, 10_000),
    "padding": (0, 64),
    "seed": (0, None),
}

#: The most numbers that may describe one window.
MAX_FEATURES = 50_000


def _completed(given: dict[str, Any], had_classifier: bool = False) -> dict[str, Any]:
    """The parameters as given, with the floor that they imply."""
    if "threshold" in given:  # the word of the reports, and of model files
        given["floor"] = given.pop("threshold")
    if "classifier" in given and (has := given["classifier"] is not None) != had_classifier:
        # A classifier's scores are on a scale of their own.
        given.setdefault("floor", -math.inf if has else Recipe.floor)
    return given


def _completing(recipe: Class) -> Class:
    initialise = recipe.__init__  # type: ignore[misc]

    @functools.wraps(initialise)
    def completing(self: Any, *values: Any, **given: Any) -> None:
        initialise(self, *values, **_completed(given))

    recipe.__init__ = completing  # type: ignore[misc]
    return recipe


@_completing
@dataclass(frozen=True)
class Recipe:
    """How to train a detector and how to scan with it. The defaults are the ``dense`` report's.

    Features
        window: the side in pixels, or ``(width, height)``; whole cells each way.
        cell_size, orientations, variant: see `hog`.
    Positives
        caltech: whether to use the Caltech faces.
        mirror: whether to add each face's mirror image.
        lfw: how many LFW faces to add, drawn with replacement after mirroring, or ``"all"``.
        framing: the part of an LFW portrait to use: ``"head"``, ``"tight"`` or ``"whole"``.
        augment: how many augmented copies of the faces to add.
        balance: whether to resample the positives to the number of negatives.
    Negatives
        negatives: how many.
        sampling: ``"random"`` places and scales, each scene's top-left ``"corner"``, or a
            ``"grid"`` of windows of the HoG map at three scales.
    SVM
        lam: the regularisation λ in ``λ/2·‖w‖² + mean hinge loss``.
    Hard negatives
        mining: ``"none"``; ``"replace"`` half of the negatives by the hardest detections;
            ``"add"`` every window over the threshold; or add the ``"top"`` few of each scene.
        mining_threshold: the score over which a window is hard.
        mining_top: how many the ``"top"`` policy takes from a scene.
        mining_rounds: how often to mine and train again.
    Scan
        scales: the pyramid's levels. A scale above 1 finds objects smaller than the window.
        step: windows lie ``max(floor(step · min(scale, 1)), 1)`` cells apart.
        padding: how many cells a window may reach beyond the picture's edge.
        floor: the lowest score that is listed for a PR curve; also given as ``threshold``.
        overlap: the IoU over which non-maximum suppression (NMS) drops a box.
        centre_rule: whether NMS also drops a box whose centre is in a stronger one.
        box_scale: the side of the reported box, as a multiple of the window's.
    seed
        fixes every random choice.
    Your own parts
        features: in place of HoG, ``features(image, cell_size) -> (rows, columns, channels)``.
        classifier: an object with ``fit``, and ``decision_function`` or ``predict_proba``. It
            rescores the linear template's proposals. The floor is then −∞ unless you give one.
        sampling: may be ``sampling(image, count, size, random) -> boxes``, called for each
            picture with its share of the negatives, the window's size, and a numpy Generator.
        suppression: in place of NMS, ``suppression(boxes, scores) -> the indices to keep``.

    >>> hf.Recipe(cell_size=4).but(window=(24, 48)).shape
    (12, 6, 31)
    """

    window: int | tuple[int, int] = 36
    cell_size: int = 6
    orientations: int = 9
    variant: str = "uoctti"
    caltech: bool = True
    mirror: bool = True
    lfw: int | Literal["all"] = 0
    framing: str = "head"
    augment: int = 0
    balance: bool = False
    negatives: int = 20_000
    sampling: str | Callable[..., Any] = field(default="random", hash=False)
    lam: float = 0.0025
    mining: str = "none"
    mining_threshold: float = 0.0
    mining_top: int = 10
    mining_rounds: int = 1
    scales: tuple[float, ...] = (1.0, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1)
    step: int = 1
    padding: int = 1
    floor: float = -1.5
    overlap: float = DEFAULT_IOU
    centre_rule: bool = True
    box_scale: float = 1.0
    seed: int = 0
    features: FeatureFunction | None = field(default=None, hash=False)
    classifier: Any = field(default=None, hash=False)
    suppression: Callable[..., Any] | None = field(default=None, hash=False)

    def __post_init__(self) -> None:
        for name, value in list(vars(self).items()):
            counts = name in (*COUNTS, "window", "cell_size", "orientations", "lfw")
            object.__setattr__(self, name, _plain(value, counts))
        self._check_window()
        if self.suppression is not None:
            require_call("suppression", self.suppression, "boxes", "scores")
        if callable(self.sampling):
            require_call("sampling", self.sampling, "image", "count", "size", "random")
        for name, choices in CHOICES.items():
            own = name == "sampling" and callable(self.sampling)
            if not own and getattr(self, name) not in choices:
                raise HogfaceError(f"{name} must be one of {choices}, not {getattr(self, name)!r}")
        for name in ("caltech", "mirror", "balance", "centre_rule"):
            if getattr(self, name) not in (True, False):
                raise HogfaceError(f"{name} must be True or False, not {getattr(self, name)!r}")
        for name, limits in COUNTS.items():
            require_whole(name, getattr(self, name), *limits)
        if self.lfw != "all":
            require_whole('lfw, unless it is "all",', self.lfw, 0)
        if not isinstance(self.scales, tuple) or not self.scales:
            raise HogfaceError(f"scales must be a list such as [1.0, 0.5], not {self.scales!r}")
        positive = [("lam", self.lam), ("box_scale", self.box_scale), ("overlap", self.overlap)]
        for name, value in positive + [("each scale", scale) for scale in self.scales]:
            if not (isinstance(value, Real) and 0 < value < math.inf):
                raise HogfaceError(f"{name} must be a number above 0, not {value!r}")
        for name in ("floor", "mining_threshold"):
            require_number(name, getattr(self, name))

    def _check_window(self) -> None:
        cell = self.hog.cell_size  # which checks them
        if len(self.size) != 2:
            raise HogfaceError(f"window must be one side or (width, height), not {self.window}")
        for side in self.size:
            require_whole("window", side, 3, 1024)
        if (near := whole_cells(self.window, cell)) != self.window:
            raise HogfaceError(
                f"a window of {self.window} px is not a whole number of {cell} px cells: change "
                f"both at once, as in but(cell_size={cell}, window={near})"
            )
        if (features := math.prod(self.shape)) > MAX_FEATURES:
            raise HogfaceError(
                f"a window would have {features:,} features, and the limit is {MAX_FEATURES:,}: "
                "use larger cells, a smaller window or fewer orientations"
            )

    @functools.cached_property
    def hog(self) -> Hog:
        """The recipe's choice of HoG."""
        return Hog(self.cell_size, self.orientations, self.variant)

    @functools.cached_property
    def descriptor(self) -> Hog | OwnFeatures:
        """What turns pixels into features: the `hog`, unless there are `features` of your own."""
        if self.features is None:
            return self.hog
        return OwnFeatures(self.features, self.cell_size, self.size)

    @property
    def threshold(self) -> float:
        """The `floor`."""
        return self.floor

    @property
    def halo(self) -> int:
        """The margin, in pixels, with which a patch's features equal its window's in a scan."""
        return HALO * self.cell_size

    @functools.cached_property
    def size(self) -> tuple[int, int]:
        """The window's ``(width, height)`` in pixels."""
        return self.window if isinstance(self.window, tuple) else (self.window, self.window)

    @functools.cached_property
    def shape(self) -> tuple[int, int, int]:
        """The template's ``(rows, columns, channels)``."""
        columns, rows = map(self.descriptor.cells, self.size)
        return rows, columns, self.descriptor.channels

    def step_at(self, scale: float) -> int:
        """The cells between neighbouring windows at `scale`. Levels above 1 step as 1 does."""
        return max(math.floor(self.step * min(scale, 1) + 1e-9), 1)

    def but(self, **changes: Any) -> "Recipe":
        """This recipe with some parameters changed."""
        changes = _completed(changes, had_classifier=self.classifier is not None)
        names = [one.name for one in dataclasses.fields(self)]
        for name in changes.keys() - names:
            near = difflib.get_close_matches(name, names) or names
            raise HogfaceError(f"a recipe has no parameter {name!r}; try {', '.join(near)}")
        return dataclasses.replace(self, **changes)

    def for_training(self) -> "Recipe":
        """This recipe less all that cannot affect the template, so that recipes can share one."""
        unused = ["step", "floor", "box_scale"]
        if self.mining == "none" or self.mining_rounds == 0:
            unused += ["mining", "mining_threshold", "mining_top", "mining_rounds"]
            unused += ["scales", "padding", "overlap", "centre_rule", "suppression"]
        if not self.lfw:
            unused += ["framing"]
        return self.but(**{name: getattr(Recipe, name) for name in unused})


def require_recipe(recipe: object) -> None:
    """Refuse a first argument that is not a recipe."""
    if not isinstance(recipe, Recipe):
        raise HogfaceError(
            f"the first argument must be a Recipe such as DENSE, not a {type(recipe).__name__}. "
            "To train on your own labelled pictures, use train_detector"
        )


def whole_cells(window: Any, cell_size: int) -> Any:
    """The nearest window, as one side or two, that is a whole number of cells."""
    if isinstance(window, tuple):
        return tuple(whole_cells(side, cell_size) for side in window)
    return max(round(window / cell_size), 1) * cell_size


def _plain(value: Any, counts: bool) -> Any:
    """numpy's numbers as Python's and lists as tuples, so that recipes hash, compare and save."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return tuple(_plain(part, counts) for part in value)
    return as_count(value) if counts else value
