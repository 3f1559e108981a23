"""Label files: a module for each format, and `read_labels` for them all."""

from .reading import read_labels
from .table import write_labels

__all__ = ["read_labels", "write_labels"]
