"""Guess what a lattice's cells can hold, given what the task's reference knows at their place. The kernel checks it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from .lattices import DONE, Arena, Lattice, Shape

PREDECESSOR = 8  # where a second cell's value starts, when two are packed together
Values = dict[int, set[int]]  # context -> the values that a cell in that context can hold


class Window(NamedTuple):
    """One way in which a cell's surroundings can look.

    On a row a context packs the cell's symbol and, above it, the reference's state. On a grid it is the parity prefix.
    """

    context: int
    symbol: int
    answer: int
    behind: dict[Shape, int | None]  # the contexts of the cells that settle before it; None beyond the edge


class Invariant(NamedTuple):
    always: Values
    settled: Values  # once the step exceeds the cell's distance from the origin


def _windows(arena: Arena) -> Iterator[Window]:
    if arena.task is None:
        for symbol, (north, west, corner) in product((0, 1), product((None, 0, 1), repeat=3)):
            if (corner is None) == (north is None or west is None):
                parity = symbol ^ (north or 0) ^ (west or 0) ^ (corner or 0)
                yield Window(parity, symbol, parity, {(-1, 0): north, (0, -1): west, (-1, -1): corner})
        return
    reference = arena.task.reference
    for start, length in [(0, 1), (0, 2), *product(range(reference.states), [3])]:
        for word in product(range(reference.symbols), repeat=length):
            state, contexts = start, []
            for symbol in word:
                contexts.append(state * reference.symbols + symbol)
                state = reference.next[state][symbol]
            *_, second, first = None, None, *contexts[:-1]
            before, symbol = divmod(contexts[-1], reference.symbols)
            yield Window(contexts[-1], symbol, reference.answer[before][symbol], {(-1,): first, (-2,): second})


def _close(lattice: Lattice, windows: list[Window], held: Values, elsewhere: Values) -> None:
    """Add to `held` all that a step can give, when the cells behind hold from `held` and the rest from `elsewhere`."""
    placed = list(enumerate(lattice.links, lattice.arena.tracks))
    size = -1
    while size != (size := sum(map(len, held.values()))):
        anything = set().union(*elsewhere.values())
        for window in windows:
            rows = {window.symbol}
            for shift, context in window.behind.items():
                links = [(place, link) for place, link in placed if (link.scale, link.shift) == (1, shift)]
                reads = {sum(link.edge << place for place, link in links)}
                if context is not None:
                    reads = {sum((v >> link.register & 1) << place for place, link in links) for v in held[context]}
                rows = {row | read for row in rows for read in reads}
            for place, link in placed:
                if link.scale != 1 or link.shift not in window.behind:
                    reads = {link.edge, *(value >> link.register & 1 for value in anything)}
                    rows = {row | read << place for row in rows for read in reads}
            held[window.context] |= {lattice.table[row] for row in rows}


def invariant(lattice: Lattice) -> Invariant | None:
    """The strongest invariant of this form, if it is strong enough to show that the lattice is right."""
    windows = list(_windows(lattice.arena))
    always: Values = {window.context: {0} for window in windows}
    settled: Values = defaultdict(set)
    _close(lattice, windows, always, always)
    _close(lattice, windows, settled, always)
    for window in windows:
        final = settled[window.context]
        if lattice.arena.timed:
            if not all(value >> DONE & 1 for value in final):
                return None
            final = {value for value in always[window.context] if value >> DONE & 1}
        if any(value & 1 != window.answer for value in final):
            return None
    return Invariant(always, dict(settled))


def at_rest(lattice: Lattice) -> Values | None:
    """For a row that reads only the two cells behind, and so comes to rest: the values that neighbours hold together.

    Each is a cell's value with its predecessor's above it. None if the row is of another kind, or is wrong.
    """
    task = lattice.arena.task
    backward = all(link.shift in ((-1,), (-2,)) and (link.scale, link.edge) == (1, 0) for link in lattice.links)
    if task is None or lattice.arena.timed or not backward:
        return None
    together: Values = defaultdict(set)
    reached = [(0, 0, 0)]  # the reference's state, and the values two cells and one cell behind
    for state, *behind in reached:
        reads = sum((behind[link.shift[0]] >> link.register & 1) << n for n, link in enumerate(lattice.links))
        for symbol in range(task.reference.symbols):
            value = lattice.table[reads << lattice.arena.tracks | symbol]
            following, answer = task.reference.step(state, symbol)
            if value & 1 != answer:
                return None
            together[state * task.reference.symbols + symbol].add(value | behind[-1] << PREDECESSOR)
            if (following, behind[-1], value) not in reached:
                reached.append((following, behind[-1], value))
    return dict(together)
