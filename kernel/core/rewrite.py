"""Substitution. It also drops notation, folds constants, and writes out sums and quantifiers over known ranges."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache

from .folding import all_of, any_of, fold, total
from .terms import BINDERS, BOOL, FALSE, INT, TRUE, ZERO, Function, Sort, Term, fresh, lift, make, subterms, variable

MAX_UNROLLED = 5_000

Meanings = Callable[[Function, tuple[Term, ...]], Term | None]  # an application's new value, if it has one


def substitute(
    term: Term, values: Mapping[Term, Term], meanings: Meanings | None = None, introduced: Iterable[Term] = ()
) -> Term:
    """Replace variables by `values` and applications by `meanings`, whose free variables are those of `introduced`."""
    introduced = tuple(introduced)

    def under(values: Mapping[Term, Term]) -> Callable[[Term], Term]:
        done: dict[Term, Term] = dict(values)

        def visit(term: Term) -> Term:
            if term not in done:
                done[term] = rebuild(term) if term.args else term
            return done[term]

        def rebuild(term: Term) -> Term:
            if term.op == "named":
                return visit(term.args[0])
            if term.op in BINDERS:
                return bind(term)
            if term.op == "implies" and visit(term.args[0]) is FALSE:
                return TRUE
            if term.op == "ite" and (condition := visit(term.args[0])).op == "const":
                return visit(term.args[1 if condition.data else 2])
            args = tuple(visit(arg) for arg in term.args)
            meaning = meanings(term.data, args) if meanings and term.op == "apply" else None
            return fold(term.op, args, term.data) if meaning is None else meaning

        def bind(term: Term) -> Term:
            index, body, ends = *term.args[:2], [visit(end) for end in term.args[2:]]
            outer = {var: value for var, value in values.items() if var in body.free and var is not index}
            short = ends and all(end.op == "const" for end in ends) and ends[1].data - ends[0].data < MAX_UNROLLED
            if short or index.sort == BOOL:
                points = range(int(ends[0].data), int(ends[1].data) + 1) if short else (False, True)
                combine = {"forall": all_of, "exists": any_of, "sum": total}[term.op]
                return combine(under({**outer, index: lift(point)})(body) for point in points)
            arriving = (*outer.values(), *introduced)
            renamed = fresh(index, body, *arriving) if any(index in new.free for new in arriving) else index
            return binder(term.op, renamed, under({**outer, index: renamed})(body), *ends)

        return visit

    return under(values)(term)


@lru_cache(maxsize=1 << 14)
def unfold(term: Term) -> Term:
    return substitute(term, {})


def binder(op: str, index: Term, body: Term, *ends: Term) -> Term:
    trivial = body is {"forall": TRUE, "exists": FALSE, "sum": ZERO}[op]
    return body if trivial or (not ends and index not in body.free) else make(op, index, body, *ends)


def instance(quantified: Term, value: Term) -> Term:
    """The body of a quantifier or sum at `value`."""
    return substitute(quantified.args[1], {quantified.args[0]: value})


def in_range(quantified: Term, value: Term) -> Term:
    ends = quantified.args[2:]
    return all_of([fold("le", [ends[0], value]), fold("le", [value, ends[1]])]) if ends else TRUE


def retype(term: Term, sorts: Mapping[Sort, Sort | int]) -> Term:
    """Replace uninterpreted sorts. The size n stands for the integers 0 to n - 1; see `confinement`."""

    def new(sort: Sort) -> Sort:
        target = sorts.get(sort, sort)
        return INT if isinstance(target, int) else target

    done: dict[Term, Term] = {}
    for old in subterms(term):
        args, data = [done[arg] for arg in old.args], old.data
        if old.op == "apply":
            data = replace(data, domain=tuple(map(new, data.domain)), result=new(data.result))
        elif old.op in BINDERS and isinstance(size := sorts.get(old.args[0].sort), int):
            args += [ZERO, lift(size - 1)]
        done[old] = variable(data, new(old.sort)) if old.op == "var" else make(old.op, *args, data=data) if args else old
    return done[term]


def confinement(term: Term, sorts: Mapping[Sort, Sort | int]) -> Term:
    """After `retype`, the condition that the variables and functions of a finite sort stay inside it."""
    conditions = []
    for symbol in dict.fromkeys(t.data if t.op == "apply" else t for t in subterms(term) if t.op == "apply" or t in term.free):
        domain = symbol.domain if isinstance(symbol, Function) else ()
        points = [variable(f"#{position}", sort) for position, sort in enumerate(domain)]
        value = symbol(*points) if isinstance(symbol, Function) else symbol
        if isinstance(size := sorts.get(value.sort), int):
            element = retype(value, sorts)
            condition = (element >= 0) & (element < size)
            for point in points:
                ends = (0, n - 1) if isinstance(n := sorts.get(point.sort), int) else ()
                condition = make("forall", retype(point, sorts), condition, *ends)
            conditions.append(condition)
    return all_of(conditions)
