"""The Hierarchical Emergence Framework as running code. docs/framework.md is the manual."""

from ...numerics.coarse_graining import CoarseGraining, best_coarse_graining, macro_matrix
from ...numerics.information import effective_information
from .checking.findings import Finding, check_assumptions
from .convergence import Contraction, FixedSet, contraction, fixed_set
from .costs import Landscape, gibbs_measure, landscape
from .entities import TooLarge
from .generation import Hierarchy, Signature, generate
from .language import Formulas, Language
from .model import Mechanism, Model

__all__ = [
    "CoarseGraining", "Contraction", "Finding", "FixedSet", "Formulas", "Hierarchy", "Landscape", "Language",
    "Mechanism", "Model", "Signature", "TooLarge", "best_coarse_graining", "check_assumptions", "contraction",
    "effective_information", "fixed_set", "generate", "gibbs_measure", "landscape", "macro_matrix",
]  # fmt: skip
