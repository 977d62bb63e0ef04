"""The inner loops: develop a genome into a cell, apply it to 64 examples at a time, and climb by (1+λ) selection.

They share a file because numba's cache notices changes only to a function's own file.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numba.cpython.unsafe import numbers

from ...theory.lengthgen.models.lattices import DONE
from .substrates import AUTOMATON, CELL_GENES, CIRCUIT, TABLE, Substrate
from .training import Examples

Words = np.ndarray[Any, np.dtype[Any]]
u64 = np.uint64
leading_zeros: Any = numbers.leading_zeros
trailing_zeros: Any = numbers.trailing_zeros
ZERO, ONE, ONES = u64(0), u64(1), ~u64(0)
UNBOUNDED = 2**62
# Each of substrates.GATES as an exclusive or of a·b, a⊕b and 1.
MASKS = ONES * np.array([[1, 0, 0], [0, 1, 0], [1, 1, 0], [1, 0, 1], [0, 1, 1], [1, 1, 1]], u64)

# Nothing here allocates, so reference counting, which would cost more than the work, is switched off.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
compiled, inlined = njit(cache=True, **_OPTIONS), njit(inline="always", **_OPTIONS)


class Cell(NamedTuple):
    """A developed genome, with room to run it."""

    gates: Words  # the active gates: two wires read, the wire written, and its MASKS
    active: Words  # one word, with a bit for each wire that can reach an output
    table: Words  # the output bits for each row, on the substrates that develop into a table
    wires: Words
    trits: Words  # [step parity, source, value]: the rows in which that source holds that value


def blank_cell(substrate: Substrate) -> Cell:
    wires = substrate.inputs + substrate.size
    rows = 0 if substrate.kind == CIRCUIT else 2**substrate.inputs
    shapes = (substrate.size, 6), 1, rows, max(wires, rows), (2, wires + 1, 3)
    return Cell(*(np.zeros(shape, u64) for shape in shapes))


@inlined
def _count(word: Any) -> int:
    """The number of set bits. LLVM turns this loop into one instruction."""
    count = 0
    while word:
        word &= word - ONE
        count += 1
    return count


@inlined
def _develop_circuit(substrate: Substrate, genome: Words, cell: Cell) -> Any:
    active, first, inputs = ZERO, u64(substrate.size), u64(substrate.inputs)
    for output in range(substrate.outputs):
        active |= ONE << u64(genome[u64(3 * substrate.size + output)])
    pending = active
    while pending >> inputs:
        wire = u64(63) - leading_zeros(pending)
        genes = u64(3) * (wire - inputs)
        kind, a, b = u64(genome[genes]), u64(genome[genes + ONE]), u64(genome[genes + u64(2)])
        active |= ONE << a | ONE << b
        pending, first = active & (ONE << wire) - ONE, first - ONE
        cell.gates[first, 0], cell.gates[first, 1], cell.gates[first, 2] = a, b, wire
        for field in range(3):
            cell.gates[first, 3 + field] = MASKS[kind, field]
    cell.active[0] = active
    return np.int64(first)


@compiled
def _develop_automaton(substrate: Substrate, genome: Words, cell: Cell) -> None:
    """Run the automaton on every pair of state and symbol at once, and write down where each one halts."""
    cells, rows, trits = substrate.size, substrate.states << substrate.tracks, cell.trits
    digits = 1
    while 3**digits < substrate.states:
        digits += 1
    running = ONES >> u64(64 - rows)
    for source in range(trits.shape[1]):
        for value in range(3):
            trits[0, source, value] = trits[1, source, value] = running if source < cells and value == 0 else ZERO
    for row in range(rows):
        for port in range(substrate.tracks + digits):
            digit = port - substrate.tracks
            value = row >> port & 1 if digit < 0 else (row >> substrate.tracks) // 3**digit % 3
            for parity in range(2):
                trits[parity, cells + port, value] |= ONE << u64(row)
    for step in range(substrate.steps):
        old, new, moved = trits[step & 1], trits[~step & 1], ZERO
        for site in range(cells):
            genes = genome[site * CELL_GENES :]
            a, b, c = old[u64(genes[0])], old[u64(genes[1])], old[u64(genes[2])]
            ones = twos = ZERO
            for entry in range(27):
                match, trit = a[entry // 9] & b[entry // 3 % 3] & c[entry % 3], u64(genes[3 + entry])
                ones |= match & -(trit & ONE)
                twos |= match & -(trit >> ONE)
            new[site, 0], new[site, 1], new[site, 2] = ~(ones | twos), ones, twos
            moved |= ones ^ old[site, 1] | twos ^ old[site, 2]
        halting = running if step == substrate.steps - 1 else running & ~(new[0, 0] & moved)
        running &= ~halting
        while halting:
            row = trailing_zeros(halting)
            halting &= halting - ONE
            state = 0
            for digit in range(digits):
                state += 3**digit * np.int64(
                    (new[2 + digit, 1] >> row & ONE) + u64(2) * (new[2 + digit, 2] >> row & ONE)
                )
            cell.table[row] = u64(state % substrate.states * 2) | new[1, 1] >> row & ONE
        if not running:
            return


@inlined
def _develop(substrate: Substrate, genome: Words, cell: Cell) -> int:
    """Fill in the cell. For a circuit, returns the first row of `gates` in use."""
    if substrate.kind == CIRCUIT:
        return _develop_circuit(substrate, genome, cell)
    if substrate.kind == AUTOMATON:
        _develop_automaton(substrate, genome, cell)
    elif substrate.kind == TABLE:
        for row in range(substrate.states << substrate.tracks):
            cell.table[row] = genome[2 * row] + 2 * genome[2 * row + 1]
    else:
        place = 0
        for gene, choices in enumerate(substrate.choices):
            place = place * choices + genome[gene]
        for row, outputs in enumerate(substrate.frozen[place]):
            cell.table[row] = outputs
    return 0


@inlined
def _apply(substrate: Substrate, genome: Words, cell: Cell, first: int, signals: Words, reads: Words, to: Any) -> None:
    wires, gates = cell.wires, cell.gates
    if substrate.kind == CIRCUIT:
        for port in range(substrate.inputs):
            wires[port] = signals[reads[port]]
        for g in range(u64(first), u64(substrate.size)):
            a, b = wires[gates[g, 0]], wires[gates[g, 1]]
            wires[gates[g, 2]] = a & b & gates[g, 3] ^ (a ^ b) & gates[g, 4] ^ gates[g, 5]
        for output in range(substrate.outputs):
            signals[to + u64(output)] = wires[u64(genome[u64(3 * substrate.size + output)])]
        return
    wires[0] = ONES  # becomes, for each row of the table, the examples that are in it
    for port in range(substrate.inputs):
        bit, half = signals[reads[port]], ONE << u64(port)
        for row in range(half):
            wires[row + half] = wires[row] & bit
            wires[row] &= ~bit
    for output in range(substrate.outputs):
        word = ZERO
        for row in range(len(cell.table)):
            word |= wires[row] & -(cell.table[row] >> u64(output) & ONE)
        signals[to + u64(output)] = word


@compiled
def error(substrate: Substrate, examples: Examples, genome: Words, cell: Cell, bound: int) -> int:
    """The number of wrong answer bits, or some number above `bound`. The last gene picks the wiring."""
    signals, reads, writes, wanted, scored, poll = examples
    first, wiring = _develop(substrate, genome, cell), reads[genome[-1]]
    timed, running, wrong = poll[-1] != 0, ONES, 0
    for site in range(len(writes)):
        _apply(substrate, genome, cell, first, signals, wiring[site], writes[site])
        if not timed:
            for answer in range(wanted.shape[1]):
                wrong += _count((signals[writes[site] + u64(answer)] ^ wanted[site, answer]) & scored[site])
        elif poll[site]:
            row, halting = range(site + 1 - abs(poll[site]), site + 1), running & scored[site]
            for voter in row:
                halting &= signals[writes[voter] + u64(DONE)]
            for voter in row:
                wrong += _count((signals[writes[voter]] ^ wanted[voter, 0]) & halting)
            running &= ~halting
            if poll[site] < 0:
                wrong -= poll[site] * _count(running & scored[site])
                running = ONES
        if wrong > bound:
            break
    return wrong


@compiled
def errors(substrate: Substrate, examples: Examples, genomes: Words, cell: Cell, found: Words) -> None:
    for n in range(len(genomes)):
        found[n] = error(substrate, examples, genomes[n], cell, UNBOUNDED)


@inlined
def _copy(source: Words, target: Words) -> None:
    for n in range(len(source)):
        target[n] = source[n]


@compiled
def climb(
    substrate: Substrate,
    examples: Examples,
    choices: Words,
    genomes: Words,
    cell: Cell,
    expressed: Words,
    random: np.random.Generator,
    children: int,
    mutations: float,
    budget: int,
    patience: int,
    compress: bool,
) -> tuple[int, int]:
    """Improve genomes[0] in place, and return its cost and the number of evaluations. Two more rows are scratch.

    The best child replaces its parent unless it is worse. The cost is the error, and the climb ends at 0 or after
    `patience` evaluations without a gain. Under `compress`, the cost is the number of channels that a circuit reads,
    and a child with any error is lost. A child that differs only in silent genes is counted, but need not be run.
    """
    parent, child, best = genomes[0], genomes[1], genomes[2]
    channels = u64(2**substrate.inputs - 2**substrate.tracks)
    cost, spent, gained_at = UNBOUNDED, 0, 0
    while cost > 0 and spent < min(budget, gained_at + patience):
        least, chosen, changed = cost, False, False
        for _ in range(min(children, budget - spent) if spent else 1):
            _copy(parent, child)
            silent = spent > 0
            while spent:
                gene = int(random.random() * len(choices))
                child[gene] = int(random.random() * choices[gene])
                silent &= child[gene] == parent[gene] or not expressed[gene]
                if random.random() * mutations < 1:
                    break
            spent += 1
            score = cost if silent else error(substrate, examples, child, cell, 0 if compress else least)
            if compress and not silent:
                score = UNBOUNDED if score else _count(cell.active[0] & channels)
            if score <= least:
                least, chosen, changed = score, True, not silent
                _copy(child, best)
        if least < cost:
            cost, gained_at = least, spent
        if chosen:
            _copy(best, parent)
        if changed and substrate.kind == CIRCUIT:
            _develop_circuit(substrate, parent, cell)
            for gene in range(3 * substrate.size):
                expressed[gene] = cell.active[0] >> u64(substrate.inputs + gene // 3) & ONE
    return cost, spent
