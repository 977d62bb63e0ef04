"""The causal emergence theorem, parts (i) to (iii), and its corollary (section 6.2 and S9.2)."""

from ...kernel.authoring import (
    Function, H, I, Proof, Term, Witness, forall, integer, notation, random_variables, summation,
)  # fmt: skip
from .effective_information import (
    A1_TO_A6,
    ASSUMED,
    CROSSING,
    CROWDED,
    ECHO,
    ERASURE,
    STATES,
    below,
    converging,
    effective_information,
    gain,
    lists_states,
    m,
    macro,
    micro,
    n,
    nda,
    noise,
    noise_at,
    non_degenerate,
    output_entropy,
    section,
    selects,
    surprise,
    transition,
    v,
    w,
    x,
)  # fmt: skip
from .model import alpha, beta, budget, each_mechanism, f, phi
from .paper import hef

supplement = hef.section("S9 Causal emergence")
delta = integer("delta")


@notation()
def lower_bound(after: Function) -> Term:
    """The right-hand side of (5) and (8)."""
    return noise(w, micro) - (output_entropy(w, micro) - output_entropy(after, macro))


alone = forall(each_mechanism, (beta == alpha) | (v(beta) == 0)) & (summation(each_mechanism, v(beta)) == 1)

certain = section.step(
    "thm-6.1.i.one-state",
    "One mechanism makes a certain transition",
    says="If all the weight is on one mechanism, the output of any state has no entropy.",
    given=[alone],
    then=forall(phi, noise_at(v, phi) == 0),
    evidence=[
        Proof(
            transition(v, phi, f(alpha, phi)) == 1,
            forall(each_mechanism, v(beta) * surprise(transition(v, phi, f(beta, phi))) == 0),
        )
    ],
    example=ECHO,
)

noiseless = noise(v, macro) == 0
ALONE = "Below E_c only the cheapest mechanism is affordable, as section 6.1 says of this regime."

no_noise = section.theorem(
    "thm-6.1.i",
    "Below E_c there is no causal noise",
    says="Under A1 to A6 and a budget below E_c, the output of the transition is certain once its input is known.",
    reading=f"{ALONE} {STATES}",
    note="It holds because one mechanism acts alone. With E_c as equation (2) defines it, several may be affordable.",
    given=[converging()],
    then=noiseless,
    evidence=[Proof(alone, certain, forall(m.between(1, n(macro)), noise_at(v, x(macro, m)) == 0))],
    example=ECHO,
    uses=[*A1_TO_A6, "claim-regimes", "def-6.1"],
    steps=["claim-regimes", certain],
    other_readings=["thm-6.1.i.equation-2"],
)

section.reading(
    "thm-6.1.i.equation-2",
    "No causal noise below the E_c of equation (2)",
    says="Under any budget below the E_c of equation (2), a draw among the affordable mechanisms leaves no noise.",
    note="Three mechanisms with different outputs are affordable below E_c. Equal weights leave 1.58 bits of noise.",
    given=[*below, lists_states(macro), selects(v, budget)],
    then=noiseless,
    evidence=[CROWDED.but(v={1: "1/3", 2: "1/3", 3: "1/3"})],
    repair=no_noise,
)

supplement.theorem(
    "thm-s9.1.i",
    "Restated: no causal noise below E_c",
    says="Theorem 6.1(i), with NDA among the hypotheses.",
    reading=f"{ALONE} {STATES}",
    given=[*CROSSING, nda],
    then=noiseless,
    evidence=[Proof(no_noise, noiseless)],
    example=ERASURE,
    uses=[*A1_TO_A6, "claim-regimes"],
    steps=["claim-regimes"],
    other_readings=["thm-6.1.i.equation-2"],
)

# Term (B) of the proof is granted to be positive: the mechanisms do compete before the crossing.
EMERGING = (*ASSUMED, *CROSSING, nda, noise(w, micro) > 0)
TIE = (
    "The cheapest mechanism sends three states to A, A, B, and its rival sends them to C, C, D. A coin toss between the "
    "two adds a bit of noise and loses no information. So NDA holds with equality, and EI is 0.918 bits on both sides."
)

section.step(
    "thm-6.1.ii.strict",
    "Positive noise makes the inequality strict",
    says="From (A) ≥ -(B) and (B) > 0 it follows that (A) + (B) > 0.",
    note="(B) has already been spent in offsetting (A). Here (A) = -1 and (B) = 1.",
    given=EMERGING,
    then=(output_entropy(v, macro) - output_entropy(w, micro)) + noise(w, micro) > 0,
    evidence=[ECHO],
    repair="thm-6.1.ii.fixed",
)

for where, label, title in (
    (section, "thm-6.1.ii", "Under NDA, effective information strictly increases"),
    (supplement, "thm-s9.1.ii", "Restated: effective information strictly increases"),
):
    where.theorem(
        label,
        title,
        says="Under A1 to A6 and NDA, effective information is strictly higher after the crossing than at level 1.",
        reading=f"{STATES} The noise before the crossing is taken to be positive.",
        note=f"{TIE} Only strictness fails: the gain is never negative.",
        given=EMERGING,
        then=gain(w) > 0,
        evidence=[ECHO],
        uses=["def-6.1", "def-6.2", no_noise],
        steps=["thm-6.1.ii.strict"],
        repair="thm-6.1.ii.fixed",
    )

never_falls = section.repair(
    "thm-6.1.ii.fixed",
    "Under NDA, effective information does not fall",
    says="Under NDA, effective information after the crossing is at least that of level 1.",
    note="With no noise left, NDA says this in other words. For a cause of a strict gain, see thm-6.1.ii.structural.",
    given=[*CROSSING, nda],
    then=gain(w) >= 0,
    evidence=[Proof(no_noise, noiseless)],
    example=ERASURE,
)

