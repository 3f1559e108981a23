"""Telling which picture a name means, when two lists spell their paths differently."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from urllib.parse import unquote

from .._support.errors import HogfaceError
from .._support.folders import PICTURE_SUFFIXES

Parts = tuple[str, ...]

_EXTENSION = rf"(?i:\.({'|'.join(suffix[1:] for suffix in sorted(PICTURE_SUFFIXES))}))\b"


def tidy(name: str) -> str:
    """`name` with forward slashes, and without ``./`` or doubled slashes."""
    return posixpath.normpath(name.replace("\\", "/"))


def is_picture_name(name: str) -> bool:
    """Whether `name` ends as a picture file's does."""
    return name[name.rfind(".") :].lower() in PICTURE_SUFFIXES


def mentions_picture(text: str) -> bool:
    """Whether a picture file's name stands anywhere in `text`."""
    return re.search(_EXTENSION, text) is not None


def match_names(names: Iterable[str], known: Iterable[str], strict: bool = True) -> dict[str, str]:
    """Pair each of `names` with the `known` name that means the same picture, if there is one.

    Two names match if one is the end of the other, as ``a/1.jpg`` is of ``photos/a/1.jpg``
    and not of ``b/1.jpg``. The longest match wins. A tie is an error, or if not `strict`, no
    match. Those that are left may then differ in case, as Label Studio renames them, or by a
    missing extension.
    """
    pairs: dict[str, str] = {}
    names, known = list(names), list(known)
    for spell in str, str.casefold, _as_uploaded, _without_extension:
        taken = {*pairs.values()}
        names, known = [n for n in names if n not in pairs], [k for k in known if k not in taken]
        if spell is not _without_extension:
            pairs |= _matches(names, known, spell, strict)
        elif not all(map(is_picture_name, [*names, *known])):
            found = _matches(names, known, spell, strict).items()
            pairs |= {a: b for a, b in found if not (is_picture_name(a) and is_picture_name(b))}
    return pairs


def folded(name: str) -> str:
    """`name` as Windows and macOS compare it: without case, and however accents are encoded."""
    return unicodedata.normalize("NFKC", name).casefold()


def _as_uploaded(name: str) -> str:
    """Label Studio puts a random prefix before each upload's name, and spells a space as %20."""
    prefix = r"(^|/)[0-9a-f]{8}-(?=[^/]*$)|^.*upload/\d+/[0-9a-f]+-"
    return re.sub(prefix, "/", unquote(name).casefold())


def _without_extension(name: str) -> str:
    return re.sub(f"{_EXTENSION}$", "", name.casefold())


def _matches(
    names: list[str], known: list[str], spell: Callable[[str], str], strict: bool
) -> dict[str, str]:
    def alone(name: str, rivals: list[str]) -> bool:
        if strict and len(rivals) > 1:
            raise HogfaceError(f"{name} could be {rivals[0]} or {rivals[1]}; add its folder")
        return len(rivals) == 1

    whole: dict[Parts, list[str]] = defaultdict(list)
    endings: dict[Parts, list[str]] = defaultdict(list)
    for name in known if names else ():
        full, *shorter = _endings(spell(tidy(name)))
        whole[full].append(name)
        for ending in shorter:
            endings[ending].append(name)

    claims: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for name in names if known else ():
        full, *shorter = _endings(spell(tidy(name)))
        choices = [whole.get(full), endings.get(full), *map(whole.get, shorter)]
        if (found := next(filter(None, choices), None)) and alone(name, found):
            claims[found[0]].append((_closeness(name, found[0]), name))
    pairs = {}
    for other, claimants in claims.items():
        best = sorted(name for closeness, name in claimants if closeness == max(claimants)[0])
        if alone(other, best):
            pairs[best[0]] = other
    return pairs


def _endings(name: str) -> list[Parts]:
    """Every way that the path ends, longest first."""
    # macOS spells ä as two characters, and its screenshots have no-break spaces in their names.
    parts = unicodedata.normalize("NFKC", name).split("/")
    parts = [part for part in parts if part not in ("", "..")] or [""]
    return [tuple(parts[start:]) for start in range(len(parts))]


def _closeness(first: str, second: str) -> int:
    a, b = len(_endings(tidy(first))), len(_endings(tidy(second)))
    return 2 * min(a, b) + (a == b)
