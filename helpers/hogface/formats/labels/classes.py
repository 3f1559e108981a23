"""Choosing the classes that count, among those that a file holds."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping

from ..._support.errors import HogfaceError, warn
from .columns import word

#: A class, several classes, or None for the only one that there is.
Label = str | int | Iterable[str | int] | None


def pick_classes(
    counts: Counter[str],
    label: Label,
    ids: Mapping[str, str] | None = None,
    all_needed: bool = True,
) -> set[str]:
    """Those of the counted classes that `label` names, by name or by one of the `ids`.

    Several can be given as a list, or with commas between them. Unless they are `all_needed`,
    it is enough that one is there.
    """
    spellings: dict[str, set[str]] = {}
    for name in counts:
        spellings.setdefault(_plain(name), set()).add(name)
    totals = Counter({name: sum(counts[s] for s in same) for name, same in spellings.items()})
    listing = ", ".join(f"{name!r} ({count})" for name, count in totals.most_common(100))
    if label is None:
        if len(spellings) > 1:
            raise HogfaceError(f"there are several classes; pick one or more labels from {listing}")
        return {*counts}
    spellings = {key: {name} for key, name in (ids or {}).items()} | spellings
    several = label if isinstance(label, Iterable) and not isinstance(label, str) else [label]
    names = [_plain(str(name)) for name in several]
    names = [_plain(part) for n in names for part in ([n] if n in spellings else n.split(","))]
    lacking = [name for name in names if name not in spellings]
    if not names or (lacking and (all_needed or lacking == names)):
        classes = f"the classes are {listing}" if any(counts) else "there are no classes"
        raise HogfaceError(f"no box has the label {[*lacking, ''][0]!r}; {classes}")
    alike = {*map(word, names)} - {""}
    for other in (name for name in totals if name not in names and word(name) in alike):
        warn(f"The class {other!r} ({totals[other]}) is left out; if it is the same, pick it too")
    return {spelling for name in names for spelling in spellings.get(name, ())}


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip()  # macOS spells ä as two characters
