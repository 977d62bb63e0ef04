"""The studies' figures: rates beside the paper's counts, above machines that were evolved."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..study import Json
from .arms import RIGHT, rate
from .drawing import COLOURS, draw_machine

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def chart(record: Json, *names: str, curves: Sequence[str] = ()) -> Figure:
    """The machines are the commonest proved one and the commonest refuted one, from the first arms that have them."""
    from matplotlib.figure import Figure

    arms = [record[name] for name in names]
    drawable = [(a, seed) for a in arms for seed in a["commonest"].values() if seed["machine"].keys() - {"table"}]
    shown = [[pair for pair in drawable if pair[1]["verdict"] == verdict][:1] for verdict in ("proved", "refuted")]
    shown = [pair for pairs in shown for pair in pairs]
    heights = [
        1 + 0.3 * len(arms),
        *[2.6] * bool(curves),
        *(2.8 if "next" in seed["machine"] else 1.9 for _, seed in shown),
    ]
    figure = Figure((7.5, sum(heights)), layout="constrained")
    panels = iter(figure.subfigures(len(heights), squeeze=False, height_ratios=heights).flat)
    _rates(next(panels).subplots(), arms)
    if curves:
        _curves(next(panels).subplots(), [record[name] for name in curves])
    for (arm, seed), panel in zip(shown, panels, strict=True):
        draw_machine(panel.subplots(), seed, f"{arm['label']}, {seed['count']} of {arm['seeds']} seeds")
    return figure


def _rates(axes: Axes, arms: Sequence[Json]) -> None:
    for row, arm in enumerate(arms):
        estimate, low, high = rate(arm)
        axes.plot([low, high], [row, row], color=COLOURS["proved"])
        axes.plot(estimate, row, "o", color=COLOURS["proved"], label="right, with 95% interval")
        axes.plot(rate(arm, "fitted").estimate, row, "|", color=COLOURS["open"], ms=12, label="fit the training set")
        if arm["paper"]:
            axes.plot(arm["paper"][0] / arm["paper"][1], row, "D", color="black", mfc="none", label="paper")
    labels = [arm["label"] + (" (paper {}/{})".format(*arm["paper"]) if arm["paper"] else "") for arm in arms]
    axes.set_yticks(range(len(arms)), labels, size=9)
    axes.set(xlim=(-0.03, 1.03), ylim=(len(arms) - 0.5, -0.5), xlabel="share of seeds")
    handles = dict(zip(*reversed(axes.get_legend_handles_labels()), strict=True))
    axes.figure.legend(handles.values(), handles, loc="outside upper right", ncols=3, frameon=False, fontsize=8)


def _curves(axes: Axes, arms: Sequence[Json]) -> None:
    """A search does not know its budget, so one long run shows what every smaller budget would have given."""
    for arm in arms:
        columns, colour = arm["columns"], None
        right = [verdict in RIGHT for verdict in columns["verdict"]]
        for succeeded, style, label in ((right, "-", arm["label"]), (columns["fitted"], ":", None)):
            spent = sorted(n for n, success in zip(columns["evaluations"], succeeded, strict=True) if success)
            budgets = [min(columns["evaluations"]), *spent, max(columns["evaluations"])]
            shares = [count / arm["seeds"] for count in (*range(len(spent) + 1), len(spent))]
            colour = axes.step(budgets, shares, style, where="post", color=colour, label=label)[0].get_color()
    axes.set(xscale="log", xlabel="budget, in evaluations", ylabel="right (solid), fitted (dotted)")
    axes.legend(frameon=False, fontsize=8)
