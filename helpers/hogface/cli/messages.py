"""What the commands say on standard error, and text that any terminal or file can take."""

import codecs
import io
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from .._support.errors import HogfaceWarning

_PLAIN = {"×": "x", "−": "-", "–": "-", "…": "...", "≤": "<=", "≥": ">=", "±": "+-", "→": "->"}


def printable(text: str) -> str:
    """`text` with line breaks and terminal codes, which a file's name may hold, spelled out."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda match: repr(match[0])[1:-1], text)


def say(message: object) -> None:
    """Print one line on standard error."""
    print(printable(str(message)), file=sys.stderr)


@contextmanager
def plain_messages() -> Iterator[None]:
    """Show warnings as plain lines, and spell out what the output's code page lacks."""
    codecs.register_error("hogface", _spelled_out)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="hogface")
    with warnings.catch_warnings():
        warnings.filterwarnings("always", category=HogfaceWarning)
        warnings.filterwarnings("ignore", module="PIL")  # about odd metadata
        warnings.showwarning = lambda message, *_, **__: say(message)
        yield


def _spelled_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return "".join(_PLAIN.get(sign) or ascii(sign)[1:-1] for sign in lacking), error.end
