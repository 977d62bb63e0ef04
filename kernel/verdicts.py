"""The verdict on one claim. The search only proposes: each theorem and witness is checked here before it counts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from . import explaining
from .claims import ASSUMED_KINDS, DEFINED_KINDS, Claim
from .core.domain import defined
from .core.evaluation import Case, Truth
from .core.folding import all_of, conjuncts, implies, negation
from .core.rules import Theorem
from .core.statement import Statement, symbols
from .core.terms import BOOL, FALSE, INT, TRUE, Sort, Term, free_variables, make, subterms
from .core.witness import Interpretation, Witness
from .errors import InputError
from .evidence import Evidence, FiniteModel, Fuzz, Induction, Instance, Proof, UpTo
from .search.budget import SECOND, Budget, Exhausted
from .search.hints import Cited, Hint, follow
from .search.prover import Prover, flatten
from .search.witnesses import find

VERDICTS = ("proved", "bounded", "tested", "refuted", "open", "informal", "assumed", "defined")
FIRST_EFFORT, PROOF_EFFORT = 2 * SECOND, 7 * SECOND
DROPPING_EFFORT = 25_000  # for proving it again without one hypothesis
MIN_CASES = 20  # fewer that meet the hypotheses are no test


@dataclass(frozen=True)
class Judgement:
    """A verdict that holds provided that the claims cited for it do; `audit.py` sees to that."""

    verdict: str  # one of VERDICTS, or vacuous or undefined
    reason: str
    witness: dict[str, Any] | None = None  # the counterexample, or the point where a term is undefined
    worked: tuple[str, ...] = ()  # why the conclusion fails there
    example: dict[str, Any] | None = None  # meets the hypotheses, or the definition
    non_example: dict[str, Any] | None = None
    evidence: tuple[str, ...] = ()
    unneeded: tuple[int, ...] = ()  # positions of hypotheses that can each be dropped
    obligations: tuple[str, ...] = field(default=(), repr=False)  # SMT-LIB
    general: bool = False  # the statement itself is proved, so that other claims may cite it


def judge(claim: Claim) -> Judgement:
    statement = claim.statement
    if claim.kind in ASSUMED_KINDS + DEFINED_KINDS and not claim.evidence:
        return _illustrate(claim)
    if statement is None:
        if claim.informal:
            return Judgement("informal", claim.informal)
        empirical = "This is an empirical claim: its studies decide it." if claim.studies else "It has no statement yet."
        return Judgement("open", claim.blocked or empirical)
    evidence = claim.evidence
    if claim.kind == "textbook" and not any(isinstance(each, Fuzz) for each in evidence):
        evidence += (Fuzz(),)
    result = decide(statement, evidence, claim.example)
    if result.verdict == "proved" and claim.scope:
        return replace(result, verdict="bounded", reason=f"Proved for {claim.scope.removeprefix('for ')}")
    if result.verdict in ("proved", "bounded", "tested") and claim.blocked:
        return replace(result, verdict="open", reason=f"{claim.blocked} The part stated here is {result.verdict}.")
    return replace(result, reason=f"{claim.blocked} {result.reason}".strip()) if result.verdict == "open" else result


def decide(statement: Statement, evidence: Sequence[Evidence] = (), example: Witness | None = None) -> Judgement:
    """Run all the evidence, and give the strongest verdict that it supports."""
    trial = _Trial(statement, example)
    results = [trial.run(each) for each in evidence] or [trial.search(thorough=False) or trial.run(Proof())]
    verdicts = [result.verdict for result in results]
    lines = tuple(line for result in results for line in result.evidence or (result.reason,))
    if "refuted" in verdicts and "proved" in verdicts:
        return Judgement("open", "It was both proved and refuted, so a cited result is false.", evidence=lines)
    spoilt = [r for r, each in zip(results, evidence, strict=False) if isinstance(each, Witness) and r.verdict == "open"]
    order = ("undefined", "vacuous", "refuted", "proved", "bounded", "tested", "open")
    return replace(min(spoilt or results, key=lambda result: order.index(result.verdict)), evidence=lines)


class _Trial:
    def __init__(self, statement: Statement, example: Witness | None) -> None:
        self.statement, self.example = statement, example
        self.terms = [*statement.given, statement.then]

    def run(self, evidence: Evidence) -> Judgement:
        if isinstance(evidence, Witness):
            return self.examine(evidence) or Judgement("open", self._why_not(evidence))
        if isinstance(evidence, FiniteModel):
            return self.search(True, evidence.fixed) or Judgement("open", "The search found no counterexample.")
        if isinstance(evidence, Fuzz):
            return self._fuzz(evidence)
        attempt = self._up_to if isinstance(evidence, UpTo) else self._prove
        result = attempt(evidence, FIRST_EFFORT * evidence.effort)
        if result.verdict == "open":  # before the long attempt, make sure that it is worth making
            if refutation := self.search(thorough=True):
                return refutation
            result = attempt(evidence, PROOF_EFFORT * evidence.effort)
        return result if result.verdict == "open" else self._with_example(result)

    # Witnesses

    def examine(self, witness: Witness) -> Judgement | None:
        case = Case(self.statement, witness)
        if case.refutes:
            reason = "The witness meets every hypothesis and breaks the conclusion, evaluated without a solver."
            return Judgement("refuted", reason, explaining.shown(case), tuple(explaining.worked(case)))
        if case.is_undefined:
            point = explaining.shown(case)
            where = f" at {explaining.in_words(point)}" if point else ""
            return Judgement("undefined", f"A term is undefined{where}: {explaining.undefined_part(case)}.", point)
        return None

    def search(self, thorough: bool, fixed: Witness | None = None) -> Judgement | None:
        """Look for a point where a term is undefined, and then for a counterexample."""
        given, goal = self.statement.hypotheses, self.statement.conclusion
        domain = defined(all_of(given))
        plain = [term for term in given if defined(term) is TRUE]
        quests: list[tuple[list[Term], Callable[[Case], bool]]] = [
            ([*plain, negation(domain)], lambda case: case.is_undefined),
            ([*given, domain, negation(defined(goal))], lambda case: case.is_undefined),
            ([*given, domain, defined(goal), negation(goal)], lambda case: case.refutes),
        ]
        for k, (formulas, test) in enumerate(quests):
            budget = Budget(SECOND * ((2 if k == 2 else 0.4) if thorough else 0.15))
            if formulas[-1] is not FALSE:
                witness = find(budget, self.terms, formulas, lambda w: test(Case(self.statement, w)), thorough, fixed)  # noqa: B023
                if witness and (result := self.examine(witness)):
                    return result
        return None

    def _why_not(self, witness: Witness) -> str:
        case = Case(self.statement, witness)
        return f"The witness is no counterexample: {_unmet(case) or f'the conclusion {_TRUTHS[case.conclusion]}'}."

    def _fuzz(self, evidence: Fuzz) -> Judgement:
        from .search.fuzz import fuzz

        wanted = max(evidence.cases, MIN_CASES)
        passed, suspect = fuzz(self.statement, evidence.build, wanted)
        if suspect and (result := self.examine(suspect)):
            return result
        if passed < wanted:
            return Judgement("open", f"Only {passed} fuzzed cases met the hypotheses and were decided; {wanted} must.")
        return Judgement("tested", f"hypothesis found no counterexample in {passed} cases that met the hypotheses.")

    # Proofs

    def _hints(self, evidence: Proof) -> list[Hint]:
        bound = {term.args[0] for term in subterms(self.statement.then) if term.op == "forall" and term.args[0].sort != BOOL}
        return [_hint(hint, bound - all_of(self.terms).free) for hint in evidence.hints]

    def _prove(self, evidence: Proof, effort: float) -> Judgement:
        prover = Prover(Budget(effort))
        given, goal, hints = self.statement.hypotheses, self.statement.conclusion, self._hints(evidence)
        proofs = _certify(prover, given, goal, hints)
        if proofs is None:
            return _failed(prover)
        unneeded, used = [], {term for proof in proofs for term in proof.given}
        for k, hypothesis in enumerate(given):
            prover.budget = Budget(DROPPING_EFFORT)
            if used.isdisjoint(conjuncts(hypothesis)) or _certify(prover, given[:k] + given[k + 1 :], goal, hints):
                unneeded.append(k)
        return replace(_succeeded("proved", "Proved", proofs), unneeded=tuple(unneeded), general=True)

    def _up_to(self, evidence: UpTo, effort: float) -> Judgement:
        known, free = symbols(self.terms), all_of(self.terms).free
        spans = {}
        for name, most in evidence.sizes.items():
            symbol = known.get(name)
            if not (isinstance(symbol, Sort) or (symbol in free and symbol.sort == INT)) or most < 1:  # pyright: ignore
                raise InputError(f"UpTo takes sorts and free integer variables, up to 1 or more, not {name}={most}")
            spans[name] = range(1 if isinstance(symbol, Sort) else 0, most + 1)
        hints, proofs = self._hints(evidence), []
        formulas = [hint.formula if isinstance(hint, Cited) else hint for hint in hints if not isinstance(hint, Induction)]
        for sizes in product(*spans.values()):
            at = Interpretation(Witness(dict(zip(spans, sizes, strict=True))), [*self.terms, *formulas])
            sized = [Cited(at(h.formula), h.closed) if isinstance(h, Cited) else at(h) for h in hints if not isinstance(h, Induction)]
            prover = Prover(Budget(effort))
            given = [at.confinement, *map(at, self.statement.hypotheses)]
            found = _certify(prover, given, at(self.statement.conclusion), sized)
            if found is None:
                return _failed(prover, f" for {dict(zip(spans, sizes, strict=True))}")
            proofs += found
        extent = " and ".join(f"{name} from {span[0]} to {span[-1]}" for name, span in spans.items())
        return _succeeded("bounded", f"Proved for {extent},", proofs)

    def _with_example(self, result: Judgement) -> Judgement:
        """A proof counts only once something meets its hypotheses."""
        given = self.statement.hypotheses
        if not given:
            return result
        premises = Statement(self.statement.given, TRUE)
        example = self.example or _meeting(premises, thorough=False)
        if example is None and (clash := _clash(given)):
            names = " and ".join(repr(self.statement.given[k]) for k in clash)
            return Judgement("vacuous", f"Nothing meets the hypotheses: {names} cannot hold{' together' * (len(clash) > 1)}.")
        example = example or _meeting(premises, thorough=True)
        if example is None:
            return Judgement("open", "It follows from its hypotheses, but nothing was found that meets them: give an example.")
        case = Case(premises, example)
        if problem := _unmet(case, by_proof=True):
            return Judgement("open", f"It follows from its hypotheses, but the example fails: {problem}.")
        return replace(result, example=explaining.shown(case))


def _certify(prover: Prover, given: Sequence[Term], goal: Term, hints: Sequence[Hint]) -> list[Theorem] | None:
    """Theorems that the hypotheses are defined, and that where they hold the goal is defined and true."""
    cited = [hint.formula for hint in hints if isinstance(hint, Cited)]

    def demand(premises: Sequence[Term], target: Term, hints: Sequence[Hint], share: float) -> Theorem | None:
        try:
            with prover.budget.attempt(prover.budget.left * share):
                proof = follow(prover, flatten(premises), target, hints)
                if proof.goal is not target or not set(flatten([*premises, *cited])).issuperset(proof.given):
                    raise AssertionError(f"the search proved something other than {target}")
                return proof
        except Exhausted:
            pass
        except (InputError, RecursionError, ArithmeticError) as error:  # a tactic met a term that it cannot handle
            prover.budget.obstacle = f"the search stopped at {type(error).__name__}: {error}"
        return None

    proofs, safe = [], [term for term in flatten(given) if defined(term) is TRUE]
    pending = [term for term in flatten(given) if defined(term) is not TRUE]
    while pending:  # each hypothesis may lean on those already known to be defined
        step = next(((h, proof) for h in pending if (proof := demand(safe, defined(h), (), 0.3))), None)
        if step is None:
            prover.budget.obstacle = f"the hypothesis {pending[0]} was not shown to be defined"
            return None
        pending, safe, proofs = [h for h in pending if h is not step[0]], [*safe, step[0]], [*proofs, step[1]]
    main = demand(safe, goal, hints, 0.85)
    domain = main and (demand(safe, defined(goal), (), 0.5) or demand(safe, all_of([defined(goal), goal]), hints, 1))
    if main and not domain:
        prover.budget.obstacle = "the conclusion was not shown to be defined"
    return [main, domain, *proofs] if main and domain else None


def _hint(hint: Claim | Instance | Term | Induction, introduced: set[Term]) -> Hint:
    if isinstance(hint, Term | Induction):
        return hint
    claim, values = (hint.claim, hint.values) if isinstance(hint, Instance) else (hint, Witness())
    if claim.statement is None:
        raise InputError(f"{claim.id} has no statement to cite")
    terms = [*claim.statement.given, claim.statement.then]
    for name in values.values.keys() - symbols(terms).keys():
        raise InputError(f"{claim.id} has no symbol {name} to replace")
    at = Interpretation(values, terms)
    formula = implies(all_of([at.confinement, at.smoothness]), at(claim.statement.formula))
    closing = [x for x in free_variables(formula) if x in introduced]
    for x in closing:
        formula = make("forall", x, formula)
    return Cited(formula, len(closing))


def _succeeded(verdict: str, opening: str, proofs: Sequence[Theorem]) -> Judgement:
    methods = [*dict.fromkeys(method for proof in proofs for method in proof.methods)] or ["exact evaluation"]
    obligations = dict.fromkeys(script + "(check-sat)\n" for proof in proofs for script in proof.obligations)
    return Judgement(verdict, f"{opening} by {'; '.join(methods)}.", obligations=tuple(obligations))


def _failed(prover: Prover, where: str = "") -> Judgement:
    obstacle = prover.budget.obstacle or "the search reached its resource limit or ran out of ideas"
    return Judgement("open", f"Neither a proof{where} nor a counterexample was found: {obstacle}.")


def _meeting(premises: Statement, thorough: bool) -> Witness | None:
    formulas = [*premises.hypotheses, defined(all_of(premises.hypotheses))]
    budget = Budget(SECOND * (1.5 if thorough else 0.4))
    return find(budget, premises.given, formulas, lambda w: Case(premises, w).hypotheses is Truth.HOLDS, thorough)


def _clash(given: Sequence[Term]) -> list[int]:
    """Positions of hypotheses that are proved contradictory, with none to spare."""

    def contradictory(positions: list[int]) -> bool:
        return bool(_certify(Prover(Budget(SECOND)), [given[k] for k in positions], FALSE, ()))

    kept = [*range(len(given))]
    if not contradictory(kept):
        return []
    for k in range(len(given)):
        if contradictory(fewer := [position for position in kept if position != k]):
            kept = fewer
    return kept


_TRUTHS = {
    Truth.HOLDS: "holds",
    Truth.FAILS: "fails",
    Truth.UNDEFINED: "is undefined",
    Truth.UNDECIDED: "could not be evaluated",
}


def _unmet(case: Case, by_proof: bool = False) -> str:
    """What keeps a witness from meeting the hypotheses. With `by_proof`, what evaluation leaves open may be proved."""
    if case.interpret.missing:
        return f"it has no value for {', '.join(case.interpret.missing)}"
    if not case.is_confined:
        return "a value is undefined, or lies outside its finite sort"
    for shown, hypothesis in zip(case.statement.given, case.statement.hypotheses, strict=True):
        outcome = case.truth(hypothesis)
        provable = outcome is Truth.UNDECIDED and by_proof
        if outcome is not Truth.HOLDS and not (provable and _certify(Prover(Budget(SECOND)), (), case.interpret(hypothesis), ())):
            return f"the hypothesis {shown} {_TRUTHS[outcome]}"
    return ""


def _illustrate(claim: Claim) -> Judgement:
    """A definition or an assumption, with one thing that meets it and one that does not."""
    verdict, reason = ("assumed", "An assumption.") if claim.kind in ASSUMED_KINDS else ("defined", "A definition.")
    if claim.statement is None:
        return Judgement(verdict, claim.informal or reason)
    given, then = claim.statement.given, claim.statement.then
    found: list[dict[str, Any] | None] = []
    for name, witness, target in (("example", claim.example, then), ("non-example", claim.non_example, ~then)):
        premises = Statement((*given, target), TRUE)
        witness = witness or _meeting(premises, thorough=False)
        if witness and (problem := _unmet(Case(premises, witness), by_proof=True)):
            return Judgement("open", f"Its {name} fails: {problem}.")
        found.append(witness and explaining.shown(Case(premises, witness)))
    lines = [f"{'Checked an' if shown is not None else 'Found no'} example that {verb} it." for shown, verb in zip(found, ("meets", "breaks"), strict=True)]
    return Judgement(verdict, reason, example=found[0], non_example=found[1], evidence=tuple(lines))
