"""Every training face of the workbook's data, as one sampler."""

import cv2
import numpy as np

from ..._support.arrays import Boxes, Pixels
from ...training.samplers import Sampler, objects_of
from ...vision.pyramid import Pyramid
from .framings import FRAMINGS
from .loading import load_faces, load_portraits, load_scenes


def face_sampler(fddb: float = 0.4, lfw: float = 0.3, caltech: float = 0.3) -> Sampler:
    """The training faces of all three sets, each set with its share of the draws.

    FDDB has few faces but the only turned and hidden ones, so its share is far above its size.
    """
    portraits, head = load_portraits(), np.array([FRAMINGS["head"]])
    faces, inner = _in_surroundings(load_faces(), portraits)
    return Sampler.mixed(
        (objects_of(load_scenes("training")), fddb),
        (Sampler.of([*map(Pyramid, portraits)], [head] * len(portraits)), lfw),
        (Sampler.of([*map(Pyramid, faces)], [inner] * len(faces)), caltech),
    )


def _in_surroundings(faces: Pixels, portraits: Pixels) -> tuple[list[Pixels], Boxes]:
    """Each Caltech crop blended into the middle of a portrait, and its box there.

    The crops end at the head. Without surroundings, a stage that looks at the context would
    learn that a face is whatever has none.
    """
    side, margin, pictures = faces.shape[1], 14, []
    from_edge = np.minimum(np.arange(side), np.arange(side)[::-1])
    opacity = ((np.minimum(from_edge[:, None], from_edge) + 1) / 4).clip(0, 1)
    order = np.random.default_rng(0).integers(len(portraits), size=len(faces))
    for face, index in zip(faces, order, strict=True):
        size = (side + 2 * margin,) * 2
        picture = cv2.resize(portraits[index], size, interpolation=cv2.INTER_AREA).astype(float)
        middle = picture[margin:-margin, margin:-margin]
        picture += np.average(face - middle, weights=1 - opacity)  # match brightness at the seam
        middle += opacity * (face - middle)
        pictures.append(picture.clip(0, 255).astype(np.uint8))
    return pictures, np.array([[margin, margin, margin + side, margin + side]], float)
