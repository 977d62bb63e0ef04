"""Tactics that turn an inequality into simpler ones."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ..core import rules
from ..core.algebra import normal_form
from ..core.folding import all_of, fold, negation, product
from ..core.rewrite import substitute
from ..core.rules import Theorem, Unproved, lemma
from ..core.terms import REAL, ZERO, Term, free_variables, fresh, make, variable
from . import smt
from .instances import lemmas
from .prover import Given, Prover
from .shapes import factors, gap, ground, has, is_analytic, is_comparison, is_mixed, minus, replace, size, zeros


def positives(given: Given, *terms: Term) -> list[Term]:
    """Quantities that the hypotheses say are positive, where that can simplify `terms`."""
    if not has(terms, "analytic", "abs"):
        return []
    free = frozenset().union(*(term.free for term in terms))
    strict = [term for term in given if term.op == "lt" and term.free <= free]
    return [gap(term) for term in strict if not has([term], "analytic", "sum", "div")]


def simplified(prover: Prover, given: Given, terms: Sequence[Term], factor: bool) -> list[Theorem]:
    """Normal forms, with the signs proved that let logs, roots and powers split."""
    prover.budget.spend(150 * size(*terms))
    known = positives(given, *terms)
    proofs = rules.simplify(terms, known, factor)
    forms = [proof.goal.args[1] for proof in proofs]
    original = set(ground(*terms))
    unsigned = [t.args[0] for t in ground(*forms) if t.op == "abs" and t not in original]
    unsigned += [t.args[0] for t in ground(*forms) if t.op in ("pow", "sqrt") and is_analytic(t) and t.args[0].free]
    for term in unsigned:
        signs = (1, -1) if has([*given, term], "structure") else np.unique(prover.samples(given, term).sign(term))
        for sign in (int(sign) for sign in signs if abs(sign) == 1):
            if prover.attempt(given, fold("lt", [ZERO, product([sign, term])]), 60_000):
                known.append(product([sign, term]))
                break
    return [prover.complete(given, proof) for proof in rules.simplify(terms, known, factor)]


def restated(prover: Prover, given: Given, goal: Term, factor: bool) -> tuple[Theorem, Term]:
    """The goal's right side less its left, in normal form, and the proof that it is."""
    if not is_comparison(goal):
        raise Unproved("the goal is not a comparison")
    (equation,) = simplified(prover, given, [make("add", goal.args[1], make("mul", -1, goal.args[0]))], factor)
    return equation, equation.goal.args[1]


def glue(prover: Prover, proofs: Sequence[Theorem], goal: Term, opaque: Sequence[Term] = ()) -> Theorem:
    """The goal from what `proofs` show, without looking inside the terms in `opaque`."""
    hidden = set(opaque)

    def is_linear(term: Term) -> bool:  # in the others, so that hiding it would hide that relation
        scaled = term.op == "mul" and len(term.args) == 2 and term.args[0].op == "const"
        return (scaled or term.op == "add") and all(a in hidden or not a.args or is_linear(a) for a in term.args)

    shown, opaque = [proof.goal for proof in proofs], [term for term in opaque if not is_linear(term)]
    return rules.cut(proofs, smt.solve(prover.budget, shown, goal, opaque=opaque))


def by_identity(prover: Prover, given: Given, goal: Term) -> Theorem:
    prover.budget.spend(40 * size(goal))
    return prover.complete(given, rules.identity(goal, positives(given, goal)))


def by_normal_forms(prover: Prover, given: Given, goal: Term, levels: Sequence[int] = (0, 1)) -> Theorem:
    """Write everything over common atoms, so that the solver sees the laws of exp and log."""
    comparisons = [t for t in ground(*given, goal) if is_comparison(t) and has([t], "analytic")]
    sides = [*dict.fromkeys(side for t in comparisons for side in t.args if has([side], "analytic"))]
    equations = simplified(prover, given, sides, factor=False)
    forms = {equation.goal.args[0]: equation.goal.args[1] for equation in equations}
    new_given, new_goal = [substitute(term, forms) for term in given], substitute(goal, forms)
    for level in levels:
        with prover.budget.attempt():
            proof = smt.with_lemmas(prover.budget, new_given, new_goal, level, 30_000 if level < 2 else 150_000)
            shown = [*given, *(equation.goal for equation in equations)]
            return rules.cut(
                equations, smt.solve(prover.budget, shown, goal, [proof], opaque=[*forms, *forms.values()])
            )
    raise Unproved("normal forms were not enough")


