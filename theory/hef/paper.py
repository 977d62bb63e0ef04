"""The paper itself."""

from ...kernel.authoring import Theory

hef = Theory(
    "hef",
    "Emergence via Phase Transitions: Mechanism Landscapes and Universal Convergence Across Complex Systems",
)
