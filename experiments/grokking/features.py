"""A training job that ends by describing what the network has learned."""

from dataclasses import replace

import torch

from ..study import Json, Slice
from . import training
from .model import Transformer
from .settings import Settings
from .trainer import Trainer

SLOPES = 12


def task(settings: Json, checkpoint: bytes | None) -> Slice:
    work = training.task(settings, checkpoint)
    if work.result is None:
        return work
    return replace(work, result=work.result | describe(Trainer(Settings.of(settings), work.checkpoint).model.cpu()))


@torch.no_grad()
def describe(model: Transformer) -> Json:
    """The share of the token embeddings' power at each frequency from 1 up, and the features of a sample of inputs.

    features[m - 2][a - 1] is for the input (a, m a). Multiplying both tokens by a constant maps that sample to itself.
    """
    p = model.token.num_embeddings
    m, a = torch.meshgrid(torch.arange(2, 2 + SLOPES), torch.arange(1, p), indexing="ij")
    features = model.features(torch.stack([a, m * a % p], dim=-1).flatten(0, 1)).unflatten(0, a.shape)
    power = torch.fft.rfft(model.token.weight, dim=0)[1:].abs().square().sum(dim=1)
    return {"features": features.double().round(decimals=4).tolist(), "spectrum": (power / power.sum()).tolist()}
