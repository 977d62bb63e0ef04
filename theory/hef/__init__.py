"""The Hierarchical Emergence Framework. Each module of this package files its claims in `hef`."""

import importlib
import pkgutil

from .paper import hef

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")

__all__ = ["hef"]
