"""Langevin motion dz = -grad V dt + sqrt(2T) dW on a manifold, running free or pinned at both ends."""

from __future__ import annotations

from dataclasses import dataclass

import torch
from torch import Tensor

from .action import most_probable_path
from .fisher import Manifold, Space, christoffel, gradient, metric
from .fisher.calculus import Field, jacobian, tracked
from .fisher.manifold import as_manifold, as_points
from .fisher.tensors import inverse, pointwise
from .thermodynamics import require_positive

MAX_BATCHES = 64  # of proposals for pinned paths


@pointwise
def metric_drift(manifold: Manifold, z: Tensor) -> Tensor:
    """The Itô drift -g^ij Γ^k_ij, per unit of temperature, that Brownian motion has in curved coordinates."""
    return -torch.einsum("...ij,...kij->...k", inverse(manifold.metric(z)), christoffel(manifold, z))


@dataclass(frozen=True)
class _Gaussians:
    """A batch of Gaussian laws which, unlike torch's, may have NaN among its members."""

    mean: Tensor
    covariance: Tensor

    def sample(self, generator: torch.Generator) -> Tensor:
        noise = torch.randn(*self.mean.shape, 1, dtype=self.mean.dtype, generator=generator)
        return self.mean + (torch.linalg.cholesky_ex(self.covariance).L @ noise).squeeze(-1)

    def log_density(self, z: Tensor) -> Tensor:
        """Up to a constant of the dimension."""
        offset = z - self.mean
        solved = torch.linalg.solve_ex(self.covariance, offset.unsqueeze(-1)).result.squeeze(-1)
        return -((offset * solved).sum(-1) + self.covariance.logdet()) / 2

    def where(self, keep: Tensor, other: _Gaussians) -> _Gaussians:
        mean = torch.where(keep[..., None], self.mean, other.mean)
        return _Gaussians(mean, torch.where(keep[..., None, None], self.covariance, other.covariance))


@dataclass(frozen=True)
class _Euler:
    """One Euler-Maruyama step."""

    manifold: Manifold
    potential: Field
    temperature: float
    dt: float

    def __call__(self, z: Tensor) -> _Gaussians:
        drift = self.temperature * metric_drift(self.manifold, z) - gradient(self.manifold, z, self.potential)
        return _Gaussians(z + self.dt * drift, 2 * self.temperature * self.dt * inverse(metric(self.manifold, z)))

    def log_gibbs(self, z: Tensor, step: _Gaussians) -> Tensor:
        """The stationary density in coordinates, up to a constant."""
        return -self.potential(z).detach() / self.temperature - step.covariance.logdet() / 2


def simulate(
    space: Space,
    potential: Field,
    start: object,
    *,
    temperature: float,
    dt: float,
    steps: int,
    seed: int = 0,
    metropolis: bool = True,
) -> Tensor:
    """Chains (chains, steps + 1, n) from the points `start` (chains, n).

    The Metropolis test makes the Gibbs law exactly stationary at any `dt`, and keeps chains inside the domain.
    Without it the law is off by O(dt).
    """
    require_positive(temperature=temperature, dt=dt, steps=steps)
    euler, generator = _Euler(as_manifold(space), potential, temperature, dt), torch.Generator().manual_seed(seed)
    z = as_points(start, "start").detach()
    step = euler(z)
    height = euler.log_gibbs(z, step)
    chain = [z]
    for taken in range(steps):
        if not (height + step.mean.sum(-1)).isfinite().all():
            raise ValueError(f"after {taken} steps a chain is outside the domain, or where the metric is singular")
        proposal = step.sample(generator)
        back = euler(proposal)
        new_height = euler.log_gibbs(proposal, back)
        accept = torch.ones_like(height, dtype=torch.bool)
        if metropolis:
            odds = new_height + back.log_density(z) - height - step.log_density(proposal)
            accept = torch.rand(odds.shape, dtype=odds.dtype, generator=generator).log() < odds
        z, step = torch.where(accept.unsqueeze(-1), proposal, z), back.where(accept, step)
        height = torch.where(accept, new_height, height)
        chain.append(z)
    return torch.stack(chain, -2)


def pinned(
    space: Space,
    potential: Field,
    a: object,
    b: object,
    *,
    temperature: float,
    duration: float,
    steps: int = 64,
    count: int = 1000,
    seed: int = 0,
) -> Tensor:
    """`count` paths (count, steps + 1, n) of the Euler chain from the point a, given that it ends at the point b.

    Proposals are steered along the most probable path and resampled by their exact weights, once these amount to
    `count` independent draws. So some paths repeat, and a route far from that path can be missed.
    """
    require_positive(temperature=temperature, duration=duration, steps=steps, count=count)
    euler = _Euler(as_manifold(space), potential, temperature, duration / steps)
    ends = as_points(a, "a")[None], as_points(b, "b")[None]
    likeliest = most_probable_path(space, potential, *ends, temperature=temperature, duration=duration)
    if likeliest.failures:
        raise ValueError(f"no most probable path to steer by: {likeliest.failures[0]}")
    guide = likeliest.at(torch.linspace(0, duration, steps + 1, dtype=torch.float64))[0]
    guide[0], guide[-1] = ends[0][0], ends[1][0]
    targets, generator = _targets(euler, guide), torch.Generator().manual_seed(seed)
    batches, effective = [], 0.0
    for _ in range(MAX_BATCHES):
        batches.append(_propose(euler, guide, targets, max(2 * count, 256), generator))
        weights = torch.cat([log_weights for _, log_weights in batches]).softmax(0)
        effective = float(1 / weights.square().sum())
        if effective >= count:
            chosen = torch.multinomial(weights, count, replacement=True, generator=generator)
            return torch.cat([paths for paths, _ in batches])[chosen]
    raise ValueError(f"the proposals amount to only {effective:.0f} independent paths: shorten the duration")


@torch.enable_grad()
def _targets(euler: _Euler, guide: Tensor) -> list[_Gaussians]:
    """For each inner time, the likelihood of reaching the end from there, in the chain linearised along the guide."""
    z = tracked(guide[:-1])
    step = euler(z)
    undo = torch.linalg.inv(jacobian(step.mean, z)).detach()
    targets = [_Gaussians(guide[-1], torch.zeros_like(undo[0]))]
    for k in range(len(z) - 1, 0, -1):
        mean = guide[k] + undo[k] @ (targets[-1].mean - step.mean[k].detach())
        targets.append(_Gaussians(mean, undo[k] @ (targets[-1].covariance + step.covariance[k].detach()) @ undo[k].T))
    return targets[:0:-1]


def _propose(
    euler: _Euler, guide: Tensor, targets: list[_Gaussians], count: int, generator: torch.Generator
) -> tuple[Tensor, Tensor]:
    path, log_weight = [guide[0].expand(count, -1)], torch.zeros(count, dtype=guide.dtype)
    for target in targets:
        step = euler(path[-1])
        gain = step.covariance @ torch.linalg.inv_ex(step.covariance + target.covariance).inverse
        pull = (gain @ (target.mean - step.mean).unsqueeze(-1)).squeeze(-1)
        steered = _Gaussians(step.mean + pull, step.covariance - gain @ step.covariance)
        path.append(steered.sample(generator))
        log_weight += step.log_density(path[-1]) - steered.log_density(path[-1])
    log_weight += euler(path[-1]).log_density(guide[-1])
    return torch.stack([*path, guide[-1].expand(count, -1)], 1), log_weight.nan_to_num(-torch.inf, -torch.inf)
