"""Least-energy paths between fixed ends whose mean utilities stay above floors, with the floors' multipliers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
from scipy.optimize import minimize, nnls
from torch import Tensor

from .fisher import Space, geodesic, metric
from .fisher.calculus import Field, gradients
from .fisher.manifold import as_manifold, as_points
from .fisher.paths import Paths, even_knots
from .fisher.refinement import DEGREE
from .thermodynamics import require_positive

PIECES = (2, 4, 8, 16, 32)


@dataclass(frozen=True)
class Plan:
    """A local minimum. It makes the integral of (energy - Σ multiplier * utility) stationary."""

    energy: float  # the integral of |dz/dt|²/2 + V
    utilities: Tensor  # their means over time
    multipliers: Tensor  # never negative, and 0 for a floor that does not bind
    path: Paths
    duration: float

    def at(self, times: object) -> Tensor:
        """The points at `times` in [0, duration]: (times, n)."""
        return self.path.during(self.duration, times)[0]


def plan(
    space: Space,
    potential: Field,
    a: object,
    b: object,
    *,
    duration: float,
    floors: Sequence[tuple[Field, float]] = (),
    tolerance: float = 1e-7,
) -> Plan:
    """The path from the point a to the point b of least energy, given (utility, least mean) for each floor."""
    require_positive(duration=duration, tolerance=tolerance)
    manifold = as_manifold(space)
    start = geodesic(manifold, as_points(a, "a")[None], as_points(b, "b")[None], tolerance=1e-4)
    if start.failures:
        raise ValueError(f"no path to start from: {start.failures[0]}")
    levels = torch.tensor([level for _, level in floors], dtype=torch.float64)

    def integrals(path: Paths) -> Tensor:
        """The energy, then each utility's integral above its floor."""
        z, v = path.points, path.velocities / duration
        integrands = [manifold.square(z, v) / 2 + potential(z), *(utility(z) - level for utility, level in floors)]
        return duration * torch.cat([path.integral(integrand) for integrand in integrands])

    path, before = Paths.polyline(start.at(even_knots(1, PIECES[0] * DEGREE))), torch.inf
    for pieces in PIECES:
        path = path.remeshed(even_knots(1, pieces), DEGREE)
        whiten = _whitening(path, metric(manifold, path.nodes[0, 1:-1]) / duration)
        path, multipliers, residual = _constrained_minimum(integrals, path, whiten)
        values = integrals(path).detach()
        energy, surplus = float(values[0]), values[1:] / duration
        if (short := surplus < -1e-7 * (1 + levels.abs())).any() and pieces > PIECES[0]:
            raise ValueError(f"no path was found that meets the floors at positions {short.nonzero()[:, 0].tolist()}")
        if not short.any() and max(abs(energy - before), residual**2) <= tolerance * (1 + abs(energy)):
            return Plan(energy, surplus + levels, multipliers, path, duration)
        before = energy
    raise ValueError("the plan did not converge: the energy may have no minimum at this duration")


def _whitening(path: Paths, g: Tensor) -> Callable[[Tensor], Tensor]:
    """A map to moves of the inner nodes, under which the kinetic energy is nearly half a squared norm."""
    size = path.nodes.shape[1]
    hats = Paths(torch.eye(size, dtype=torch.float64)[None, :, 1:-1], path.knots)
    stiffness = torch.einsum("pkq,pkqi,pkqj->ij", hats.weights, hats.velocities, hats.velocities)
    over_time, over_space = (torch.linalg.inv(torch.linalg.cholesky(m)).mT for m in (stiffness, g))
    return lambda x: (over_space @ (over_time @ x.reshape(size - 2, -1)).unsqueeze(-1)).squeeze(-1)


@torch.enable_grad()
def _constrained_minimum(
    integrals: Callable[[Paths], Tensor], path: Paths, whiten: Callable[[Tensor], Tensor]
) -> tuple[Paths, Tensor, float]:
    """The best path on these pieces, the multipliers, and what is left of the stationarity condition."""

    def moved(x: Tensor) -> Paths:
        return Paths(path.nodes + torch.nn.functional.pad(whiten(x), (0, 0, 1, 1)), path.knots)

    @lru_cache(maxsize=1)
    def expansion(*coordinates: float) -> tuple[np.ndarray, np.ndarray]:
        x = torch.tensor(coordinates, dtype=torch.float64, requires_grad=True)
        values = integrals(moved(x))
        slopes = torch.stack([gradients(value, [x], final=True)[0] for value in values]).nan_to_num(0, 0, 0)
        if not values.isfinite().all():  # outside the domain: an energy that turns the line search back
            values = torch.full_like(values, 1e30)
        return values.detach().numpy(), slopes.numpy()

    # The nudge breaks symmetry: a straight path through the middle of an obstacle is stationary too.
    x = 1e-4 * np.random.default_rng(0).standard_normal(path.nodes[0, 1:-1].numel())
    floors = {"type": "ineq", "fun": lambda x: expansion(*x)[0][1:], "jac": lambda x: expansion(*x)[1][1:]}
    x = minimize(
        lambda x: expansion(*x)[0][0],
        x,
        jac=lambda x: expansion(*x)[1][0].copy(),
        method="SLSQP",
        constraints=floors,
        options={"ftol": 1e-14, "maxiter": 150},
    ).x
    values, slopes = expansion(*x)
    binding = values[1:] <= 1e-6 * np.linalg.norm(slopes[1:], axis=-1)
    multipliers = np.zeros(len(binding))
    if binding.any():
        multipliers[binding] = nnls(slopes[1:][binding].T, slopes[0])[0]
    residual = float(np.linalg.norm(slopes[0] - multipliers @ slopes[1:]))
    return moved(torch.tensor(x)), torch.tensor(multipliers), residual
