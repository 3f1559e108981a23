"""``hogface lab``."""

import os
import sysconfig
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from .._support.commands import SPELLING, program
from .._support.folders import user_path
from .data import prepare_data

#: Options that ``lab`` does not know are JupyterLab's.
PASS_OPTIONS_ON = {"allow_extra_args": True, "ignore_unknown_options": True}

#: An upload is one message to the kernel, and by default one of over 10 MB is silently dropped.
LARGE_UPLOADS = f"--ServerApp.tornado_settings={ {'websocket_max_message_size': 200_000_000} }"


def lab(
    context: typer.Context,
    handout: Annotated[
        Path | None,
        typer.Option(
            "--no-solutions", metavar="DIR", help="Only write a copy to hand out, without them."
        ),
    ] = None,
) -> None:
    """Open the workbook in JupyterLab, or in a project's folder the project.

    Outside a checkout, first copy the notebooks here, overwriting nothing. Other options,
    such as --no-browser and --port, go to JupyterLab.
    """
    from ..course.book.chapters import NUMBERED, local_workbook, nearby_workbook, shipped_workbook
    from ..course.book.copies import copy_workbook
    from ..course.book.execution import make_settings_absolute
    from ..course.book.handouts import write_handout

    if handout:
        source = local_workbook() or shipped_workbook()
        for change in write_handout(source, user_path(handout)):
            typer.echo(change, err=True)
        typer.echo(f"Wrote the workbook in {source} to {handout}, without solutions", err=True)
        return
    project = Path("project.ipynb").absolute()
    workbook = local_workbook() if project.is_file() else nearby_workbook()
    prepare_data()
    if workbook is None:
        workbook = Path.cwd()
        copy_workbook(shipped_workbook(), workbook)
        typer.echo(f"Copied the workbook to {workbook / 'notebooks'}", err=True)
    typer.echo(f"Opening the workbook in {workbook}", err=True)
    make_settings_absolute()
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # this environment's kernel before the user's

    from jupyterlab.labapp import LabApp

    chapters = sorted(workbook.glob(f"notebooks/{NUMBERED}"), key=lambda path: path.stem)
    first = project if project.is_file() else next(iter(chapters), workbook / "notebooks")
    start = f"--LabApp.default_url=/lab/tree/{quote(first.relative_to(workbook).as_posix())}"
    options = [f"--ServerApp.root_dir={workbook}", start, LARGE_UPLOADS, *_equip_terminals()]
    LabApp.launch_instance([*options, *context.args])


def _equip_terminals() -> list[str]:
    """Make ``hogface`` a command in JupyterLab's terminals, and return the options for that."""
    os.environ[SPELLING] = program()
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    if os.name == "nt":
        return []
    # Left to itself Jupyter may start a login shell, which sets PATH anew.
    settings = {"shell_command": [os.environ.get("SHELL") or "sh"]}
    return [f"--ServerApp.terminado_settings={settings}"]
