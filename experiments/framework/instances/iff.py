"""IFF: an Ising field under Migdal-Kadanoff block renormalisation, which is exact on the diamond lattice."""

import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit

from ....numerics.information import Floats, entropy
from ..generation import generate
from ..language import Language
from ..model import Mechanism, Model
from .charts import illustration, mark

TITLE = "IFF: a lattice field under block renormalisation"
CAPTION = (
    "An entity is a bond between two spins. A block replaces four bonds by one, so each level doubles the length. "
    "The coupling flows to order below a temperature of about 1.64, and to nothing above it. The transition is the "
    "lattice's own: the budget plays no part."
)
LEVELS = 10
# tanh K = t is fixed where t³ + t² + t = 1.
CRITICAL_TEMPERATURE = float(1 / np.arctanh(np.roots([1, 1, 1, -1]).real.max()))


def bonds(couplings: Floats, temperature: float) -> Floats:
    """A bond's strength, and the bits of one spin that the other leaves open and gives away."""
    aligned = expit(2 * couplings / temperature)
    doubt = np.minimum(entropy(np.column_stack([aligned, 1 - aligned])), 1)
    return np.column_stack([couplings, doubt, 1 - doubt])


def model(temperature: float = 2.0) -> Model:
    def blocked(couplings: Floats) -> Floats:
        doubled = 2 * couplings / temperature
        return bonds(temperature * np.maximum(np.logaddexp(doubled, -doubled) - np.log(2), 0), temperature)  # log cosh

    block = Mechanism("block", lambda x: blocked(x.energy))
    return Model(bonds(np.ones(1), temperature), [block], 2.0**LEVELS, language=Language([]), temperature=temperature)


def flow(temperature: float) -> Floats:
    """The bits that neighbouring block spins share, level by level."""
    return np.concatenate(generate(model(temperature), LEVELS).levels)[:, 2]


def draw() -> Figure:
    figure, (left, right) = illustration(TITLE)
    for temperature in (1.4, 1.6, 1.68, 2.0):
        left.plot(range(1, LEVELS + 1), flow(temperature), "o-", label=f"T = {temperature}")
    temperatures = np.linspace(1.3, 2, 29)
    flows = np.array([flow(each) for each in temperatures])
    for level in (1, 4, LEVELS):
        right.plot(temperatures, flows[:, level - 1], label=f"level {level}")
    left.set(xlabel="level", ylabel="bits shared by neighbours")
    left.legend()
    right.set(xlabel="temperature", ylabel="bits shared by neighbours")
    mark(right, CRITICAL_TEMPERATURE, "$T_c$")
    return figure
