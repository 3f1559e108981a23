"""WIDER FACE (Yang, Luo, Loy and Tang 2016), on which the shipped networks are trained.

It is for non-commercial research. No chapter needs it, and ``hogface data`` does not fetch it.
"""

from pathlib import Path

from ..._support.errors import MissingDataError
from ..._support.folders import user_path
from ..._support.progress import progress
from ..._support.threads import in_threads
from ...formats.labels.wider import COLUMNS, wider_pictures
from ...formats.scenes import Scene
from ...vision.boxes import boxes_around
from ...vision.images import read_image

#: The events that are trained on. The whole set would not fit in memory.
EVENTS = (
    *("0--Parade", "1--Handshaking", "2--Demonstration", "4--Dancing"),
    *("13--Interview", "19--Couple", "20--Family_Group"),
)

#: A face whose head box is smaller than this is ignored, in each part of the set.
SMALLEST = {"train": 28, "val": 36}


def load_wider(folder: str | Path, part: str) -> list[Scene]:
    """The ``"train"`` or ``"val"`` pictures of those events in a copy, decoded, with head boxes.

    Invalid faces are ignored. So in training are those both heavily blurred and heavily hidden.
    """
    labels = user_path(folder) / "wider_face_split" / f"wider_face_{part}_bbx_gt.txt"
    pictures = user_path(folder) / f"WIDER_{part}" / "images"
    for path in labels, pictures:
        if not path.exists():
            raise MissingDataError(f"{folder} is not a copy of WIDER FACE: it lacks {path}")

    def scene(entry: tuple) -> Scene:
        name, rows = entry
        rows = rows[(rows[:, 2:4] > 0).all(axis=1)]
        face = dict(zip(COLUMNS, rows.T, strict=True))
        side = 1.35 * (face["w"] * face["h"]) ** 0.5
        heads = boxes_around(rows[:, :2] + rows[:, 2:4] * (0.5, 0.57), side[:, None])
        counts = (face["invalid"] == 0) & (side >= SMALLEST[part])
        if part == "train":
            counts &= (face["blur"] < 2) | (face["occlusion"] < 2)
        return Scene(name, read_image(pictures / name), heads[counts], heads[~counts])

    entries = [one for one in wider_pictures(labels) if one[0].partition("/")[0] in EVENTS]
    return list(progress(in_threads(scene, entries), "Reading WIDER", len(entries)))
