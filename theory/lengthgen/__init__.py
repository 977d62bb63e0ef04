"""Emergent length generalisation: its claims, and the proofs of evolved machines (`proofs.certify`)."""

# Importing a module declares its claims, so the order is the paper's.
from . import lengths, findings, arithmetic, multipliers, impossible, substrates  # noqa: F401
from .paper import lengthgen

__all__ = ["lengthgen"]
