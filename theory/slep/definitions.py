"""Definitions 1 to 13, and the claims made in passing inside them."""

from ...kernel.authoring import (
    H, I, Proof, Term, Witness, all_of, derivative, exp, forall, implies, ite, log, notation, random_variables, real,
    reals, sequence, smooth, sqrt, summation,
)  # fmt: skip
from .decoders import ALPHABETS, coin, decoder, fisher, observations, regular, x
from .dynamics import hamiltonian, kinetic, onsager_machlup
from .laws import F, entropy, has_volume, i, is_density, listed
from .manifold import (
    DIMENSIONS, FLAT, LINE, SPACE, Metric, determinant, moved, positive_definite, pulled_back, squared_norm, vector,
    volume,
)  # fmt: skip
from .paper import slep
from .setting import COIN, r1, r2, r4, s1
from .textbook import staying

section = slep.section("4.4 Definitions")
(z,), V, value = LINE.z, LINE.field("V"), real("value")
p = decoder(z)
LINE_COIN = FLAT.but(m=2, p=lambda x, z: coin(x, z))

d1 = section.definition(
    "d1",
    "Latent coordinates, decoder and encoders",
    says="Each latent point z gives a law of observations, and each encoder roughly inverts that decoder.",
    then=forall(observations, p >= 0) & (summation(observations, p) == 1),
    uses=[s1],
    example=LINE_COIN,
    non_example=LINE_COIN.but(p=1),
)

# Geometry

xi = vector("xi", 3)
pre_metric = fisher(decoder(*SPACE.z), tuple(SPACE.z))
score_along = sum(xi[k] * derivative(log(decoder(*SPACE.z)), SPACE.z[k]) for k in SPACE.axes)
mean_square_score = summation(observations, decoder(*SPACE.z) * score_along**2)
symmetric = all_of(pre_metric.matrix[j][k] == pre_metric.matrix[k][j] for j in SPACE.axes for k in range(j))
DIRECTION = COIN.but(xi1=1, xi2=0, xi3=0)

semidefinite = section.step(
    "d2.semidefinite",
    "The pre-metric is symmetric and positive semidefinite",
    says="The squared length of a direction is the mean square of the score along it.",
    given=[r1],
    then=symmetric & (squared_norm(pre_metric, xi) == mean_square_score) & (squared_norm(pre_metric, xi) >= 0),
    scope=f"{ALPHABETS}, and up to 3 latent coordinates",
    example=DIRECTION,
    evidence=[Proof(squared_norm(pre_metric, xi) == mean_square_score, mean_square_score >= 0)],
)

information = fisher(p, (z,)).matrix[0][0]

d2 = section.definition(
    "d2",
    "The covariance of the score is a pre-metric (Eq. 7)",
    says="The pre-metric at z is the covariance of the gradient of the decoder's log-likelihood.",
    then=value == information,
    uses=[r1],
    hides=[semidefinite],
    example=LINE_COIN.but(value="1/4"),
    non_example=LINE_COIN.but(value=1),
)

start, end = reals("z0 z1")
same_law = forall(observations, decoder(start) == decoder(end))


@notation(r"{0} \sim {1}")
def on_one_leaf(first: Term, second: Term) -> Term:
    return forall(z, implies((first <= z) & (z <= second), information == 0))


no_length_no_change = section.step(
    "d3.null",
    "Where Fisher information is zero, no probability changes",
    says="The information is a sum of squares, one for each observation, so it is zero only if each is.",
    given=[regular(p, [z]), on_one_leaf(start, end)],
    then=forall([z, observations], implies((start <= z) & (z <= end), derivative(p, z) == 0)),
    scope=ALPHABETS,
    example=LINE_COIN.but(p="1/2", z0=0, z1=1),
    evidence=[Proof(information == 0, p > 0, p * derivative(log(p), z) * derivative(log(p), z) <= 0)],
)

one_leaf_one_law = section.repair(
    "d3.fixed",
    "Points of one null leaf give the same observations",
    says="If a curve has zero Fisher length, the decoder gives the same law at both its ends. The converse is dropped.",
    reading="z is the parameter of the curve, so the latent space may have any dimension.",
    given=[regular(p, [z]), start <= end, on_one_leaf(start, end)],
    then=same_law,
    scope=ALPHABETS,
    example=LINE_COIN.but(p="1/2", z0=0, z1=1),
    evidence=[Proof(no_length_no_change, staying.at(f=lambda z: decoder(z), a=start, b=end))],
)


def _compass(x: Term, z: Term) -> Term:
    """Three outcomes, whose log-odds go twice round a circle as z runs along the line."""
    east, north = 1 - 8 * z**2 / (z**2 + 1) ** 2, 4 * z * (z**2 - 1) / (z**2 + 1) ** 2
    return (ite(x == 1, 1, 0) * exp(east) + ite(x == 2, 1, 0) * exp(north) + ite(x == 3, 1, 0)) / (
        exp(east) + exp(north) + 1
    )


