"""Telling which picture a name means, when two lists spell their paths differently."""

import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from .._support.errors import HogfaceError

Parts = tuple[str, ...]


def tidy(name: str) -> str:
    """`name` with forward slashes, and without ``./`` or doubled slashes."""
    return posixpath.normpath(name.replace("\\", "/"))


def match_names(names: Iterable[str], known: Iterable[str]) -> dict[str, str]:
    """Pair each of `names` with the `known` name that means the same picture, if there is one.

    Two names match if one is the end of the other, as ``a/1.jpg`` is of ``photos/a/1.jpg``
    and not of ``b/1.jpg``. The longest match wins, and a tie is an error.
    """
    whole: dict[Parts, list[str]] = defaultdict(list)
    endings: dict[Parts, list[str]] = defaultdict(list)
    for name in known:
        full, *shorter = _endings(name)
        whole[full].append(name)
        for ending in shorter:
            endings[ending].append(name)

    pairs: dict[str, str] = {}
    claims: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for name in names:
        full, *shorter = _endings(name)
        choices = [whole.get(full), endings.get(full), *map(whole.get, shorter)]
        if found := next(filter(None, choices), None):
            if len(found) > 1:
                raise HogfaceError(f"{name} could be {found[0]} or {found[1]}; add its folder")
            claims[found[0]].append((_closeness(name, found[0]), name))
    for other, claimants in claims.items():
        (best, name), *rivals = sorted(claimants, reverse=True)
        if rivals and rivals[0][0] == best:
            raise HogfaceError(f"{other} could be {rivals[0][1]} or {name}; add its folder")
        pairs[name] = other
    return pairs


def _endings(name: str) -> list[Parts]:
    """Every way that the path ends, longest first."""
    # macOS spells ä as two characters, and its screenshots have no-break spaces in their names.
    parts = unicodedata.normalize("NFKC", tidy(name)).split("/")
    parts = [part for part in parts if part not in ("", "..")] or [""]
    return [tuple(parts[start:]) for start in range(len(parts))]


def _closeness(first: str, second: str) -> int:
    a, b = len(_endings(first)), len(_endings(second))
    return 2 * min(a, b) + (a == b)