def by_restating(prover: Prover, given: Given, goal: Term) -> Theorem:
    """Go on with the goal as one factored quotient."""
    equation, form = restated(prover, given, goal, factor=True)
    if size(form) > size(goal):
        raise Unproved("the normal form is no simpler")
    proof = prover.prove(given, fold(goal.op, [ZERO, form]))
    return glue(prover, [equation, proof], goal, [*(side for side in goal.args if side not in set(ground(form))), form])


def by_own_hypotheses(prover: Prover, given: Given, goal: Term) -> Theorem:
    """Drop the hypotheses that bring in other variables. The samples soon show when those are needed."""
    own = [term for term in given if term.free <= goal.free]
    if len(own) == len(given):
        raise Unproved("there are no other variables")
    return prover.prove(own, goal)


def by_known_signs(prover: Prover, given: Given, goal: Term) -> Theorem:
    """The sign of something built from large expressions whose signs are given, without looking inside those."""

    def subject(formula: Term) -> list[Term]:
        comparison = formula.args[0] if formula.op == "not" else formula
        sides = [side for side in comparison.args if side.op != "const"] if is_comparison(comparison) else []
        return sides if len(sides) == 1 else []

    signs = [term for term in given if subject(term) and term.free <= goal.free]
    large = [
        side for term in signs for side in subject(term) if side.op == "add" and has([side], "nonlinear", "analytic")
    ]
    if not large or not subject(goal):
        raise Unproved("no such signs are given")
    with prover.budget.attempt():
        return smt.solve(prover.budget, signs, goal, lemmas([goal], 0), opaque=large)
    terms = [*subject(goal), *large]
    equations = [prover.complete(given, proof) for proof in rules.simplify(terms, positives(given, goal))]
    forms = [equation.goal.args[1] for equation in equations]
    hidden = [base for form in forms for base, _ in factors(form) if base.op == "add"]
    hidden += [term for term in terms if term not in set(forms)]
    shown = [*signs, *(equation.goal for equation in equations)]
    return rules.cut(equations, smt.solve(prover.budget, shown, goal, lemmas(forms, 0), opaque=hidden))


def by_factors(prover: Prover, given: Given, goal: Term, lone: bool = False) -> Theorem:
    """Find the sign of each factor, splitting on a simple factor that has both.

    With just one mixed factor this is seldom progress, and is done only if `lone`.
    """
    equation, form = restated(prover, given, goal, factor=True)
    parts = sorted(factors(form), key=lambda part: (has(part[:1], "analytic"), part[0].depth))
    if goal.op == "eq" or (len(parts) == 1 and parts[0][1] == 1):
        raise Unproved("there is nothing to factor")
    floats = prover.samples(given, goal)
    signs = {base: set(np.unique(floats.sign(base)).tolist()) & {-1, 0, 1} for base, _ in parts}
    steady = all(len(found) == 1 for base, found in signs.items() if not is_mixed(base))
    if lone != (steady and sum(is_mixed(base) for base, k in parts if k > 0) == 1):
        raise Unproved("these factors are for another time")
    with prover.within("factors", 8):
        for base, k in parts:
            if k % 2 and signs[base] >= {-1, 1}:
                return split(prover, given, fold("le", [ZERO, base]), goal)
        proofs = [equation]
        for base, k in parts:
            strict = k < 0 or goal.op == "lt"
            if k % 2:
                sides = [base, ZERO] if -1 in signs[base] else [ZERO, base]
                proofs.append(prover.prove(given, fold("lt" if strict else "le", sides)))
            elif strict:
                proofs.append(prover.prove(given, negation(fold("eq", [base, ZERO]))))
    return glue(prover, proofs, goal, [*(side for side in goal.args if side not in set(ground(form))), *signs])


