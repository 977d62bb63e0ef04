"""Batches of paths on the unit interval of time, each a chain of polynomial pieces through Gauss-Lobatto nodes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import numpy as np
import torch
from numpy.polynomial import legendre
from torch import Tensor


@dataclass(frozen=True)
class Lobatto:
    """Nodes on [0, 1], their quadrature weights, and the maps from values there to slopes and to coefficients."""

    times: Tensor
    weights: Tensor
    slopes: Tensor
    coefficients: Tensor  # of the powers of 2t - 1


@cache
def lobatto(degree: int) -> Lobatto:
    polynomial = legendre.Legendre.basis(degree)
    x = np.concatenate([[-1], np.real(polynomial.deriv().roots()), [1]])
    powers = np.vander(x, increasing=True)
    coefficients = np.linalg.inv(powers)
    slopes = 2 * (powers[:, :-1] * np.arange(1, degree + 1)) @ coefficients[1:]
    weights = 1 / (degree * (degree + 1) * polynomial(x) ** 2)
    return Lobatto(*map(torch.tensor, ((x + 1) / 2, weights, slopes, coefficients)))


def interpolate(x: Tensor, xs: Tensor, ys: Tensor) -> Tensor:
    """Row by row, the polyline through (xs (rows, m), ys (rows, m, n)) at x (rows, k)."""
    left, share = locate(x, xs)
    left = left.unsqueeze(-1)
    return torch.lerp(ys.take_along_dim(left, 1), ys.take_along_dim(left + 1, 1), share.unsqueeze(-1))


def locate(x: Tensor, xs: Tensor) -> tuple[Tensor, Tensor]:
    """The interval of the increasing xs that holds each x, and how far into it x lies."""
    left = (torch.searchsorted(xs.contiguous(), x.contiguous()) - 1).clamp(0, xs.shape[1] - 2)
    start, end = xs.gather(1, left), xs.gather(1, left + 1)
    return left, ((x - start) / (end - start)).nan_to_num(0)


def running_share(masses: Tensor) -> Tensor:
    """Partial sums along the last axis, from 0 to 1."""
    sums = torch.nn.functional.pad(masses.cumsum(-1), (1, 0))
    return sums / sums[..., -1:]


def even_knots(paths: int, pieces: int) -> Tensor:
    return torch.linspace(0, 1, pieces + 1, dtype=torch.float64).expand(paths, -1)


def resampled(values: Tensor, masses: Tensor, pieces: int) -> Tensor:
    """Points along the polylines `values` that share out the masses of their segments equally."""
    spaced = interpolate(even_knots(len(values), pieces), running_share(masses), values.unsqueeze(-1).flatten(2))
    spaced = spaced.reshape(len(values), pieces + 1, *values.shape[2:])
    spaced[:, 0], spaced[:, -1] = values[:, 0], values[:, -1]
    return spaced


@dataclass(frozen=True)
class Paths:
    nodes: Tensor  # (paths, pieces * degree + 1, n); neighbouring pieces share a node
    knots: Tensor  # (paths, pieces + 1), the times at which pieces meet

    @staticmethod
    def polyline(nodes: Tensor) -> Paths:
        """Straight pieces between points at equal steps of time."""
        return Paths(nodes, even_knots(len(nodes), nodes.shape[1] - 1))

    @staticmethod
    def straight(a: Tensor, b: Tensor, pieces: int) -> Paths:
        return Paths.polyline(resampled(torch.stack([a, b], 1), torch.ones_like(a[:, :1]), pieces))

    def __len__(self) -> int:
        return len(self.nodes)

    def __getitem__(self, which: Tensor | slice) -> Paths:
        return Paths(self.nodes[which], self.knots[which])

    @property
    def pieces(self) -> int:
        return self.knots.shape[1] - 1

    @property
    def degree(self) -> int:
        return (self.nodes.shape[1] - 1) // self.pieces

    @property
    def points(self) -> Tensor:
        """The nodes piece by piece: (paths, pieces, degree + 1, n)."""
        return self.nodes.unfold(1, self.degree + 1, self.degree).mT

    @property
    def velocities(self) -> Tensor:
        points = self.points
        return lobatto(self.degree).slopes @ (points - points[:, :, :1]) / self.knots.diff()[..., None, None]

    @property
    def weights(self) -> Tensor:
        return self.knots.diff().unsqueeze(-1) * lobatto(self.degree).weights

    def integral(self, values: Tensor) -> Tensor:
        """The integral over time of values given at `points`."""
        return (self.weights * values).sum((1, 2))

    def at(self, times: Tensor) -> Tensor:
        """The points at times (k,) or (paths, k), as (paths, k, n)."""
        piece, share = locate(times.expand(len(self), -1), self.knots)
        basis = torch.linalg.vander(2 * share - 1, N=self.degree + 1) @ lobatto(self.degree).coefficients
        points = self.points[torch.arange(len(self)).unsqueeze(-1), piece]
        return points[:, :, 0] + (basis.unsqueeze(-1) * (points - points[:, :, :1])).sum(2)

    def during(self, duration: float, times: object) -> Tensor:
        """The points at times in [0, duration], for paths that take that long."""
        t = torch.as_tensor(times, dtype=torch.float64).reshape(-1)
        if not ((t >= 0) & (t <= duration)).all():
            raise ValueError(f"times must lie between 0 and {duration}")
        return self.at(t / duration)

    def remeshed(self, knots: Tensor, degree: int, *, smooth: bool = True) -> Paths:
        """The same paths on other pieces. The polyline through the nodes is rougher, but never overshoots them."""
        times = _node_times(knots, degree)
        nodes = self.at(times) if smooth else interpolate(times, _node_times(self.knots, self.degree), self.nodes)
        nodes[:, 0], nodes[:, -1] = self.nodes[:, 0], self.nodes[:, -1]
        return Paths(nodes, knots)


def _node_times(knots: Tensor, degree: int) -> Tensor:
    inner = knots[:, :-1, None] + knots.diff().unsqueeze(-1) * lobatto(degree).times[:-1]
    return torch.cat([inner.flatten(1), knots[:, -1:]], 1)
