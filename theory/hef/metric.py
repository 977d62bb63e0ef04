"""Sections 3.4, 5.1 and S3: the distances between entities, formulas and sets."""

from ...kernel.authoring import (
    REAL, Function, Proof, Term, Witness, forall, function, integer, log, notation, real, reals, sort, variables,
)  # fmt: skip
from .assumptions import BACKGROUND, a3, non_negative_attributes, positive_constants
from .compression import follows_atoms
from .hyperspace import R1, R2, Region, d_H, hausdorff, sets_of_entities
from .model import (
    E_ref, Formula, T, arity, atom, distance, energy, entropy, information, k_B, phi, psi, r, s, shape, weighted,
    within,
)  # fmt: skip
from .paper import hef
from .toys import COOLING, HALVING

metrics = hef.section("3.4 The metrics")
length = real("length")
(t,) = variables("t", Formula)
(R3,) = variables("R_3", Region)
Point = sort("Point")
x, y, z = variables("x y z", Point)
d = function("d", Point, Point, REAL)


def metric_axioms(apart: Function, u: Term, v: Term, w: Term) -> Term:
    return forall(
        [u, v], (apart(u, v) >= 0) & (apart(u, v) == apart(v, u)) & ((apart(u, v) == 0) == (u == v))
    ) & forall([u, v, w], apart(u, w) <= apart(u, v) + apart(v, w))


same_attributes = (energy(r) == energy(s)) & (entropy(r) == entropy(s)) & (information(r) == information(s))
is_metric = metrics.step(
    "def-3.1.metric",
    "The physical distance is a metric on attributes",
    given=[positive_constants()],
    then=forall([r, s], (distance(r, s) >= 0) & (distance(r, s) == distance(s, r)))
    & forall([r, s], (distance(r, s) == 0) == same_attributes)
    & forall([r, s, t], distance(r, t) <= distance(r, s) + distance(s, t)),
    says="It is symmetric, obeys the triangle inequality, and is 0 only between equal attributes.",
    example=HALVING,
)

metrics.definition(
    "def-s3.1",
    "Attribute space",
    then=non_negative_attributes(),
    says="Attributes are non-negative: energy in joules, entropy in joules per kelvin, and information in bits.",
    example=HALVING,
    non_example=HALVING.but(S=-1),
)
APART = COOLING.but(r=0, s=1, length="101/10000")
metrics.definition(
    "def-s3.2",
    "Restated: the physical metric",
    then=positive_constants() & (length == distance(r, s)),
    says="Add the gaps in E, in k_B S and in k_B ln 2 H, and divide by the reference energy.",
    uses=[a3, "def-s3.1"],
    hides=[is_metric],
    example=APART,
    non_example=APART.but(s=0),
)

l = integer("l")


@notation(r"{0} = d_{\mathcal L}({1}, {2})")
def formula_distance(value: Term, first: Term, second: Term) -> Term:
    covers = forall(l.between(1, arity(first)), distance(atom(first, l), atom(second, l)) <= value)
    return (shape(first) == shape(second)) & covers & within(value, 1, first, second)


MATCHED = APART.but(phi=4, psi=5)  # the conjunctions of entity 0 with itself and with entity 1
for label, title, uses in (
    ("def-3.1", "The metrics on attributes and on formulas", [a3]),
    ("def-s3.3", "Restated: the formula metric", ["def-s3.2"]),
):
    metrics.definition(
        label,
        title,
        then=positive_constants() & formula_distance(length, phi, psi),
        says="Formulas of one structure are as far apart as their furthest matching atoms, in the weighted sum of "
        "the gaps in E, S and H. Formulas of different structures are infinitely far apart.",
        reading="Atoms are matched by position, as in the proof of Lemma 5.3.",
        uses=uses,
        hides=[is_metric],
        example=MATCHED,
        non_example=MATCHED.but(psi=3),
    )

