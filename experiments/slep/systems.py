"""What the five tests need of a learner, and the data that they share."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Protocol

import torch
from sklearn.model_selection import train_test_split
from torch import Tensor
from torch.distributions import Distribution

from ...numerics.fisher import Decoder

RESPONSE_STEPS = 16


class System(Protocol):
    """A learner with frozen weights. Its latent states are float64."""

    def decode(self, z: Tensor) -> Distribution: ...

    def encode(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """The states (inputs, k, n) that each input leads through, and the observations (inputs, k, ...) they model."""
        ...

    def update(self, z: Tensor) -> Tensor:
        """One internal step, with no input."""
        ...

    def respond(self, x: Tensor) -> Tensor:
        """The path (inputs, steps + 1, n) of the state while each input acts on it."""
        ...


@dataclass(frozen=True)
class Autoencoder:
    """An encoder, from inputs to codes or to a distribution of them, and a decoder. It imagines, then re-encodes."""

    encoder: Callable[[Tensor], Distribution | Tensor]
    decoder: Decoder
    dtype: torch.dtype = torch.float32  # what the two compute in

    def decode(self, z: Tensor) -> Distribution:
        return self.decoder(z.to(self.dtype))

    def encode(self, x: Tensor) -> tuple[Tensor, Tensor]:
        return self._code(x).unsqueeze(1), x.to(self.dtype).unsqueeze(1)

    def update(self, z: Tensor) -> Tensor:
        return self._code(self.decode(z).sample())

    def respond(self, x: Tensor) -> Tensor:
        """At each step a random half of what it imagines is overwritten by the input."""
        path = [self._code(x)]
        for _ in range(RESPONSE_STEPS):
            path.append(self._code(torch.where(torch.rand(x.shape) < 0.5, x, self.decode(path[-1]).sample())))
        return torch.stack(path, 1)

    def _code(self, x: Tensor) -> Tensor:
        code = self.encoder(x.to(self.dtype))
        return (code.sample() if isinstance(code, Distribution) else code).detach().double()


class Whitened:
    """The same system in coordinates where the codes of `x` have mean 0 and unit covariance."""

    def __init__(self, system: System, x: Tensor) -> None:
        codes = system.encode(x)[0].flatten(0, 1)
        root, failure = torch.linalg.cholesky_ex(torch.atleast_2d(codes.T.cov()))
        if failure:
            raise ValueError("the encoder's codes have collapsed: they do not vary in every latent direction")
        self.system, self.centre, self.root, self.inverse = system, codes.mean(0), root, torch.linalg.inv(root)

    def decode(self, z: Tensor) -> Distribution:
        return self.system.decode(self._native(z))

    def encode(self, x: Tensor) -> tuple[Tensor, Tensor]:
        codes, observations = self.system.encode(x)
        return self._white(codes), observations

    def update(self, z: Tensor) -> Tensor:
        return self._white(self.system.update(self._native(z)))

    def respond(self, x: Tensor) -> Tensor:
        return self._white(self.system.respond(x))

    def _native(self, z: Tensor) -> Tensor:
        return z @ self.root.T + self.centre

    def _white(self, z: Tensor) -> Tensor:
        return (z - self.centre) @ self.inverse.T


@torch.no_grad()
def run_freely(system: System, start: Tensor, steps: int, burn_in: int) -> Tensor:
    """Chains (chains, steps + 1, n) of internal updates."""
    chain = [start]
    for _ in range(burn_in + steps):
        chain.append(system.update(chain[-1]))
    return torch.stack(chain[burn_in:], 1)


@dataclass(frozen=True)
class Examples:
    x: Tensor
    labels: Tensor

    def __getitem__(self, which: object) -> Examples:
        index = torch.as_tensor(which)
        return Examples(self.x[index], self.labels[index])


@dataclass(frozen=True)
class Splits:
    """Half for the weights, a quarter for the potential and the thresholds, and a quarter to score."""

    train: Examples
    calibration: Examples
    test: Examples
    novel: Examples  # the withheld classes, which are in none of the others

    @staticmethod
    def of(data: Examples, seed: int, withheld: Collection[int] = ()) -> Splits:
        novel = torch.isin(data.labels, torch.tensor(list(withheld), dtype=data.labels.dtype))

        def halves(whole: Examples) -> list[Examples]:
            parts = train_test_split(range(len(whole.x)), test_size=0.5, stratify=whole.labels, random_state=seed)
            return [whole[part] for part in parts]

        train, rest = halves(data[~novel])
        calibration, test = halves(rest)
        return Splits(train, calibration, test, data[novel][torch.randperm(int(novel.sum()))])


# Given inputs and labels, yields the system before learning and then at equal intervals of it.
Training = Callable[[Tensor, Tensor], Iterable[System]]


@dataclass(frozen=True)
class Trial:
    """One seed of one learner."""

    training: Training
    splits: Splits
    scale: float = 1.0  # of every sample size

    def checkpoints(self) -> Iterable[System]:
        return self.training(self.splits.train.x, self.splits.train.labels)

    def trained(self) -> System:
        *_, last = self.checkpoints()
        return Whitened(last, self.splits.calibration.x)
