"""Rows and grids of identical cells that all update at once, each reading registers of other cells over links.

A cell's value packs its answer (bit 0) and its registers (bits 1, 2, ...). Every value starts at 0.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress, product
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .machines import Task

Array = NDArray[np.int64]
Shape = tuple[int, ...]

EXHAUSTIVE_BITS, SAMPLE = 16, 256
DONE = 1  # the register with which a self-timed cell votes to halt


class Link(NamedTuple):
    """The cell at i reads this register of the cell at scale·i + shift, or `edge` where there is no such cell."""

    shift: Shape
    register: int = 1
    scale: int = 1
    edge: int = 0

    def source(self, site: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(self.scale * i + shift for i, shift in zip(site, self.shift, strict=True))

    def __str__(self) -> str:
        if len(self.shift) == 2:
            return ("N", "", "S")[self.shift[0] + 1] + ("W", "", "E")[self.shift[1] + 1]
        return f"r{self.register}[{ {0: '', 1: 'i', -1: '-i'}.get(self.scale, f'{self.scale}i') }{self.shift[0]:+}]"


COMPASS = tuple(Link(shift) for shift in product((-1, 0, 1), repeat=2) if any(shift))


@dataclass(frozen=True)
class Arena:
    """A row that is set a task or, with no task, a grid that is set the two-dimensional parity prefix."""

    task: Task | None
    timed: bool = False  # halt at the first step at which every cell is done, not after a fixed number

    @property
    def name(self) -> str:
        return self.task.name if self.task else "parity-prefix"

    @property
    def tracks(self) -> int:
        return self.task.reference.tracks if self.task else 1

    def shapes(self, width: int) -> list[Shape]:
        """The shapes of the inputs whose longest side is `width`, smallest first."""
        if self.task:
            return [(width,)]
        return sorted((s for s in product(range(1, width + 1), repeat=2) if width in s), key=prod)

    def inputs(self, shape: Shape) -> Array:
        """Every input of this shape, padded as the task asks. The example is the leading axis."""
        places = self.tracks * np.arange(prod(shape))
        symbols = (np.arange(2 ** (self.tracks * prod(shape)))[:, None] >> places) % 2**self.tracks
        return self.padded(symbols.reshape(-1, *shape))

    def exhaustible(self, shape: Shape) -> bool:
        return self.tracks * prod(shape) <= EXHAUSTIVE_BITS

    def trials(self, shape: Shape) -> Array:
        """Every input of this shape where there are few, and otherwise a fixed sample with the constant inputs."""
        if self.exhaustible(shape):
            return self.inputs(shape)
        symbols = np.random.default_rng(0).integers(2**self.tracks, size=(SAMPLE, *shape))
        for symbol in range(2**self.tracks):
            symbols[symbol] = symbol
        return self.padded(symbols)

    def padded(self, inputs: Array) -> Array:
        return np.pad(inputs, [(0, 0), (0, self.task.padding)]) if self.task else inputs

    def answers(self, inputs: Array) -> Array:
        if self.task is None:
            return inputs.cumsum(1).cumsum(2) % 2
        following, answer = np.array(self.task.reference.next), np.array(self.task.reference.answer)
        state, answers = np.zeros(len(inputs), np.int64), np.empty_like(inputs)
        for i, symbol in enumerate(inputs.T):
            state, answers[:, i] = following[state, symbol], answer[state, symbol]
        return answers

    def steps(self, shape: tuple[Any, ...]) -> Any:
        """Just enough for a signal to reach the last cell. A self-timed row may take twice that."""
        return (sum(shape[1:], shape[0]) - (len(shape) - 1)) * (2 if self.timed else 1)


@dataclass(frozen=True)
class Lattice:
    """A cell and its links. `table` gives the new value, indexed by the input symbol and, above it, a bit per link."""

    arena: Arena
    links: tuple[Link, ...]
    table: tuple[int, ...]

    @property
    def inputs(self) -> list[str]:
        return [*("abcd"[: self.arena.tracks] if self.arena.task else "x"), *map(str, self.links)]

    @property
    def outputs(self) -> dict[str, int]:
        """The bits of a value that are ever looked at, by name."""
        used = {0, self.arena.timed * DONE, *(link.register for link in self.links)}
        return {f"r{k}" if k else "answer": k for k in sorted(used)}

    def essential(self) -> Lattice:
        """The same behaviour, without the links and registers that cannot reach an answer or a vote to halt."""
        table, rows = np.array(self.table), np.arange(len(self.table))
        flips = [table ^ table[rows ^ (1 << self.arena.tracks + n)] for n in range(len(self.links))]
        needed, used = 1 | self.arena.timed << DONE, []
        for _ in range(len(self.links) + 1):
            used = [n for n, flip in enumerate(flips) if (flip & needed).any()]
            for n in used:
                needed |= 1 << self.links[n].register
        unused = sum(1 << self.arena.tracks + n for n in range(len(self.links)) if n not in used)
        kept = table[rows & unused == 0] & needed
        return replace(self, links=tuple(self.links[n] for n in used), table=tuple(kept.tolist()))

    def formulas(self) -> list[str]:
        """Each output bit that is used, as an exclusive or of products."""
        names, terms, rows = self.inputs, np.array(self.table), np.arange(len(self.table))
        for place in range(len(names)):  # the Möbius transform
            terms = terms ^ terms[rows & ~(1 << place)] * (rows >> place & 1)
        monomials = ["·".join(name for k, name in enumerate(names) if row >> k & 1) or "1" for row in rows]
        return [f"{name} = {' ⊕ '.join(compress(monomials, terms >> k & 1)) or 0}" for name, k in self.outputs.items()]

    def history(self, inputs: Array) -> Iterator[Array]:
        """The cells' values after 0, 1, ... steps."""
        shape, table = inputs.shape[1:], np.array(self.table)
        sites, values = tuple(np.indices(shape)), np.zeros_like(inputs)
        yield values
        for _ in range(self.arena.steps(shape)):
            row = inputs
            for place, link in enumerate(self.links, self.arena.tracks):
                source = link.source(sites)
                inside = np.all([(i >= 0) & (i < size) for i, size in zip(source, shape, strict=True)], axis=0)
                read = values[:, *(i * inside for i in source)] >> link.register & 1
                row = row | np.where(inside, read, link.edge) << place
            values = table[row]
            yield values

    def run(self, inputs: Array) -> tuple[NDArray[np.bool_], Array]:
        """For each input: whether the lattice stopped with the right answers, and the step at which it stopped."""
        limit, wanted = self.arena.steps(inputs.shape[1:]), self.arena.answers(inputs)
        right, stopped_at = np.zeros(len(inputs), bool), np.full(len(inputs), limit + 1)
        for step, values in enumerate(self.history(inputs)):
            if self.arena.timed or step == limit:
                stops = (stopped_at > limit) & ((values >> DONE & 1).all(1) if self.arena.timed else True)
                right |= stops & (values & 1 == wanted).reshape(len(inputs), -1).all(1)
                stopped_at[stops] = step
        return right, np.minimum(stopped_at, limit)

    def first_failure(self, widths: range) -> Array | None:
        """An input of the least of these widths on which the lattice is seen to fail."""
        for width in widths:
            for shape in self.arena.shapes(width):
                inputs = self.arena.trials(shape)
                if not (right := self.run(inputs)[0]).all():
                    return inputs[right.argmin()]
        return None
