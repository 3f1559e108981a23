"""Checking an answer, and saying what is wrong with it.

A check calls the reader's function through `attempt`, and compares what comes back with `match`.
"""

import functools
import inspect
import linecache
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping
from types import FrameType
from typing import Any

import numpy as np

from ..._support.errors import HogfaceError
from ..findings import note

#: Each exercise's check, by name. It raises `WrongAnswer`, or returns if the answer is right.
#: Any sentence that it returns is shown with the tick.
CHECKS: dict[str, Callable[..., str | None]] = {}

#: What the reader may choose from, for each exercise that asks for a prediction.
CHOICES: dict[str, tuple[str, ...]] = {}


class WrongAnswer(Exception):
    """The message says what is wrong."""


class Unanswered(Exception):
    """The answer is still ``...``. A message says which part of it."""


def exercise(check: Callable[..., None]) -> Callable[..., None]:
    """Register a check under its function's name."""
    CHECKS[check.__name__] = check
    return check


def prediction(*choices: str) -> Callable[[Callable[[Any], tuple[str, str]]], Callable[..., str]]:
    """Register a "predict, run, explain" exercise under its function's name.

    Its cell ends in ``course.check(name, prediction, experiment, explanation)``, and `experiment`
    is called only once there is a prediction. The decorated function is given its result, and
    returns which of the `choices` came true, and a sentence with the figures that say so.
    """

    def register(outcome_of: Callable[[Any], tuple[str, str]]) -> Callable[..., str]:
        @functools.wraps(outcome_of)
        def check(predicted: Any, experiment: Callable[[], Any], explanation: Any) -> str:
            predicted = str(predicted).strip().lower()
            expect(predicted in choices, f"Predict one of {', '.join(map(repr, choices))}.")
            outcome, figures = outcome_of(attempt(experiment))
            expect(
                predicted == outcome,
                f"You predicted {predicted!r}, and the run says {outcome!r}. {figures} "
                "Work out why, then change your prediction and explain it.",
            )
            if not isinstance(explanation, str) or not explanation.strip(" .\n"):
                raise Unanswered(f"As you predicted. {figures} Now put why in `explanation`.")
            return f"{figures} No program can mark your explanation: discuss it with someone."

        CHECKS[outcome_of.__name__], CHOICES[outcome_of.__name__] = check, choices
        return check

    return register


def expect(condition: Any, otherwise: str) -> None:
    """Within a check: fail with this message unless the condition holds."""
    if not condition:
        raise WrongAnswer(otherwise)


def close(answer: Any, right: Any, tolerance: float = 1e-4) -> bool:
    """Whether a number or an array has the right shape and nearly the right values."""
    try:
        answer, right = np.asarray(answer, float), np.asarray(right, float)
    except (TypeError, ValueError):
        return False
    if not answer.size and not right.size:  # [] will do for no boxes
        return True
    return answer.shape == right.shape and np.allclose(answer, right, atol=tolerance)


def match(
    answer: Any,
    right: Any,
    otherwise: str,
    slips: Mapping[str, Any] | None = None,
    tolerance: float = 1e-4,
) -> None:
    """Within a check: fail unless `answer` is close to `right`.

    `otherwise` states the case and names no cause. `slips` maps each hint to the answer that its
    mistake gives, and a hint is added only if the reader's answer is that one.
    """
    if not close(answer, right, tolerance):
        hints = [hint for hint, slip in (slips or {}).items() if close(answer, slip, tolerance)]
        raise WrongAnswer(" ".join([otherwise, *hints[:1]]))


def shown(value: Any) -> str:
    """A number or a small array, as a message should print it."""
    try:
        numbers = np.asarray(value, float)
    except (TypeError, ValueError):
        return repr(value)
    if numbers.size > 24:
        return f"an array of shape {numbers.shape}"
    text = np.array2string(numbers, 999, separator=", ", formatter={"float": "{:.4g}".format})
    return text.replace("\n", "")


def attempt(
    function: Callable[..., Any], *arguments: Any, without: Iterable[Callable[..., Any]] = ()
) -> Any:
    """Within a check: call the reader's function, which must not call those in `without`.

    Lists of numbers are passed as arrays, and arrays as copies. A list of numbers that is
    returned, alone or in a tuple, comes back as an array.
    """
    expect(callable(function), "Pass the function itself to the check, without calling it.")
    helpers, called = {inspect.unwrap(helper).__code__ for helper in without}, []

    def watch(frame: FrameType, event: str, _: Any) -> None:
        if event == "call" and frame.f_code in helpers:
            called.append(frame.f_code.co_name)

    profiler = sys.getprofile()
    sys.setprofile(watch if helpers else profiler)
    try:
        result = function(*map(_as_array, arguments))
    finally:
        sys.setprofile(profiler)
    if _is_blank(result):
        raise Unanswered
    if called:
        raise WrongAnswer(f"This calls the package's `{called[0]}`. Write that part yourself.")
    expect(result is not None, "Your function returned None. Does every path end in a `return`?")
    return tuple(map(_as_array, result)) if type(result) is tuple else _as_array(result)


def _as_array(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.copy()
    if isinstance(value, list | range):
        try:
            array = np.array(value)
        except ValueError:  # its rows differ in length
            return value
        return array if array.dtype.kind in "biuf" else value
    return value


def _is_blank(answer: Any) -> bool:
    parts = answer.values() if isinstance(answer, Mapping) else answer
    return answer is ... or (
        isinstance(answer, Mapping | tuple | list) and any(part is ... for part in parts)
    )


def _crash(error: Exception) -> str:
    """Name the last line of the reader's own that ran before `error`."""
    what = f"{type(error).__name__}: {error}"
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals.get("__name__") == "__main__":
            line = linecache.getline(frame.f_code.co_filename, number).strip()
            return f"Line {number} of your cell, `{line}`, raised {what}"
    return f"Your answer does not have the form that the exercise asks for ({what})."


def verdict(name: str, answer: Any, *context: Any) -> tuple[str, str]:
    """``"right"``, ``"wrong"`` or ``"unanswered"``, and a sentence for the reader."""
    if name not in CHECKS:
        raise HogfaceError(f"there is no exercise {name!r}: choose from {', '.join(CHECKS)}")
    try:
        if answer is None or _is_blank(answer):
            raise Unanswered
        remark = CHECKS[name](answer, *context)
    except Unanswered as error:
        blank = "Not answered yet. Replace the ... with your answer, and run the cell."
        return "unanswered", str(error) or blank
    except WrongAnswer as error:
        return "wrong", f"✗ Not yet. {error}"
    except Exception as error:  # a half-written answer must not stop Run All
        return "wrong", f"✗ {_crash(error)}"
    return "right", f"✓ Right. {remark or ''}".strip()


def check(name: str, answer: Any, *context: Any) -> None:
    """Check the answer to an exercise. `context` is whatever else that exercise's check needs."""
    outcome, sentence = verdict(name, answer, *context)
    tone = {"right": "good", "wrong": "bad", "unanswered": "plain"}[outcome]
    note(sentence, tone, metadata={"exercise": name, "outcome": outcome})
