"""Telling a checkout of the project from an installed copy."""

from pathlib import Path


def checkout() -> Path | None:
    """The checkout that the package is installed from in editable mode, if it is."""
    helpers = Path(__file__).resolve().parents[2]
    in_checkout = helpers.name == "helpers" and (helpers.parent / "pyproject.toml").is_file()
    return helpers.parent if in_checkout else None
