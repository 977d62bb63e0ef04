"""ML: two circuits for addition modulo a prime compete under a decaying budget."""

from functools import cache

import numpy as np
from matplotlib.figure import Figure

from ....numerics.information import Floats
from ..costs import landscape
from ..entities import Flags
from ..language import Language
from ..model import Mechanism, Model
from .charts import illustration, mark

TITLE = "ML: a lookup table gives way to a Fourier circuit"
CAPTION = (
    "Two fixed circuits add modulo 23, and each costs the number of its weights per token. Their outputs are mixed by "
    "the competition weights while the budget decays as 1/(1 + λt). Test accuracy jumps once the table is too dear."
)
PRIME, TRAINING_SHARE, FREQUENCIES = 23, 0.6, np.array([1, 4, 7])
FIRST_BUDGET, DECAY = 40, 1e-3


@cache
def circuits() -> tuple[Flags, Floats, dict[str, Floats]]:
    """For all pairs: which are trained on, their sums, and each circuit's logits."""
    random = np.random.default_rng(0)
    sums = np.add.outer(np.arange(PRIME), np.arange(PRIME)).ravel() % PRIME
    seen = random.random(len(sums)) < TRAINING_SHARE
    stored = np.where(seen, sums, random.integers(PRIME, size=len(sums)))  # off its table, a lookup guesses
    angles = 2 * np.pi / PRIME * (sums[:, None] - np.arange(PRIME))
    fourier = np.cos(angles[..., None] * FREQUENCIES).mean(axis=-1)
    return seen, sums, {"lookup": 3 * np.eye(PRIME)[stored], "fourier": fourier}


def model(budget: float = FIRST_BUDGET) -> Model:
    """The primitives are token embeddings: a squared norm, and the bits that name a token."""
    tokens = [(norm, 0, np.log2(PRIME)) for norm in np.linspace(0.5, 1.5, PRIME)]
    weights = {"lookup": circuits()[0].sum() / PRIME, "fourier": 2 * len(FREQUENCIES)}
    mechanisms = [
        Mechanism(name, lambda x, n=n: (x.energy + n, x.entropy, x.information)) for name, n in weights.items()
    ]
    return Model(tokens, mechanisms, budget, language=Language(["and"]))


def accuracies(budgets: Floats) -> Floats:
    """Train and test accuracy at each budget that affords a circuit."""
    (seen, sums, logits), costs = circuits(), landscape(model())
    mixed = [np.sum([w * logits[name] for name, w in costs.competition(each).items()], axis=0) for each in budgets]
    right = np.argmax(mixed, axis=-1) == sums
    return np.array([right[:, seen].mean(axis=1), right[:, ~seen].mean(axis=1)])


def draw() -> Figure:
    figure, (left, right) = illustration(TITLE)
    costs, times = landscape(model()), np.linspace(0, 5_000, 201)
    budgets = FIRST_BUDGET / (1 + DECAY * times)
    left.plot(times, budgets, color="black", label="budget")
    for name, cost in costs.costs.items():
        left.plot(times[[0, -1]], [cost, cost], ":", label=f"cost of {name}")
    for name, curve in zip(("train", "test"), accuracies(budgets), strict=True):
        right.plot(times, curve, label=name)
    for axes, label in ((left, "energy"), (right, "accuracy")):
        axes.set(xlabel="step", ylabel=label)
        mark(axes, (FIRST_BUDGET / (costs.critical_budget or np.nan) - 1) / DECAY, "budget = $E_c$")
    return figure
