"""Replacing each log and exp by a tangent on its safe side, as in Gibbs', Jensen's and the log-sum inequality."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..core import rules
from ..core.algebra import normal_form
from ..core.folding import fold, product
from ..core.rewrite import substitute, unfold
from ..core.rules import Theorem, Unproved, lemma
from ..core.terms import ONE, REAL, ZERO, Term, make, variable
from . import smt
from .analysis import glue, positives
from .floats import Floats
from .prover import Given, Prover
from .shapes import coefficient, gap, ground, has

_U, _AT = variable("#argument", REAL), variable("#point", REAL)


class Bound(NamedTuple):
    """Putting `tangent` for an atom lowers the goal's gap by weight times slack."""

    tangent: Term
    weight: Term
    slack: Term  # in the general argument and point of contact
    values: dict[Term, Term]  # of those two


def by_tangents(prover: Prover, given: Given, goal: Term) -> Theorem:
    if goal.op != "le":
        raise Unproved("the goal is not a weak inequality")
    whole, floats = gap(goal), prover.samples(given, goal)
    with prover.within("tangents", 2):
        for bounds in _choices(whole, floats):
            prover.budget.spend(3_000)
            rest = normal_form(substitute(whole, {atom: bound.tangent for atom, bound in bounds.items()}), positives(given, goal))
            if floats.size and not (floats.sign(rest) < 0).any():
                with prover.budget.attempt(prover.budget.left * 0.6):
                    return _conclude(prover, given, goal, rest, [*bounds.values()])
    raise Unproved("no tangents were close enough")


def _choices(whole: Term, floats: Floats) -> Iterator[dict[Term, Bound]]:
    for op in ("log", "exp"):
        every = [term for term in ground(whole) if term.op == op]
        atoms = [atom for atom in every if atom.free and not any(atom in set(ground(*o.args)) for o in every)]
        points = [ONE if op == "log" else ZERO, *(atom.args[0] for atom in every)]
        points += [normal_form(1 / atom.args[0]) for atom in every if op == "log" and not atom.free]
        slopes = {atom: parts[0] for atom in atoms if (parts := coefficient(whole, atom))}
        for at in [*dict.fromkeys(points)][:6] if len(slopes) <= 6 else ():
            found = {atom: _bound(atom, slope, at, floats) for atom, slope in slopes.items() if atom.args[0] is not at}
            if bounds := {atom: bound for atom, bound in found.items() if bound}:
                yield bounds


def _bound(atom: Term, slope: Term, at: Term, floats: Floats) -> Bound | None:
    signs, there = floats.sign(slope), make(atom.op, _AT)
    if not (signs < 0).any():
        tangent, sign = there + 1 - _AT / _U if atom.op == "log" else there * (1 + _U - _AT), 1
    elif atom.op == "log" and not (signs > 0).any():
        tangent, sign = there + _U / _AT - 1, -1
    else:
        return None
    values = {_U: atom.args[0], _AT: at}
    return Bound(substitute(tangent, values), product([sign, slope]), unfold(sign * (make(atom.op, _U) - tangent)), values)


def _conclude(prover: Prover, given: Given, goal: Term, rest: Term, bounds: Sequence[Bound]) -> Theorem:
    proofs, pieces = [prover.prove(given, fold("le", [ZERO, rest]))], []
    for _, weight, slack, values in bounds:
        op = "log" if has([slack], "log") else "exp"
        facts = [lemma(f"{op} tangent", *pair) for pair in ((_U, _AT), (_AT, _U))]
        general = smt.solve(prover.budget, [_U > 0, _AT > 0] if op == "log" else [], fold("le", [ZERO, slack]), facts)
        signs = [prover.complete(given, rules.instantiate(general, values)), prover.prove(given, fold("le", [ZERO, weight]))]
        parts = [substitute(slack, values), weight]
        pieces.append(make("mul", *parts))
        proofs.append(glue(prover, signs, pieces[-1] >= 0, parts))
    split = make("add", goal.args[0], rest, *pieces) == goal.args[1]
    proofs.append(prover.complete(given, rules.identity(split, positives(given, goal))))
    return glue(prover, proofs, goal, [*goal.args, rest, *pieces])
