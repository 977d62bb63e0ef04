"""P1: does the mean potential keep falling after utility has levelled off?"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import torch
from scipy.spatial import KDTree
from scipy.special import digamma, gammaln
from torch import Tensor
from torch.distributions import Normal

from ...numerics import fisher
from ...numerics.thermodynamics import surprise
from ..study import Json
from .systems import Autoencoder, Examples, Splits, System, Trial

NEIGHBOURS = 10
DRAWS = 3  # of the codes, behind each utility and energy
PATIENCE = 5  # the fewest checkpoints that make a plateau
SMOOTHING = 3  # checkpoints in each mean


def measure(trial: Trial) -> Json:
    accuracy, log_loss, energy, entropy, fitted = np.array([_observe(s, trial.splits) for s in trial.checkpoints()]).T
    result: Json = {"plot": {"utility": accuracy, "energy": energy / energy[0], "free": (energy - entropy) / energy[0]}}
    start = first_pause(accuracy, 0.01)
    result["levelled"] = start is not None
    if start is None:
        return result
    window = 3 * start + SMOOTHING

    def rise(curve: np.ndarray) -> float:
        smooth = _smoothed(curve)
        return (smooth - np.minimum.accumulate(smooth)).max() / abs(energy[0])

    rises = {t: max(rise(energy[:window]), rise((energy - t * entropy)[:window])) for t in (0.5, 1, 2)}
    return result | {
        "plateau": start,
        "fall": _fall(energy, start),
        "late_fall": _fall(energy, lasting_plateau(accuracy, 0.02)),
        "fall_by_log_loss": _fall(energy, first_pause(-log_loss, 0.02)),
        "training_fall": _fall(fitted, start),
        "rose": rises[1] > 0.02,
        "rose_when_cold": rises[0.5] > 0.02,
        "rose_when_hot": rises[2] > 0.02,
        "rose_ever": max(rise(energy), rise(energy - entropy)) > 0.02,
    }


def first_pause(utility: np.ndarray, gain: float) -> int | None:
    """The first checkpoint after which the best utility gains less than `gain` for a while, if it is early enough."""
    best = np.maximum.accumulate(utility)
    starts = range(1, min((len(best) - SMOOTHING) // 3 + 1, len(best) - PATIENCE))
    return next((start for start in starts if best[start + PATIENCE] - best[start] < gain), None)


def lasting_plateau(utility: np.ndarray, gain: float) -> int | None:
    """The first checkpoint s from which the best smoothed utility gains less than `gain` right through to 3s."""
    best = np.maximum.accumulate(_smoothed(utility))
    ends = {start: max(3 * start, start + PATIENCE) for start in range(1, len(best))}
    return next((start for start, end in ends.items() if end < len(best) and best[end] - best[start] < gain), None)


def probe(codes: Tensor, labels: Tensor) -> tuple[float, float]:
    """The leave-one-out accuracy and log-loss of a nearest-neighbour vote."""
    classes = labels.unique(return_inverse=True)[1]
    distances = torch.cdist(codes, codes).fill_diagonal_(torch.inf)
    votes = torch.nn.functional.one_hot(classes)[distances.topk(NEIGHBOURS, largest=False).indices].sum(1) + 0.1
    chance = votes[range(len(classes)), classes] / votes.sum(-1)
    return float((votes.argmax(-1) == classes).double().mean()), float(-chance.log().mean())


def _smoothed(curve: np.ndarray) -> np.ndarray:
    return np.convolve(curve, np.full(SMOOTHING, 1 / SMOOTHING), "valid")


def _fall(energy: np.ndarray, start: int | None) -> float | None:
    smooth = _smoothed(energy)
    return None if start is None else (smooth[start] - smooth[3 * start]) / abs(smooth[start])


@torch.no_grad()
def _observe(system: System, splits: Splits) -> tuple[float, ...]:
    def mean_surprise(x: Tensor) -> float:
        return float(surprise(system.decode, *(part.flatten(0, 1) for part in system.encode(x))).mean())

    known = splits.calibration
    utility = np.mean([probe(system.encode(known.x)[0][:, -1], known.labels) for _ in range(DRAWS)], 0)
    codes = system.encode(splits.test.x)[0].flatten(0, 1)
    codes = codes[torch.randperm(len(codes))[:2000]]
    entropy = nearest_neighbour_entropy(codes) + float(fisher.volume(system.decode, codes).log().mean())
    energy = float(np.mean([mean_surprise(splits.test.x) for _ in range(DRAWS)]))
    return *utility, energy, entropy, mean_surprise(splits.train.x)


def nearest_neighbour_entropy(codes: Tensor) -> float:
    """The Kozachenko-Leonenko estimate, made in whitened coordinates and carried back."""
    (count, n), k = codes.shape, 3
    spread, axes = np.linalg.eigh(np.atleast_2d(np.cov(codes.numpy().T)))
    white = codes.numpy() @ axes / np.sqrt(spread)
    reach = np.asarray(KDTree(white).query(white, k + 1)[0])[:, -1].clip(1e-9)
    ball = n / 2 * np.log(np.pi) - gammaln(n / 2 + 1)
    return digamma(count) - digamma(k) + ball + n * np.log(reach).mean() + np.log(spread).sum() / 2


def control(name: str, scale: float) -> Json:
    """Two well-separated classes with fixed codes. The decoder's variance slowly descends to its best, or is frozen."""
    labels = torch.arange(1800) % 2
    data = Examples(torch.randn(1800, 4) + 8 * labels[:, None] * torch.eye(4)[0], labels)

    def system(spread: float) -> System:
        return Autoencoder(
            lambda x: Normal(x[:, :2], 1.0), lambda z: Normal(torch.nn.functional.pad(z, (0, 2)), spread)
        )

    def training(x: Tensor, labels: Tensor) -> Iterator[System]:
        return (system(1 + 3 * 0.9**s if name == "positive" else 2.0) for s in range(12))

    return measure(Trial(training, Splits.of(data, seed=0), scale))
