"""Lemma 1: paths of least energy are shortest geodesics, run at constant speed."""

from ...kernel.authoring import Proof, Witness, derivative, forall, implies, real, reals, smooth
from .definitions import d4, t
from .dynamics import kinetic
from .manifold import (
    DIMENSIONS,
    FLAT,
    SPACE,
    acceleration,
    equal,
    euler_lagrange,
    inner,
    positive_definite,
    raised,
    rate,
)  # fmt: skip
from .paper import slep

section = slep.section("4.6.3 Dynamics: stationary law and most probable paths")

g = SPACE
geodesic_equation = equal(raised(g, euler_lagrange(g, kinetic(g))), acceleration(g))
speed_is_kept = rate(g, kinetic(g)) == inner(g, g.v, acceleration(g))

stationary_is_geodesic = section.step(
    "lem-1.equation",
    "Stationary paths of the energy are geodesics, and keep their speed",
    says="The Euler-Lagrange expression of kinetic energy is the covariant acceleration. Where that vanishes, kinetic "
    "energy does not change.",
    given=[positive_definite(g)],
    then=geodesic_equation & speed_is_kept,
    scope=DIMENSIONS,
    example=FLAT,
    evidence=[Proof()],
)

# Length and energy spent by time t, whose rates are the speed and half its square.
length, spent = smooth("L"), smooth("E")
(t0, t1), distance = reals("t0 t1"), real("d")
speed, during = derivative(length(t), t), (t0 <= t) & (t <= t1)
L, E, duration = length(t1) - length(t0), spent(t1) - spent(t0), t1 - t0
accounts = [t0 < t1, forall(t, implies(during, derivative(spent(t), t) == speed**2 / 2))]
steady = forall(t, implies(during, speed == L / duration))
length_bound = (L**2 <= 2 * duration * E) & ((L**2 == 2 * duration * E) == steady)
STEADY = Witness(t0=0, t1=1, L=lambda t: t, E=lambda t: t / 2, d=1)

cauchy_schwarz = section.step(
    "lem-1.length",
    "Squared length is at most twice the duration times the energy",
    says="The bound holds for any path, with equality just when the speed is constant.",
    reading="The speed is a smooth function of time.",
    given=accounts,
    then=length_bound,
    example=STEADY,
    evidence=[Proof()],
)

lemma_1 = section.lemma(
    "lem-1",
    "Paths of least energy are shortest geodesics at constant speed",
    says="Stationary paths of the energy are geodesics of constant speed. If d is the distance between the endpoints, "
    "energy is at least d² over twice the duration, with equality just for shortest paths at constant speed.",
    given=[positive_definite(g), *accounts, 0 <= distance, distance <= L],
    then=geodesic_equation
    & speed_is_kept
    & length_bound
    & (distance**2 <= 2 * duration * E)
    & ((distance**2 == 2 * duration * E) == ((L == distance) & steady)),
    scope=f"{DIMENSIONS}, and paths whose speed is smooth",
    uses=[d4],
    steps=[stationary_is_geodesic, cauchy_schwarz],
    example=FLAT.but(STEADY.values),
    evidence=[Proof(stationary_is_geodesic, cauchy_schwarz)],
)
