"""The paper, and the symbols that all its sections share."""

from ...kernel.authoring import Theory, real

slep = Theory(
    "slep",
    "The Semantic Least-Energy Principle: A Hypothesis for Intelligence",
    about=(
        "The geometry and the equilibrium theory are standard mathematics and hold as far as they can be checked here: "
        "the Fisher metric descends to the quotient, the Gibbs law minimises free energy and is stationary, and its "
        "slope gives the temperature. "
        "Theorem 5 fails, because its equation for the most probable path has a friction term that the action does "
        "not produce; without that term it is right, and Theorem 6 never needs it. "
        "Definition 3 wrongly equates lying on one null leaf with giving the same observations, and Theorems 1, 4, 7 "
        "and 8 and Corollary 7.1 each have a faulty step that can be mended. "
        "The correspondences of Theorem 9 and the bound of Theorem 10 are true, but they rename or restate what was "
        "put in. "
        "Prediction 4 follows from its chain and Prediction 5 follows for globally optimal models, while Predictions "
        "1 to 3 say more than their theorems give, so they are further hypotheses for experiment to judge."
    ),
)

T = real("T")  # the temperature
