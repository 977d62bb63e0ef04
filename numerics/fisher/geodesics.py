"""Geodesics and distances for batches of pairs, with a reason for every pair that has no answer."""

from __future__ import annotations

import warnings
from collections import Counter
from dataclasses import dataclass, field

import torch
from torch import Tensor

from . import routes
from .lagrangian import Lagrangian
from .manifold import Manifold, Space, as_manifold, as_points
from .paths import Paths
from .refinement import polish, tighten
from .tensors import is_singular

OUTSIDE = "an endpoint is outside the domain, or the Fisher information is not finite there"
SINGULAR = "the metric is singular at an endpoint"
BLOCKED = "every path tried leaves the domain or meets a singular metric"
UNCONVERGED = "the solve did not converge"

BATCH = 2**13  # entries of the metric, over all the pairs solved at once


class GeodesicWarning(RuntimeWarning):
    """Some pairs have no distance, and are NaN."""


@dataclass
class Geodesics:
    """The shortest geodesics found. A pair in `failures` has NaN for its length and its points."""

    length: Tensor  # (pairs,)
    error: Tensor  # the estimated relative error of each length
    runner_up: Tensor  # the length of the next shortest geodesic found; infinite if there was none
    dimension: int
    failures: dict[int, str] = field(default_factory=dict)  # pair -> reason
    groups: list[tuple[Tensor, Paths]] = field(default_factory=list, repr=False)  # a later path replaces an earlier

    def at(self, times: object) -> Tensor:
        """The points at `times` in [0, 1], travelling at constant speed: (pairs, times, n)."""
        t = torch.as_tensor(times, dtype=torch.float64).reshape(-1)
        points = torch.full((len(self.length), len(t), self.dimension), torch.nan, dtype=torch.float64)
        for pairs, paths in self.groups:
            points[pairs] = paths.during(1, t)
        return points.masked_fill(self.length.isnan()[:, None, None], torch.nan)

    def offer(self, pairs: Tensor, paths: Paths, length: Tensor, error: Tensor) -> None:
        """Keep those of the paths that are the shortest yet for their pairs."""
        least = self.length.nan_to_num(torch.inf).scatter_reduce(0, pairs, length, "amin")
        best = length == least[pairs]
        rivals, lengths = pairs.repeat(2), torch.cat([length, self.length[pairs]])
        other = lengths > least[rivals] * (1 + 10 * error.repeat(2) + 1e-12)
        self.runner_up.scatter_reduce_(0, rivals[other], lengths[other], "amin")
        self.length[pairs[best]], self.error[pairs[best]] = length[best], error[best]
        self.groups.append((pairs[best], paths[best]))

    def withdraw(self, pairs: Tensor) -> None:
        self.length[pairs], self.error[pairs] = torch.nan, torch.nan

    def fail(self, pairs: Tensor, reason: str) -> None:
        self.failures.update(dict.fromkeys(pairs.tolist(), reason))


def distance(decoder: Space, a: object, b: object, *, tolerance: float = 1e-7) -> Tensor:
    """The Fisher-Rao distances between the rows of a and b, each of shape (pairs, n).

    A pair with no answer is NaN, and a `GeodesicWarning` says why. `geodesic` gives the reasons pair by pair.
    """
    found = geodesic(decoder, a, b, tolerance=tolerance)
    if found.failures:
        first = {reason: pair for pair, reason in reversed(found.failures.items())}
        causes = "; ".join(
            f"{reason} (pair {first[reason]}{f' and {count - 1} more' if count > 1 else ''})"
            for reason, count in Counter(found.failures.values()).items()
        )
        message = f"{len(found.failures)} of {len(found.length)} distances are NaN: {causes}"
        warnings.warn(message, GeodesicWarning, stacklevel=2)
    return found.length


