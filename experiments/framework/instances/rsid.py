"""RSID: a nanoparticle that signals on a target AND NOT a decoy."""

import numpy as np
from matplotlib.figure import Figure

from ....numerics.information import Floats
from ..costs import landscape
from ..language import Language
from ..model import Mechanism, Model
from .charts import illustration, mark

TITLE = "RSID: AND-NOT binding, and its false positives"
CAPTION = (
    "A particle signals when the target binds and the decoy does not. Each binding follows a Hill curve whose "
    "coefficient is the number of sites. The budget is k_B T. Above E_c it also affords a loose binding that any "
    "molecule sets off, and false positives jump."
)
TARGET, DECOY = 2.0, 3.0  # free energies of binding
BARRIERS = {"specific": 0.5, "loose": 1.5}
SITES = 2


def model(temperature: float = 1.0) -> Model:
    """Depth 2 reaches the shape `(x & ~x)`."""
    mechanisms = [
        Mechanism(name, lambda x, e=e: (x.energy + e, x.entropy, x.information)) for name, e in BARRIERS.items()
    ]
    sites = [(TARGET, 0, 1), (DECOY, 0, 1)]
    return Model(sites, mechanisms, temperature, language=Language(depth=2), temperature=temperature)


def bound(concentration: Floats | float, energy: float, temperature: float, sites: int = SITES) -> Floats:
    """A Hill curve, with the dissociation constant exp(-energy / T)."""
    odds = (np.asarray(concentration) * np.exp(energy / temperature)) ** sites
    return odds / (1 + odds)


def signal(target: Floats | float, decoy: float, temperature: float, sites: int = SITES) -> Floats:
    """The chance of a signal at these concentrations, over the mechanisms that compete."""
    hit, unblocked = bound(target, TARGET, temperature, sites), 1 - bound(decoy, DECOY, temperature, sites)
    chances = {"specific": hit * unblocked, "loose": 1 - (1 - hit) * unblocked}
    competing = landscape(model(temperature)).competition()
    return sum((weight * chances[name] for name, weight in competing.items()), np.zeros_like(hit))


def draw() -> Figure:
    figure, (left, right) = illustration(TITLE)
    targets, temperatures = np.geomspace(1e-3, 10, 100), np.linspace(0.6, 2.4, 37)
    for sites in (1, 2, 4):
        left.semilogx(targets, signal(targets, 0, 1, sites), label=f"Hill coefficient {sites}")
    left.semilogx(targets, signal(targets, 0.1, 1), ":", label="coefficient 2, with decoy")
    left.set(xlabel="concentration of target", ylabel="signal at T = 1")
    left.legend()
    right.plot(temperatures, [signal(0, 1, each) for each in temperatures], ".-", label="decoy alone")
    right.set(xlabel="temperature", ylabel="false positive rate")
    mark(right, landscape(model()).critical_budget, "$T_c = E_c / k_B$")
    return figure
