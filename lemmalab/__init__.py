"""Make a theory paper checkable. `from lemmalab import *` gives all that a theory file needs.

Names load on first use, so that a command pays only for what it runs.
"""

from importlib import import_module
from typing import Any

_HOMES = {"audit": "app.audits", "check": "kernel.checking", "InputError": "kernel.errors"}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    authoring = import_module(f"{__name__}.kernel.authoring")
    if name == "__all__":
        return [*authoring.__all__, *_HOMES]
    if name in authoring.__all__:
        return getattr(authoring, name)
    raise AttributeError(f"lemmalab has no {name}")
