from pathlib import Path

import pytest

import hogface as hf
from hogface.training.holding_out import hold_out, without_copies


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


@pytest.mark.parametrize("mark", ["_jpg.rf.0af", "_aug_3", " - Copy (2)", " copy", "_rot90_flip"])
def test_a_copy_goes_with_its_original(mark):
    held = hold_out(scenes_named([f"p{n}{ending}.jpg" for ending in ("", mark) for n in range(20)]))
    assert held[4:] == [index + 20 for index in held[:4]]


def test_files_of_the_same_bytes_are_copies(tmp_path):
    scenes = scenes_named(str(tmp_path / f"{index}.jpg") for index in range(40))
    for index, scene in enumerate(scenes):
        scene.source.write_bytes(bytes([index % 20]))
    held = hold_out(scenes)
    assert held[4:] == [index + 20 for index in held[:4]]
    with pytest.warns(UserWarning, match="not learned from: 2,"):
        assert without_copies(scenes[:30], [scenes[0]]) == scenes[1:20] + scenes[21:30]