def split(prover: Prover, given: Given, condition: Term, goal: Term) -> Theorem:
    opposite = fold("lt" if condition.op == "le" else "le", condition.args[::-1])
    if not {condition, opposite}.isdisjoint(given):
        raise Unproved("this case is already assumed")
    if_true, if_false = (prover.prove([*given, case], goal) for case in (condition, opposite))
    flip = smt.solve(prover.budget, [negation(condition)], opposite, opaque=condition.args)
    return rules.cases(condition, if_true, rules.cut([flip], if_false))


def by_cases(prover: Prover, given: Given, goal: Term) -> Theorem:
    """Remove an abs, min, max or ite, or a disjunction."""
    choices = [term for term in ground(goal) if term.op in ("abs", "min", "max", "ite")]
    if not choices:
        return _by_disjunction(prover, given, goal)
    choice = min(choices, key=lambda term: has(term.args[:1] if term.op == "ite" else [term], "analytic"))
    condition, *values = _branches(choice)
    goals = [replace(goal, choice, value) for value in values]
    floats = prover.samples(given, goal)
    proofs = []
    for case, new_goal in zip((condition, negation(condition)), goals, strict=True):
        if not (floats.margin(new_goal) < 0).any() and (has([condition], "analytic") or floats.holds(case).all()):
            proofs.append(prover.prove(given, new_goal))
        elif not (floats.margin(case) > 0).any() and (other := prover.attempt(given, _opposite(case), 300_000)):
            proofs.append(other)
        else:
            proofs.append(prover.prove(given, make("implies", _plain(case), new_goal)))
    with prover.budget.attempt():
        return glue(prover, proofs, goal)
    shown = [proof.goal for proof in proofs]  # the choice lies inside a function, so equal arguments must be seen
    return rules.cut(proofs, rules.solve(shown, goal, [], "smt", 100_000, flat=False))


def _branches(choice: Term) -> tuple[Term, Term, Term]:
    first, *rest = choice.args
    if choice.op == "ite":
        return first, rest[0], rest[1]
    if choice.op == "abs":
        return fold("le", [ZERO, first]), first, product([-1, first])
    other = fold(choice.op, rest)
    return fold("le", [first, other] if choice.op == "min" else [other, first]), first, other


def _plain(formula: Term) -> Term:
    """The same formula, with a negated inequality turned round."""
    inner = formula.args[0] if formula.op == "not" else formula
    turned = formula.op == "not" and inner.op in ("lt", "le")
    return fold("lt" if inner.op == "le" else "le", inner.args[::-1]) if turned else formula


def _opposite(formula: Term) -> Term:
    return _plain(negation(formula))


def _by_disjunction(prover: Prover, given: Given, goal: Term) -> Theorem:
    if goal.op == "eq" and is_comparison(goal) and has([goal], "analytic"):
        options = [all_of([fold("le", goal.args), fold("le", goal.args[::-1])])]
    elif goal.op == "eq" and not is_comparison(goal):
        options = [all_of([make("implies", *goal.args), make("implies", *goal.args[::-1])])]
    elif goal.op == "not" and goal.args[0].op == "eq" and is_comparison(goal.args[0]):
        a, b = goal.args[0].args
        options = [fold("lt", [b, a]), fold("lt", [a, b])]
    elif goal.op == "not" and _plain(goal) is not goal:
        options = [_plain(goal)]
    elif goal.op == "or":
        parts = sorted(goal.args, key=lambda part: has([part], "analytic"))
        options = [make("implies", all_of(map(_opposite, parts[:-1])), parts[-1])]
    else:
        options = []
    for option in options:
        with prover.budget.attempt():
            return glue(prover, [prover.prove(given, option)], goal)
    hard = [term for term in given if term.op in ("lt", "le", "eq") and has([term], "analytic")]
    for hypothesis in hard if not has([goal], "analytic") and hard else ():
        others = [term for term in given if term is not hypothesis]
        with prover.budget.attempt(), prover.within("contraposition"):
            proof = prover.prove(others, make("implies", _opposite(goal), _opposite(hypothesis)))
            return glue(prover, [proof, rules.assume(hypothesis)], goal)
    raise Unproved("there are no cases")


