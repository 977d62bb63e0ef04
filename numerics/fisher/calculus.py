"""Derivatives of functions that treat each point of a batch on its own, to any order."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

Field = Callable[[Tensor], Tensor]  # points (..., n) -> values (..., *shape)


def tracked(z: Tensor) -> Tensor:
    """The same points as a variable of their own, still attached to whatever they were computed from."""
    return z.view_as(z) if z.requires_grad else z.detach().requires_grad_()


def some_direction(z: Tensor) -> Tensor:
    """A variable direction at each point, chosen so that no ordinary decoder is constant along it."""
    return torch.arange(2, z.shape[-1] + 2, dtype=z.dtype).log().expand_as(z).clone().requires_grad_()


def gradients(y: Tensor, xs: Sequence[Tensor], *, final: bool = False) -> tuple[Tensor, ...]:
    """The derivatives of the sum of y by each of xs. `final` ones are cheaper, and cannot be differentiated again."""
    if not y.requires_grad:
        return tuple(map(torch.zeros_like, xs))
    return torch.autograd.grad(y.sum(), xs, retain_graph=True, create_graph=not final, materialize_grads=True)


def partials(y: Tensor, z: Tensor) -> Tensor:
    """The derivative of the scalars y (...) by their own points z (..., n)."""
    return gradients(y, [z])[0]


def jacobian(y: Tensor, z: Tensor) -> Tensor:
    """The derivative of y (..., *shape) by z (..., n), as (..., *shape, n)."""
    entries = y.unsqueeze(-1).flatten(z.dim() - 1).unbind(-1)
    return torch.stack([partials(entry, z) for entry in entries], -2).reshape(*y.shape, z.shape[-1])


class Along:
    """Differentiates tensors computed from the points z in the directions v.

    The pull-back of a covector is linear in it, so a second backward pass gives the push-forward. Unlike forward
    mode, this works for every operation that can be differentiated twice.
    """

    def __init__(self, z: Tensor, v: Tensor) -> None:
        self.z, self.v = z, v

    def __call__(self, *values: Tensor) -> list[Tensor]:
        probes = [torch.zeros_like(value, requires_grad=True) for value in values]
        paired = torch.stack([(probe * value).sum() for probe, value in zip(probes, values, strict=True)])
        pulled = partials(paired, self.z)
        return list(gradients(pulled * self.v, probes))
