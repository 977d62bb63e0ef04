"""Training examples, packed 64 to a word and laid out as a list of sites at which the one cell is applied.

Chains, rows, grids and flat circuits differ only in which signals each site reads, so one evaluator serves them all.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...theory.lengthgen.models.lattices import Arena, Array, Link
from ...theory.lengthgen.models.machines import Task
from .substrates import Substrate

ONES = 2**64 - 1


class Examples(NamedTuple):
    signals: NDArray[np.uint64]  # all zeros, all ones, then input words and the outputs of sites
    reads: NDArray[np.uint32]  # [wiring, site, input]: the signal read
    writes: NDArray[np.uint32]  # [site]: the signal that takes its first output
    wanted: NDArray[np.uint64]  # [site, answer]
    scored: NDArray[np.uint64]  # [site]: the examples that count there
    poll: NDArray[np.int64]  # [site]: n where a step of n self-timed cells ends, -n where their last step does


class _Sheet:
    """Examples under construction."""

    def __init__(self, tracks: int, outputs: int) -> None:
        self.tracks, self.outputs = tracks, outputs
        self.signals = [0, ONES]
        self.sites: list[tuple] = []

    def load(self, symbols: Array) -> list[int]:
        """Store one word for each track, and return where."""
        self.signals += [_word(symbols >> track & 1) for track in range(self.tracks)]
        return list(range(len(self.signals) - self.tracks, len(self.signals)))

    def apply(self, reads: list[list[int]], wanted: Array, scored: bool = True, poll: int = 0) -> int:
        """Add a site, with its reads under each wiring and its answers by example. Returns its first output."""
        first = len(self.signals)
        self.signals += [0] * self.outputs
        answers = [_word(column) for column in wanted.reshape(len(wanted), -1).T]
        self.sites.append((reads, first, answers, (2 ** len(wanted) - 1) * scored, poll))
        return first

    def examples(self) -> Examples:
        reads, writes, wanted, scored, poll = zip(*self.sites, strict=True)
        return Examples(
            np.array(self.signals, np.uint64),
            np.array(reads, np.uint32).swapaxes(0, 1).copy(),
            np.array(writes, np.uint32),
            np.array(wanted, np.uint64),
            np.array(scored, np.uint64),
            np.array(poll, np.int64),
        )


def _word(column: Array) -> int:
    return int.from_bytes(np.packbits(column, bitorder="little").tobytes(), "little")


def _batches(arena: Arena, widths: Sequence[int]) -> Iterator[tuple[Array, Array]]:
    for width in widths:
        inputs = arena.inputs(arena.shapes(width)[-1])
        answers = arena.answers(inputs)
        for first in range(0, len(inputs), 64):
            yield inputs[first : first + 64], answers[first : first + 64]


def chain(substrate: Substrate, task: Task, widths: Sequence[int]) -> Examples:
    """Every input of these widths. The cell passes over it once, and hands its state on, starting from 0."""
    sheet = _Sheet(substrate.tracks, substrate.outputs)
    for inputs, answers in _batches(Arena(task), widths):
        state = [0] * (substrate.outputs - 1)
        for symbols, wanted in zip(inputs.T, answers.T, strict=True):
            first = sheet.apply([sheet.load(symbols) + state], wanted)
            state = list(range(first + 1, first + substrate.outputs))
    return sheet.examples()


def lattice(substrate: Substrate, arena: Arena, wirings: Sequence[Sequence[Link]], widths: Sequence[int]) -> Examples:
    """Every input of these widths (squares, on a grid). A gene picks one of the wirings."""
    sheet = _Sheet(substrate.tracks, substrate.outputs)

    def read(link: Link, site: tuple[int, ...], before: dict[tuple[int, ...], int | None]) -> int:
        if (source := link.source(site)) not in before:
            return link.edge
        return 0 if (first := before[source]) is None else first + link.register

    for inputs, answers in _batches(arena, widths):
        loaded = {site: sheet.load(inputs[:, *site]) for site in np.ndindex(inputs.shape[1:])}
        values: dict[tuple[int, ...], int | None] = dict.fromkeys(loaded)
        for steps_left in reversed(range(arena.steps(inputs.shape[1:]))):
            before, values = values, {}
            for site, tracks in loaded.items():
                reads = [tracks + [read(link, site, before) for link in links] for links in wirings]
                polled = arena.timed and len(values) == len(loaded) - 1
                poll = polled * len(loaded) * (1 if steps_left else -1)
                values[site] = sheet.apply(reads, answers[:, *site], arena.timed or not steps_left, poll)
    return sheet.examples()


def flat(substrate: Substrate, rows: Array, answers: Array) -> Examples:
    """Rows of input bits, each put to the cell in one piece."""
    sheet = _Sheet(substrate.inputs, substrate.outputs)
    for first in range(0, len(rows), 64):
        sheet.apply([sheet.load(rows[first : first + 64])], answers[first : first + 64])
    return sheet.examples()