section.repair(
    "thm-6.1.ii.strict-nda",
    "Under a strict NDA, effective information rises",
    says="If the inequality of NDA against level 1 is strict, so is the gain.",
    given=[*CROSSING, output_entropy(v, macro) > effective_information(w, micro)],
    then=gain(w) > 0,
    evidence=[Proof(no_noise, noiseless)],
    example=ERASURE,
)

R, pre, post = random_variables("R Y_pre Y_post")

section.repair(
    "thm-6.1.ii.structural",
    "Effective information rises when the competition only blurs the cheapest mechanism",
    says=(
        "Let the output after the crossing be a function of the input, and the output before it a noisy copy of that. "
        "The gain is then the entropy of the one given the other, and is positive unless the noise can be undone."
    ),
    note="This needs no NDA. Both transitions act on the same input R.",
    given=[H(post, given=R) == 0, I(R, pre, given=post) == 0, H(post, given=pre) > 0],
    then=(I(R, post) - I(R, pre) == H(post, given=pre)) & (I(R, post) > I(R, pre)),
    example=Witness(R=[0, 0, 1, 1], Y_post=[0, 0, 1, 1], Y_pre=[0, 2, 1, 2]),
)

for where, label, title, reading in (
    (section, "thm-6.1.iii", "The bound (5) on the gain is positive under NDA", STATES),
    (
        supplement,
        "thm-s9.1.iii",
        "Restated: a positive bound on the gain",
        f'{STATES} The last "pre" is read as "post".',
    ),
):
    where.theorem(
        label,
        title,
        says="The gain is at least the noise removed less the output entropy lost, and under NDA that is positive.",
        reading=reading,
        note=f"The first inequality is true, and is an equality. The bound need not be positive. {TIE}",
        given=EMERGING,
        then=(gain(w) >= lower_bound(v)) & (lower_bound(v) > 0),
        evidence=[ECHO],
        uses=["def-6.2", label.replace("iii", "ii")],
        steps=["thm-6.1.ii.strict"],
        repair="thm-6.1.iii.fixed",
    )

exact_gain = section.repair(
    "thm-6.1.iii.fixed",
    "The gain equals the bound (5)",
    says="The gain is exactly the noise removed less the output entropy lost.",
    note="Under NDA it is at least zero: see thm-6.1.ii.fixed.",
    given=CROSSING,
    then=gain(w) == lower_bound(v),
    evidence=[Proof(no_noise, noiseless)],
    example=ERASURE,
)

ESTIMATOR = "The paper gives no formula for the estimate from gradient variance, so only the inequality is checked."

for where, label, title, reading, others in (
    (section, "cor-6.2", "The lower bound (8) on the gain", ESTIMATOR, []),
    (
        supplement,
        "cor-s9.2",
        "Restated: the lower bound on the gain",
        f'{ESTIMATOR} The last "pre" is read as "post".',
        ["cor-s9.2.as-printed"],
    ),
):
    where.corollary(
        label,
        title,
        says="The gain is at least the noise before the crossing, less the fall in output entropy.",
        reading=reading,
        note="The two sides are equal, so the bound is no easier to measure than the gain. The noise alone is no bound.",
        given=CROSSING,
        then=gain(w) >= lower_bound(v),
        evidence=[Proof(no_noise, noiseless)],
        example=ERASURE,
        uses=["thm-6.1.iii" if where is section else "thm-s9.1.iii"],
        other_readings=others,
    )

supplement.reading(
    "cor-s9.2.as-printed",
    'The bound with "pre" in both entropies',
    says="The gain is at least the noise at level 1, less the fall in the random transition's output entropy.",
    note="When the two levels have the same states this says that the gain is at least the noise: 0 ≥ 1 here.",
    given=EMERGING,
    then=gain(w) >= lower_bound(w),
    evidence=[ECHO],
    repair="cor-s9.2",
)

section.remark(
    "claim-ei-gain",
    "The gain equals the noise removed",
    says="The summary in section 1.3: under NDA, the gain in effective information is the causal noise eliminated.",
    reading=STATES,
    note=(
        "Removing noise also removes output entropy. If the rival mechanism forgets its input and is drawn half the "
        "time, one bit of noise goes and the gain is 0.459 bits."
    ),
    given=EMERGING,
    then=gain(w) == noise(w, micro),
    evidence=[ERASURE],
    uses=["def-6.1", "def-6.2"],
    steps=["claim-ei-gain.entropy"],
    repair=exact_gain,
)

section.step(
    "claim-ei-gain.entropy",
    "The crossing costs no output entropy",
    says="The bracket in (5) is not positive, so it can be left out.",
    note="The output entropy falls from 1.459 bits to 0.918.",
    given=EMERGING,
    then=output_entropy(w, micro) <= output_entropy(v, macro),
    evidence=[ERASURE],
    repair=exact_gain,
)

section.remark(
    "rem-11",
    "NDA is necessary for a gain",
    says="If effective information rises across E_c, then the inequality of NDA holds.",
    reading="NDA is taken against level 1, as the proofs use it. That it holds in the four instantiations is conjecture.",
    given=[*CROSSING, gain(w) > 0],
    then=non_degenerate(w, micro),
    evidence=[Proof(no_noise, noiseless)],
    example=ERASURE,
    uses=["def-6.2", "lem-s6.1"],
)

section.remark(
    "rem-12",
    "Comparison with Hoel's causal emergence",
    says="The theorem is said to differ from Hoel's in deriving its coarse-graining, its threshold and a bound.",
    informal="It compares two pieces of work. The threshold and the bound that it mentions are audited as Theorem 6.1.",
    uses=["thm-6.1.ii", "thm-6.1.iii"],
)
