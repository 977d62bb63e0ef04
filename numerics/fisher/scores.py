"""Fisher information from the log-density alone: the mean square of the score, by summation or quadrature."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor
from torch.distributions import Distribution, biject_to, constraints

from .calculus import Along

MASS_ERROR = 1e-10  # a rule is fine enough when it finds this nearly all of the probability
MAX_TERMS = 2**23  # observations times members of the batch


def mean_square_score(law: Distribution, d: Along) -> Tensor:
    """NaN where no rule integrates the density, or where the support moves, so that the score is not centred."""
    with torch.no_grad():
        x, log_weight, resolved = _finest_needed(law)
    mass = (law.log_prob(x) + log_weight).exp()
    (score,) = d(law.log_prob(x))
    square = (mass * score**2).sum(0)
    centred = (mass * score).sum(0) ** 2 <= 1e-12 * square
    return torch.where(resolved & centred, square, torch.nan)


def _finest_needed(law: Distribution) -> tuple[Tensor, Tensor, Tensor]:
    rules = _rules(law)
    x, log_weight = next(rules)
    while True:
        mass = (law.log_prob(x) + log_weight).exp().nan_to_num(0, 0)
        total = mass.sum(0)
        resolved = (total - 1).abs() < MASS_ERROR
        if (resolved | (total == 0)).all() or 2 * mass.numel() > MAX_TERMS or (finer := next(rules, None)) is None:
            break
        x, log_weight = finer
    # Far out in a tail the density's derivatives overflow, so those observations give way to the likeliest one.
    counts = mass > 1e-30
    event = (..., *[None] * len(law.event_shape))
    x = x.expand(*mass.shape, *law.event_shape)
    x = torch.where(counts[event], x, x.take_along_dim(mass.argmax(0, keepdim=True)[event], 0))
    used = counts.reshape(len(x), -1).any(-1)
    used[0] = True
    return x[used], torch.where(counts, log_weight, -torch.inf)[used], resolved


def _rules(law: Distribution) -> Iterator[tuple[Tensor, Tensor]]:
    """Ever finer sets of observations, with the logarithms of their weights."""
    unit = torch.zeros((), dtype=torch.float64)
    column = (-1, *[1] * len(law.batch_shape))
    if law.has_enumerate_support:
        yield law.enumerate_support(), unit
        return
    if law.event_shape:
        raise ValueError(
            f"{type(law).__name__} has no exact Fisher information here: its observations are vectors, and it is "
            "neither a product, an exponential family nor enumerable. Estimate it with sampled_metric."
        )
    support: Any = getattr(law.support, "base_constraint", law.support)
    if support.is_discrete:
        first = torch.as_tensor(getattr(support, "lower_bound", 0))
        last = torch.as_tensor(getattr(support, "upper_bound", 1 if support is constraints.boolean else torch.inf))
        for power in range(6, 21):
            x = first + torch.arange(2**power, dtype=torch.float64).reshape(column)
            yield x.minimum(last), (x <= last).double().log()
        return
    # The trapezoid rule converges geometrically on the real line; sinh brings heavy tails within reach.
    onto_support = biject_to(support)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        draws = onto_support.inv(law.sample((16,))).double().sort(0).values
    centre, spread = draws[8], (draws[13] - draws[2]) / 2
    for step, reach in [(1 / 8, 8), (1 / 8, 32), (1 / 16, 32), (1 / 32, 64), (1 / 128, 64)]:
        t = torch.arange(-reach, reach + step / 2, step, dtype=torch.float64).reshape(column)
        u = centre + spread * t.sinh()
        x: Any = onto_support(u)
        x = torch.where(support.check(x) & x.isfinite(), x, onto_support(centre))
        log_weight = onto_support.log_abs_det_jacobian(u, x) + (step * spread * t.cosh()).log()
        yield x, torch.where(x == onto_support(u), log_weight, -torch.inf)
