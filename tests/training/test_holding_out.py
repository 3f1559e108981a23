from pathlib import Path

import pytest

import hogface as hf
from hogface.training.holding_out import hold_out


def scenes_named(names):
    return [hf.Scene(name, Path(name), [0, 0, 20, 20]) for name in names]


@pytest.mark.parametrize("seed", range(5))
def test_copies_of_one_photo_are_held_out_together(seed):
    names = [f"images/p{photo}_jpg.rf.{copy}f{photo}.jpg" for copy in "abc" for photo in range(20)]
    held = hold_out(scenes_named(names), seed)
    assert len(held) == 12 and len({index % 20 for index in held}) == 4


def test_pictures_of_one_name_are_not_copies():
    assert len(hold_out(scenes_named(["a.jpg"] * 10))) == 2


def test_one_photo_cannot_be_both_learned_and_held_out():
    with pytest.raises(hf.HogfaceError, match="copy of one photo"):
        hold_out(scenes_named(["a_jpg.rf.1.jpg", "a_jpg.rf.2.jpg"]))
