"""The same faces tilted, masked and cropped, for each detector at its own threshold."""

from collections.abc import Mapping

import cv2
import numpy as np
import pandas as pd
from peers import Peer

import hogface as hf
from hogface import course
from hogface._support.arrays import Pixels
from hogface._support.threads import libraries_on_one_thread

#: The side of a head in its close-up, in pixels. Smaller heads are left out.
HEAD = 96


def masked(close_up: Pixels, grey: int) -> Pixels:
    """A plain oval from the bridge of the nose to the chin. Training draws other shapes."""
    middle, reach = (HEAD, round(1.22 * HEAD)), (round(0.3 * HEAD), round(0.21 * HEAD))
    return np.asarray(cv2.ellipse(close_up.copy(), middle, reach, 0, 0, 360, (grey,), -1), np.uint8)


def hard_faces(peers: Mapping[str, Peer]) -> pd.DataFrame:
    """The percentage of FDDB's large validation faces that are found after each change."""
    faces, cut = course.head_close_ups(hf.load_scenes("validation"), HEAD), round(0.7 * HEAD)
    head = np.array([0.5, 0.5, 1.5, 1.5]) * HEAD
    changes = {
        "unchanged": (faces, head),
        "tilted by 35°": ([course.tilt(f, 35 * (-1) ** i) for i, f in enumerate(faces)], head),
        "masked": ([masked(f, (220, 150, 40)[i % 3]) for i, f in enumerate(faces)], head),
        "inner 60%": (faces[:, cut:-cut, cut:-cut], head - cut),
    }

    def found(peer: Peer, picture: Pixels, box: np.ndarray) -> bool:
        boxes = peer.find(np.ascontiguousarray(picture)).above(peer.threshold).boxes
        return bool((hf.iou(boxes, box) >= 0.3).any())

    with libraries_on_one_thread:
        rows = [
            {"detector": name, "threshold": round(peer.threshold, 2)}
            | {
                change: round(100 * np.mean([found(peer, one, box) for one in pictures]), 1)
                for change, (pictures, box) in changes.items()
            }
            for name, peer in peers.items()
        ]
    return pd.DataFrame(rows)