def by_change_of_variable(prover: Prover, given: Given, goal: Term) -> Theorem:
    """Make the argument of exp or log a variable, in place of one that it depends on."""
    if goal.op not in ("lt", "le"):
        raise Unproved("the goal is not an inequality")
    arguments = [t.args[0] for t in ground(goal) if t.op in ("exp", "log", "tanh") and t.args[0].args and t.free]
    arguments = [argument for argument in arguments if argument.op != "mul" or has([argument], "nonlinear")]
    arguments += [
        normal_form(a / b) for a, b in combinations([t.args[0] for t in ground(goal) if t.op == "log" and t.free], 2)
    ]
    t = fresh(variable("#u", REAL), goal, *given)
    with prover.within("change of variable"):
        for argument in [*dict.fromkeys(arguments)][:4]:
            for x in [x for x in free_variables(argument) if x.sort == REAL][:2]:
                for inverse in zeros(minus(argument, t), x)[:1]:
                    with prover.budget.attempt(prover.budget.left / 2):
                        return _substituting(prover, given, goal, x, inverse, t, argument)
    raise Unproved("no change of variable helped")


def _substituting(prover: Prover, given: Given, goal: Term, x: Term, inverse: Term, t: Term, argument: Term) -> Theorem:
    floats = prover.samples(given, goal)
    bounds = [
        fold("lt", pair)
        for edge in (ZERO, ZERO + 1, ZERO - 1)
        for pair in ([edge, t], [t, edge])
        if (floats.sign(replace(minus(*pair[::-1]), t, argument)) > 0).all()
    ]
    new_given = [*bounds, *(substitute(term, {x: inverse}) for term in given)]
    new_goal = fold(
        goal.op, [ZERO, normal_form(substitute(gap(goal), {x: inverse}), positives(tuple(new_given), goal, t))]
    )
    proof = prover.complete(given, rules.instantiate(prover.prove(new_given, new_goal), {t: argument}))
    if not is_comparison(proof.goal):
        raise Unproved("the new goal was trivial")
    left, right = simplified(
        prover, given, [make("add", goal.args[1], make("mul", -1, goal.args[0])), proof.goal.args[1]], False
    )
    if left.goal.args[1] is not right.goal.args[1]:
        raise Unproved("the change of variable cannot be undone")
    return glue(prover, [proof, left, right], goal, [*goal.args, *right.goal.args])


def by_logarithms(prover: Prover, given: Given, goal: Term) -> Theorem:
    """Compare the logs of two positive sides, or the exponentials of two sides made of logs."""
    if goal.op not in ("lt", "le"):
        raise Unproved("the goal is not an inequality")
    atoms = {term.op for term in ground(goal) if is_analytic(term) and term.free}
    function = "log" if not {"pow", "exp"}.isdisjoint(side.op for s in goal.args for side, _ in factors(s)) else "exp"
    if function == "exp" and "log" not in atoms:
        raise Unproved("there are no logs or powers")
    with prover.within("logarithms"):
        signs = [prover.prove(given, fold("lt", [ZERO, side])) for side in goal.args if function == "log"]
        images = [fold(function, [side]) for side in goal.args]
        equations = simplified(prover, given, images, factor=False)
        forms = [equation.goal.args[1] for equation in equations]
        proofs = [prover.prove(given, fold(goal.op, forms)), lemma(f"{function} order", *goal.args)]
    return glue(prover, [*signs, *equations, *proofs], goal, [*goal.args, *forms])
