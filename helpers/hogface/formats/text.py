"""From a text file's bytes to its lines and numbers."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from unicodedata import normalize

from .._support.errors import HogfaceError
from .._support.folders import user_path

#: No coordinate is this large, and sums and products of smaller ones cannot overflow.
LARGEST_NUMBER = 1e15


def read_text(path: str | Path) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, with plain line ends.

    XML that is not UTF-8 is in the encoding that it declares. UTF-8 comes first even there, as
    dlib declares ISO-8859-1 whatever it writes.
    """
    from bs4 import UnicodeDammit

    if not (content := user_path(path).read_bytes()).strip(b"\xef\xbb\xbf\xff\xfe"):
        return ""  # an empty text is taken for a failure below, and logged
    likely = ["utf-8"] if content.startswith(b"<?xml") else ["utf-8", "windows-1252"]
    text = UnicodeDammit(content, user_encodings=likely).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def numbered_lines(text: str) -> Iterator[tuple[str, str]]:
    """Each line that is not blank or a ``#`` comment, after its place, such as ``line 3``."""
    for index, line in enumerate(text.split("\n"), 1):
        if (bare := line.strip().lstrip("\ufeff")) and not re.match(r"#(\s|$)", bare):
            yield f"line {index}", bare


def parse_json(text: str) -> Any:
    """The value that `text` holds."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise HogfaceError(f"damaged JSON ({error})") from None


def json_items(text: str) -> Iterator[Any]:
    """The items of a JSON list, parsed one by one, since all at once take ten times its size."""
    decode, comma, close = (
        json.JSONDecoder().raw_decode,
        re.compile(r"\s*,\s*"),
        re.compile(r"\s*]\s*"),
    )
    gap = re.match(r"\s*\[\s*", text)
    with suppress(ValueError, RecursionError):
        while gap:
            item, end = decode(text, gap.end())
            yield item
            if not (gap := comma.match(text, end)) and close.fullmatch(text, end):
                return
    parse_json(text)  # the list is empty, or else this says what is wrong


def objects(items: object, what: str) -> list[tuple[str, dict[str, Any]]]:
    """The objects in a JSON list, each after its place, such as ``images[3]``."""
    items = items or []
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise HogfaceError(f"{what} must be a list of objects")
    return [(f"{what}[{index}]", item) for index, item in enumerate(items)]


def number(value: object, what: str) -> float:
    """`value` as a finite number. `what` names it in a complaint."""
    try:
        if abs(result := float(normalize("NFKC", str(value)).replace("−", "-"))) < LARGEST_NUMBER:
            return result
    except ValueError:
        if value is None or value == "":
            raise HogfaceError(f"{what} is missing") from None
    raise HogfaceError(f"{what} must be a number such as 12.5, not {value!r}")


def flag(value: object, what: str) -> bool:
    """`value` as yes or no. A missing one is no."""
    word = "" if value is None else str(value).strip().lower()
    if word in ("1", "1.0", "true", "yes"):
        return True
    if word in ("", "0", "0.0", "false", "no", "unspecified"):
        return False
    raise HogfaceError(f"{what} must be 0 or 1, not {value!r}")
