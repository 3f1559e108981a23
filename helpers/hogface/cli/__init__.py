"""The ``hogface`` command. Each subcommand has a module, which imports what it needs late."""

import atexit
import gc
import signal
import sys

import typer

from .._support.errors import HogfaceError
from .data import data
from .detect import detect
from .evaluate import evaluate
from .lab import PASS_OPTIONS_ON, lab
from .mark import mark
from .messages import plain_messages
from .project import hand_in, project
from .run import run
from .train import train

app = typer.Typer(
    help="A workbook on sliding-window face detection, and the detector that it builds.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(run)
app.command(context_settings=PASS_OPTIONS_ON)(lab)
app.command()(project)
app.command()(hand_in)
app.command()(mark)
app.command()(data)
app.command()(detect)
app.command()(evaluate)
app.command()(train)


def main() -> None:
    """Run the command. A user's mistake is one line on standard error, and exit status 1.

    Typer itself leaves quietly on Ctrl-C and on a closed pipe.
    """
    atexit.register(gc.freeze)  # collecting numba's garbage on the way out takes 0.3 s
    # A polite kill then unwinds, as Ctrl-C does, and unfinished files are removed.
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with plain_messages():
            app(prog_name="hogface")
    except (HogfaceError, OSError) as error:
        sys.exit(f"hogface: {_one_line(error)}")
    except MemoryError:
        sys.exit("hogface: there is not enough memory")
    finally:
        signal.signal(signal.SIGTERM, before)


def _one_line(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return " ".join(str(error).splitlines())
