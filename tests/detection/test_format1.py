"""These files are never made again: every later release must read them as they are."""

from pathlib import Path

import numpy as np
import pytest
from skimage import data

import hogface as hf

MODELS = Path(__file__).parents[1] / "models"

#: What version 0.1.0 gave: the threshold, the best box and three scores of a photo, and the AP.
RELEASED = {
    "linear": (1.0021, [160.91, 58.51, 292.57, 190.17], [2.483, 1.032, 0.117], 93.48),
    "default": (2.8617, [159.36, 56.31, 288.51, 185.45], [12.428, -1.193, -1.373], 95.66),
    "accurate": (3.5781, [157.89, 53.67, 292.76, 188.54], [16.735, 0.075, -1.549], 96.54),
}


@pytest.fixture(params=[False, True], ids=["as it is", "saved again"])
def opened(request, tmp_path):
    def load(name):
        detector = hf.load(MODELS / name)
        if request.param:
            hf.save(detector, tmp_path / name)
        return hf.load(tmp_path / name) if request.param else detector

    return load


def test_every_field_opens(opened):
    old = opened("format1.npz")
    assert old.recipe == hf.Recipe((16, 24), 4, scales=[0.5, 0.3], floor=-np.inf, centre_rule=False)
    assert (old.propose_above, old.threshold, old.scores) == (-2, -40, {"AP": 1.5})
    first, last = old.stages
    assert (first.view, last.view) == (None, hf.Crop((20, 20), hf.Hog(5, 8), 1.25))
    assert (last.threshold, last.carry, last.mirror, last.nms_iou) == (-50, 0.25, True, 0.6)
    features = np.linspace(0, 1, 744, dtype=np.float32)[None]
    for linear in old.linear, first.scorer:
        assert linear.decision_function(features) == pytest.approx([-0.4330], abs=1e-3)
    expected = [-0.5462, -0.1164, 0.2264, 0.2806, 0]
    assert last.scorer.predict(features[:, :448])[0] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_model_finds_what_it_did(opened, name):
    (threshold, box, scores, _), detector = RELEASED[name], opened(f"format1_{name}.npz")
    found = detector.detect(data.astronaut(), detector.floor)
    assert detector.threshold == pytest.approx(threshold, abs=1e-3)
    # Rounding moves a box a little, and with it the pixels that the next stage sees.
    assert found.boxes[0] == pytest.approx(box, abs=0.3)
    assert found.scores[:3] == pytest.approx(scores, abs=0.1)


@pytest.mark.real_data
@pytest.mark.parametrize("name", RELEASED)
def test_a_released_model_scores_as_it_did(name):
    result = hf.measure(hf.load(MODELS / f"format1_{name}.npz")).evaluation
    assert result.ap == pytest.approx(RELEASED[name][-1], abs=0.05)
