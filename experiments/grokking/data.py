"""The table of a modular operation, split by the seed."""

from typing import NamedTuple

import numpy as np

from .settings import OPERATIONS, Settings


class Examples(NamedTuple):
    pairs: np.ndarray
    labels: np.ndarray

    def at(self, rows: np.ndarray | slice) -> "Examples":
        return Examples(self.pairs[rows], self.labels[rows])


def table(p: int, operation: str = "add") -> Examples:
    """Every pair with its answer, in order."""
    a, b = np.divmod(np.arange(p * p), p)
    if operation == "divide":
        inverse = np.array([pow(k, p - 2, p) for k in range(p)])
        return Examples(np.c_[a, b], a * inverse[b] % p).at(b > 0)
    return Examples(np.c_[a, b], OPERATIONS[operation](a, b) % p)


def split(settings: Settings) -> dict[str, Examples]:
    """The examples to "train" on, and the rest to "test" on."""
    everything, random = table(settings.p, settings.operation), np.random.default_rng(settings.seed)
    order = random.permutation(settings.pairs)
    if settings.labels == "shuffled":
        random.shuffle(everything.labels)
    return {"train": everything.at(order[: settings.train_size]), "test": everything.at(order[settings.train_size :])}