one_law_one_leaf = section.step(
    "d3.converse",
    "Points that give the same observations lie on one null leaf",
    says="Two latent points at which the decoder has the same law are joined by a curve of zero Fisher length.",
    reading="With one latent coordinate the only curve between two points is the interval between them.",
    note="The decoder's law goes round a circle, and is the same at z = -1 and z = 1, and indeed at each z and -1/z. "
    "It never stops moving, so there is no null direction, Assumption 2 holds with leaves that are single points, and "
    "the two points are different semantic states that no observation can tell apart.",
    given=[regular(p, [z]), start <= end, same_law],
    then=on_one_leaf(start, end),
    evidence=[Witness(m=3, p=_compass, z0=-1, z1=1)],
    repair=one_leaf_one_law,
)

d3 = section.definition(
    "d3",
    "The semantic manifold is the quotient by null leaves",
    says="Two latent points are one semantic state if a null leaf joins them, which is said to be the same as their "
    "giving the same law of observations.",
    reading="The local observation law is the decoder's, as in the proof of Theorem 1.",
    note="The two descriptions differ: a decoder that winds round gives one law at points that no leaf joins. So a "
    "semantic state is not a class of indistinguishable points. The quotient by leaves is sound, and the theorems use "
    "only the direction that holds, so they cite the repair.",
    then=on_one_leaf(start, end),
    uses=[r2],
    hides=[one_law_one_leaf],
    steps=[one_law_one_leaf],
    repair=one_leaf_one_law,
    example=LINE_COIN.but(p="1/2", z0=0, z1=1),
    non_example=LINE_COIN.but(z0=0, z1=1),
)

d4 = section.definition(
    "d4",
    "Kinetic energy, distance, path energy and geodesics (Eq. 8)",
    says="Kinetic energy is half the squared speed, path energy is its integral, and a geodesic is a stationary point "
    "of path energy between fixed ends.",
    then=value == kinetic(LINE),
    example=FLAT.but(g=4, v=3, value=18),
    non_example=FLAT.but(g=4, v=3, value="9/2"),
)

# A second chart, whose coordinates w are sent to z = phi(w).
w = vector("w", 3)
phi = [smooth(f"phi{k + 1}", 3)(*w) for k in SPACE.axes]
jacobian = determinant([[derivative(component, each) for each in w] for component in phi])
old_chart = Metric("g", w, [[moved(entry, SPACE.z, phi) for entry in row] for row in SPACE.matrix])
new_chart = Metric("g'", w, pulled_back(old_chart.matrix, phi, w))
RESCALED = FLAT.but(w1=0, w2=0, w3=0, phi1=lambda a, b, c: 2 * a, phi2=lambda a, b, c: b, phi3=lambda a, b, c: c)

before, after, factor = reals("D D' J")

root_scales = section.step(
    "d5.root",
    "A square factor leaves a square root as its absolute value",
    says="If a positive determinant is multiplied by J², its square root is multiplied by the size of J.",
    given=[before > 0, factor != 0, after == factor**2 * before],
    then=(after > 0) & (sqrt(after) == abs(factor) * sqrt(before)),
    example=Witness({"D'": 4}, D=1, J=-2),
    evidence=[Proof()],
)

volume_is_invariant = section.step(
    "d5.invariant",
    "Riemannian volume does not depend on the chart",
    says="Under a change of chart the volume factor is multiplied by the Jacobian, as a density must be.",
    given=[positive_definite(old_chart), jacobian != 0],
    then=(determinant(new_chart.matrix) > 0) & (volume(new_chart) == abs(jacobian) * volume(old_chart)),
    scope=DIMENSIONS,
    example=RESCALED,
    evidence=[
        Proof(root_scales.at({before: determinant(old_chart.matrix), after: determinant(new_chart.matrix)}, J=jacobian))
    ],
)

d5 = section.definition(
    "d5",
    "Riemannian volume is the reference measure",
    says="The measure of a region is the integral of the square root of the metric's determinant.",
    then=value == volume(LINE),
    hides=[volume_is_invariant],
    example=FLAT.but(g=4, value=2),
    non_example=FLAT.but(g=4, value=4),
)

# Potential and energy


@notation(r"V\left({0}; {1}\right)")
def potential(point: Term, data: Term) -> Term:
    return summation(observations, data * -log(decoder(point)))


