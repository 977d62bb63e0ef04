"""Argument B: training near its fixed point, under gradient descent and under AdamW (S7.3 and remark 24)."""

from ...kernel.authoring import (
    INT, Induction, Proof, REAL, Term, Witness, exact, forall, function, implies, integers, ite, minimum, notation,
    reals, sequence, sqrt, summation,
)  # fmt: skip
from .paper import hef

section = hef.section("S7 Contraction in neural networks")

n, i, t = integers("n i t")
eta, decay, M, radius, c = reals("eta lambda M rho c")
W, gradient = function("W", INT, INT, REAL), function("g", INT, INT, REAL)  # by step, then coordinate
W_star, curvature, a, b, e = map(sequence, ("W_star", "h", "a", "b", "e"))
coordinates = i.between(1, n)


@notation(r"\lVert {0} \rVert")
def length(entry: Term) -> Term:
    """The Euclidean norm of the vector with this entry at i."""
    return sqrt(summation(coordinates, entry**2))


@notation(r"\delta W_{{0},{1}}")
def perturbation(t: Term, i: Term) -> Term:
    return W(t, i) - W_star(i)


@notation(r"r_{{0},{1}}")
def remainder(t: Term, i: Term) -> Term:
    """What the task gradient has beyond its first-order expansion at W*, where it equals -λW*."""
    return gradient(t, i) + decay * W_star(i) - curvature(i) * perturbation(t, i)


def error(t: Term) -> Term:
    return length(perturbation(t, i))


def at_every_step(condition: Term) -> Term:
    return forall(t, implies(t >= 0, condition))


section.definition(
    "def-s7.2",
    "Perturbation from the fixed point",
    says="δW_t is the weights at step t less the weights W* of the fixed point. It vanishes when the run is at W*.",
    then=error(t) == 0,
    example=Witness(n=2, t=0, W=1, W_star=1),
    non_example=Witness(n=2, t=0, W=1, W_star=0),
)

triangle = section.textbook(
    "minkowski",
    "The triangle inequality for the Euclidean norm",
    says="The length of a sum of two vectors is at most the sum of their lengths.",
    source="Minkowski's inequality: Hardy, Littlewood and Pólya, Inequalities, section 2.11",
    then=length(a(i) + b(i)) <= length(a(i)) + length(b(i)),
)

dominated = section.step(
    "thm-s7.4.coordinates",
    "A bound on each coordinate bounds the length",
    says="If no coordinate of a is larger than c times that of b, neither is its length.",
    given=[c >= 0, forall(coordinates, a(i) ** 2 <= c**2 * b(i) ** 2)],
    then=length(a(i)) <= c * length(b(i)),
    evidence=[Proof(summation(coordinates, a(i) ** 2) <= c**2 * summation(coordinates, b(i) ** 2))],
    example=Witness(n=2, a=1, b=2, c="1/2"),
)

descent = [
    eta > 0,
    (decay > 0) & (eta * decay <= 1),
    M >= 0,
    forall(coordinates, (curvature(i) >= 0) & (eta * (decay + curvature(i)) <= 1)),
    at_every_step(forall(coordinates, W(t + 1, i) == W(t, i) - eta * (gradient(t, i) + decay * W(t, i)))),
    at_every_step(implies(error(t) <= radius, length(remainder(t, i)) <= M * error(t) ** 2)),
]
next_bound = (1 - eta * decay) * error(t) + eta * M * error(t) ** 2
one_step = at_every_step(implies(error(t) <= radius, error(t + 1) <= next_bound))
EIGENBASIS = (
    "Coordinates are taken along the eigenvectors of the Hessian at W*, whose eigenvalues are h. The O term is a "
    "Taylor remainder of at most M‖δW‖² within the radius ρ."
)
settling = Witness(
    {decay: 1},
    n=1,
    eta="1/2",
    M=0,
    rho=1,
    h=1,
    W_star=0,
    W=lambda t, i: ite(t == 0, 1, 0),
    g=lambda t, i: ite(t == 0, 1, 0),
)


def linear_part(i: Term) -> Term:
    return (1 - eta * (curvature(i) + decay)) * perturbation(t, i)


def higher_part(i: Term) -> Term:
    return -eta * remainder(t, i)


shrinks = section.step(
    "thm-s7.4.one-step",
    "One step of gradient descent near the minimum",
    says="Within the radius, a step multiplies the perturbation by at most 1 - ηλ, up to a quadratic term.",
    reading=EIGENBASIS,
    given=descent,
    then=one_step,
    evidence=[
        Proof(
            forall(coordinates, perturbation(t + 1, i) == linear_part(i) + higher_part(i)),
            dominated.at(a=lambda i: perturbation(t + 1, i), b=lambda i: linear_part(i) + higher_part(i), c=1),
            dominated.at(a=linear_part, b=lambda i: perturbation(t, i), c=1 - eta * decay),
            dominated.at(a=higher_part, b=lambda i: remainder(t, i), c=eta),
            triangle.at(a=linear_part, b=higher_part),
            length(remainder(t, i)) <= M * error(t) ** 2,
            error(t + 1) <= (1 - eta * decay) * error(t) + eta * length(remainder(t, i)),
        )
    ],
    example=settling,
)

