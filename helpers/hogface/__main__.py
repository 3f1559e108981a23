"""``python -m hogface`` is the ``hogface`` command."""

from .cli import main

main()
