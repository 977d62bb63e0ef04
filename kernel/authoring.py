"""All that a theory file needs. `lemmalab` exports these names."""

from .claims import Claim, Details, Theory
from .core.terms import BOOL, INT, REAL, Function, Sort, Term, TermLike
from .core.witness import Witness
from .evidence import Draw, FiniteModel, Fuzz, Induction, Instance, Proof, UpTo
from .language import (
    H, I, all_of, any_of, at, boolean, booleans, cos, cosh, derivative, erf, exact, exists, exp, floor, forall,
    function, implies, integer, integers, ite, log, log2, maximum, minimum, notation, pi, random_variables, real,
    reals, sequence, sigmoid, sin, sinh, smooth, sort, sqrt, summation, tanh, total, variables,
)  # fmt: skip

__all__ = [
    "BOOL", "INT", "REAL", "Claim", "Details", "Draw", "FiniteModel", "Function", "Fuzz", "H", "I", "Induction",
    "Instance", "Proof", "Sort", "Term", "TermLike", "Theory", "UpTo", "Witness", "all_of", "any_of", "at", "boolean",
    "booleans", "cos", "cosh", "derivative", "erf", "exact", "exists", "exp", "floor", "forall", "function",
    "implies", "integer", "integers", "ite", "log", "log2", "maximum", "minimum", "notation", "pi",
    "random_variables", "real", "reals", "sequence", "sigmoid", "sin", "sinh", "smooth", "sort", "sqrt", "summation",
    "tanh", "total", "variables",
]  # fmt: skip
