"""The errors that a user can cause, and so must be able to read."""

from numbers import Integral


class HogfaceError(ValueError):
    """Bad input. The message names the cause, and the command line prints it as one line."""

    def _render_traceback_(self) -> list[str]:
        """So does a notebook, where a traceback would push the message off the screen."""
        return [f"{type(self).__name__}: {self}"]


class MissingDataError(HogfaceError):
    """A data set is not on this computer. The message names the command that gets it."""


def require_whole(name: str, value: object, least: int, most: int | None = None) -> None:
    """Refuse a parameter that is not a whole number from `least` to `most`."""
    whole = int(value) if isinstance(value, Integral) and not isinstance(value, bool) else None
    if whole is None or whole < least or (most is not None and whole > most):
        span = f"of {least} or more" if most is None else f"from {least} to {most}"
        raise HogfaceError(f"{name} must be a whole number {span}, not {value!r}")
