"""Section 2.5: the Gibbs law, and what the paper says of it."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from ...kernel.authoring import (
    Function, Fuzz, Proof, Term, Witness, forall, integer, log, notation, sequence, summation,
)  # fmt: skip
from .assumptions import full_support, p1, p2, p6
from .model import N, T, alpha, change, energy, expected_cost, gibbs, information, k_B, partition_function, state
from .paper import hef
from .toys import HALVING, from_one

measure = hef.section("2 The framework")
i = integer("i")
states = i.between(1, N)
q = sequence("q")
Law = Callable[[Term], Term]
THERMAL = (N >= 1, k_B > 0, T > 0)
EVEN = Witness(Formula=2, N=2, state={1: 0, 2: 1}, E=1, k_B=1, T=1, q="1/2")


def mu(index: Term) -> Term:
    return gibbs(state(index))


def mean_energy(law: Law) -> Term:
    return summation(states, law(i) * energy(state(i)))


def shannon(law: Law) -> Term:
    return -summation(states, law(i) * log(law(i)))


def free_energy(law: Law) -> Term:
    return mean_energy(law) - k_B * T * shannon(law)


@notation()
def distribution(law: Function) -> Term:
    return forall(states, law(i) > 0) & (summation(states, law(i)) == 1)


def cooler_law(draw: Any) -> Witness:
    """Random energies, and as `q` their Gibbs law at a lower temperature, rounded to fractions."""
    from ...numerics.gibbs import gibbs_law

    count = draw.integer(2, 4)
    energies, temperature = draw.reals(count, 0, 4), draw.integer(2, 5)
    weights = [round(1e6 * p) for p in gibbs_law([*map(float, energies)], draw.integer(1, temperature - 1))]
    law = [Fraction(weight, sum(weights)) for weight in weights]
    return EVEN.but(Formula=count, N=count, state=from_one(range(count)), E=energies, T=temperature, q=from_one(law))


Z, equilibrium = partition_function(), -k_B * T * log(partition_function())
log_weight = forall(states, k_B * T * log(mu(i)) == equilibrium - energy(state(i)))

normalised = measure.step(
    "def-2.10.normalised",
    "The Gibbs weights are a probability law",
    given=THERMAL,
    then=(Z > 0) & (summation(states, mu(i)) == 1),
    says="The partition function is positive and the weights add up to 1.",
    evidence=[Proof(Z > 0), Fuzz(cooler_law, cases=10)],
    example=EVEN,
)
attained = measure.step(
    "def-2.10.free-energy",
    "The Gibbs law has free energy -k_B T log Z",
    given=THERMAL,
    then=free_energy(mu) == equilibrium,
    says="Under the Gibbs law, mean energy less k_B T times entropy is -k_B T log Z.",
    evidence=[
        Proof(
            normalised,
            log_weight,
            forall(states, k_B * T * mu(i) * log(mu(i)) == equilibrium * mu(i) - mu(i) * energy(state(i))),
        )
    ],
    example=EVEN,
)
least = measure.step(
    "def-2.10.variational",
    "No law has less free energy",
    given=[*THERMAL, distribution(q)],
    then=free_energy(q) >= equilibrium,
    says="Every law on the states has free energy at least -k_B T log Z.",
    evidence=[
        Proof(
            normalised,
            log_weight,
            forall(states, q(i) * (log(q(i)) - log(mu(i))) >= q(i) - mu(i)),
            forall(
                states,
                k_B * T * q(i) * log(q(i)) + q(i) * energy(state(i)) >= equilibrium * q(i) + k_B * T * (q(i) - mu(i)),
            ),
        ),
        Fuzz(cooler_law, cases=20),
    ],
    example=EVEN,
)
jaynes = measure.step(
    "def-2.10.jaynes",
    "The Gibbs law has the most entropy for its mean energy",
    given=[*THERMAL, distribution(q), mean_energy(q) <= mean_energy(mu)],
    then=shannon(q) <= shannon(mu),
    says="No law with the same or a lower mean energy has more entropy than the Gibbs law.",
    reading="The rival laws have full support. That the maximum is attained only once is not checked.",
    evidence=[Proof(attained, least), Fuzz(cooler_law, cases=20)],
    example=EVEN,
)
measure.definition(
    "def-2.10",
    "The canonical measure",
    then=forall(states, q(i) == mu(i)),
    says="Each state has a probability proportional to exp(-E / k_B T).",
    reading="A compound formula is weighted by its own energy. For a conjunction that is the paper's product rule; for "
    "the other connectives the paper fixes no weights.",
    uses=["def-2.4", "def-2.5", "p1", "p3"],
    hides=[normalised, jaynes],
    example=EVEN,
    non_example=EVEN.but(E=[0, 1]),
)

measure.reading(
    "a5.derived",
    "A5 read as a consequence of Definition 2.10",
    given=[*THERMAL, full_support(), p1, p2, p6],
    then=expected_cost(alpha) == change(energy, alpha, state(1)) + k_B * T * change(information, alpha, state(1)),
    says="Cost under the Gibbs law of a set of primitives is the same as for its first primitive alone.",
    note="Definition 2.10 puts the Gibbs law on the primitives of the run, so the cost does depend on them. Halving "
    "every attribute costs -101 on one primitive and less when a richer one is added. A5 is a real restriction.",
    evidence=[HALVING],
    no_repair="A5 is kept as an assumption.",
)
