"""Minimise the integral of a Lagrangian over paths with fixed ends, by Newton's method on their nodes.

Only nodes of one piece interact, so the Hessian is banded and a step costs time linear in the number of pieces.
"""

from __future__ import annotations

from functools import cache

import torch
from scipy.linalg.lapack import dpbsv  # pyright: ignore[reportAttributeAccessIssue]
from torch import Tensor

from .lagrangian import Lagrangian
from .paths import Paths, lobatto


def relax(
    lagrangian: Lagrangian, paths: Paths, tolerance: float, steps: int, *, cautious: int = 0
) -> tuple[Paths, Tensor]:
    """The paths after at most `steps` steps, and for each whether it settled at a minimum.

    A path has settled when its Hessian is positive definite and a step promises less than `tolerance` times its
    kinetic action. That last step is still taken, which leaves an error of about the square of the tolerance.
    The first `cautious` steps do without the true Hessian, which can mislead where a rough path nears a boundary.
    """
    paths = Paths(paths.nodes.clone(), paths.knots)
    settled = torch.zeros(len(paths), dtype=torch.bool)
    active = torch.arange(len(paths))
    for taken in range(steps):
        if not len(active):
            break
        current = paths[active]
        value, slope, bend = lagrangian.expansion(current)
        step, promise, convex = _newton_step(current, slope, _convexified(current, bend) if taken < cautious else bend)
        kinetic = current.integral((slope.chunk(2, -1)[1] * current.velocities).sum(-1)).abs()
        done = convex & (taken >= cautious) & (promise <= tolerance * kinetic + 1e-14 * current.integral(value.abs()))
        length = _line_search(lagrangian, current, step, current.integral(value), promise, done)
        paths.nodes[active] += length[:, None, None] * step
        settled[active[done]] = True
        active = active[~done & ((length > 0) | (taken < cautious))]
    return paths, settled


def _newton_step(paths: Paths, slope: Tensor, bend: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The step, the fall in action that it promises, and whether the true Hessian was positive definite."""
    force = -_gradient(paths, slope)
    step, convex = _solve(_hessian(paths, bend), force)
    if not convex.all():
        rest = paths[~convex]
        step[~convex], _ = _solve(_hessian(rest, _convexified(rest, bend[~convex])), force[~convex])
    return torch.nn.functional.pad(step, (0, 0, 1, 1)), (step * force).sum((1, 2)) / 2, convex


def _convexified(paths: Paths, bend: Tensor) -> Tensor:
    """The Hessian that flat space would have: the square of the step's covariant derivative along the path.

    A little of the metric's own rate of change is added, to keep the step where that picture holds.
    """
    n = paths.nodes.shape[-1]
    coupling, mass = bend[..., n:, :n], bend[..., n:, n:]
    rate = (lobatto(paths.degree).slopes @ mass.flatten(3)).reshape(mass.shape)
    connection = (rate / paths.knots.diff()[..., None, None, None] + coupling - coupling.mT) / 2
    inverse = torch.linalg.inv_ex(mass).inverse
    stiffness = connection.mT @ inverse @ connection + 0.05 * coupling.mT @ inverse @ coupling
    return torch.cat([torch.cat([stiffness, connection.mT], -1), torch.cat([connection, mass], -1)], -2)


def _gradient(paths: Paths, slope: Tensor) -> Tensor:
    """The gradient of the action by the inner nodes."""
    rule, n = lobatto(paths.degree), paths.nodes.shape[-1]
    local = paths.weights.unsqueeze(-1) * slope[..., :n] + (rule.slopes.T * rule.weights) @ slope[..., n:]
    local[:, 1:, 0] += local[:, :-1, -1]
    return local[:, :, :-1].flatten(1, 2)[:, 1:]


def _hessian(paths: Paths, bend: Tensor) -> Tensor:
    """The Hessian of the action by the inner nodes, in LAPACK's lower band storage, transposed."""
    count, pieces, size = bend.shape[:3]
    n = paths.nodes.shape[-1]
    width = paths.knots.diff()[..., None, None, None]
    blocks = [bend[..., :n, :n] * width, bend[..., :n, n:], bend[..., n:, :n], bend[..., n:, n:] / width]
    local = _coupling(paths.degree) @ torch.cat(blocks, 2).flatten(3)
    band = torch.nn.functional.pad(local.flatten(2), (0, 1))[..., _band(size, n)]
    band[:, 1:, :n] += band[:, :-1, -n:]
    return band[:, :, :-n].reshape(count, pieces * (size - 1) * n, size * n)[:, n:]


@cache
def _coupling(degree: int) -> Tensor:
    """How the four blocks of the Lagrangian's Hessian at each node of a piece enter that of each pair of nodes."""
    rule = lobatto(degree)
    maps = torch.stack([torch.eye(degree + 1, dtype=torch.float64), rule.slopes])
    return torch.einsum("q,aqi,bqj->ijabq", rule.weights, maps, maps).reshape((degree + 1) ** 2, -1)


@cache
def _band(size: int, n: int) -> Tensor:
    """Where entry (column + offset, column) of a piece's Hessian lies among its blocks; past the end, a zero."""
    column = torch.arange(size * n).unsqueeze(-1)
    row = column + column.T
    place = ((row // n * size + column // n) * n + row % n) * n + column % n
    return torch.where(row < size * n, place, (size * n) ** 2)


def _solve(band: Tensor, force: Tensor) -> tuple[Tensor, Tensor]:
    step = force.flatten(1).clone()
    solved = []
    for matrix, vector in zip(band.numpy(), step.numpy(), strict=True):
        _, vector[:], failure = dpbsv(matrix.T, vector, lower=1, overwrite_ab=1)
        solved.append(failure == 0)
    solved = torch.tensor(solved) & step.isfinite().all(-1)
    return torch.where(solved.unsqueeze(-1), step, 0).reshape(force.shape), solved


def _line_search(
    lagrangian: Lagrangian, paths: Paths, step: Tensor, start: Tensor, promise: Tensor, last: Tensor
) -> Tensor:
    """How much of each step to take: 0 if none of it lowers the action. A `last` step is tried only once."""
    length, trial, best = torch.zeros_like(start), torch.ones_like(start), start.clone()
    trying = (promise > 0).nonzero()[:, 0]
    for _ in range(12):
        if not len(trying):
            break
        t = trial[trying]
        reached = lagrangian.action(Paths(paths.nodes[trying] + t[:, None, None] * step[trying], paths.knots[trying]))
        better = reached < best[trying]
        best[trying[better]], length[trying[better]] = reached[better], t[better]
        # A step that gains more than it promised is crossing a power law, and may go further.
        further = better & (t >= 1) & (start[trying] - reached > 1.1 * promise[trying] * t.sqrt())
        trial[trying] *= torch.where(further, 2.0, 0.35)
        trying = trying[(further | (length[trying] == 0)) & ~last[trying]]
    return length
