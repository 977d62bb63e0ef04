"""Evaluations per second: the compiled evaluator against a plain numpy one, on the same genomes and examples.

Both score the same random circuits in full, on one thread, and must agree on every error. The numpy evaluator is the
obvious one, done fairly: it skips inactive gates, and holds all the examples of a width in one boolean array. The
last column is the rate inside a search, which also skips silent mutations and abandons a child once it is worse than
its parent. Times are CPU times, after compilation. Then `evolve divisible` is timed, proof included, over ten seeds.
"""

from collections.abc import Callable
from time import perf_counter, process_time

import numpy as np
from lemmalab.experiments.evolution import substrates, training
from lemmalab.experiments.evolution.search import GENE, errors, gene_choices, search
from lemmalab.experiments.evolution.solve import evolve
from lemmalab.theory.lengthgen.models.lattices import Arena, Array
from lemmalab.theory.lengthgen.models.machines import Task
from lemmalab.theory.lengthgen.models.tasks import ADD, divisible

GATES = {
    "and": np.logical_and,
    "xor": np.logical_xor,
    "or": np.logical_or,
    "nand": lambda a, b: ~(a & b),
    "xnor": np.equal,
    "nor": lambda a, b: ~(a | b),
}


def numpy_evaluator(substrate: substrates.Substrate, task: Task, widths: list[int]) -> Callable[[Array], int]:
    arena, functions = Arena(task), [GATES[name] for name in substrates.GATES]
    batches = []
    for width in widths:
        inputs = arena.inputs((width,))
        tracks = [[column >> k & 1 == 1 for k in range(substrate.tracks)] for column in inputs.T]
        batches.append((tracks, arena.answers(inputs).T == 1))

    def error(genome: Array) -> int:
        genes = genome.tolist()
        outputs = genes[3 * substrate.size : -1]
        needed, gates = set(outputs), []
        for gate in reversed(range(substrate.size)):
            if substrate.inputs + gate in needed:
                kind, a, b = genes[3 * gate : 3 * gate + 3]
                needed |= {a, b}
                gates.insert(0, (substrate.inputs + gate, functions[kind], a, b))
        wrong = 0
        for tracks, answers in batches:
            state = [np.zeros(answers.shape[1], bool)] * (substrate.outputs - 1)
            for symbol, wanted in zip(tracks, answers, strict=True):
                wires = dict(enumerate(symbol + state))
                for wire, function, a, b in gates:
                    wires[wire] = function(wires[a], wires[b])
                answer, *state = (wires[output] for output in outputs)
                wrong += np.count_nonzero(answer != wanted)
        return wrong

    return error


def timed(work: Callable[[], list]) -> tuple[list, float]:
    start = process_time()
    result = work()
    return result, process_time() - start


def compare(task: Task, registers: int, widths: list[int]) -> None:
    tracks = task.reference.tracks
    substrate = substrates.circuit(tracks, registers, 1 + registers)
    examples = training.chain(substrate, task, widths)
    choices = gene_choices(substrate, examples)
    genomes = np.random.default_rng(0).integers(choices, size=(10_000, len(choices)), dtype=GENE)
    plain = numpy_evaluator(substrate, task, widths)
    errors(substrate, examples, genomes[:1])
    search(substrate, examples, 0, budget=10, patience=10)
    expected, slow = timed(lambda: [plain(genome) for genome in genomes])
    found, fast = timed(lambda: [errors(substrate, examples, genomes) for _ in range(20)])
    assert found[0].tolist() == expected
    searches, searching = timed(
        lambda: [search(substrate, examples, seed, budget=200_000, patience=200_000, mutations=3) for seed in range(20)]
    )
    slow, fast = len(genomes) / slow, 20 * len(genomes) / fast
    in_search = sum(found.evaluations for found in searches) / searching
    print(f"| {task.name}, widths {widths} | {slow:,.0f} | {fast:,.0f} | {fast / slow:.0f}× | {in_search:,.0f} |")


def main() -> None:
    print("| Training set | numpy, per second | compiled, per second | Ratio | In a search, per second |")
    print("|---|--:|--:|--:|--:|")
    compare(ADD, 1, [2])
    compare(divisible(3), 2, [3, 4, 5])
    compare(divisible(5), 3, [3, 4, 5])
    compare(divisible(7), 3, [8])
    print("\n| Divisor | Proved, of 10 seeds | Median evaluations | Slowest search and proof, seconds |")
    print("|--:|--:|--:|--:|")
    for k in (5, 6, 7, 9, 11, 13):
        proved, evaluations, seconds = 0, [], []
        for seed in range(10):
            start = perf_counter()
            evolution = evolve("divisible", k=k, seed=seed)
            proved += evolution.certificate.verdict == "proved"
            seconds.append(perf_counter() - start)
            evaluations.append(evolution.found.evaluations)
        print(f"| {k} | {proved} | {np.median(evaluations):,.0f} | {max(seconds):.2f} |")


if __name__ == "__main__":
    main()
