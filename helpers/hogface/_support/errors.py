"""The errors that a user can cause, and so must be able to read."""

import inspect
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any


class HogfaceError(ValueError):
    """Bad input. The message names the cause, and the command line prints it as one line.

    >>> hf.Recipe(lam=0)
    Traceback (most recent call last):
    hogface._support.errors.HogfaceError: lam must be a number above 0, not 0
    """

    def _render_traceback_(self) -> list[str]:
        """So does a notebook, where a traceback would push the message off the screen."""
        return [f"{type(self).__name__}: {self}"]


class MissingDataError(HogfaceError):
    """A data set is not on this computer. The message names the command that gets it."""


class HogfaceWarning(UserWarning):
    """Something about the input that did not stop the work, but that its owner should know."""


def warn(message: str) -> None:
    """Give a `HogfaceWarning`. The command line prints it as one line."""
    warnings.warn(message, HogfaceWarning, stacklevel=3)


@contextmanager
def blame(place: object) -> Iterator[None]:
    """Put `place`, such as a file or a line, in front of any complaint from inside."""
    try:
        yield
    except HogfaceError as error:
        raise HogfaceError(f"{place}: {error}") from None
    except OSError as error:
        raise HogfaceError(f"{place}: {error.strerror}") from None


def require_whole(name: str, value: object, least: int, most: int | None = None) -> None:
    """Refuse a parameter that is not a whole number from `least` to `most`."""
    whole = int(value) if isinstance(value, Integral) and not isinstance(value, bool) else None
    if whole is None or whole < least or (most is not None and whole > most):
        span = f"of {least} or more" if most is None else f"from {least} to {most}"
        raise HogfaceError(f"{name} must be a whole number {span}, not {value!r}")


def require_number(name: str, value: object) -> None:
    """Refuse a parameter that is not a number. Infinity is one."""
    if not isinstance(value, Real) or math.isnan(value):
        raise HogfaceError(f"{name} must be a number, not {value!r}".replace("not nan", "not NaN"))


def as_count(value: Any) -> Any:
    """A float that is a whole number, such as ``1e3``, as an int. Anything else stays as it is."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def require_call(name: str, function: Any, *arguments: str) -> None:
    """Refuse what cannot be called with those arguments."""
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        wanted = f"{name} must be a function that takes ({', '.join(arguments)})"
        raise HogfaceError(f"{wanted}, and {function!r:.80} is not") from None
    except ValueError:  # a compiled function need not say what it takes
        pass
