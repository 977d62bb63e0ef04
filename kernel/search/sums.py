"""Sums of any length: split them into sums of monomials, and add up inequalities that hold term by term."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from ..core import rules
from ..core.algebra import normal_form
from ..core.folding import fold, implies, product, total
from ..core.rewrite import binder, in_range, instance, substitute, unfold
from ..core.rules import Theorem, Unproved
from ..core.terms import INT, ONE, REAL, ZERO, Term, fresh, make, subterms, variable
from . import quantifiers, tactics
from .analysis import positives
from .prover import Given, Prover, flatten
from .shapes import coefficient, factors, gap, ground, has, is_comparison, minus, summands

TERMWISE = 250_000  # the effort that one termwise inequality may take


def by_summing(prover: Prover, given: Given, goal: Term) -> Theorem:
    with prover.within("sums", 3):
        sums = [term for term in ground(goal, *given) if term.op == "sum"]
        if not sums:
            raise Unproved("no sum lies outside the quantifiers")
        facts = list(_shortenings(sums))
        sums = [term for term in ground(goal, *given, *(fact.goal for fact in facts)) if term.op == "sum"]
        ranges = [_Range(prover, given, goal, ends, sums) for ends in _distinct_ranges(sums)]
        plain = [term for term in given if not has([term], "forall", "exists")]
        for stage, method in enumerate((_Range.linearity, _Range.signs, _Range.comparisons, _Range.convexity)):
            new = [fact for each in ranges for fact in method(each)]
            if new or stage == 0:
                facts += new
                every = facts + quantifiers.instances(given, [goal, *plain, *(fact.goal for fact in facts)])
                with prover.budget.attempt(prover.budget.left / (4 - stage)):
                    shown = flatten([*plain, *(fact.goal for fact in every)])
                    return rules.cut(every, tactics.without_structure(prover, shown, goal))
    raise Unproved("no termwise bound was enough")


def _distinct_ranges(sums: Sequence[Term]) -> list[tuple[Term, ...]]:
    return [*dict.fromkeys(whole.args[2:] for whole in sums)]


def _shortenings(sums: Sequence[Term]) -> Iterator[Theorem]:
    """Take the last term off a sum that is one longer than another."""
    ends = {(whole.args[2], total([whole.args[3], 1])) for whole in sums}
    return (rules.sum_ends_with(whole) for whole in sums if whole.args[2:] in ends)


class _Range:
    """The sums over one range, all written with one index."""

    def __init__(self, prover: Prover, given: Given, goal: Term, ends: tuple[Term, ...], sums: Sequence[Term]) -> None:
        self.prover, self.given, self.goal, self.ends = prover, given, goal, ends
        self.sums = [whole for whole in sums if all(a is b for a, b in zip(whole.args[2:], ends, strict=True))]
        self.index = fresh(variable("#k", INT), goal, *given)
        self.bodies = [*dict.fromkeys(instance(whole, self.index) for whole in self.sums)]
        self.monomials: dict[Term, None] = {}
        self.split: set[Term] = set()
        self.stated: list[Term] = []  # what the hypotheses say at the index
        for fact in quantifiers.instances(flatten([*given, in_range(self.sums[0], self.index)]), self.bodies):
            said = fact.goal.args[1] if fact.goal.op == "implies" else fact.goal
            self.stated += [part for part in flatten([said]) if is_comparison(part) and self.index in part.free]
        indices = (arg for t in ground(goal, *given) if t.op == "apply" for arg in t.args if arg.sort == INT)
        self.points = [*dict.fromkeys([*indices, ends[0]])][:5]

    def summed(self, body: Term) -> Term:
        return make("sum", self.index, body, *self.ends)

    def everywhere(self, formula: Term) -> Theorem | None:
        return self.prover.attempt(self.given, binder("forall", self.index, formula, *self.ends), TERMWISE)

    def linearity(self) -> Iterator[Theorem]:
        for whole in self.sums:
            yield from self._split(whole)

    def _split(self, whole: Term) -> Iterator[Theorem]:
        """A sum as a combination of sums of monomials in the index."""
        if whole in self.split or whole.op != "sum":
            return
        self.split.add(whole)
        i, body = self.index, instance(whole, self.index)
        for known in (positives((*self.stated, *self.given), body), []):
            form = normal_form(body, known, factor=False)
            top, bottom = form.args if form.op == "div" else (form, ONE)
            weights: dict[Term, list[Term]] = {}
            for summand in summands(top):
                piece = normal_form(summand / bottom)
                varying = normal_form(product(base**k for base, k in factors(piece) if i in base.free))
                weights.setdefault(varying, []).append(normal_form(piece / varying))
            constant = total(weights.pop(ONE, []))
            parts = [(total(weight), monomial) for monomial, weight in weights.items()]
            if len(parts) == 1 and constant is ZERO and parts[0][0] is ONE and self.summed(parts[0][1]) is whole:
                self.monomials[parts[0][1]] = None
                return
            with self.prover.budget.attempt(2 * TERMWISE):
                proof = self.prover.complete(self.given, rules.sum_is_linear(whole, i, parts, constant))
                self.monomials.update(dict.fromkeys(weights))
                yield proof
                return

    def _bound(self, body: Term, strict: bool = False) -> Iterator[Theorem]:
        """That the sum of `body` is not negative, if each term is not."""
        whole = self.summed(body)
        if self.index in body.free and self.everywhere(fold("le", [ZERO, body])):
            with self.prover.budget.attempt(TERMWISE):
                yield self.prover.complete(self.given, rules.sum_dominates(whole, self.points if strict else []))
            yield from self._split(whole)

    def signs(self) -> Iterator[Theorem]:
        for body in self.bodies:
            found = list(self._bound(body, strict=True)) or list(self._bound(product([-1, body]), strict=True))
            yield from found

    def comparisons(self) -> Iterator[Theorem]:
        candidates = [gap(said) for said in self.stated]
        candidates += [minus(*said.args) for said in self.stated if said.op == "eq"]
        weights = [gap(said) for said in self.stated if said.op != "eq" and said.args[0] is ZERO]
        products = (normal_form(w * c, factor=False) for w in weights for c in candidates if c is not w)
        candidates += [p for p in products if any(m in self.monomials for m in self._varying(p))][:8]
        if is_comparison(self.goal):
            candidates += self._from_goal()
        candidates += [minus(a, b) for a, b in permutations(self.bodies[:4], 2)]
        for body in dict.fromkeys(candidates):
            if body not in set(self.bodies):
                yield from self._bound(body, strict=self.goal.op != "le")

    def _varying(self, polynomial: Term) -> list[Term]:
        pieces = ([base**k for base, k in factors(s) if self.index in base.free] for s in summands(polynomial))
        return [normal_form(product(piece)) for piece in pieces]

    def _from_goal(self) -> list[Term]:
        """The goal's own summand, alone and less the difference of two sums that the hypotheses mention."""
        inside = substitute(gap(self.goal), {whole: instance(whole, self.index) for whole in self.sums})
        constant = substitute(gap(self.goal), dict.fromkeys(self.sums, ZERO))
        body = normal_form(minus(inside, constant), factor=False)
        known = [instance(t, self.index) for t in ground(*self.given) if t in set(self.sums)][:3]
        options = [body, *(total([body, product([constant, k])]) for k in known if constant is not ZERO)]
        options += [total([body, minus(a, b)]) for a, b in permutations(known, 2)]
        return options + ([product([-1, body])] if self.goal.op == "eq" else [])

    def convexity(self) -> Iterator[Theorem]:
        """Jensen's inequality for log and exp, by a tangent at the mean; and Cauchy-Schwarz, by a square."""
        t = fresh(variable("#t", REAL), self.goal, *self.given)
        for body in self.bodies:
            for atom in (a for a in ground(body) if a.op in ("log", "exp") and self.index in a.free):
                for parts in filter(None, [coefficient(body, atom)]):
                    weight = product(base**k if k != 1 else base for base, k in factors(parts[0]) if self.index in base.free)
                    u = atom.args[0]
                    for v in (u, 1 / u) if atom.op == "log" else (u,):
                        yield from self._jensen(unfold(weight), unfold(v), atom.op)
        basis = [ONE, *self.monomials]
        for a, c in combinations(basis, 2):
            for b in (b for b in basis if b is not a and b is not c and normal_form(minus(a * c, b * b)) is ZERO):
                square = total([product([a, t, t]), product([-2, b, t]), c])
                if self.everywhere(fold("le", [ZERO, square])):
                    sa, sb, sc = (self._mass(m) for m in (a, b, c))
                    for fact in list(self._bound(square)):
                        yield from (rules.instantiate(fact, {t: unfold(at)}) for at in (sb / sa, (sc + 1) / (2 * sb)))

    def _mass(self, body: Term) -> Term:
        return self.summed(body) if body is not ONE else unfold(make("max", self.ends[1] - self.ends[0] + 1, 0))

    def _jensen(self, weight: Term, u: Term, op: str) -> Iterator[Theorem]:
        moment = normal_form(weight * u)
        mass, first = self._mass(weight), self._mass(moment)
        for body in (weight, moment):
            if body is not ONE and body not in set(self.bodies):
                yield from self._bound(body, strict=True) if op == "log" else self._split(self.summed(body))
        mean = unfold(first / mass)
        tangent = (u - mean) / mean + make("log", mean) - make("log", u)
        if op == "exp":
            tangent = make("exp", u) - make("exp", mean) * (1 + u - mean)
        yield from self._bound(unfold(weight * tangent), strict=self.goal.op != "le")
