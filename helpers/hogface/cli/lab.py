"""``hogface lab``."""

import os
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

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
    """Open the workbook in JupyterLab.

    Outside a checkout, first copy the notebooks here, overwriting nothing. Other options,
    such as --no-browser and --port, go to JupyterLab.
    """
    from ..course.book.chapters import FIRST_CHAPTER, local_workbook, shipped_workbook
    from ..course.book.copies import copy_workbook, write_handout
    from ..course.book.execution import make_settings_absolute

    if handout:
        write_handout(local_workbook() or shipped_workbook(), handout)
        typer.echo(f"Wrote the workbook without solutions to {handout}", err=True)
        return
    prepare_data()
    workbook = local_workbook()
    if workbook is None:
        workbook = Path.cwd()
        copy_workbook(shipped_workbook(), workbook)
        typer.echo(f"Copied the workbook to {workbook / 'notebooks'}", err=True)
    make_settings_absolute()
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # this environment's kernel before the user's

    from jupyterlab.labapp import LabApp

    project = Path("project.ipynb").absolute()
    first = project.relative_to(workbook) if project.is_file() else Path("notebooks", FIRST_CHAPTER)
    start = f"--LabApp.default_url=/lab/tree/{quote(first.as_posix())}"
    LabApp.launch_instance(
        [f"--ServerApp.root_dir={workbook}", start, LARGE_UPLOADS, *context.args]
    )
