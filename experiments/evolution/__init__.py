"""Evolve small cells on small examples, and have the kernel judge them at every length."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ...theory.lengthgen.models.machines import Machine, task
    from ...theory.lengthgen.proofs.certify import certify
    from .drawing import save_machine
    from .solve import evolve

__all__ = ["Machine", "certify", "evolve", "save_machine", "task"]
_HOMES = {
    "Machine": "...theory.lengthgen.models.machines",
    "task": "...theory.lengthgen.models.machines",
    "certify": "...theory.lengthgen.proofs.certify",
    "save_machine": ".drawing",
    "evolve": ".solve",
}


def __getattr__(name: str) -> Any:
    """Imported on first use, so that reading a study's record needs no numba."""
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(_HOMES[name], __name__), name)
