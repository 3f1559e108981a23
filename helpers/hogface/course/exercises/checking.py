"""Checking an answer, and saying what is wrong with it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..._support.errors import HogfaceError
from ..findings import note

#: Each exercise's check, by name. It raises `WrongAnswer`, or returns if the answer is right.
CHECKS: dict[str, Callable[..., None]] = {}


class WrongAnswer(Exception):
    """The message says what is wrong."""


class Unanswered(Exception):
    """The answer is still ``...``, or a function that returns nothing."""


def exercise(check: Callable[..., None]) -> Callable[..., None]:
    """Register a check under its function's name."""
    CHECKS[check.__name__] = check
    return check


def expect(condition: Any, otherwise: str) -> None:
    """Within a check: fail with this message unless the condition holds."""
    if not condition:
        raise WrongAnswer(otherwise)


def close(answer: Any, right: Any, tolerance: float = 1e-4) -> bool:
    """Whether a number or an array has the right shape and nearly the right values."""
    return np.shape(answer) == np.shape(right) and np.allclose(answer, right, atol=tolerance)


def attempt(function: Callable[..., Any], *arguments: Any) -> Any:
    """Within a check: call the reader's function."""
    result = function(*arguments)
    if result is None or result is ...:
        raise Unanswered
    return result


def verdict(name: str, answer: Any, *context: Any) -> tuple[str, str]:
    """``"right"``, ``"wrong"`` or ``"unanswered"``, and a sentence for the reader."""
    if name not in CHECKS:
        raise HogfaceError(f"there is no exercise {name!r}: choose from {', '.join(CHECKS)}")
    try:
        if answer is None or answer is ...:
            raise Unanswered
        CHECKS[name](answer, *context)
    except Unanswered:
        return "unanswered", "Not answered yet. Replace the ... with your answer, and run the cell."
    except WrongAnswer as error:
        return "wrong", f"✗ Not yet. {error}"
    except Exception as error:  # a half-written answer must not stop Run All
        return "wrong", f"✗ Checking your answer raised {type(error).__name__}: {error}"
    return "right", "✓ Right."


def check(name: str, answer: Any, *context: Any) -> None:
    """Check the answer to an exercise. `context` is whatever else that exercise's check needs."""
    outcome, sentence = verdict(name, answer, *context)
    note(sentence, {"right": "good", "wrong": "bad", "unanswered": "plain"}[outcome])
