"""A mistake in a call gets our own error, which names it, and never a wrong result."""

import numpy as np
import pytest
from PIL import Image

import hogface as hf

IMAGE, PATCHES = np.zeros((50, 60), np.uint8), np.zeros((2, 36, 36), np.uint8)
BOXES = np.array([[0.0, 0, 40, 40], [5, 5, 45, 45]])
SCENE = hf.Scene("", IMAGE, BOXES)
LINEAR = hf.Linear(np.zeros(1116, np.float32))
DETECTOR = hf.Detector(hf.DENSE, LINEAR)
RESULT = hf.evaluate([hf.Detections(BOXES, np.ones(2))], [SCENE])


MISTAKES = {
    "mirror must be True or False": lambda: hf.Recipe(mirror="no"),
    "centre_rule must be True or False": lambda: DETECTOR.but(centre_rule=None),
    "lfw.*not True": lambda: hf.Recipe(lfw=True),
    "step must be": lambda: hf.Recipe(step=10**20),
    "threads must be": lambda: DETECTOR.detect(IMAGE, threads=0.5),
    "boxes must be finite": lambda: hf.suppress([[-1e308] * 4, [1e308] * 4], [1, 2]),
    "overlap.*nan": lambda: hf.suppress(BOXES, [1, 2], np.nan),
    "scale must be above 0": lambda: hf.Pyramid(IMAGE).level(0),
    "side must be.*not 0": lambda: hf.crop(IMAGE, BOXES, 0),
    "side must be.*not 36.5": lambda: hf.crop(IMAGE, BOXES, 36.5),
    "one side or": lambda: hf.Crop((36, 36, 36)),
    "room for a cell": lambda: hf.Crop((2, 2)),
    "trim must be": lambda: hf.Hog().describe(PATCHES, trim=4),
    "no score to carry": lambda: hf.Detector(hf.DENSE, None, (hf.Stage(LINEAR, carry=0.5),)),
    "precision must be": lambda: RESULT.threshold_for(97),
    "per_picture must be": lambda: hf.hard_negatives(DETECTOR, [SCENE], per_picture=0),
    "do not fit a window 48 px high": lambda: hf.examples(hf.Recipe(48), PATCHES),
    "do not fit a window 24 px high": lambda: hf.examples(hf.Recipe((36, 24)), PATCHES),
    "no pictures": lambda: hf.negative_patches(hf.DENSE, []),
    "no labelled object": lambda: hf.objects_of([hf.Scene("", IMAGE)]),
    "side must be": lambda: hf.Filters(16, side=0),
    "give a recipe": lambda: hf.estimate([DETECTOR]),
    "minimum size must be a number": lambda: DETECTOR.detect(IMAGE, min_size=(20, 20)),
    "must be a Recipe.*not a int": lambda: hf.negative_patches(100),
    "must be a Recipe.*not a str": lambda: hf.train("labels.csv"),
    "scenes are wanted": lambda: DETECTOR.detect_all([IMAGE]),
    "train it first": lambda: hf.hard_negatives(hf.DENSE, [SCENE]),
    "a sweep starts from": lambda: hf.sweep([hf.DENSE, hf.GRID]),
}


@pytest.mark.parametrize("words", MISTAKES)
def test_the_error_names_the_mistake(words):
    with pytest.raises(hf.HogfaceError, match=words):
        MISTAKES[words]()


def test_what_is_plainly_meant_works(tmp_path):
    Image.fromarray(IMAGE).save(tmp_path / "a.png")
    hf.write_labels([hf.Scene("a.png", tmp_path / "a.png", [0, 0, 9, 9])], tmp_path / "labels.csv")
    mined = hf.hard_negatives("linear", tmp_path / "labels.csv", -np.inf, limit=1e0)
    assert hf.examples(hf.DENSE, list(PATCHES), mined)[1].tolist() == [1, 1, -1]
    assert hf.Recipe(negatives=1e3, window=36.0) == hf.Recipe(negatives=1000)
    assert len(hf.negative_patches(hf.Recipe(negatives=2e2), hf.Scene("", IMAGE))) == 200
    found = hf.Detections(BOXES.tolist(), [1, 2])
    assert [len(one) for one in found] == [1, 1] and found[-1].scores == [2]
    assert hf.crop(IMAGE, found[0], 2e1).shape == (1, 20, 20)
