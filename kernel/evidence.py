"""What an author can ask the kernel to try on a claim. None of it is a verdict."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .core.terms import Term
from .core.witness import Witness

if TYPE_CHECKING:
    from .claims import Claim
    from .search.fuzz import Draw


@dataclass(frozen=True, eq=False)
class Instance:
    """A claim with some of its symbols replaced; see `Claim.at`."""

    claim: Claim
    values: Witness


@dataclass(frozen=True, eq=False)
class Induction:
    """A hint: prove `of` (by default the conclusion) for every integer `on` from `start` upwards."""

    on: Term
    of: Term | None = None
    start: int = 0


class Proof:
    """Prove the statement, with hints taken in order.

    A hint is a claim or an instance to cite, a term to prove on the way, or an `Induction`.
    `effort` scales the resource limit.
    """

    def __init__(self, *hints: Claim | Instance | Term | Induction, effort: float = 1) -> None:
        self.hints, self.effort = hints, effort


class UpTo(Proof):
    """Prove the statement for every size up to a limit: `UpTo(n=4, Point=3)`. Sorts start at 1, integers at 0."""

    def __init__(self, *hints: Claim | Instance | Term | Induction, effort: float = 1, **sizes: int) -> None:
        super().__init__(*hints, effort=effort)
        self.sizes = sizes


class FiniteModel:
    """Search for a counterexample with the given sizes and values, as in `FiniteModel(Point=2, a="1/2")`."""

    def __init__(self, fixed: Mapping[Any, Any] | None = None, /, **named: Any) -> None:
        self.fixed = Witness(fixed, **named)


@dataclass(frozen=True)
class Fuzz:
    """Evaluate the statement exactly on cases drawn by hypothesis. `cases` of them must meet the hypotheses."""

    build: Callable[[Draw], Witness] | None = None  # by default each symbol is drawn by its sort
    cases: int = 50


Evidence = Proof | FiniteModel | Fuzz | Witness
