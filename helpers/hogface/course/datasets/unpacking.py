"""Picking a data set's files out of an archive or folder that may hold much else."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

import cv2
import numpy as np

from ..._support.errors import HogfaceError
from ..._support.progress import progress
from .archives import Members
from .catalogue import files_of, find_fault, find_fault_in_names
from .sets import DataSet, Part

#: The side of an LFW portrait as it is published, and as it is stored.
_LFW_PUBLISHED, _LFW_STORED = 250, 125


def holds(members: Members, data_set: DataSet) -> bool:
    """Whether `members` seem to include the set: its first part has the right names."""
    part = data_set.parts[0]
    return not find_fault_in_names(part, _locate(part, members).values())


def unpack(members: Members, data_set: DataSet, folder: Path) -> None:
    """Write the set's files, and no others, into the new `folder`, and check them.

    An extra that is not the expected file is left out.
    """
    for part in data_set.parts + data_set.extras:
        wanted = _locate(part, members)
        if part.pattern.startswith("originalPics/"):
            listed = _listed_in_fddb_folds(folder)
            wanted = {member: name for member, name in wanted.items() if name in listed}
        if part in data_set.parts and (fault := find_fault_in_names(part, wanted.values())):
            raise HogfaceError(fault)
        for member, name in progress(wanted.items(), f"Unpacking {data_set.name}"):
            content = members[member]()
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(
                _stored_portrait(content, member) if data_set.name == "lfw" else content
            )
        if fault := find_fault(part, folder, thorough=True):
            if part in data_set.parts:
                raise HogfaceError(fault)
            for name in files_of(part, folder):
                (folder / name).unlink()


def _locate(part: Part, members: Iterable[PurePosixPath]) -> dict[PurePosixPath, str]:
    """The part's members, each with its name in the set, at whatever depth they lie.

    If they occur in several places, the one with the expected names wins, or else the fullest.
    """
    depth = len(PurePosixPath(part.pattern).parts)
    places: dict[tuple[str, ...], dict[PurePosixPath, str]] = defaultdict(dict)
    for member in members:
        if member.match(part.pattern) and not member.name.startswith("."):
            places[member.parts[:-depth]][member] = "/".join(member.parts[-depth:])
    return max(
        places.values(),
        key=lambda found: (not find_fault_in_names(part, found.values()), len(found)),
        default={},
    )


def _listed_in_fddb_folds(folder: Path) -> set[str]:
    """The pictures that the ellipse lists name. FDDB publishes many more."""
    words = (word for path in folder.glob("FDDB-folds/*") for word in path.read_text().split())
    return {f"originalPics/{word}.jpg" for word in words if "/" in word}


def _stored_portrait(content: bytes, member: PurePosixPath) -> bytes:
    """An LFW portrait as it is stored: grey, at half size, in JPEG of quality 85."""
    if any("funneled" in name for name in member.parts[-3:-2]):
        raise HogfaceError("these are LFW's aligned (funneled) portraits, not the original ones")
    encoded = np.frombuffer(content, np.uint8)
    grey = cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE) if content else None
    if grey is None:
        raise HogfaceError(f"{member.name} is not a readable picture")
    if grey.shape == (_LFW_STORED, _LFW_STORED):
        return content
    if grey.shape != (_LFW_PUBLISHED, _LFW_PUBLISHED):
        raise HogfaceError(
            f"{member.name} is {grey.shape[1]}×{grey.shape[0]}, "
            f"but LFW's portraits are {_LFW_PUBLISHED}×{_LFW_PUBLISHED}"
        )
    small = cv2.resize(grey, (_LFW_STORED, _LFW_STORED), interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
