"""The project's milestones, in order, and the verdict on each."""

from collections.abc import Callable
from typing import NamedTuple

from ..._support.errors import HogfaceError
from ..exercises.checking import Unanswered, WrongAnswer
from . import example_checks, scan_checks
from .attempt import Attempt
from .student_file import FUNCTIONS, StudentError

_TO_DETECT = FUNCTIONS[:4]

#: Each milestone's check, and the functions that must be written first.
MILESTONES: dict[str, tuple[Callable[[Attempt], str], tuple[str, ...]]] = {
    "features": (example_checks.features, FUNCTIONS[:1]),
    "negatives": (example_checks.negatives, FUNCTIONS[:2]),
    "classifier": (example_checks.classifier, FUNCTIONS[:3]),
    "one scale": (scan_checks.one_scale, _TO_DETECT),
    "many scales": (scan_checks.many_scales, _TO_DETECT),
    "suppression": (scan_checks.suppression, _TO_DETECT),
    "hard negatives": (example_checks.hard_negatives, (*FUNCTIONS[:3], "hard_negatives")),
}

#: The least AP on the test scenes that the notebook expects after these milestones.
LEAST_AP = {"one scale": 25, "many scales": 35, "suppression": 83}


class Outcome(NamedTuple):
    """A `status` of ``"right"``, ``"wrong"`` or ``"unanswered"``, and a `message` to read."""

    status: str
    message: str


def check_milestone(name: str, attempt: Attempt) -> Outcome:
    """Try the student's functions against one milestone."""
    if name not in MILESTONES:
        raise HogfaceError(f"there is no milestone {name!r}: choose from {', '.join(MILESTONES)}")
    check, needs = MILESTONES[name]
    if waiting := [function for function in needs if function in attempt.file.untouched]:
        return Outcome("unanswered", f"Not started: write {waiting[0]}, and save the file.")
    try:
        return Outcome("right", f"✓ {check(attempt)}")
    except Unanswered as reason:
        return Outcome("unanswered", f"Not checked: {reason}")
    except (WrongAnswer, StudentError) as error:
        return Outcome("wrong", f"✗ Not yet. {error}")
    except Exception as error:  # a model can be any object, and must not stop the other checks
        return Outcome("wrong", f"✗ The check could not be made: {type(error).__name__}: {error}")


def shortfall(ap: float, attempt: Attempt) -> str | None:
    """Advice, if `ap` is over 5 points under what a milestone that is passed should give."""
    for name, least in LEAST_AP.items():
        if ap < least - 5:
            if check_milestone(name, attempt).status != "right":
                return None  # the detector has not come so far, and its check says why
            return (
                f'An AP of {ap:.1f} is low: after "{name}" expect {least} or more. Run '
                "`project.check()`, since a change can break an earlier milestone. If few faces "
                "are found, lower THRESHOLD or make SCALE_STEP finer. If most are, the ranking is "
                "at fault: see `project.false_positives()` and `project.template()`."
            )
    return None
