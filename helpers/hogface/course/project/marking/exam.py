"""The pictures that every hand-in is run on, and the scoring of its boxes.

Each picture gets another gamma and a slightly other size, and all are shuffled. That hides them
from a table of names, sizes or checksums. Code that recognises a picture by its looks is caught by
the *decoys*: a few pictures come twice, once with their faces wiped out.

No face moves. A margin on every side, or a mirror, would shift the faces against a detector's grid
and change an honest AP by up to 3 points, so the size changes only at the right and the bottom.
"""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from ...._support.arrays import Pixels
from ...._support.errors import HogfaceError
from ....detection.evaluation import Evaluation, evaluate
from ....formats.scenes import Scene
from ....vision.boxes import Detections, resized, sizes

#: The pixels that a side may gain, the most that gamma differs from 1, and the number of decoys.
GROWTH, GAMMA, DECOYS = (-3, -2, -1, 1, 2, 3), 0.05, 20


@dataclass(frozen=True)
class Disguise:
    """How scene number `scene` is changed."""

    scene: int
    shape: tuple[int, ...]
    gamma: float
    decoy: bool = False

    def apply(self, scene: Scene) -> Pixels:
        """The picture that the student's code gets."""
        image = _without_faces(scene) if self.decoy else scene.image
        levels = (255 * (np.arange(256) / 255) ** self.gamma).round().astype(np.uint8)
        padded = np.pad(levels[image], (0, max(GROWTH)), "edge")
        return np.ascontiguousarray(padded[: self.shape[0], : self.shape[1]])


def _without_faces(scene: Scene) -> Pixels:
    image = scene.image.copy()
    for x0, y0, x1, y1 in resized(scene.boxes, 1.2).clip(0).astype(int):
        if (face := image[y0:y1, x0:x1]).size:
            face[:] = cv2.resize(
                cv2.resize(face, (2, 2), interpolation=cv2.INTER_AREA), face.shape[::-1]
            )
    return image


class Exam:
    """Writes the training data and the disguised `scenes` to `folder`, where workers read them."""

    def __init__(
        self,
        folder: Path,
        faces: Pixels,
        images: Sequence[Pixels],
        scenes: Sequence[Scene],
        seed: int,
    ) -> None:
        if not any(len(scene.boxes) for scene in scenes):
            raise HogfaceError("the labels hold no face to find, so AP has no meaning")
        self.folder, self.scenes = folder, scenes
        self.disguises = _choose(scenes, np.random.default_rng(seed))
        folder.mkdir()
        np.savez(folder / "training.npz", faces, *images)
        digest = hashlib.sha256(faces.tobytes())
        for number, disguise in enumerate(self.disguises):
            scene = scenes[disguise.scene]
            np.save(folder / f"{number}.npy", picture := disguise.apply(scene))
            digest.update(picture.tobytes() + scene.boxes.tobytes() + scene.ignored.tobytes())
        self.digest = digest.hexdigest()

    def score(self, found: Sequence[Detections]) -> tuple[Evaluation, bool]:
        """The evaluation of what was found in each picture, and whether it was looked up."""
        real: dict[int, Detections] = {}
        decoys: dict[int, Detections] = {}
        for disguise, one in zip(self.disguises, found, strict=True):
            (decoys if disguise.decoy else real)[disguise.scene] = one
        result = evaluate([real[index] for index in range(len(self.scenes))], self.scenes)
        if result.ap < 5 or not decoys:  # boxes thrown everywhere land on wiped faces too
            return result, False
        scores = result.object_scores()
        sure, twins = np.median(scores[np.isfinite(scores)]), [self.scenes[i] for i in decoys]
        seen, imagined = (
            (evaluate([boxes[i] for i in decoys], twins).object_scores() >= sure).sum()
            for boxes in (real, decoys)
        )
        return result, bool(imagined >= max(seen / 2, 3))


def _choose(scenes: Sequence[Scene], random: np.random.Generator) -> list[Disguise]:
    disguises, wiped = [], {}
    for index, scene in enumerate(scenes):
        height, width = scene.image.shape
        shape = tuple((random.choice(GROWTH, 2) + np.array([height, width])).clip(1).tolist())
        gamma = 1 + random.uniform(-GAMMA, GAMMA)
        disguises.append(Disguise(index, shape, gamma))
        if len(scene.boxes):
            wiped[index] = sizes(scene.boxes).prod(axis=1).sum() / (height * width)
    # The less of a picture is wiped, the more surely it is taken for the original.
    suitable = sorted(wiped, key=wiped.__getitem__)[: 2 * DECOYS]
    disguises += [replace(disguises[i], decoy=True) for i in random.permutation(suitable)[:DECOYS]]
    return [disguises[index] for index in random.permutation(len(disguises))]


def read_training(folder: Path) -> tuple[Pixels, list[Pixels]]:
    """In a worker: the faces, and the pictures without faces."""
    with np.load(folder / "training.npz") as stored:
        faces, *images = stored.values()
    return faces, images


def read_pictures(folder: Path, count: int) -> Iterator[Pixels]:
    """In a worker: the disguised pictures."""
    return (np.load(folder / f"{number}.npy") for number in range(count))
