"""Section 5.3: a mechanism that contracts formulas gives a generator that contracts sets."""

from fractions import Fraction
from typing import Any

from ...kernel.authoring import Fuzz, Proof, Witness, forall, implies, integer
from .assumptions import STANDING, a1, a2, a3, a4, a5, a6, a6_pointwise, built_from_entities
from .hyperspace import R1, R2, T_k, coupled, d_H, generator_of, over, reaches, replaceable, set_lipschitz
from .metric import OMEGA
from .model import E_c, alpha, arity, atom, budget, c, cheapest, distance, f, lipschitz, phi
from .paper import hef
from .toys import COLD, COOLING, HOT, MILD, toy

generator = hef.section("5.3 The generator")

generator.definition(
    "def-tk",
    "The generator and the cheapest mechanism",
    then=cheapest(alpha) & generator_of(alpha),
    says="The generator sends a set to all that the cheapest admissible mechanism makes of feasible formulas over it.",
    reading="All levels lie in one space, since the paper iterates the generator.",
    uses=["def-2.7", "def-2.11", "def-5.1"],
    example=COOLING,
    non_example=COOLING.but(T_k=0),
)


def random_ladder(draw: Any) -> Witness:
    """Entities on a line, each cooled to a lower one. The constant and the distances come from `numerics`."""
    from ...numerics.contraction import contraction_constant, hausdorff_distance

    energies = [0, draw.integer(1, 3), draw.integer(7, 12)]
    cooled = [0, 0, energies[draw.integer(0, 1)]]
    model = toy([(each, 0, 0) for each in energies], [(each, 0, 0) for each in cooled], regions=True)
    sets = [[energies[k] for k in region] for region in model.values["member"]]
    apart = [[Fraction(hausdorff_distance(one, other)) / model.values["E_ref"] for other in sets] for one in sets]
    return model.but(d_H=apart, c=Fraction(contraction_constant(energies, cooled)).limit_denominator(100))


l = integer("l")
GENERATOR = (*OMEGA, built_from_entities(), generator_of(alpha))
image, partner = f(alpha, phi), coupled(phi, R2)
lifts = generator.step(
    "lem-5.3.lift",
    "A Lipschitz constant on formulas is one on sets",
    given=[*GENERATOR, replaceable(), c >= 0, lipschitz(alpha, c)],
    then=set_lipschitz(c),
    says="Couple each formula over one set with its nearest copy over the other. Their images are within c times the "
    "Hausdorff distance.",
    evidence=[
        Proof(
            forall([R1, R2], d_H(R1, R2) == d_H(R2, R1)),
            forall(
                [R1, R2, phi],
                implies(
                    over(phi, R1),
                    forall(l.between(1, arity(phi)), distance(atom(phi, l), atom(partner, l)) <= d_H(R1, R2)),
                ),
            ),
            forall([R1, R2, phi], implies(over(phi, R1), distance(image, f(alpha, partner)) <= c * d_H(R1, R2))),
            forall([R1, R2], reaches(T_k(R1), T_k(R2), c * d_H(R1, R2))),
        ),
        Fuzz(random_ladder, cases=8),
    ],
    example=COOLING,
)

# Only the cold entity joins with itself, and the result is hot. A copy of it that is barely warmer joins with nothing.
BRITTLE = toy(
    [COLD, MILD, HOT],
    lambda node: HOT if node.atoms == (0, 0) else COLD,
    connectives=True,
    regions=True,
    joins=[(0, 0)],
).but(c="1/2")
any_types = generator.reading(
    "lem-5.3.mixed-types",
    "Lemma 5.3 for entities of several types",
    given=[*STANDING, *GENERATOR, a6_pointwise],
    then=set_lipschitz(1),
    says="Without the single type of Remark 8, contraction on formulas still keeps the generator from expanding.",
    note="Nearby entities can differ in what they join with. Energy 0 forms a conjunction whose image has energy 16, "
    "and energy 1 forms none. So two sets 1 apart generate sets 16 apart.",
    evidence=[BRITTLE],
    repair=lifts,
)
for kind, label, title, uses in (
    (generator.lemma, "lem-5.3", "The generator is a contraction", ["lem-s7.7", "def-3.1", "def-tk"]),
    (generator.corollary, "cor-s7.8", "Restated: the generator is a contraction", ["lem-5.2"]),
):
    kind(
        label,
        title,
        given=[*GENERATOR, replaceable(), a6_pointwise, budget < E_c],
        then=set_lipschitz(c),
        says="Under A6 and below E_c, the generator shrinks Hausdorff distances by the factor c < 1.",
        reading="A6 is taken formula by formula, as in the proof; in the supplement's wording it is this conclusion. "
        "Entities are of one type, as Remark 8 says they are, so Lemma 5.2 allows any replacement of atoms.",
        evidence=[Proof(lifts)],
        example=COOLING,
        uses=[a1, a2, a3, a4, a5, a6, *uses],
        steps=[lifts],
        other_readings=[any_types],
    )
