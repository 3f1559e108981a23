"""``hogface train`` on a data set that comes in splits."""

from pathlib import Path

import pytest
from label_files import formats, picture, write

import hogface as hf
from hogface import course
from hogface.training import own_objects

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")


def test_the_first_split_is_learned_and_the_second_held_out(cli, monkeypatch):
    def stop(scenes, mirror, seed, held_out):
        raise hf.HogfaceError(f"{[s.name for s in scenes]} {[s.name for s in held_out or []]}")

    for index, stem in enumerate(["test/c", "train/a", "train/b_jpg.rf.1", "valid/b_jpg.rf.2"]):
        write(f"{stem}.txt", formats()["yolo"][1]), picture(f"{stem}.jpg", 50 * index)
    monkeypatch.setattr(own_objects, "train_detector", stop)
    result = cli("train", Path(), "--output", "m.npz")
    assert "['train/a.jpg'] ['valid/b_jpg.rf.2.jpg']" in result.err
    assert "Copies of held-out photos are not learned from: 1" in result.err

    Path("valid/b_jpg.rf.2.txt").unlink(), Path("test/c.txt").unlink()
    result = cli("train", Path(), "--output", "m.npz")
    assert "a fifth" in result.err and "['train/a.jpg', 'train/b_jpg.rf.1.jpg'] []" in result.err


def test_given_scenes_are_the_ones_held_out():
    scenes, others = course.key_scenes(3), course.key_scenes(2, 1)
    trained = hf.train_detector(scenes, held_out=others)
    assert trained.held_out == [scene.name for scene in others]
    assert trained.evaluation.objects == sum(len(scene.boxes) for scene in others)
