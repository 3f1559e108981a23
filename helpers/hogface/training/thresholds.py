"""Thresholds that are taken from the scores on held-out pictures, and not fixed in advance."""

from collections.abc import Sequence

import numpy as np

from ..detection.detector import Detector
from ..detection.evaluation import WRONG, Evaluation, Verdict, evaluate
from ..formats.scenes import Scene

#: At least so many proposals of a typical picture go on, and at most the second number, beside
#: one for each object.
FEWEST_PROPOSALS, MOST_PROPOSALS = 40, 400

#: "Near" a threshold is this share of the way from the objects' scores to the others'.
BLUR = 0.15

#: A network's scores are log-odds, so its best threshold is usually near the first number. That
#: experience counts for as much as the second number of held-out objects.
USUAL, USUAL_WEIGHT = 1.5, 20


def proposal_threshold(proposer: Detector, scenes: Sequence[Scene]) -> float:
    """A score well under that of nearly every object."""
    found = []
    for scene in scenes:
        most = MOST_PROPOSALS + len(scene.boxes)
        windows = proposer.windows(scene.image, -np.inf).strongest(10 * most)
        found.append(proposer.suppress(windows)[:most])
    result = evaluate(found, scenes)
    if not len(result.scores):
        return -np.inf
    plenty = result.scores[: FEWEST_PROPOSALS * len(scenes) + result.objects][-1]
    weak = np.quantile(result.object_scores().clip(result.scores[-1]), 0.02)
    return float(max(min(weak - 1, plenty), result.scores[-1]) - 1e-3)


def balanced_threshold(result: Evaluation) -> float:
    """The threshold with the best F1, the harmonic mean of precision and recall.

    A few objects would give a jagged F1 with its peak anywhere. So a detection near the
    threshold counts in part, as if its score might have fallen on either side.
    """
    if not result.hits:
        return 0.0
    hits = result.scores[result.verdicts == Verdict.HIT]
    false = result.scores[np.isin(result.verdicts, WRONG)][: 10 * result.objects + 100]
    margin = max(BLUR * np.ptp([np.median(hits), np.median(false) if len(false) else 0]), 1e-6)
    thresholds = np.linspace(hits.min() - 3 * margin, hits.max(), 200)
    found, wrong = (
        np.array([(1 + np.tanh((scores - one) / margin)).sum() / 2 for one in thresholds])
        for scores in (hits, false)
    )
    return float(thresholds[np.argmax(2 * found / (found + wrong + result.objects))])


def network_threshold(result: Evaluation) -> float:
    """The `balanced_threshold`, drawn towards the usual one if the objects were few."""
    both, weights = (balanced_threshold(result), USUAL), (result.objects, USUAL_WEIGHT)
    return float(np.average(both, weights=weights))