metrics.remark(
    "rem-19",
    "The worst atom sets the distance between formulas",
    given=[formula_distance(length, phi, psi), arity(phi) >= 1],
    then=forall(l.between(1, arity(phi)), distance(atom(phi, l), atom(psi, l)) <= length) & (shape(phi) == shape(psi)),
    says="No pair of atoms is further apart than the formulas, and only formulas of one structure are compared.",
    uses=["def-s3.3"],
    other_readings=[
        metrics.reading(
            "rem-19.attributes",
            "The worst atom bounds the change in a formula's attributes",
            given=BACKGROUND,
            then=follows_atoms(1),
            says="Two formulas differ in their own attributes by no more than their furthest atoms do.",
            note="Energies add in a conjunction. Warm both of its atoms by 1 and it warms by 2.",
            evidence=[COOLING],
            no_repair="The factor can be as large as the number of atoms. The assumption added.spread names it.",
        )
    ],
    example=MATCHED,
)

# A change of units multiplies the number of joules by one factor and the number of kelvins by another.
dE, dS, dH, joule, kelvin = reals("Delta_E Delta_S Delta_H joule kelvin")
UNITS = [positive_constants(), T > 0, joule > 0, kelvin > 0, dE >= 0, dS >= 0, dH >= 0]
MILLIKELVIN = Witness(k_B=1, E_ref=1, T=1, joule=1, kelvin=1000, Delta_E=0, Delta_S=0, Delta_H=1)


def in_energy_units(energy_gap: Term, entropy_gap: Term, boltzmann: Term, heat_scale: Term, scale: Term) -> Term:
    return (energy_gap + heat_scale * entropy_gap + boltzmann * heat_scale * log(2) * dH) / scale


metrics.remark(
    "rem-18",
    "The metric has no dimension",
    given=UNITS,
    then=weighted(joule * dE, joule / kelvin * dS, dH, joule / kelvin * k_B, joule * E_ref)
    == weighted(dE, dS, dH, k_B, E_ref),
    says="The distance is the same number in any units of energy and temperature.",
    note="The three terms are in J, J^2/K^2 and J/K, and are divided by an energy. Count temperature in millikelvins "
    "and the distance of one bit shrinks a thousandfold. No other verdict turns on this.",
    evidence=[MILLIKELVIN],
    uses=["def-s3.1", "def-s3.2"],
    steps=[
        metrics.step(
            "rem-18.bit",
            "k_B ln 2 per bit is an energy",
            given=UNITS,
            then=joule / kelvin * k_B * log(2) * dH == joule * k_B * log(2) * dH,
            says="The information term changes with the units as an energy does.",
            note="It is an entropy, and becomes an energy only when multiplied by T.",
            evidence=[MILLIKELVIN],
            repair="rem-18.fixed",
        )
    ],
)
metrics.repair(
    "rem-18.fixed",
    "With T S and k_B T ln 2 H the metric has no dimension",
    given=UNITS,
    then=in_energy_units(joule * dE, joule / kelvin * dS, joule / kelvin * k_B, kelvin * T, joule * E_ref)
    == in_energy_units(dE, dS, k_B, T, E_ref),
    says="Weighting entropy by T and information by k_B T ln 2 gives a distance that is the same in any units.",
    example=MILLIKELVIN,
)

sets = hef.section("5.1 The space of sets")
OMEGA = (positive_constants(), sets_of_entities(), hausdorff())
for label, title, uses in (("def-5.1", "The", ["def-3.1"]), ("def-s3.4", "Restated: the", ["def-s3.2"])):
    sets.definition(
        label,
        f"{title} space of sets and its Hausdorff metric",
        then=sets_of_entities() & hausdorff(),
        says="Two non-empty compact sets of feasible entities are as far apart as the furthest point of either is "
        "from the other.",
        reading="An entity is identified with its attributes, or the distance would not separate points.",
        uses=uses,
        hides=["def-5.1.metric"],
        example=COOLING,
        non_example=COOLING.but(d_H=1),
    )
hausdorff_metric = sets.step(
    "def-5.1.metric",
    "The Hausdorff distance is a metric",
    given=OMEGA,
    then=metric_axioms(d_H, R1, R2, R3),
    says="It is symmetric, obeys the triangle inequality, and is 0 only between equal sets.",
    evidence=[Proof(is_metric)],
    example=COOLING,
)
