"""The Semantic Least-Energy Principle, in the order of the paper."""

# isort: off
from . import hypotheses, setting, definitions, axioms, fisher, momenta, free_energy, equilibrium  # noqa: F401
from . import paths, geodesics, concentration, planning, learning, correspondences, alignment  # noqa: F401
from . import learning_predictions, inference_predictions, textbook  # noqa: F401
from .paper import slep

__all__ = ["slep"]
