"""The order in which tactics are tried, and the simple ones."""

from collections.abc import Iterator

from ..core import rules
from ..core.domain import defined
from ..core.folding import all_of, implies
from ..core.intervals import holds_everywhere
from ..core.rewrite import substitute
from ..core.rules import Theorem, Unproved
from ..core.terms import BOOL, INT, NUMBERS, TRUE, Term, free_variables, lift, subterms, variable
from . import analysis, instances, quantifiers, slopes, smt, sums
from .prover import Given, Prover, Tactic
from .shapes import ground, has, is_comparison


def plan(given: Given, goal: Term) -> Iterator[tuple[Tactic, float]]:
    """Tactics, each with the share of the remaining effort that it may use."""
    terms = [*given, goal]
    analytic, quantified = has(terms, "analytic"), has(terms, "forall", "exists")
    if is_comparison(goal):
        yield by_identity, 0.5
    if has([goal], "nonlinear", "analytic"):
        yield _by_intervals(3), 0.3
    if has(terms, "entropy"):
        yield by_shannon, 0.8
    if not has([goal], "sum"):
        yield _by_lemmas(0, 30_000), 1
    if has(terms, "structure"):
        if has(terms, "sum"):
            yield sums.by_summing, 0.6
        if quantified or analytic:
            yield by_instances, 0.6
        yield by_induction, 0.7
        yield _by_lemmas(1, 1_000_000), 1
        return
    if analytic:
        yield _by_lemmas(1, 30_000), 0.3
        yield analysis.by_cases, 0.6
        yield analysis.by_normal_forms, 0.15
        yield _by_intervals(150), 0.1
        yield analysis.by_factors, 0.6
        yield by_induction, 0.3
        yield slopes.by_slope, 0.6
        yield _by_lemmas(2, 150_000), 0.3
        yield analysis.by_change_of_variable, 0.4
        yield analysis.by_logarithms, 0.4
        yield slopes.by_pieces, 0.6
        yield lambda prover, given, goal: smt.refine(prover.budget, given, goal, 20), 0.5
    else:
        yield analysis.by_factors, 0.3
        yield _by_lemmas(0, 1_000_000), 0.5
        yield by_induction, 0.3
        yield analysis.by_cases, 0.5
        yield slopes.by_slope, 0.5
    yield _by_intervals(10_000), 1


def by_identity(prover: Prover, given: Given, goal: Term) -> Theorem:
    prover.budget.spend(40 * sum(1 for _ in subterms(goal)))
    return prover.complete(given, rules.identity(goal, analysis.positives(given, goal)))


def _by_intervals(most: int) -> Tactic:
    def tactic(prover: Prover, given: Given, goal: Term) -> Theorem:
        plain = [term for term in given if not has([term], "structure") and not term.free.isdisjoint(goal.free)]
        if most < 10:
            plain = [term for term in plain if is_comparison(term) and defined(term) is TRUE and len(term.free) == 1]
        formula = implies(all_of(plain), goal)
        cost = 25 * sum(1 for _ in subterms(formula)) * (1 + len(formula.free))
        limit = int(max(1, min(most, prover.budget.left // cost)))
        holds, used = holds_everywhere(formula, limit)
        prover.budget.spend(used * cost)
        if not holds:
            raise Unproved("branch-and-bound did not close")
        return prover.complete(given, rules.intervals(plain, goal, limit))

    return tactic


def _by_lemmas(level: int, limit: int) -> Tactic:
    def tactic(prover: Prover, given: Given, goal: Term) -> Theorem:
        if prover.budget.left < limit / 2 and limit > 50_000:
            raise Unproved("too little effort is left")
        return smt.with_lemmas(prover.budget, given, goal, level, limit)

    return tactic


def by_shannon(prover: Prover, given: Given, goal: Term) -> Theorem:
    terms = [*given, goal]
    return smt.solve(prover.budget, given, goal, instances.shannon(terms) + instances.lemmas(terms, 1), 3_000_000)


def by_instances(prover: Prover, given: Given, goal: Term) -> Theorem:
    """Instantiate the universal hypotheses, and go on without quantifiers."""
    plain = [term for term in given if not has([term], "forall", "exists")]
    facts: list[Theorem] = []
    for focus in ([goal], [*plain, goal], None):
        more = quantifiers.instances(given, focus or [*plain, goal, *(fact.goal for fact in facts)])
        prover.budget.spend(500 * len(more))
        if len(more) > len(facts) or focus == []:
            facts = more
        elif focus is None or len(focus) == len(plain) + 1 > 1:
            continue
        with prover.budget.attempt(prover.budget.left / 2):
            return rules.cut(facts, without_structure(prover, (*plain, *(fact.goal for fact in facts)), goal))
    raise Unproved("no instances of the hypotheses were enough")


def without_structure(prover: Prover, given: Given, goal: Term) -> Theorem:
    """Prove a quantifier-free problem, if need be with each application and sum as an unknown number."""
    if not has([*given, goal], "nonlinear", "analytic"):
        return smt.solve(prover.budget, given, goal)
    opaque = [t for t in ground(*given, goal) if t.op in ("apply", "sum", "entropy") and t.sort in (*NUMBERS, BOOL)]
    if any(term.op == "apply" for term in opaque):
        with prover.budget.attempt():
            return smt.with_lemmas(prover.budget, given, goal, 0, 30_000)
    taken = len(free_variables(*given, goal))
    names = {term: variable(f"#{taken}.{k}", term.sort) for k, term in enumerate(opaque)}
    hidden = [substitute(term, names) for term in given]
    if has([substitute(goal, names)], "structure"):
        raise Unproved("the goal is not about numbers")
    proof = prover.prove([term for term in hidden if not has([term], "structure")], substitute(goal, names))
    proof = rules.instantiate(proof, {name: term for term, name in names.items()})
    if proof.goal is not goal:
        proof = smt.solve(prover.budget, [], goal, [proof]) if not proof.given else rules.cut([proof], smt.solve(prover.budget, [proof.goal], goal))
    return prover.complete(given, proof)


def by_induction(prover: Prover, given: Given, goal: Term) -> Theorem:
    """Try induction on an integer that is a power, the end of a sum, or the argument of a sequence."""
    counters = [t.args[-1] for t in ground(goal) if t.op in ("pow", "sum", "apply")]
    with prover.within("induction"):
        for n in (x for x in free_variables(*counters) if x.sort == INT):
            start = next((s for s in (*range(12, -1, -1),) if _at_least(prover, given, n, s)), None)
            if start is not None:
                with prover.budget.attempt():
                    return induct(prover, given, goal, n, start)
    raise Unproved("induction found nothing")


def _at_least(prover: Prover, given: Given, n: Term, start: int) -> bool:
    bounds = [term for term in given if is_comparison(term) and term.free == {n} and not has([term], "structure")]
    return holds_everywhere(implies(all_of(bounds), n >= start), 1)[0]


def induct(prover: Prover, given: Given, goal: Term, n: Term, start: int) -> Theorem:
    """Hypotheses about `n` travel with the goal."""
    moving = [term for term in given if n in term.free]
    fixed = [term for term in given if n not in term.free]
    claim = implies(all_of(moving), goal)
    every = prover.complete(fixed, rules.induction(claim, n, lift(start)))
    here = rules.cut([every], rules.specialise(every.goal, n))
    return rules.cut([here], smt.solve(prover.budget, [here.goal, *moving], goal))
