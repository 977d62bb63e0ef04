"""The framework at 10, 1,000 and 10,000 primitives, beside the same definitions written as plain Python loops.

Primitives are random. Two of three mechanisms are affordable. "One level" prices them and takes a step of Algorithm 1,
with negations and the conjunctions of parts within a reach that gives a primitive about ten partners. The other jobs
are on atoms alone. Both versions must agree before a time is printed. At 10,000 the loops, which are quadratic, are
not run unless `--large` is given (several minutes). Times are the least of three, or one run of a job that takes over
a second. `--cpu` reports CPU time.
"""

import math
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
from lemmalab.experiments import framework as hef

Entity = tuple[float, float, float]
RULES = {
    "cool": lambda e, s, h: (e / 4, s / 4, h / 4),
    "bend": lambda e, s, h: (e * e / 3, s / 2, h / 2),
    "heat": lambda e, s, h: (e + 1, s, h),
}
BUDGET, BIT = 0.5, math.log(2)
clock = time.process_time if "--cpu" in sys.argv else time.perf_counter


def distance(x: Entity, y: Entity) -> float:
    return abs(x[0] - y[0]) + abs(x[1] - y[1]) + BIT * abs(x[2] - y[2])


def looped_level(entities: list[Entity], reach: float) -> int:
    joined = [(x[0] + y[0], x[1] + y[1], x[2] + y[2]) for x in entities for y in entities if distance(x, y) <= reach]
    formulas = entities + entities + joined
    weights, level = [math.exp(-x[0]) for x in formulas], set()
    for rule in RULES.values():
        images = [rule(*x) for x in formulas]
        spent = sum(w * (y[0] - x[0] + y[2] - x[2]) for w, x, y in zip(weights, formulas, images, strict=True))
        if spent / sum(weights) <= BUDGET:
            level.update(images)
    return len(level)


def looped_contraction(entities: list[Entity]) -> float:
    mapped = [(x, RULES["bend"](*x)) for x in entities]
    return max(distance(u, v) / distance(x, y) for (x, u), (y, v) in combinations(mapped, 2))


def looped_hausdorff(first: list[Entity], second: list[Entity]) -> float:
    return max(min(distance(x, y) for y in to) for start, to in ((first, second), (second, first)) for x in start)


def timed(job: Callable[[], Any]) -> tuple[float, Any]:
    times, result = [], None
    while len(times) < 3 and sum(times) < 1:
        start = clock()
        result = job()
        times.append(clock() - start)
    return min(times), result


def compare(count: int) -> None:
    points, others = np.random.default_rng(0).random((2, count, 3))
    first, second = ([*map(tuple, each.tolist())] for each in (points, others))
    mechanisms = [hef.Mechanism(name, lambda x, rule=rule: rule(*x.attributes.T)) for name, rule in RULES.items()]
    reach = (7.5 * BIT / count) ** (1 / 3)
    atoms = hef.Model(points, mechanisms, BUDGET, language=hef.Language([]))
    joined = replace(atoms, language=hef.Language(reach=reach))
    jobs = {
        "One level": (lambda: len(hef.generate(replace(joined), 2).levels[1]), lambda: looped_level(first, reach)),
        "Contraction constant": (
            lambda: hef.contraction(atoms, mechanisms[1]).constant,
            lambda: looped_contraction(first),
        ),
        "Hausdorff distance": (lambda: atoms.distance(points, others), lambda: looped_hausdorff(first, second)),
        "Fixed set": (lambda: hef.fixed_set(atoms), None),
        "All assumptions": (lambda: hef.check_assumptions(atoms), None),
    }
    for name, (ours, looped) in jobs.items():
        (seconds, result), beside = timed(ours), "– | –"
        if looped and (count < 10_000 or "--large" in sys.argv):
            slow, expected = timed(looped)
            assert math.isclose(result, expected), (name, result, expected)
            beside = f"{1e3 * slow:,.2f} ms | {slow / seconds:.2f}×"
        print(f"| {name} | {count:,} | {1e3 * seconds:,.2f} ms | {beside} |", flush=True)


def main() -> None:
    hef.check_assumptions(hef.Model([(1, 1, 1)], [hef.Mechanism("load", lambda x: x.attributes)], 0))  # loads theory
    print("| Job | Size | lemmalab | Python loops | Speed-up |\n|---|---|---|---|---|")
    for count in (10, 1_000, 10_000):
        compare(count)
    for states in (10, 1_000):
        chain = np.random.default_rng(0).dirichlet(np.full(states, 2 / states), states)
        seconds, best = timed(lambda chain=chain: hef.best_coarse_graining(chain))
        print(f"| Best coarse-graining ({best.method}) | {states:,} | {1e3 * seconds:,.2f} ms | – | – |")


if __name__ == "__main__":
    main()
