"""Causal potency: the effective information from a network's middle layer to its last, under interventions.

An intervention replaces the middle layer's state at the last position with one taken from another input. Both layers'
states are cut into cells, and the cell put in is weighted uniformly. The rest of the input is the noise.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.cluster import KMeans

from ...numerics.information import effective_information
from ..study import Json

BITS = (3, 4, 5)
AXES = 32  # principal axes kept for k-means
FEWEST_TRIALS = 5  # of a cell, for its row to count
STRENGTHS = {"sham": 0.0, "half": 0.5, "full": 1.0}

Intervene = Callable[[np.ndarray, float], np.ndarray]  # states to put in, and how strongly -> the last layer's states
Partition = Callable[[np.ndarray], np.ndarray]  # states -> their cells


def potency(middle: np.ndarray, last: np.ndarray, intervene: Intervene, trials: int, seed: int = 0) -> Json:
    """Bits under each discretisation, at each strength. `middle` and `last` hold undisturbed states, one in a row.

    A sham intervention should read 0, and one at half strength less than a full one.
    """
    random = np.random.default_rng(seed)
    donors = random.permutation(np.resize(random.permutation(len(middle)), trials))
    causes = {name: cells(middle[donors]) for name, cells in partitions(middle).items()}
    effects, readings = partitions(last), {}
    for label, strength in STRENGTHS.items():
        reached = intervene(middle[donors], strength)
        readings[label] = {name: _bits(causes[name], cells(reached), random) for name, cells in effects.items()}
    return readings


def partitions(states: np.ndarray) -> dict[str, Partition]:
    """Two families at three sizes. Features are standardised first, so shrinking a layer changes nothing."""
    mean, scale = states.mean(axis=0), states.std(axis=0).clip(1e-30)

    def direction(states: np.ndarray) -> np.ndarray:
        standard = ((states - mean) / scale).astype(float)
        return standard / np.linalg.norm(standard, axis=1, keepdims=True).clip(1e-30)

    directions = direction(states)
    axes = np.linalg.eigh(np.cov(directions.T))[1][:, ::-1][:, :AXES]
    points = directions @ axes

    def nearest(means: KMeans, states: np.ndarray) -> np.ndarray:
        return np.asarray(means.predict(direction(states) @ axes))

    def sides(bits: int, states: np.ndarray) -> np.ndarray:
        return (direction(states) @ axes > np.median(points, axis=0))[:, :bits] @ 2 ** np.arange(bits)

    clusters = {bits: KMeans(2**bits, random_state=0).fit(points) for bits in BITS}
    return {f"k-means, {2**bits} cells": partial(nearest, clusters[bits]) for bits in BITS} | {
        f"median splits, {2**bits} cells": partial(sides, bits) for bits in BITS
    }


def _bits(causes: np.ndarray, effects: np.ndarray, random: np.random.Generator) -> float:
    """Less the mean over shuffled trials, which is the bias of counting in a finite sample."""

    def counted(effects: np.ndarray) -> float:
        counts = np.zeros((causes.max() + 1, effects.max() + 1))
        np.add.at(counts, (causes, effects), 1)
        counts = counts[counts.sum(axis=1) >= FEWEST_TRIALS]
        return float(effective_information(counts / counts.sum(axis=1, keepdims=True)))

    return counted(effects) - float(np.mean([counted(random.permutation(effects)) for _ in range(20)]))
