"""Mechanism landscapes: what the constraints and the domain each decide, and universality classes (7.1 and 7.2)."""

from ...kernel.authoring import (
    BOOL, INT, Proof, Term, Witness, exists, forall, function, implies, integers, ite, notation, real, reals, summation,
)  # fmt: skip
from .assumptions import BACKGROUND, STANDING, a5, a6_pointwise, gibbs_costs, p3, positive_constants
from .competition import first, holds, second, section
from .effective_information import A1_TO_A6
from .hyperspace import R1, R2, Region, T_k
from .model import (
    E_c,
    Formula,
    M,
    N,
    admissible,
    affordable,
    alpha,
    atoms_all,
    beta,
    budget,
    c,
    cheapest,
    cost,
    critical,
    each_mechanism,
    f,
   
    lipschitz,
    phi,
    r,
    s,
    usable,
)  # fmt: skip
from .toys import COLD, COOLING, HALVING, MILD, toy
from .universality import T_rival, no_tie, price, rival, twin

m, m_2 = integers("m m_2")
epsilon, factor = reals("epsilon factor")
h = function("h", INT, INT)
language, settled = function("language", INT, Formula, BOOL), function("R_inf", INT, Formula, BOOL)  # by instance


@notation(r"\rho")
def separation(one: Term, other: Term) -> Term:
    return abs(cost(one) - cost(other))


@notation()
def local(mechanism: Term, centre: Term) -> Term:
    return admissible(mechanism) & (cost(mechanism) <= cost(centre) + epsilon)


section.definition(
    "def-7.1",
    "Mechanism landscape",
    says="The admissible mechanisms, as far apart as their costs. Its local part costs at most ε more than the cheapest.",
    note="As the paper says, ρ is only a pseudometric: different mechanisms of one cost are at distance zero.",
    then=local(m, alpha),
    example=HALVING.but(m=2, epsilon=1000),
    non_example=HALVING.but(m=2, epsilon="1/2"),
    uses=["def-2.7", "def-2.11"],
    hides=["def-7.1.pseudometric"],
)

section.step(
    "def-7.1.pseudometric",
    "The difference of costs is a pseudometric",
    says="ρ vanishes on the diagonal, is symmetric, and meets the triangle inequality.",
    then=(separation(m, m) == 0)
    & (separation(m, m_2) == separation(m_2, m))
    & (separation(m, m_2) <= separation(m, alpha) + separation(alpha, m_2)),
)

SHARED = (
    "Sharing P, the instances have the same admissible mechanisms, and A5 holds for each. As in the paper, the cheapest "
    "is sought among all of them, whatever an instance has on hand."
)
sharing = [
    positive_constants() & (N >= 1),
    p3,
    a5,
    cheapest(alpha) & no_tie(),
    gibbs_costs(price),
    cheapest(rival, price),
]
TWINS = twin(COOLING).but(
    language={1: [True, True], 2: [True] * 8},  # the first instance has no connectives
    R_inf={1: [True], 2: [True, True]},
)
PLAIN = twin(toy([COLD, MILD], [COLD, COLD], regions=True)).but(language=True, R_inf={1: [True], 2: [True]})

same_type = section.proposition(
    "prop-7.1.i",
    "Instances that share P share the cheapest mechanism",
    says="Two instances with the same constraints, under A1 to A6 and below E_c, have the same cheapest mechanism.",
    reading=SHARED,
    given=sharing,
    then=rival == alpha,
    example=PLAIN,
    uses=A1_TO_A6,
)


def formula_of(instance: Term) -> Term:
    return language(instance, phi) & usable(phi) & atoms_all(phi, settled, instance)


@notation()
def self_consistent(instance: Term, mechanism: Term) -> Term:
    """The instance's fixed set is the image, under the mechanism, of its own formulas over that set."""
    return forall(r, settled(instance, r) == exists(phi, formula_of(instance) & (r == f(mechanism, phi))))


@notation()
def single(instance: Term) -> Term:
    return exists(r, forall(s, settled(instance, s) == (s == r)))


at_rest = [
    *sharing,
    self_consistent(first, alpha) & exists(r, settled(first, r)),
    self_consistent(second, rival) & exists(r, settled(second, r)),
]

section.proposition(
    "prop-7.1.ii",
    "Their fixed sets are images under one mechanism",
    says="Each instance's fixed set is the image of its own language under the same mechanism.",
    reading=f'"Isomorphic as images" means the displayed equation, and no more. {SHARED}',
    given=at_rest,
    then=self_consistent(first, alpha) & self_consistent(second, alpha),
    evidence=[Proof(same_type)],
    example=PLAIN,
    uses=A1_TO_A6,
    other_readings=["prop-7.1.ii.bijection"],
)

section.reading(
    "prop-7.1.ii.bijection",
    "Their fixed sets are in bijection",
    says="The two fixed sets are isomorphic. In particular, if one is a single entity then so is the other.",
    note="With no connectives the fixed set is one entity. With conjunctions, the same mechanism keeps two.",
    given=[*STANDING, a6_pointwise, *at_rest[3:]],
    then=single(first) == single(second),
    evidence=[TWINS],
    repair="prop-7.1.ii",
)

