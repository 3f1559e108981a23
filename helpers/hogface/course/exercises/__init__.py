"""The exercises' checks: one module for each chapter, which registers them when it is imported."""

import importlib
import pkgutil

from .checking import check as check

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
