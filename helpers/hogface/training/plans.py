"""A plan says how to train a detector of two networks: one that proposes, and a second stage."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from .._support.errors import HogfaceError, require_number, require_whole
from ..detection.recipe import Recipe, whole_cells
from ..vision.own_features import FeatureFunction
from ..vision.pyramid import geometric_scales
from .augmentation import GENTLE, Augmentation
from .backpropagation import Filters

#: The side of a cell, in pixels.
CELL = 4

#: The pyramid goes on until the largest object is so many times the size of the smallest.
RANGE = 2000


@dataclass(frozen=True, kw_only=True)
class StageConfig:
    """One network, and how it is trained.

    layers: its hidden layers. Together they say how many `cells` it sees.
    object_size: the pixels that an object takes up in the middle of those cells.
    patches: how many it is trained on, each changed by the `augmentation`.
    positive_share: how many of those are objects.
    negatives: how many of the mistakes so far it draws the others from.
    rate, decay: AdamW's largest learning rate, and its pull of the weights towards zero.
    threshold: the score that a box needs to go on.
    nms_iou: a second stage skips a proposal that overlaps a stronger one by more than this.

    >>> layers = hf.Filters(16, side=1), hf.Filters(32, stride=2), hf.Filters(32), hf.Filters(32)
    >>> hf.StageConfig(layers=layers, object_size=24, patches=50_000).cells
    11
    """

    layers: tuple[Filters, ...]
    object_size: int
    patches: int
    augmentation: Augmentation = GENTLE
    positive_share: float = 0.375
    negatives: int = 20_000
    rate: float = 0.004
    decay: float = 0.5
    threshold: float = -3
    nms_iou: float = 0.35

    def __post_init__(self) -> None:
        for name in ("object_size", "patches", "negatives"):
            require_whole(name, getattr(self, name), 1)
        require_number("threshold", self.threshold)
        if not (self.layers and 0 < self.positive_share < 1 and self.rate > 0):
            raise HogfaceError("a stage needs a layer, 0 < positive_share < 1, and a rate above 0")

    @property
    def cells(self) -> int:
        """The side of the receptive field."""
        cells = 1
        for filters in reversed(self.layers):
            cells = (cells - 1) * filters.stride + filters.side
        return cells


@dataclass(frozen=True, kw_only=True)
class Plan:
    """A detector of a `proposal` network and, if wanted, a `second` stage.

    smallest: the shorter side of the smallest window, in the picture's pixels.
    ratio: the size of each level of the pyramid, as a share of the one before.
    aspect: a window's width over its height.
    features: in place of HoG, as in a `Recipe`.
    seed: fixes every random choice.

    >>> layers = hf.Filters(16, side=1), hf.Filters(32, stride=2), hf.Filters(32), hf.Filters(32)
    >>> proposal = hf.StageConfig(layers=layers, object_size=24, patches=50_000)
    >>> hf.Plan(proposal=proposal, smallest=48, aspect=2).recipe.size
    (48, 24)
    """

    proposal: StageConfig
    second: StageConfig | None = None
    smallest: float = 40
    ratio: float = 0.5**0.5
    aspect: float = 1
    features: FeatureFunction | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if not (self.smallest > 0 and 0 < self.ratio <= 0.99 and self.aspect > 0):
            raise HogfaceError("a plan needs smallest > 0, aspect > 0 and 0 < ratio ≤ 0.99")
        if self.proposal.object_size % CELL:
            raise HogfaceError(f"the proposal network's object_size must be a multiple of {CELL}")

    @cached_property
    def recipe(self) -> Recipe:
        """The detector's features and scan."""
        side, levels = self.proposal.object_size, math.ceil(-math.log(RANGE, self.ratio))
        return Recipe(
            window=whole_cells((side * max(self.aspect, 1), side / min(self.aspect, 1)), CELL),
            cell_size=CELL,
            features=self.features,
            caltech=False,
            scales=geometric_scales(self.ratio, levels, first=side / self.smallest),
            padding=2,
            floor=(self.second or self.proposal).threshold,
            overlap=0.35,
            centre_rule=False,  # it would delete a face that peers over a shoulder
            seed=self.seed,
        )

    def reduced(self, share: float) -> "Plan":
        """The same plan with this share of the training. A shorter one needs more weight decay."""
        if not 0 < share < math.inf:
            raise HogfaceError(f"the share of the training must be above 0, not {share}")

        def less(stage: StageConfig) -> StageConfig:
            patches = math.ceil(stage.patches * share)
            return replace(stage, patches=patches, decay=min(stage.decay / share, 2))

        return replace(self, proposal=less(self.proposal), second=self.second and less(self.second))
