"""The figures of the grokking studies, drawn from records. The paper's numbers are dashed and black."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PAPER: dict[str, Any] = {"color": "black", "linestyle": "--", "linewidth": 1.2}


def panels(count: int = 1) -> tuple[Figure, Any]:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(2.4 + 3.4 * count, 3.8), layout="constrained")
    return figure, figure.subplots(1, count)


def paired(delays: list[list[int]]) -> Figure:
    figure, axes = panels()
    axes.loglog(*zip(*delays, strict=True), "o")
    axes.axline((1000, 1000), (2000, 2000), color="grey", label="no difference")
    axes.set(xlabel="grokking step, fp32", ylabel="grokking step, mixed")
    axes.legend()
    return figure