section.proposition(
    "prop-7.1.iii",
    "Emergence factors into a type and a form",
    says="The domain affects the fixed set only through its formulas: instances with the same ones have the same set.",
    reading=SHARED,
    given=[*at_rest, forall(phi, formula_of(first) == formula_of(second))],
    then=forall(r, settled(first, r) == settled(second, r)),
    evidence=[Proof(same_type, rival == alpha, self_consistent(second, alpha))],
    example=PLAIN,
    uses=[same_type, "prop-7.1.ii"],
)

section.remark(
    "rem-14",
    "The constraints are a grammar, and the domain a vocabulary",
    says="P decides the type of an emergent pattern, and the domain decides how it is expressed.",
    informal="It is a metaphor for Proposition 7.1, and adds no statement to it.",
)


@notation()
def locally_isomorphic() -> Term:
    """h matches the first instance's local mechanisms with the second's, one to one and at equal cost."""
    mine, theirs = holds(first, beta) & local(beta, alpha), holds(second, m) & local(m, rival)
    into = exists(m.between(1, M), theirs & (h(beta) == m) & (cost(m) == cost(beta)))
    onto = summation(each_mechanism, ite(mine & (h(beta) == m), 1, 0)) == 1
    return (epsilon > 0) & forall(each_mechanism, implies(mine, into)) & forall(m.between(1, M), implies(theirs, onto))


@notation()
def same_constant(one: Term, other: Term) -> Term:
    return forall(factor, lipschitz(one, factor) == lipschitz(other, factor))


@notation()
def rules_alone(instance: Term, mechanism: Term) -> Term:
    """It is a contraction, and the only affordable mechanism that the instance has."""
    only = forall(each_mechanism, (holds(instance, beta) & affordable(beta, budget)) == (beta == mechanism))
    return cheapest(mechanism) & only & lipschitz(mechanism, c)


# Both mechanisms halve energy and information, so they cost the same. The second also makes some entropy.
LOOKALIKES = toy([(2, 0, 2), (4, 0, 4)], [(1, 0, 1), (2, 0, 2)], [(1, 0, 1), (2, 1, 2)])
LOOKALIKES = LOOKALIKES.but(
    {rival: 2},
    J=2,
    rung={1: LOOKALIKES.values["cost"][1], 2: LOOKALIKES.values["cost"][3]},
    holds={(1, 2): False, (2, 1): False, ...: True},
    h={1: 2, 3: 3},
    epsilon=10,
    c="4/5",
    factor="3/5",
)

section.definition(
    "def-7.3",
    "Locally isomorphic landscapes",
    says="A bijection between the local parts of two landscapes keeps every cost.",
    then=locally_isomorphic(),
    example=LOOKALIKES,
    non_example=LOOKALIKES.but(h={1: 3, 3: 2}),
    uses=["def-7.1"],
)

Psi, c_rival = function("Psi", Region, Region), real("c'")


@notation()
def conjugate() -> Term:
    one_to_one = forall([R1, R2], implies(Psi(R1) == Psi(R2), R1 == R2)) & forall(R2, exists(R1, Psi(R1) == R2))
    return one_to_one & forall(R1, Psi(T_k(R1)) == T_rival(Psi(R1)))


MIRRORED = Witness({T_rival: [1, 2, 2], c_rival: "1/2"}, Region=3, T_k=[0, 0, 1], Psi=[2, 1, 0], c="1/2")

section.definition(
    "def-7.4",
    "Universality class",
    says="A bijection carries one instance's generator to the other's, and their contraction constants are equal.",
    then=conjugate() & (c == c_rival),
    example=MIRRORED,
    non_example=MIRRORED.but({T_rival: 2}),
    uses=["def-tk"],
)

both_below = [
    *BACKGROUND,
    critical(E_c),
    (budget > 0) & (budget < E_c),
    a6_pointwise,
    rules_alone(first, alpha),
    rules_alone(second, rival),
]

section.proposition(
    "prop-7.2",
    "Locally isomorphic landscapes share a universality class",
    says="Instances with locally isomorphic landscapes are in one class, and so have the same contraction constant.",
    reading="Both instances meet A1 to A6 below E_c. Equal constants are the second clause of Definition 7.4.",
    note=(
        "Two mechanisms halve energy and information, so they cost the same. One also adds entropy to one output, which "
        "the cost ignores and the metric does not. The landscapes are identical, and the constants are 0.5 and 0.80."
    ),
    given=[*both_below, locally_isomorphic()],
    then=same_constant(alpha, rival),
    evidence=[LOOKALIKES],
    uses=["def-7.3", "def-7.4", "a6"],
    steps=["prop-7.2.cost"],
    no_repair="A cost is one average over all inputs. It fixes neither a mechanism's stretch nor its orbits.",
)

section.step(
    "prop-7.2.cost",
    "The cost determines the Lipschitz constant",
    says="Two contracting mechanisms of equal cost have the same Lipschitz constant.",
    note="The cost averages changes of value, and the constant is the largest ratio of differences.",
    given=[*both_below, cost(alpha) == cost(rival)],
    then=same_constant(alpha, rival),
    evidence=[LOOKALIKES],
    no_repair="Neither quantity constrains the other.",
)
