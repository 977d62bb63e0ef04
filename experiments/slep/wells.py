"""The synthetic landscape of the controls."""

from __future__ import annotations

import torch
from torch import Tensor

from ...numerics.fisher.calculus import Field

REACH = 3.0
CELLS = 300


def double_well(z: Tensor) -> Tensor:
    x, y = z.unbind(-1)
    return (x**2 - 1) ** 2 + 0.3 * x + 2 * y**2


def sample_field(log_density: Field, count: int) -> Tensor:
    """Independent draws from a density on the plane, known up to a factor."""
    width = 2 * REACH / CELLS
    axis = (torch.arange(CELLS, dtype=torch.float64) + 0.5) * width - REACH
    centres = torch.cartesian_prod(axis, axis)
    drawn = centres[torch.multinomial(log_density(centres).softmax(0), count, replacement=True)]
    return drawn + width * (torch.rand_like(drawn) - 0.5)
