"""The engine: each thread takes a shard of the examples through a network of its own, a chunk at a time."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from torch import Tensor

from ..data import Examples
from ..engine import Score
from ..model import Transformer
from ..settings import Settings
from .layers import Parameter
from .network import FirstLayer, LastLayer
from .products import Array, Workspace
from .rowwise import cross_entropy
from .tile import COLUMNS

CHUNK = 192  # samples whose activations stay in cache between the forward and the backward pass
BAND = 16  # second tokens whose table rows do
SHARD = 64  # the fewest samples that are worth a thread


def suits(settings: Settings) -> bool:
    whole_tiles = settings.width % COLUMNS == settings.mlp % COLUMNS == 0
    return settings.device == "cpu" and settings.layers == 2 and whole_tiles


class Lane:
    """One thread's network, and the gradient of its shard."""

    def __init__(self, settings: Settings, model: Transformer) -> None:
        self.p, self.space = settings.p, Workspace(settings.precision == "mixed")
        self.gradient = torch.zeros(sum(x.numel() for x in model.parameters()))
        gradients = model.views(self.gradient)
        parameters = {
            name: Parameter(value.detach().numpy(), gradients[name].numpy()) for name, value in model.named_parameters()
        }
        self.first = FirstLayer(self.space, parameters, settings.heads)
        self.last = LastLayer(self.space, parameters, settings.heads)

    def refresh(self) -> None:
        self.first.refresh()
        self.last.refresh()

    def logits(self, pairs: Array) -> Array:
        return self.last(self.first(pairs + (0, self.p)))  # noqa: RUF005 (an array, not a tuple)

    @np.errstate(over="ignore", invalid="ignore")  # the trainer reports a run that diverges
    def score(self, chunks: list[Examples], weight: float | None) -> Score:
        """With a weight, also the gradient of the loss times that weight."""
        self.refresh()
        if weight:
            self.gradient.numpy().fill(0)
        loss, right = 0.0, 0
        for pairs, labels in chunks:
            logits = self.logits(pairs)
            odds = self.space("odds", len(labels), self.p, dtype=np.float64)
            more, hits = cross_entropy(logits, labels, weight or 0.0, odds)
            loss, right = loss + more, right + hits
            if weight:
                self.first.back(self.last.back(logits))
        if weight:
            self.first.finish()
            self.last.finish()
        return Score(loss, right)


class FusedEngine:
    def __init__(self, settings: Settings, model: Transformer, parts: Mapping[str, Examples]) -> None:
        threads = max(1, min(settings.threads, settings.train_size // SHARD))
        self.lanes = [Lane(settings, model) for _ in range(threads)]
        self.gradient = self.lanes[0].gradient
        self.sizes = {name: len(part.labels) for name, part in parts.items()}
        self.shards = {name: _shards(part, threads) for name, part in parts.items()}
        self.pool = ThreadPoolExecutor(threads)

    def score(self, part: str, learn: bool = False) -> Score:
        weight = 1 / self.sizes[part] if learn else None
        (lane, chunks), *others = zip(self.lanes, self.shards[part], strict=True)
        waiting = [self.pool.submit(other.score, shard, weight) for other, shard in others]
        scores = [lane.score(chunks, weight), *(future.result() for future in waiting)]
        if learn:
            for other, _ in others:
                self.gradient += other.gradient
        return Score(sum(score.loss for score in scores), sum(score.right for score in scores))

    def logits(self, examples: Examples) -> Tensor:
        lane = self.lanes[0]
        lane.refresh()
        return torch.tensor(lane.logits(examples.pairs)[:, : lane.p])


def _shards(examples: Examples, threads: int) -> list[list[Examples]]:
    """Each thread's chunks, ordered so that neighbours use the same table rows."""
    a, b = examples.pairs.T
    shards = np.array_split(np.lexsort((b, a, b // BAND)), threads)
    return [
        [examples.at(rows) for rows in np.array_split(shard, max(1, round(len(shard) / CHUNK))) if len(rows)]
        for shard in shards
    ]
