"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Classes = Annotated[
    list[str] | None,
    Option(
        "--label", metavar="CLASS", help="The class, if there are several. Repeat to join some."
    ),
]
Pictures = Annotated[
    Path | None, Option(metavar="DIR", help="Where the pictures are, if not near the labels.")
]
Threads = Annotated[int | None, Option(metavar="N", help="[default: one for each core]")]
