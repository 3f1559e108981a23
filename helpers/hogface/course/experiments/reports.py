"""Five student reports on one course assignment: their recipes, and the figures that they give.

The assignment is James Hays's face-detection project (Brown CS143, Georgia Tech CS4476). Each
report is named after what sets it apart. Where one does not state a value, a comment says so.
"""

from ...detection.recipe import CHOICES, Recipe
from ...vision.pyramid import geometric_scales

#: Scans densely, at ten evenly spaced scales. It is the most complete, and gives our defaults.
DENSE = Recipe()

#: Takes its negatives from the scenes' top-left corners. Not stated: their number, and the step.
CORNER = Recipe(
    mirror=False,
    negatives=10_000,
    sampling="corner",
    lam=1e-6,
    scales=geometric_scales(0.9, 12),
    floor=-0.5,
)

#: Takes its negatives from a grid over the HoG map. Not stated: their number, and the step.
GRID = Recipe(
    mirror=False,
    negatives=10_000,
    sampling="grid",
    lam=1e-4,
    scales=geometric_scales(0.8, 8),
    floor=0.5,
)

#: Detects with a high threshold. It used about 6,000 faces, and we use all 6,713. Not stated:
#: λ (we take 0.0001, as ``grid`` does), the sampling, and the step.
STRICT = Recipe(
    mirror=False, negatives=10_000, lam=1e-4, scales=geometric_scales(0.9, 20), floor=0.7
)

#: Tries an RBF kernel and a cascade. It states only a step of 4 px, which is one 4 px cell.
RBF = Recipe(cell_size=4, mirror=False, negatives=10_000, scales=geometric_scales(0.8, 11))

#: ``dense``'s table: (cell size, step) to AP without and with hard negatives.
_DENSE_TABLE = {
    (6, 1): (86.7, 87.1),
    (6, 3): (81.6, 83.7),
    (4, 1): (91.5, 91.6),
    (4, 3): (87.7, 87.7),
    (3, 1): (91.9, 91.7),
    (3, 3): (89.0, 90.1),
}

#: ``dense`` ran the table's first recipe again, as the baseline for mining and for LFW.
_DENSE_AGAIN = 86.2

#: ``dense`` resamples the positives to the number of negatives in its LFW experiments.
DENSE_LFW = DENSE.but(balance=True, framing="tight")

#: AP on CMU+MIT, as reported, for every recipe that has a reported figure.
REPORTED: dict[Recipe, float] = {
    **{
        DENSE.but(cell_size=cell, step=step, mining=mining): ap
        for (cell, step), pair in _DENSE_TABLE.items()
        for mining, ap in zip(("none", "replace"), pair, strict=True)
    },
    DENSE_LFW: _DENSE_AGAIN,
    DENSE_LFW.but(caltech=False, lfw="all"): 55.1,
    DENSE_LFW.but(lfw=2000): 87.6,
    DENSE_LFW.but(lfw="all"): 84.3,
    CORNER: 79.9,
    CORNER.but(scales=[1.0]): 27.9,
    RBF: 40.0,
}


def reported_ap(recipe: Recipe) -> float | None:
    """The AP that a report gives for this recipe, whatever its seed, if one does."""
    # With no LFW faces, the framing makes no difference.
    framings = [recipe.framing] if recipe.lfw else CHOICES["framing"]
    same = (recipe.but(seed=0, framing=framing) for framing in framings)
    return next((REPORTED[one] for one in same if one in REPORTED), None)


def reported_gain(recipe: Recipe, baseline: Recipe) -> float | None:
    """By how much a report found the recipe to beat the baseline, if it gives both."""
    ours, theirs = reported_ap(recipe), reported_ap(baseline)
    if recipe.mining != "none" and theirs == REPORTED[DENSE]:
        theirs = _DENSE_AGAIN
    return None if ours is None or theirs is None else round(ours - theirs, 1)
