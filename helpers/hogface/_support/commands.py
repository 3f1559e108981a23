"""How to type a ``hogface`` command on this computer."""

import os
import shlex
import shutil
import sys
import sysconfig

#: ``hogface lab`` adds to its children's PATH, so it tells them what its own shell would need.
SPELLING = "HOGFACE_COMMAND"


def program() -> str:
    """``hogface`` where a shell finds this installation by that name, and else its long form."""
    if spelling := os.environ.get(SPELLING):
        return spelling
    ours, found = (
        shutil.which("hogface", path=sysconfig.get_path("scripts")),
        shutil.which("hogface"),
    )
    if found and (not ours or os.path.samefile(ours, found)):  # noqa: PTH121
        return "hogface"
    return _quoted(ours) if ours else f"{_quoted(sys.executable)} -m hogface"


def command(arguments: str) -> str:
    """A command to advise in a message, in backticks. It works as printed, in any folder."""
    return f"`{program()} {arguments}`"


def _quoted(path: str) -> str:
    if os.name != "nt":
        return shlex.quote(path)
    return f'& "{path}"' if " " in path else path  # as PowerShell wants it
