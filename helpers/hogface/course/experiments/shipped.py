"""The plans of the shipped models. Every choice in them was made on the FDDB validation folds."""

from dataclasses import replace

from ..._support.errors import HogfaceError
from ...detection.detector import Detector
from ...detection.recipe import Recipe
from ...detection.stages import Crop
from ...training.augmentation import Augmentation
from ...training.networks import Filters
from ...training.plans import Look, NetworkPlan, Plan
from ...training.stagewise import train_cascade
from ...vision.hog import Hog
from ...vision.pyramid import geometric_scales
from ..datasets.faces import face_sampler
from ..datasets.loading import PRACTICE_SHARE, affordable, load_scenes, using_practice
from .cache import cached
from .runs import measure

#: A shipped model's threshold finds the most validation faces that it can at this precision.
PRECISION = 0.99

#: The template of the first chapters, with every training face and one round of mining.
LINEAR = Plan(
    Recipe(
        cell_size=4,
        negatives=30_000,
        lam=0.00125,
        mining="top",
        mining_threshold=-0.5,
        mining_top=20,
        scales=geometric_scales(0.85, 44),
        padding=2,
        floor=-1,
    ),
    Augmentation(10, 0.04, 0.07, 0.05, blur=0.8, gamma=1.3, noise=3, edge=0.02, mirror=True),
    positives=20_000,
)

_ROUGH = Augmentation(
    26, 0.15, 0.2, 0.12, 1, 1.6, fade=2, noise=4, cover=0.15, edge=0.06, mirror=True
)
_CLOSE = replace(
    _ROUGH,
    degrees=28,
    shift=0.11,
    zoom=0.15,
    stretch=0.15,
    blur=1.5,
    noise=5,
    cover=0.25,
    edge=0.08,
)

#: Reads the map that the template has just scored, so it costs no HoG of its own.
READER = NetworkPlan((32, 32), None, _ROUGH, 3_000_000, (Look(-2),), rate=0.0015)

#: Cuts the corrected box out afresh with some context, and then looks again in a mirror. Its
#: first layer only boils the 31 channels down to 16, which halves the cost of the second.
VERIFIER = NetworkPlan(
    (Filters(16, 1), Filters(32, 3, pool=2), 128),
    Crop((40, 40), Hog(4), context=1.25),
    _CLOSE,
    6_000_000,
    (Look(-2.5, carry=0.4, thin=0.4), Look(-5, carry=0.6, mirror=True, thin=0.4)),
    decay=0.15,
)

#: A larger network with a finer view, for the few boxes that are left.
JUDGE = NetworkPlan(
    (Filters(48, 2), Filters(64, 2, pool=2), Filters(128, 3), 96),
    Crop((48, 48), Hog(4), context=1.2),
    replace(_CLOSE, shift=0.08, zoom=0.12, blur=1.1),
    5_000_000,
    (Look(-5, carry=0.5, thin=0.6), Look(-5, carry=0.67, mirror=True, thin=0.6)),
    decay=0.15,
)

#: The template only proposes, so it can be coarse: a 36 px face is seen at 24 px.
DEFAULT = Plan(
    Recipe(
        window=24,
        cell_size=4,
        negatives=60_000,
        lam=0.002,
        scales=geometric_scales(0.8, 32, first=24 / 36),
        padding=2,
        floor=-5,
        overlap=0.35,
        centre_rule=False,
    ),
    Augmentation(20, 0.08, 0.12, 0.1, 1, 1.6, fade=2, noise=4, edge=0.05, mirror=True),
    positives=30_000,
    propose_above=-0.5,
    networks=(READER, VERIFIER),
)

#: A finer pyramid, lower thresholds, less thinning, and the judge.
ACCURATE = replace(
    DEFAULT,
    recipe=DEFAULT.recipe.but(scales=geometric_scales(0.85, 44, first=24 / 32)),
    propose_above=-0.65,
    networks=(
        replace(READER, looks=(Look(-3.5),)),
        replace(VERIFIER, looks=(Look(-4, 0.2, thin=0.6), Look(-4.5, 0.5, True, thin=0.6))),
        JUDGE,
    ),
)

PLANS = {"linear": LINEAR, "default": DEFAULT, "accurate": ACCURATE}


@cached
def train_on_faces(plan: Plan) -> list[Detector]:
    """Carry out a plan on all the training data. The detector comes back as it was at each step."""
    if using_practice():
        recipe = plan.recipe.but(negatives=affordable(plan.recipe.negatives))
        plan = replace(plan, recipe=recipe, positives=affordable(plan.positives))
        plan = plan.reduced(1 / PRACTICE_SHARE)
    scenes = [*load_scenes("non-face"), *load_scenes("training")]
    return list(train_cascade(plan, face_sampler(), scenes))


def calibrated(detector: Detector) -> Detector:
    """The detector with a threshold for practical use, and its figures on validation."""
    result = measure(detector, "validation").evaluation
    threshold = result.threshold_for(PRECISION)
    kept = result.above(threshold)
    scores = {
        "AP": result.ap,
        "precision": 100 * kept.precision[-1],
        "recall": 100 * kept.recall[-1],
    }
    scores = {f"validation {name}": round(float(value), 2) for name, value in scores.items()}
    return replace(detector, threshold=threshold, scores=scores)


def train_shipped(name: str, seed: int = 0) -> Detector:
    """Train a shipped model from scratch."""
    if name not in PLANS:
        raise HogfaceError(f"there is no shipped model {name!r}: choose from {', '.join(PLANS)}")
    plan = replace(PLANS[name], recipe=PLANS[name].recipe.but(seed=seed))
    return calibrated(train_on_faces(plan)[-1])
