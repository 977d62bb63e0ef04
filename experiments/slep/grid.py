"""Fields tabulated on a box of latent space, so that thousands of paths cost no decoder calls."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
import torch
from scipy.interpolate import NdBSpline, make_interp_spline
from torch import Tensor

from ...numerics import fisher

POINTS = {2: 64, 3: 24}  # along each axis, by dimension


@dataclass(frozen=True)
class Grid:
    low: Tensor
    high: Tensor

    @staticmethod
    def around(points: Tensor, margin: float = 0.5) -> Grid:
        flat = points.flatten(0, -2)
        return Grid(flat.amin(0) - margin, flat.amax(0) + margin)

    @property
    def shape(self) -> tuple[int, ...]:
        return (POINTS[len(self.low)],) * len(self.low)

    @cached_property
    def axes(self) -> Tensor:
        return torch.lerp(self.low[:, None], self.high[:, None], torch.linspace(0, 1, self.shape[0]).double())

    @cached_property
    def nodes(self) -> Tensor:
        return torch.cartesian_prod(*self.axes)

    def holds(self, z: Tensor) -> Tensor:
        return ((z >= self.low) & (z <= self.high)).all(-1)

    def cell(self, z: Tensor) -> Tensor:
        """The index of the nearest node."""
        side = self.shape[0]
        place = ((z - self.low) / (self.high - self.low) * (side - 1)).nan_to_num(0).round().clamp(0, side - 1)
        return (place.long() * side ** torch.arange(len(self.low)).flip(0)).sum(-1)


class Table:
    """The spline through values (nodes, ...) on a grid. It can be differentiated twice, and is NaN off the grid."""

    def __init__(self, grid: Grid, values: Tensor, degree: int = 3) -> None:
        self.grid, self.tail = grid, values.shape[1:]
        coefficients, knots = values.detach().reshape(*grid.shape, -1).numpy(), []
        for axis, points in enumerate(grid.axes.numpy()):
            spline = make_interp_spline(points, coefficients, k=degree, axis=axis)
            coefficients, knots = np.moveaxis(spline.c, 0, axis), [*knots, spline.t]
        self.spline = NdBSpline(tuple(knots), coefficients, degree, extrapolate=False)

    def __call__(self, z: Tensor) -> Tensor:
        value = self.derivatives(z, order=0)
        if z.requires_grad:  # a Taylor polynomial about z itself carries the spline's derivatives into torch
            offsets = (z - z.detach()).unsqueeze(-1).unbind(-2)
            slopes, bends = self.derivatives(z, order=1), self.derivatives(z, order=2)
            for i, offset in enumerate(offsets):
                bend = sum(bends[..., i, j] * offsets[j] for j in range(i)) + bends[..., i, i] / 2 * offset
                value = value + (slopes[..., i] + bend) * offset
        return value.reshape(z.shape[:-1] + self.tail)

    def derivatives(self, z: Tensor, order: int) -> Tensor:
        """The partial derivatives (..., values, n, ..., n), with `order` trailing axes."""
        n, points = z.shape[-1], z.detach().numpy()
        wanted = [tuple(map(axes.count, range(n))) for axes in product(range(n), repeat=order)]
        found = {orders: torch.from_numpy(self.spline(points, nu=orders)) for orders in set(wanted)}
        return torch.stack([found[orders] for orders in wanted], -1).reshape(
            *z.shape[:-1], self.tail.numel(), *[n] * order
        )


class TabulatedMetric(fisher.Manifold):
    """Interpolates the Cholesky factor of a metric, which keeps it positive. No ridge is added."""

    def __init__(self, space: fisher.Space, grid: Grid) -> None:
        self.values = fisher.metric(space, grid.nodes).nan_to_num(0, 0, 0)
        root, failure = torch.linalg.cholesky_ex(self.values)
        self.root = Table(grid, root * (failure == 0)[:, None, None])

    def metric(self, z: Tensor) -> Tensor:
        root = self.root(z)
        return root @ root.mT

    def square(self, z: Tensor, v: Tensor) -> Tensor:
        return (self.root(z) * v.unsqueeze(-1)).sum(-2).square().sum(-1)

    def chord(self, a: Tensor, b: Tensor) -> Tensor:
        """The length of the straight segment from a to b, by Simpson's rule: near to the distance if it is short."""
        a, b = torch.broadcast_tensors(a, b)
        start, middle, end = (self.square(z, b - a).sqrt() for z in (a, (a + b) / 2, b))
        return (start + 4 * middle + end) / 6
