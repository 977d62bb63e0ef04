"""EOM: a network of chains that join, break, and template longer chains."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure

from ....numerics.information import Floats
from ..costs import landscape
from ..generation import generate
from ..language import Language
from ..model import Mechanism, Model
from .charts import illustration, mark

TITLE = "EOM: a reaction network takes off"
CAPTION = (
    "Chains break into monomers for nothing, and join at a cost. Unaided, joining stops at 4 units. In the "
    "self-generating mode the longest chain templates one of twice its length, up to 32. Below E_c only monomers last."
)
BOND, UNAIDED, LONGEST, LEVELS = 2.0, 4, 32, 8


def chains(lengths: Floats) -> Floats:
    """A chain stores the energy of its bonds, and a bit in each unit."""
    return np.column_stack([BOND * (lengths - 1), np.zeros(len(lengths)), lengths])


def ligation(longest: int) -> Mechanism:
    return Mechanism(f"join up to {longest}", lambda x: chains(np.minimum(x.information, longest)))


def templating(_: Sequence[Mechanism], level: Floats) -> list[Mechanism]:
    longest = int(level[:, 2].max())
    return [ligation(min(2 * longest, LONGEST))] if longest >= UNAIDED else []


def model(budget: float = 1.5) -> Model:
    monomer = chains(np.ones(1))
    mechanisms = [Mechanism("hydrolyse", lambda _: monomer), ligation(UNAIDED)]
    return Model(monomer, mechanisms, budget, language=Language(["and"]), generation_rule=templating, reference=monomer)


def species(budget: float, self_generating: bool = True) -> list[int]:
    """How many kinds of chain each level has."""
    network = model(budget) if self_generating else replace(model(budget), generation_rule=None)
    return [*map(len, generate(network, LEVELS).levels)]


def draw() -> Figure:
    figure, (left, right) = illustration(TITLE)
    budgets = np.linspace(0, 2, 9)
    for label, growing in (("self-generating", True), ("controlled", False)):
        left.plot(range(1, LEVELS + 1), species(1.5, growing), "o-", label=label)
        right.step(budgets, [species(each, growing)[-1] for each in budgets], where="post", label=label)
    left.set(xlabel="level, at a budget of 1.5", ylabel="kinds of chain")
    left.legend()
    right.set(xlabel="budget", ylabel=f"kinds of chain at level {LEVELS}")
    mark(right, landscape(model()).critical_budget, "$E_c$")
    return figure
