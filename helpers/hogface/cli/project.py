"""``hogface project`` and ``hogface hand-in``: the student's two commands."""

from pathlib import Path
from typing import Annotated

import typer

from .._support.commands import command
from .._support.folders import user_path


def project(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The project's folder.")],
) -> None:
    """Start the course project: build your own detector, and get its AP.

    Writes student.py, the notebook that leads you through it, and a report template.
    Nothing is overwritten.
    """
    from ..course.project.handout import write_project

    for path, new in write_project(user_path(folder)):
        typer.echo(f"{'wrote' if new else 'kept '} {path}")
    typer.echo(f"Next, in {folder}: run {command('lab')}, and work through project.ipynb.")


def hand_in(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="The project's folder.")] = Path(),
    chapters: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="A chapter, or a folder of them, to hand in too."),
    ] = None,
) -> None:
    """Pack your project as DIR/hand-in.zip, and say what is in it."""
    from ..course.project.handout import HAND_IN, write_hand_in

    folder = user_path(folder)
    contents, warnings = write_hand_in(folder, [user_path(path) for path in chapters or ()])
    typer.echo(f"Wrote {folder / HAND_IN}, with:")
    for name, path in contents.items():
        typer.echo(f"{-(-path.stat().st_size // 1000):>8,} kB  {name}")
    for warning in warnings:
        typer.echo(f"Note: {warning}")
    typer.echo(
        f"To see it marked: {command(f'mark {HAND_IN} --output ../my-marks')}, in that folder."
    )
