"""The HEF paper's 108 configurations."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ....numerics.intervals import Interval, wilson
from ...study import Finding, Job, Json, Request, Run, Study
from . import accuracy, design, kink, norm, scaling
from .figures import PAPER, alone, curves, delays, panels
from .runs import STARVED, TOO_FEW, by, grokked, listed, outcome, summarise, where

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FACTORS = ("p", "frac", "weight_decay")
PRIMARY = "Over the 90 primary runs. "

RULES = {
    "hef:e1": PRIMARY + accuracy.RULE,
    "hef:e2": PRIMARY + norm.RULE,
    "hef:e3": PRIMARY + kink.RULE,
    "hef:e4": (
        "Regress the log grokking step on log p over the seven primes, at fraction 0.4 and decay 2, with censored runs "
        f"as lower bounds. Failed if the slope's interval misses {scaling.SLOPE} ± {scaling.ERROR}, or if a run at "
        "p = 97 with decay 1 or 2 is starved. Otherwise supported if the interval is negative and, at p = 97, all "
        f"seeds grok at decays 1 and 2 and one is starved at decay 4. {STARVED}"
    ),
    "hef:g2": PRIMARY + scaling.exponents_rule("p, the fraction and the decay"),
    "hef:protocol-grokking": (
        "Does the stated design produce grokking? Supported if the interval for the share of primary runs that grok "
        f"by their cap lies above one half. Failed if that for the share that starve does. {STARVED}"
    ),
}


def _jobs(request: Request) -> list[Job]:
    primary = design.cells(design.SMALL, [0.4, 0.5, 0.6], [1, 2], range(5))
    validation = design.cells(design.LARGE, [0.4], [2], range(3)) + design.cells([97], [0.4], [1, 2, 4], range(3))
    return design.jobs(request, primary + validation)


def _sets(runs: list[Json]) -> tuple[list[Json], list[Json], list[Json]]:
    """The primary runs, those of the scaling curve, and those at p = 97."""
    return [run for run in runs if run["p"] in design.SMALL], where(runs, frac=0.4, weight_decay=2), where(runs, p=97)


def _condense(finished: list[Run]) -> Json:
    runs = [summarise(run) for run in finished]
    primary, primes, _ = _sets(runs)
    return {
        "runs": runs,
        "e1": accuracy.measure(primary),
        "e2": norm.measure(primary),
        "e3": kink.measure(primary),
        "e4": scaling.exponents(primes, "p"),
        "g2": scaling.exponents(primary, *FACTORS),
        "grokked": wilson(len(grokked(primary)), len(primary)),
        "starved": wilson(len(where(primary, starved=True)), len(primary)),
    }


def _decide(record: Json) -> dict[str, Finding]:
    return {
        "hef:e1": accuracy.decide(record["e1"]),
        "hef:e2": norm.decide(record["e2"]),
        "hef:e3": kink.decide(record["e3"]),
        "hef:e4": _e4(record),
        "hef:g2": scaling.decide_exponents(record["g2"], *FACTORS),
        "hef:protocol-grokking": _protocol(record),
    }


def _e4(record: Json) -> Finding:
    if record["e4"] is None:
        return TOO_FEW
    _, primes, largest = _sets(record["runs"])
    slope = Interval(*record["e4"]["p"])
    misses = slope.low > scaling.SLOPE + scaling.ERROR or slope.high < scaling.SLOPE - scaling.ERROR
    curve = "; ".join(f"p = {p}: {listed(runs)}" for p, runs in by(primes, "p").items())
    decays = by(largest, "weight_decay")
    moderate = decays[1] + decays[2]
    steps = "; ".join(f"decay {decay:g}: {listed(runs)}" for decay, runs in decays.items())
    early = max((run["at_memorisation"] or 0 for run in primes), default=0)
    return Finding(
        outcome(
            slope.high < 0 and grokked(moderate) == moderate and bool(where(decays[4], starved=True)),
            misses or bool(where(moderate, starved=True)),
        ),
        f"The log-log slope is {slope:.2f} (grokking steps, {curve}). At p = 97, by {steps}. "
        f"Test accuracy at memorisation is at most {early:.2f} along the curve.",
        f"The slope is {scaling.SLOPE} ± {scaling.ERROR}. One seed of three fails at decay 4. Test accuracy at "
        "memorisation rises from 0.38 to 0.76 with p.",
    )


def _protocol(record: Json) -> Finding:
    primary, _, _ = _sets(record["runs"])
    share, starved = Interval(*record["grokked"]), Interval(*record["starved"])
    waiting = [f"({run['p']}, {run['frac']}, {run['weight_decay']:g})" for run in where(primary, grokked_at=None)]
    cells = ", ".join(f"{waiting.count(cell)} at {cell}" for cell in dict.fromkeys(waiting))
    words = (
        f"A share of {share:.2f} of the {len(primary)} primary runs grokked by their cap, and {starved:.2f} starved."
    )
    if waiting:
        words += f" Censored, by (p, fraction, decay): {cells}."
    return Finding(outcome(share.low > 0.5, starved.low > 0.5), words, "89 of 90 runs grok; no cap is stated.")


def _draw(record: Json) -> dict[str, Figure]:
    primary, primes, largest = _sets(record["runs"])
    e4, (left, right) = panels(2)
    delays(left, primes, "p")
    scaling.law(left, primes, "p", scaling.SLOPE, f"paper: slope {scaling.SLOPE}")
    delays(right, largest, "weight_decay")
    right.axvline(4, label="paper: 1 of 3 fails", **PAPER)
    right.set(xlabel="decay, at p = 97")
    right.legend()
    return {
        "hef:e1": alone(accuracy.plot, primary),
        "hef:e2": alone(norm.plot, primary),
        "hef:e3": alone(kink.plot, primary),
        "hef:e4": e4,
        "hef:g2": scaling.draw_exponents(primary, *FACTORS),
        "hef:protocol-grokking": curves(by(primary, "frac"), "fraction"),
    }


STUDY = Study(
    id="grokking",
    title="The HEF paper's 108 grokking runs",
    rules=RULES,
    minutes=37,
    jobs=_jobs,
    condense=_condense,
    decide=_decide,
    draw=_draw,
    notes=f"{design.NOTES} The paper's one failed run lasted 200,000 steps. "
    "E1 to E3 are over grokked runs, as in the paper, so they say nothing of the censored ones. E2 "
    "depends on the initialisation, which the paper does not state: see the study grokking-choices.",
)