@torch.inference_mode(False)
def geodesic(decoder: Space, a: object, b: object, *, tolerance: float = 1e-7) -> Geodesics:
    """The geodesics between the rows of a and b, with lengths to about the relative `tolerance`."""
    start, end = as_pairs(a, b)
    if not 1e-12 <= tolerance <= 1e-2:
        raise ValueError(f"the tolerance must lie between 1e-12 and 1e-2, not {tolerance}")
    count, n = start.shape
    unknown = torch.full((count,), torch.nan, dtype=torch.float64)
    found = Geodesics(unknown, unknown.clone(), unknown.nan_to_num(torch.inf), n)
    for pairs in torch.arange(count).split(max(1, BATCH // n**2)) if count else ():
        _solve(as_manifold(decoder), start[pairs], end[pairs], pairs, tolerance, found)
    found.failures = {pair: found.failures[pair] for pair in found.length.isnan().nonzero()[:, 0].tolist()}
    return found


def as_pairs(a: object, b: object) -> tuple[Tensor, Tensor]:
    start, end = as_points(a, "a").detach().clone(), as_points(b, "b").detach().clone()
    if start.dim() != 2 or start.shape != end.shape:
        raise ValueError(f"a and b must have one shape (pairs, n), not {tuple(start.shape)} and {tuple(end.shape)}")
    return start, end


def _solve(manifold: Manifold, a: Tensor, b: Tensor, pairs: Tensor, tolerance: float, found: Geodesics) -> None:
    square = Lagrangian(manifold.square, a[0])
    ends = torch.stack([a, b], 1)
    g = square.mass(ends) / 2
    inside = g.isfinite().flatten(1).all(-1) & ends.isfinite().flatten(1).all(-1)
    regular = inside & ~is_singular(g).any(-1)
    found.fail(pairs[~inside], OUTSIDE)
    found.fail(pairs[inside & ~regular], SINGULAR)

    # Between very close points the nodes of a path would differ by little more than rounding, and none is needed.
    chord = ((g * (b - a)[:, None, None]).sum(-1) * (b - a)[:, None]).sum(-1).sqrt().mean(-1)
    change = torch.linalg.solve_ex(g[:, 0], g[:, 1] - g[:, 0]).result
    error = (change * change.mT).sum((-1, -2)).abs() + chord**2
    close = regular & (error < tolerance / 1e3)
    found.offer(pairs[close], Paths.polyline(ends[close]), chord[close], error[close])

    a, b, pairs = (x[regular & ~close] for x in (a, b, pairs))
    if not len(pairs):
        return
    found.fail(pairs, BLOCKED)
    can_search = 2 <= a.shape[-1] <= routes.MAX_DIMENSION
    if not can_search or manifold.is_whole_family(a):
        _descend(square, Paths.straight(a, b, 8).nodes, pairs, tolerance, found)
    if can_search and (left := found.length[pairs].isnan()).any():
        for some in left.nonzero()[:, 0].split(128):
            nodes, which = routes.routes(square, a[some], b[some])
            _descend(square, nodes, pairs[some][which], tolerance, found)


def _descend(square: Lagrangian, nodes: Tensor, pairs: Tensor, tolerance: float, found: Geodesics) -> None:
    """Offer the geodesic nearest to each polyline. One that does not converge is tried again, on closer nodes."""
    left, bound = torch.arange(len(nodes)), torch.full((len(nodes),), torch.inf, dtype=nodes.dtype)
    for density in (1, 4):
        unconverged = torch.zeros(len(nodes), dtype=torch.bool)
        for tight, rough in tighten(square, nodes[left], density) if len(left) else ():
            which = left[tight]
            unconverged[which] = True
            for done, paths, length, error in polish(square, rough, tolerance):
                found.offer(pairs[which[done]], paths, length, error)
                unconverged[which[done]], bound[which[done]] = False, torch.inf
            if (stuck := unconverged[which]).any():
                bound[which[stuck]] = square.action(rough[stuck]).sqrt()
        left = unconverged.nonzero()[:, 0]
        found.fail(pairs[left], UNCONVERGED)
    # A converged geodesic is no answer while a path that would not converge is shorter.
    found.withdraw(pairs[bound < 0.99 * found.length[pairs]])
