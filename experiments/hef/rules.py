"""From an instrument's readings to an outcome. Simulated and real data go through the same functions."""

from collections.abc import Iterable, Sequence

from ...numerics.intervals import Interval, wilson
from ..study import Json, Outcome

ALPHA = 0.05
RHO = -0.3  # the threshold of the paper's protocol 3
SMALL_GAP = 0.2  # in standard deviations of gene sharing
SHARP = 2.0  # an odds ratio
INVERSE = (-1.5, -0.5)  # exponents that pass for inverse proportion
SMALL_GAIN = 0.02  # bits
SAME_PLACE = 1.5  # a ratio of capacities
BUMP = 1.1  # a ratio of losses


def _outcome(supported: bool, failed: bool) -> Outcome:
    return "supported" if supported else "failed" if failed else "inconclusive"


def potency_outcome(gain: Interval, by_discretisation: Sequence[Interval]) -> Outcome:
    return _outcome(
        gain.low > 0 and all(each.estimate > 0 for each in by_discretisation),
        gain.high < SMALL_GAIN and all(each.low <= 0 for each in by_discretisation),
    )


def correlation_outcome(traits: Sequence[Json]) -> Outcome:
    return _outcome(
        any(Interval(*trait["rho"]).estimate < RHO and trait["rho_p"] < ALPHA / len(traits) for trait in traits),
        all(Interval(*trait["rho"]).low > RHO for trait in traits),
    )


def gap_outcome(traits: Sequence[Json]) -> Outcome:
    return _outcome(
        any(Interval(*trait["gap"]).estimate > 0 and trait["gap_p"] < ALPHA / len(traits) for trait in traits),
        all(Interval(*trait["gap"]).high < SMALL_GAP for trait in traits),
    )


def assay_outcome(assay: Json) -> Outcome:
    odds = [Interval(*jump["odds_ratio"]) for jump in assay["jumps"]]
    return _outcome(any(each.low > 1 and each.estimate >= SHARP for each in odds), all(o.high < SHARP for o in odds))


def timescale_outcome(exponent: Interval) -> Outcome:
    least, most = INVERSE
    return _outcome(
        least < exponent.low and exponent.high < most,
        not exponent.low <= -1 <= exponent.high and not least < exponent.estimate < most,
    )


def descent_outcome(surface: Json) -> Outcome:
    bumps = [Interval(*surface[name]) for name in ("model_bump", "sample_bump", "epoch_bump")]
    early, shift = Interval(*surface["early_bump"]), Interval(*surface["peak_shift"])
    together = 1 / SAME_PLACE < shift.low and shift.high < SAME_PLACE
    apart = shift.high < 1 / SAME_PLACE or shift.low > SAME_PLACE
    return _outcome(
        all(bump.low > BUMP for bump in bumps) and early.high < BUMP and together,
        any(bump.high < BUMP for bump in bumps) or early.low > BUMP or apart,
    )


def controlled(outcome: Outcome, controls_hold: bool) -> Outcome:
    """An instrument that fails its controls decides nothing."""
    return outcome if controls_hold else "inconclusive"


def shares(outcomes: Iterable[Outcome]) -> dict[str, Interval]:
    """How often simulations were supported and failed."""
    seen = list(outcomes)
    return {outcome: wilson(seen.count(outcome), len(seen)) for outcome in ("supported", "failed")}
