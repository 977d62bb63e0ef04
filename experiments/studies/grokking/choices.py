"""Which findings depend on the initialisation and on AdamW's betas, neither of which the paper states?"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ...study import Finding, Job, Json, Request, Run, Study
from . import accuracy, design, kink, norm
from .figures import panels
from .runs import outcome, summarise, where

if TYPE_CHECKING:
    from matplotlib.figure import Figure

VARIANTS: dict[str, Json] = {"Weights at deviation 0.02": {"init": "normal"}, "Betas (0.9, 0.98)": {"beta2": 0.98}}
QUESTIONS = {"hef:e1": accuracy, "hef:e2": norm, "hef:e3": kink}

BOTH = "Supported if so under both variants, failed if so under both, and otherwise inconclusive."
GRID = "For each variant, over 6 runs: p 23 and 31, fraction 0.6, decay 2, 3 seeds."
RULES = {claim: f"{GRID} {question.RULE} In all: {BOTH}" for claim, question in QUESTIONS.items()}


def _jobs(request: Request) -> list[Job]:
    length = {"steps": design.CAP, "after_grokking": design.LATER, "log_every": 10}
    grids = [design.cells([23, 31], [0.6], [2], range(3), **length | variant) for variant in VARIANTS.values()]
    return design.jobs(request, [run for grid in grids for run in grid])


def _condense(finished: list[Run]) -> Json:
    runs = [summarise(run) for run in finished]
    return {"runs": runs} | {
        name: {claim: question.measure(where(runs, **variant)) for claim, question in QUESTIONS.items()}
        for name, variant in VARIANTS.items()
    }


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
    }


def _draw(record: Json) -> dict[str, Figure]:
    return {claim: _side_by_side(question.plot, record["runs"]) for claim, question in QUESTIONS.items()}


def _side_by_side(plot: Callable[[Any, list[Json]], None], runs: list[Json]) -> Figure:
    figure, row = panels(len(VARIANTS))
    for axes, (name, variant) in zip(row, VARIANTS.items(), strict=True):
        plot(axes, where(runs, **variant))
        axes.set_title(name)
    return figure


STUDY = Study(
    id="grokking-choices",
    title="The grokking findings under another initialisation and other betas",
    rules=RULES,
    minutes=2,
    jobs=_jobs,
    condense=_condense,
    decide=_decide,
    draw=_draw,
    notes=f"{design.NOTES} Each variant changes one choice. The cap is {design.CAP:,} steps. E4 is not repeated.",
)
