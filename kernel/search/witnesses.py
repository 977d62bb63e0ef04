"""The search for witnesses: counterexamples, examples of hypotheses, and points where a term is undefined."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
from flint import fmpq_poly

from ..core.algebra import normal_form
from ..core.folding import all_of, fold
from ..core.intervals import real_roots
from ..core.terms import BOOL, FALSE, INT, RANDOM, REAL, Term, free_variables, lift, make, subterms
from ..core.witness import Witness
from ..errors import InputError
from . import smt
from .budget import Budget, Exhausted
from .distributions import distributions
from .floats import Floats
from .grounding import Grounded, groundings
from .sampling import climb, sample
from .shapes import has, is_comparison
from .shrinking import shrink, simplest_near

Values = Mapping[Term, Term]
Accept = Callable[[Witness], bool]
_DISTANT = [lift(10**k) for k in (6, 30, 1000)] + [make("exp", 10**k) for k in (4, 6, 30)]


def find(
    budget: Budget, terms: Sequence[Term], formulas: Sequence[Term], accept: Accept, thorough: bool, fixed: Witness | None = None
) -> Witness | None:
    """A small witness for the symbols of `terms` that `accept` passes, sought where `formulas` hold."""
    cost = 300 + 15 * sum(1 for _ in subterms(*formulas))

    def accepted(witness: Witness) -> bool:
        budget.spend(cost)
        with suppress(InputError):
            return accept(witness)
        return False

    with suppress(Exhausted):
        for grounded in groundings(terms, formulas, fixed or Witness()):
            budget.spend(cost + 40 * sum(1 for _ in subterms(*grounded.formulas)))
            members = [x for x in free_variables(*terms) if x.sort == RANDOM]
            for extra, values in _with_entropies(budget, grounded, members, thorough) if members else (({}, v) for v in _numbers(budget, grounded, thorough)):
                if accepted(grounded.witness(values).but(extra)):
                    budget.limit += 500_000  # tidying has its own allowance
                    return grounded.witness(shrink(values, lambda v: accepted(grounded.witness(v).but(extra)))).but(extra)  # noqa: B023
    return None


def _with_entropies(budget: Budget, grounded: Grounded, members: list[Term], thorough: bool) -> Iterator[tuple[dict, Values]]:
    for table, numbers in distributions(budget, grounded.formulas or [lift(True)], members, 40 if thorough else 4):
        yield table, {x: _exact(x, value, 6) for x, value in numbers.items()}


def _numbers(budget: Budget, grounded: Grounded, thorough: bool) -> Iterator[Values]:
    original = list(grounded.formulas)
    grounded.eliminate()
    plain = tuple(term for term in grounded.formulas if not has([term], "structure") and _is_open(term))
    variables = tuple(free_variables(*grounded.formulas))
    yield from _rows(budget, sample(plain, variables, 900), plain)
    solved, grounded.solved = grounded.solved, {}
    analytic = has(original, "analytic")
    models: list[dict[Term, Any]] = []
    with budget.attempt(budget.left / 3 if thorough else 300_000):
        try:
            if analytic and thorough and not has(original, "structure"):
                smt.refine(budget, original, FALSE, 16, models)
            smt.solve(budget, original, FALSE, smt.lemmas([*original, FALSE], 0), 600_000 if thorough else 60_000, replay=False)
        except smt.Satisfiable as found:
            models.append(found.model)
    for model in models:
        yield {x: _from_model(value) for x, value in model.items() if x.op == "var"}
    grounded.solved = solved
    if analytic and 0 < len(variables) <= 1 + thorough and all(x.sort in (REAL, INT) for x in variables):
        far = [v for big in _DISTANT for v in (big, fold("mul", [lift(-1), big]), fold("div", [lift(1), big]))]
        yield from (dict(zip(variables, row, strict=True)) for row in product(far, *[[lift(1), lift(2)]] * (len(variables) - 1)))
    if not thorough or not variables or not plain:
        return
    for target in [term for term in plain if not is_comparison(term) or term.op != "eq"][-1:]:
        others = tuple(term for term in plain if term is not target)
        for reach, count in ((3, 6_000), (14, 6_000), (300, 3_000)):
            budget.spend(60 * 45 * sum(1 for _ in subterms(*plain)))
            yield from _rows(budget, climb(sample(others, variables, count, reach), others, target, 40), plain)


def _is_open(formula: Term) -> bool:
    """False for what `eliminate` has already made an identity."""
    return not (formula.op == "eq" and is_comparison(formula) and normal_form(formula.args[0] - formula.args[1]).op == "const")


def _rows(budget: Budget, floats: Floats, formulas: Sequence[Term]) -> Iterator[Values]:
    """The most promising points as exact numbers: the clear ones, and then ties, which only exact arithmetic can break."""
    budget.spend(3_000)
    whole = all_of(formulas)
    if not floats.points:
        yield {}
        return
    margin, likely = floats.margin(whole), floats.holds(whole)
    table = np.array([*floats.points.values()]).T
    with np.errstate(all="ignore"):
        size = (np.log1p(np.abs(table)) + 0.1 * (table < 0) + 2 * (table % 1 != 0) + 10 * (table * 20 % 1 != 0)).sum(axis=1)
    seen = set()
    for chosen, most in ((likely & (margin > 0), 4), (likely, 8), (margin == 0, 8)):
        rows = np.flatnonzero(chosen & np.isfinite(size))
        fresh = [*dict.fromkeys(point for row in rows[np.argsort(size[rows], kind="stable")][:200] if (point := tuple(table[row])) not in seen)][:most]
        seen.update(fresh)
        for point in fresh:
            for values in {tuple(_exact(x, v, digits) for x, v in zip(floats.points, point, strict=True)): None for digits in (3, 17)}:
                yield dict(zip(floats.points, values, strict=True))


def _exact(x: Term, value: float, digits: int) -> Term:
    if x.sort == BOOL:
        return lift(bool(value > 0))
    return lift(round(value) if x.sort == INT else simplest_near(Fraction(value), digits))


def _from_model(value: Any) -> Term:
    if not isinstance(value, dict):
        return lift(value if isinstance(value, bool) else Fraction(value))
    near = Fraction(value["near"])
    polynomial = fmpq_poly([int(c) for c in value["polynomial"]]).numer()
    options = [(tuple(map(int, factor.coeffs())), k, float(root)) for factor, _ in polynomial.factor()[1] for k, root in enumerate(real_roots(tuple(map(int, factor.coeffs()))))]
    coefficients, k, _ = min(options, key=lambda option: abs(option[2] - near))
    if len(coefficients) == 3:
        c, b, a = coefficients
        return normal_form((-b + (2 * k - 1) * make("sqrt", b * b - 4 * a * c)) / (2 * a), factor=False)
    if not any(coefficients[1:-1]):
        size = fold("pow", [lift(abs(Fraction(coefficients[0], coefficients[-1]))), lift(Fraction(1, len(coefficients) - 1))])
        return size if near > 0 else fold("mul", [lift(-1), size])
    return Term("root", REAL, (), (coefficients, k))
