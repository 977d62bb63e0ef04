"""(1+λ) search with neutral drift, restarts and a compression walk. It sees the training examples and nothing else."""

from dataclasses import dataclass

import numpy as np

from ...theory.lengthgen.models.lattices import Array
from ...theory.lengthgen.models.machines import Machine
from . import compiled, training
from .substrates import Substrate
from .training import Examples

GENE = np.int16


@dataclass(frozen=True)
class Found:
    genome: Array  # the substrate's genes, then the wiring
    error: int  # wrong answer bits on the training examples
    evaluations: int  # not counting the walk
    restarts: int


def gene_choices(substrate: Substrate, examples: Examples) -> Array:
    return np.append(substrate.choices, len(examples.reads))


def search(
    substrate: Substrate,
    examples: Examples,
    seed: int,
    *,
    budget: int,
    patience: int,
    walk: int = 0,
    mutations: float = 2,
    children: int = 6,
) -> Found:
    """The first genome that fits the examples, or the best one met when `budget` evaluations are spent.

    A child redraws a geometric number of genes, `mutations` on average. The search starts afresh after `patience`
    evaluations without a gain. A fitting circuit then walks for `walk` evaluations, shedding channels where it can.
    """
    random, choices = np.random.default_rng(seed), gene_choices(substrate, examples)
    genomes, cell = np.zeros((3, len(choices)), GENE), compiled.blank_cell(substrate)
    expressed = np.ones(len(choices), np.uint64)

    def climb(budget: int, patience: int, compress: bool) -> tuple[int, int]:
        state = substrate, examples, choices, genomes, cell, expressed, random
        return compiled.climb(*state, children, float(mutations), budget, patience, compress)

    best, least, spent, climbs = genomes[0], compiled.UNBOUNDED, 0, 0
    while least and spent < budget:
        genomes[0] = random.integers(choices)
        error, evaluations = climb(budget - spent, patience, compress=False)
        spent, climbs = spent + evaluations, climbs + 1
        if error < least:
            best, least = genomes[0].copy(), error
    if walk and not least:
        climb(walk, walk, compress=True)
        best = genomes[0]
    return Found(best.astype(int), least, spent, climbs - 1)


def errors(substrate: Substrate, examples: Examples, genomes: np.ndarray) -> Array:
    """The training error of each genome, in full."""
    found = np.empty(len(genomes), np.int64)
    compiled.errors(substrate, examples, np.ascontiguousarray(genomes, GENE), compiled.blank_cell(substrate), found)
    return found


def truth_table(substrate: Substrate, genome: Array) -> tuple[int, ...]:
    """The cell's output bits for each row of input bits, read off by the evaluator that the search uses."""
    rows = np.arange(2**substrate.inputs)
    examples = training.flat(substrate, rows, np.zeros_like(rows))
    errors(substrate, examples, np.append(genome[:-1], 0)[None])
    words = examples.signals[examples.writes[:, None] + np.arange(substrate.outputs)]
    outputs = (words[:, None, :] >> np.arange(64, dtype=np.uint64)[:, None] & 1).astype(int)
    return tuple((outputs << np.arange(substrate.outputs)).sum(-1).ravel()[rows].tolist())


def machine_of(substrate: Substrate, genome: Array) -> Machine:
    """The machine that the cell makes when it is tiled in a chain, with its reachable states only."""
    table = truth_table(substrate, genome)
    return Machine.explore(lambda s, x: divmod(table[s << substrate.tracks | x], 2), 0, 2**substrate.tracks)
