"""What the figures of these studies share."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure


def panels(count: int) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(4.6 * count, 3.6), layout="constrained")
    return figure, list(figure.subplots(1, count, squeeze=False)[0])


def errorbars(axes: Axes, labels: Sequence[str], intervals: Sequence[Sequence[float]], mark: float) -> None:
    """One interval in a row, beside a dashed line at `mark`."""
    estimates, lows, highs = np.transpose(intervals)
    axes.hlines(range(len(labels)), lows, highs)
    axes.plot(estimates, range(len(labels)), "o")
    axes.axvline(mark, color="grey", linestyle="--")
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
