import numpy as np
import pytest

import hogface as hf
from hogface.course.datasets import practice
from hogface.course.project.marking.exam import Exam, read_pictures


def exam_of(scenes, seed, folder):
    folder.mkdir(exist_ok=True)
    exam = Exam(folder / str(seed), practice.faces()[:1], [], scenes, seed)
    return exam, list(read_pictures(exam.folder, len(exam.disguises)))


@pytest.mark.parametrize("seed", range(5))
def test_a_box_found_in_a_disguised_picture_is_scored_in_its_place(seed, tmp_path):
    random, scenes = np.random.default_rng(seed), []
    for index in range(20):
        image, (x, y) = np.zeros(random.integers(60, 90, 2), np.uint8), random.integers(8, 30, 2)
        image[y : y + 20, x : x + 12] = 255
        scenes.append(hf.Scene(str(index), image, [x, y, x + 12, y + 20]))

    def find(picture):
        ys, xs = np.nonzero(picture == 255)
        boxes = [[xs.min(), ys.min(), xs.max() + 1, ys.max() + 1]] if len(xs) else np.empty((0, 4))
        return hf.Detections(np.array(boxes, float), np.ones(len(boxes)))

    exam, pictures = exam_of(scenes, seed, tmp_path)
    result, looked_up = exam.score([find(picture) for picture in pictures])
    assert result.ap == pytest.approx(100) and not looked_up
    assert np.array_equal(result.boxes, np.vstack([scene.boxes for scene in scenes]))


def test_no_picture_keeps_its_size_and_the_seed_sets_the_order(tmp_path):
    scenes = practice.scenes("test")
    (first, pictures), (second, _) = exam_of(scenes, 1, tmp_path), exam_of(scenes, 2, tmp_path)
    assert scenes[0].image.shape not in {picture.shape for picture in pictures}
    assert [d.scene for d in first.disguises] != [d.scene for d in second.disguises]
    assert exam_of(scenes, 1, tmp_path / "again")[0].digest == first.digest != second.digest


@pytest.mark.parametrize("seed", range(3))
def test_recognising_the_pictures_is_caught_whatever_scores_they_are_given(seed, tmp_path):
    def thumbnail(image):
        return hf.crop(image, [0, 0, *image.shape[::-1]], 12).astype(float)

    scenes, random = practice.scenes("test"), np.random.default_rng(seed)
    known = [(thumbnail(scene.image), scene.boxes) for scene in scenes]
    exam, pictures = exam_of(scenes, seed, tmp_path)
    answers = [min(known, key=lambda k: (k[0] - thumbnail(p)).std())[1] for p in pictures]
    for scores in np.ones, random.random:
        result, looked_up = exam.score([hf.Detections(b, scores(len(b))) for b in answers])
        assert result.ap > 90 and looked_up
