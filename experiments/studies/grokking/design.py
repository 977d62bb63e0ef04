"""The runs of the grokking studies. Studies that ask for the same run share it."""

from dataclasses import replace
from itertools import product
from typing import Any

from ...grokking.settings import TRAINING, Settings
from ...study import Job, Request

SMALL, LARGE = (23, 31, 41), (53, 67, 83, 97)
LATER = 500  # steps after grokking at which a primary run is read again; larger moduli go half as far
CAP, SCALING_CAP, LARGE_CAP, STARVING_CAP, PAIRED_CAP = 3_000, 8_000, 2_000, 1_000, 20_000

NOTES = (
    "Where the paper is silent, the model follows its authors' public code for a companion paper (docs/training.md). "
    "The grokking step is counted from step 0 to the first of two successive evaluations above 95%. A run that reaches "
    "its cap is censored there, and is not taken to have failed. Runs are in fp32, and intervals are 95%."
)

# The cells of the grid that are also paired with mixed runs. They go on for longer, and protocol 2 reads two of them.
PAIRED: dict[tuple[int, float, float], dict[str, int]] = {
    (23, 0.6, 1): {"steps": PAIRED_CAP, "after_grokking": 2_000, "log_every": 1},
    (23, 0.6, 2): {"steps": PAIRED_CAP, "after_grokking": 2_000, "log_every": 1},
    (31, 0.5, 2): {"steps": PAIRED_CAP, "after_grokking": 1_000},
}


def cells(moduli: Any, fractions: Any, decays: Any, seeds: Any, **others: Any) -> list[Settings]:
    """Every combination, each as the paper's grid runs it unless `others` says otherwise."""
    return [
        Settings(p, frac, float(decay), seed, **_length(p, frac, decay) | others)
        for p, frac, decay, seed in product(moduli, fractions, decays, seeds)
    ]


def to_detection(moduli: Any, fractions: Any, decays: Any, seeds: Any, **others: Any) -> list[Settings]:
    """For studies that read the grokking step alone."""
    return cells(moduli, fractions, decays, seeds, after_grokking=0, **others)


def _length(p: int, frac: float, decay: float) -> dict[str, Any]:
    if p in SMALL:
        cap, later = SCALING_CAP if (frac, decay) == (0.4, 2) else CAP, LATER
    else:
        cap, later = CAP if decay == 2 else LARGE_CAP, LATER // 2
    return PAIRED.get((p, frac, decay), {"steps": STARVING_CAP if decay > 4 else cap, "after_grokking": later})


def jobs(request: Request, runs: list[Settings], task: str = TRAINING, seeds: int = 2) -> list[Job]:
    """Cheapest first. A quick trial takes the first seeds of each cell, for a few steps of a narrow model."""
    if request.quick:
        runs = [_shrunk(run) for run in runs if run.seed < seeds]
    prefix = "" if task == TRAINING else "features-"
    return sorted((run.job(prefix + _name(run), task) for run in dict.fromkeys(runs)), key=lambda job: job.cost)


def _shrunk(run: Settings) -> Settings:
    steps = min(run.steps, 1000 if run.p in SMALL else 200)
    later = run.after_grokking and 200
    return replace(run, width=32, mlp=64, learning_rate=4e-3, steps=steps, after_grokking=later)


def _name(run: Settings) -> str:
    usual = Settings(run.p, run.frac, run.weight_decay, run.seed, steps=run.steps)
    unusual = "".join(f"-{name}_{value}" for name, value in vars(run).items() if value != getattr(usual, name))
    return f"p{run.p}-frac{run.frac}-decay{run.weight_decay}-seed{run.seed}-cap{run.steps}{unusual}"
