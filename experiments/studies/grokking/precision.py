"""Does mixed precision move the results? The other grokking studies may use it only if this one is supported."""

from dataclasses import replace
from math import exp, log

from ....numerics.intervals import Interval, student
from ...study import Finding, Job, Json, Request, Run, Study
from . import design, figures
from .runs import TOO_FEW, delay, outcome, summarise, where

RATIO, POINTS = 1.2, 0.03
CELL = ("p", "frac", "weight_decay", "seed")

RULE = (
    "The paper does not state its precision. Pair fp32 and mixed runs of the same seed: 5 seeds in each of 3 cells. "
    f"Supported if the interval for the geometric mean ratio of grokking steps lies within a factor {RATIO} of 1, and "
    f"that for the mean difference in test accuracy at detection within {POINTS}. Failed if either lies wholly outside."
)


def _jobs(request: Request) -> list[Job]:
    full = [run for p, frac, decay in design.PAIRED for run in design.cells([p], [frac], [decay], range(5))]
    mixed = [replace(run, precision="mixed", after_grokking=1_000, log_every=10) for run in full]
    return design.jobs(request, full + mixed)


def _condense(finished: list[Run]) -> Json:
    runs = [summarise(run) for run in finished]
    pairs = [
        (full, where(runs, precision="mixed", **{name: full[name] for name in CELL})[0])
        for full in where(runs, precision="fp32")
    ]

    def difference(reading: str) -> Interval | None:
        gaps = [mixed[reading] - full[reading] for full, mixed in pairs if full[reading] and mixed[reading]]
        return student(gaps) if len(gaps) > 1 else None

    return {
        "delays": [[delay(run) for run in pair] for pair in pairs],
        "censored": sum(run["grokked_at"] is None for run in runs),
        "ratio": [exp(x) for x in student([log(delay(mixed) / delay(full)) for full, mixed in pairs])],
        "at_detection": difference("at_detection"),
        "later": difference("later"),
    }


def _decide(record: Json) -> dict[str, Finding]:
    if not record["later"]:
        return {"hef:protocol-grokking": TOO_FEW}
    ratio, gap, later = (Interval(*record[name]) for name in ("ratio", "at_detection", "later"))
    within = 1 / RATIO < ratio.low and ratio.high < RATIO and -POINTS < gap.low and gap.high < POINTS
    outside = ratio.high < 1 / RATIO or ratio.low > RATIO or gap.high < -POINTS or gap.low > POINTS
    measured = (
        f"Over {len(record['delays'])} pairs ({record['censored']} runs censored), mixed precision multiplies the "
        f"grokking step by {ratio:.2f}. It changes test accuracy by {gap:+.3f} at detection and by {later:+.3f} later."
    )
    return {"hef:protocol-grokking": Finding(outcome(within, outside), measured, "Precision is not stated.")}


STUDY = Study(
    id="grokking-precision",
    title="Grokking in fp32 and in mixed precision, seed by seed",
    rules={"hef:protocol-grokking": RULE},
    minutes=9,
    jobs=_jobs,
    condense=_condense,
    decide=_decide,
    draw=lambda record: {"hef:protocol-grokking": figures.paired(record["delays"])},
    notes="Needs a CPU with native bfloat16. The pairs are at p = 23 and 31; larger moduli were not paired. A fourth "
    "cell (p = 41, decay 3) was dropped for its cost, after the other pairs were seen and before any of its own was. "
    "A censored run enters at its cap.",
)
