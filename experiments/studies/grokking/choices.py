"""Which findings depend on the initialisation and on AdamW's betas, neither of which the paper states?"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...study import Finding, Job, Json, Request, Run, Study
from . import accuracy, design, kink, norm, scaling
from .figures import panels
from .runs import listed, outcome, summarise, where

if TYPE_CHECKING:
    from matplotlib.figure import Figure

VARIANTS: dict[str, Json] = {"Weights at deviation 0.02": {"init": "normal"}, "Betas (0.9, 0.98)": {"beta2": 0.98}}
QUESTIONS = {"hef:e1": accuracy, "hef:e2": norm, "hef:e3": kink}
CAP = 6_000

BOTH = "Supported if so under both variants, failed if so under both, and otherwise inconclusive."
GRID = "For each variant, over 24 runs: p 23 and 31, fractions 0.5 and 0.6, decays 1 and 2, 3 seeds."
RULES = {claim: f"{GRID} {question.RULE} In all: {BOTH}" for claim, question in QUESTIONS.items()} | {
    "hef:e4": "For each variant, regress the log of the median grokking step on log p (31, 41, 53, 67; 3 seeds). "
    f"Supported if the slope's interval is negative and meets {scaling.SLOPE} ± {scaling.ERROR}, and failed if it does "
    f"not meet it. In all: {BOTH}"
}


def _jobs(request: Request) -> list[Job]:
    runs = []
    for variant in VARIANTS.values():
        runs += design.cells([23, 31], [0.5, 0.6], [1, 2], range(3), steps=CAP, **variant)
        runs += design.to_detection([31, 41, 53, 67], [0.4], [2], range(3), steps=CAP, **variant)
        runs += design.to_detection([97], [0.4], [4], range(2), steps=CAP // 3, **variant)
    return design.jobs(request, runs)


def _sets(runs: list[Json], variant: Json) -> tuple[list[Json], list[Json], list[Json]]:
    """A variant's grid, its scaling curve, and its runs at decay 4."""
    runs = where(runs, **variant)
    grid = [run for run in runs if run["frac"] > 0.4]
    return grid, where(runs, frac=0.4, weight_decay=2), where(runs, weight_decay=4)


def _condense(finished: list[Run]) -> Json:
    record: Json = {"runs": [summarise(run) for run in finished]}
    for name, variant in VARIANTS.items():
        grid, primes, _ = _sets(record["runs"], variant)
        record[name] = {claim: question.measure(grid) for claim, question in QUESTIONS.items()}
        record[name]["hef:e4"] = scaling.slope(primes)
    return record


def _slope(record: Json, name: str) -> Finding:
    measured, (_, _, strong) = record[name]["hef:e4"], _sets(record["runs"], VARIANTS[name])
    _, low, high = measured["slope"]
    misses = low > scaling.SLOPE + scaling.ERROR or high < scaling.SLOPE - scaling.ERROR
    words = f"{scaling.slope_in_words(measured)} Grokking steps at p = 97 and decay 4: {listed(strong)}."
    return Finding(outcome(scaling.slope_matches(measured), misses), words, f"{scaling.SLOPE} ± {scaling.ERROR}.")


def _together(findings: dict[str, Finding]) -> Finding:
    outcomes = {finding.outcome for finding in findings.values()}
    return Finding(
        outcome(outcomes == {"supported"}, outcomes == {"failed"}),
        " ".join(f"{name}: {finding.outcome}. {finding.measured}" for name, finding in findings.items()),
        max(finding.paper for finding in findings.values()),
        " ".join(f"{name}: {finding.controls}" for name, finding in findings.items() if finding.controls),
    )


def _decide(record: Json) -> dict[str, Finding]:
    return {
        claim: _together({name: question.decide(record[name][claim]) for name in VARIANTS})
        for claim, question in QUESTIONS.items()
    } | {"hef:e4": _together({name: _slope(record, name) for name in VARIANTS})}


def _draw(record: Json) -> dict[str, Figure]:
    (norms, norm_row), (slopes, slope_row) = panels(len(VARIANTS)), panels(len(VARIANTS))
    for (name, variant), left, right in zip(VARIANTS.items(), norm_row, slope_row, strict=True):
        grid, primes, _ = _sets(record["runs"], variant)
        norm.plot(left, grid)
        scaling.draw_slope(right, primes)
        left.set_title(name)
        right.set_title(name)
    return {"hef:e2": norms, "hef:e4": slopes}


STUDY = Study(
    id="grokking-choices",
    title="The grokking findings under another initialisation and other betas",
    rules=RULES,
    minutes=10,
    jobs=_jobs,
    condense=_condense,
    decide=_decide,
    draw=_draw,
    notes=f"{design.NOTES} Each variant changes one choice. The cap is {CAP:,} steps, and {CAP // 3:,} at p = 97.",
)