geometric = section.step(
    "thm-s7.4.iteration",
    "A shrinking step gives geometric decay",
    says="If a step inside the radius multiplies the error by at most c ≤ 1, a run that starts inside decays like c^t.",
    given=[
        c > 0,
        c <= 1,
        e(0) <= radius,
        at_every_step((e(t) >= 0) & implies(e(t) <= radius, e(t + 1) <= c * e(t))),
        t >= 0,
    ],
    then=(e(t) <= radius) & (e(t) <= c**t * e(0)),
    evidence=[Proof(Induction(t))],
    example=Witness(c="1/2", rho=1, e=0, t=1),
)

rate = 1 - eta * (decay - M * radius)

section.theorem(
    "thm-s7.4",
    "Near a minimum, perturbations decay exponentially",
    says=(
        "For gradient descent on a loss with an L2 penalty λ, near a minimum where the task Hessian is positive "
        "semidefinite, each step shrinks the perturbation by 1 - ηλ up to a quadratic term, and it decays exponentially."
    ),
    reading=f"{EIGENBASIS} The rate 1 - ηλ is the limit, as ρ shrinks, of the rate 1 - η(λ - Mρ) that is proved.",
    given=[*descent, M * radius < decay, rate > 0, error(exact(0)) <= radius, t >= 0],
    then=error(t + 1) <= minimum(next_bound, rate ** (t + 1) * error(exact(0))),
    evidence=[
        Proof(
            shrinks,
            at_every_step(implies(error(t) <= radius, error(t + 1) <= rate * error(t))),
            geometric.at(e=error, c=rate),
            geometric.at(e=error, c=rate, t=t + 1),
            error(t + 1) <= next_bound,
        )
    ],
    example=settling.but(t=1),
    uses=["def-s7.2"],
    steps=[shrinks, geometric],
)

# AdamW on one weight w, for a quadratic task loss with slope g* and curvature k at the fixed point w*.
w, w_star, g_star, k, epsilon, beta_1, beta_2, u = reals("w w_star g_star k epsilon beta_1 beta_2 u")


@notation(r"\operatorname{AdamW}")
def adamw(w: Term) -> Term:
    """One step from w, with the moments settled at their values at the fixed point."""
    g = g_star + k * (w - w_star)
    m, v = beta_1 * g_star + (1 - beta_1) * g, beta_2 * g_star**2 + (1 - beta_2) * g**2
    return w - eta * m / (sqrt(v) + epsilon) - eta * decay * w


at_rest = [
    (eta > 0) & (decay > 0) & (epsilon > 0),
    (beta_1 >= 0) & (beta_1 < 1) & (beta_2 >= 0) & (beta_2 < 1),
    (k >= 0) & (eta * (decay + k) <= 1),
    adamw(w_star) == w_star,
]
defaults = Witness(
    {decay: 1},
    eta="0.001",
    beta_1="0.9",
    beta_2="0.999",
    epsilon="1e-8",
    g_star="-1e-8",
    w_star="1/2",
    k=1,
    w="0.500000000001",
)

section.remark(
    "rem-23",
    "AdamW has the same decay",
    says="Near a fixed point, a step of AdamW multiplies the perturbation by at most 1 - ηλ.",
    reading="One weight, a convex quadratic loss, and the conditions of Theorem S7.4. The moments start at rest.",
    note=(
        "With the paper's η and λ, the usual β and ε, and a gradient of -1e-8 at the fixed point, a perturbation of "
        "1e-12 grows about 5,000-fold in one step, as does any smaller one. AdamW divides by the size of the gradient, "
        "so a small gradient makes the step more sensitive."
    ),
    given=at_rest,
    then=abs(adamw(w) - w_star) <= (1 - eta * decay) * abs(w - w_star),
    evidence=[defaults],
    uses=["thm-s7.4"],
    steps=["rem-23.negligible"],
)

section.step(
    "rem-23.negligible",
    "Near the fixed point only the decay term acts",
    says="At the fixed point, the adaptive term is small beside the decay term: at most half its size.",
    note="The two cancel there, so they have the same size. Decay alone would carry the weights to 0, away from W*.",
    given=at_rest,
    then=abs(adamw(w_star) - (1 - eta * decay) * w_star) <= eta * decay * abs(w_star) / 2,
    evidence=[defaults],
    repair="rem-23.fixed",
)

section.repair(
    "rem-23.fixed",
    "With its adaptive term frozen, AdamW decays at the rate 1 - ηλ",
    says="If the adaptive term keeps the value u that it has at the fixed point, a step scales δW by exactly 1 - ηλ.",
    given=[eta > 0, decay > 0, w_star - eta * u - eta * decay * w_star == w_star],
    then=(w - eta * u - eta * decay * w) - w_star == (1 - eta * decay) * (w - w_star),
    example=defaults.but(u="-1/2"),
)

section.remark(
    "rem-24.ratio",
    "At the fixed point the monitored ratio equals λ",
    says="Where the penalised loss is stationary, the norm of the task gradient is exactly λ times that of the weights.",
    note="So under gradient descent the ratio of Remark 24 tends to λ, and may do so from either side.",
    given=[decay > 0, forall(coordinates, gradient(t, i) + decay * W(t, i) == 0)],
    then=length(gradient(t, i)) == decay * length(W(t, i)),
    evidence=[
        Proof(
            forall(coordinates, gradient(t, i) ** 2 <= decay**2 * W(t, i) ** 2),
            forall(coordinates, gradient(t, i) ** 2 >= decay**2 * W(t, i) ** 2),
        )
    ],
    example=Witness({decay: 2}, n=2, t=0, W=1, g=-2),
)