d6 = section.definition(
    "d6",
    "The potential is the decoder's mean log-loss on the local data (Eq. 9)",
    says="V at z is the mean of minus the decoder's log-likelihood, over the data met near z.",
    reading="The local data are taken to be the same all along a null leaf, which V needs to be a function on the "
    "quotient.",
    then=value == potential(z, smooth("D", 2)(x, z)),
    uses=[r4],
    example=LINE_COIN.but(D="1/2", value=log(2)),
    non_example=LINE_COIN.but(D="1/2", value=0),
)


@notation(r"I\left[{0}\right]")
def self_information(density: Term) -> Term:
    return -log(density)


d7 = section.definition(
    "d7",
    "Self-information relative to the volume measure",
    says="The self-information of a state is minus the logarithm of its density per unit of Riemannian volume.",
    then=value == self_information(real("q")),
    example=Witness(q="1/2", value=log(2)),
    non_example=Witness(q="1/2", value=1),
)

V_ref = real("V_ref")


@notation(r"\hat E\left[{0}\right]")
def normalised(energy: Term) -> Term:
    return energy / V_ref


d8 = section.definition(
    "d8",
    "Normalised energy and the Hamiltonian (Eq. 10)",
    says="Energy is reported as a multiple of a baseline's. The Hamiltonian adds to V half the squared norm of the "
    "momentum.",
    reading="The energy E_S of a path is kinetic energy plus V, as in the proof of Theorem 7.",
    then=(real("E") == normalised(V)) & (value == hamiltonian(LINE, V, [real("p")])),
    example=FLAT.but(g=2, V=3, V_ref=6, p=2, E="1/2", value=4),
    non_example=FLAT.but(g=2, V=3, V_ref=6, p=2, E="1/2", value=7),
)

# Utility

state, future, action, reached = random_variables("Z X A Y")

no_empowerment = section.step(
    "d9.no-actions",
    "With no choice of action, empowerment is zero",
    says="Actions that never vary carry no information about the state reached, so Eq. 12 agrees with its convention.",
    given=[H(action) == 0],
    then=I(action, reached) == 0,
    example=Witness(A=[0, 0], Y=[0, 1]),
    evidence=[Proof()],
)

d9 = section.definition(
    "d9",
    "Utility has four channels: prediction, control, communication and reasoning (Eqs. 11-14)",
    says="A state is useful if it tells of the future, lets actions steer it, survives transmission with little "
    "distortion, and improves under the internal update.",
    reading="The term shows the first two channels in nats, for an ensemble and one policy. Theorem 10 states the "
    "third.",
    then=(real("U_pred") == log(2) * I(state, future)) & (real("U_ctrl") == log(2) * I(action, reached)),
    hides=[no_empowerment],
    example=Witness(Z=[0, 1], X=[0, 1], A=[0, 0], Y=[0, 1], U_pred=log(2), U_ctrl=0),
    non_example=Witness(Z=[0, 1], X=[0, 0], A=[0, 0], Y=[0, 1], U_pred=log(2), U_ctrl=0),
)

# Free energy, learning and paths

q, level = sequence("q")(i), sequence("V")(i)
EVEN = Witness(n=2, mu=1, q="1/2", V=listed(0, 2), T=1)

d10 = section.definition(
    "d10",
    "Entropy and free energy of a density (Eq. 15)",
    says="Free energy is the mean potential less the temperature times the entropy, both taken relative to volume.",
    then=has_volume & is_density(q) & (real("S") == entropy(q)) & (value == F(q, level)),
    example=EVEN.but(S=log(2), value=1 - log(2)),
    non_example=EVEN.but(S=log(2), value=1 + log(2)),
)

t, s = reals("t s")

d11 = section.definition(
    "d11",
    "Inference time t and learning time s",
    says="The latent state moves in inference time, while the parameters move only in learning time.",
    then=forall([s, t], derivative(smooth("theta", 2)(s, t), t) == 0),
    example=Witness(theta=lambda s, t: s**2),
    non_example=Witness(theta=lambda s, t: s + t),
)

theta, cost = real("theta"), smooth("C")

d12 = section.definition(
    "d12",
    "The computational cost C of a model",
    says="C is a cost, such as description length, that depends on the parameters and not on the path of inference.",
    reading="It is not negative, as the proof of Theorem 8 says.",
    then=forall(theta, cost(theta) >= 0),
    uses=[d8],
    example=Witness(C=lambda theta: theta**2),
    non_example=Witness(C=lambda theta: theta),
)

d13 = section.definition(
    "d13",
    "The Onsager-Machlup action (Eq. 16)",
    says="A path's action is the integral of its squared departure from the drift, over 4T, plus a correction R for "
    "divergence and curvature.",
    reading="The term is the leading integrand. R is the integral of a function of position alone.",
    then=value == onsager_machlup(LINE, V),
    example=FLAT.but(V=lambda z: z**2, z=1, v=-2, value=0),
    non_example=FLAT.but(V=lambda z: z**2, z=1, v=2, value=0),
)
